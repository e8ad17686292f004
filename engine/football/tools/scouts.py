"""Queries about players."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from arena.engine.errors import Refused
from arena.engine.football import constants as c
from arena.engine.football import contracts, views
from arena.engine.football.deals import fair_fees, may_trade
from arena.engine.football.league import League
from arena.engine.football.players import (
    ABROAD,
    ACADEMY,
    DRAFT_POOL,
    FREE,
    Mask,
    Players,
    in_league,
    is_league_club,
    place_name,
    rows_where,
)
from arena.engine.football.scouting import estimates, in_points, margin, recent_output, recent_ratings
from arena.engine.football.selection import STAND_IN, pick_eleven
from arena.engine.football.tools.common import Id, Money, Page, Position, paged, query
from arena.engine.streams import Ints
from arena.engine.views import Table

Small = Annotated[int, Field(ge=0, le=100)]
Source = Literal["abroad", "league", "listed", "free"]
Order = Literal["ability", "potential", "rating", "cheapest"]


def describe(league: League, seat: int, rows: Ints, *, own: bool) -> dict[str, Any]:
    """Return the columns that every table of players starts with."""
    return _described(league.players, rows, *estimates(league, seat, rows, own=own))


def _described(players: Players, rows: Ints, ability: Ints, potential: Ints) -> dict[str, Any]:
    return {
        "id": players.id[rows],
        "name": players.names(rows),
        "pos": players.positions(rows),
        "age": players.age[rows],
        "ability": ability,
        "potential": potential,
    }


@query
def get_squad(league: League, seat: int) -> views.Squad:
    """Your players, and the eleven who would start today."""
    players, rows = league.players, league.squad(seat)
    rows = rows[players.position[rows].argsort(kind="stable")]
    # Draft picks can still be changed, so they must not get the coaches' closer look.
    own = not league.drafting
    eleven = [row for row in pick_eleven(league, seat) if row != STAND_IN] if own else []
    table = Table(
        views.SquadRow,
        **describe(league, seat, rows, own=own),
        form=in_points(players.form[rows]),
        fatigue=players.fatigue[rows],
        morale=players.morale[rows],
        injured=np.maximum(players.fit_on[rows] - league.today, 0),
        starts=players.starts[rows],
        rating=recent_output(players, rows)[1],
        wage=players.wage[rows],
        until=players.until[rows],
        value=players.value[rows],
    )
    return views.Squad(
        margin=margin(league, seat, own=own),
        players=table,
        next_eleven=tuple(map(players.id.item, eleven)),
        listed=tuple(players.id[rows[players.listed_at[rows] > 0]].tolist()),
    )


@query
def get_player(league: League, seat: int, *, player_id: Id) -> views.PlayerReport:
    """Any player's report, with the wage he asks for 1, 2... years."""
    players, row = league.players, visible_player(league, seat, player_id)
    place = int(players.place[row] if _is_own(league, seat, row) else league.register.place[row])
    own, rows = place in (seat, ACADEMY + seat), np.array([row])
    (games,), (rating,) = recent_output(players, rows)
    first_row = {
        name: np.asarray(cells).item() for name, cells in describe(league, seat, rows, own=own).items()
    }
    return views.PlayerReport(
        **first_row,
        club=place_name(place),
        margin=margin(league, seat, own=own),
        value=int(players.value[row]),
        games=int(games),
        rating=rating,
        goals=int(players.goals[row]),
        injured=max(int(players.fit_on[row]) - league.today, 0),
        **_terms(league, seat, row, place),
    )


@query
def get_transfer_market(
    league: League,
    seat: int,
    *,
    position: Position | None = None,
    source: Source | None = None,
    max_value: Money | None = None,
    max_wage: Money | None = None,
    max_age: Small | None = None,
    min_ability: Small | None = None,
    sort: Order = "ability",
    page: Page = 1,
) -> views.Market:
    """Search other clubs' players and free agents."""
    wanted = from_source(league, seat, source)
    return search(league, seat, wanted, position, max_value, max_wage, max_age, min_ability, sort, page)


def search(
    league: League,
    seat: int,
    wanted: Mask,
    position: str | None = None,
    max_value: int | None = None,
    max_wage: int | None = None,
    max_age: int | None = None,
    min_ability: int | None = None,
    sort: str = "ability",
    page: int = 1,
) -> views.Market:
    players = league.players
    if position is not None:
        wanted &= players.position == c.POSITIONS.index(position)
    for column, most in ((players.value, max_value), (players.going_wage, max_wage), (players.age, max_age)):
        if most is not None:
            wanted &= column <= most
    rows = rows_where(wanted)
    ability, potential = estimates(league, seat, rows, own=False)
    order = (-_merit(players, rows, sort, ability, potential)).argsort(kind="stable")
    if min_ability is not None:
        order = order[ability[order] >= min_ability]
    shown, pages = paged(len(order), page)
    order = order[shown]
    table = _market_table(league, rows[order], ability[order], potential[order])
    return views.Market(margin=margin(league, seat, own=False), page=page, pages=pages, players=table)


def market_table(league: League, seat: int, rows: Ints) -> Table[views.MarketRow]:
    """Return other clubs' players as a search would show them."""
    return _market_table(league, rows, *estimates(league, seat, rows, own=False))


def _market_table(league: League, rows: Ints, ability: Ints, potential: Ints) -> Table[views.MarketRow]:
    players, register = league.players, league.register
    games, ratings = recent_output(players, rows)
    return Table(
        views.MarketRow,
        **_described(players, rows, ability, potential),
        games=games,
        rating=ratings,
        value=players.value[rows],
        wage=players.going_wage[rows],
        club=map(place_name, register.place[rows].tolist()),
        listed_at=[price or None for price in register.listed_at[rows].tolist()],
    )


@query
def get_youth_academy(league: League, seat: int) -> views.Academy:
    """Your youths, and the wage each would get if promoted."""
    players, club = league.players, league.clubs[seat]
    rows = players.at(ACADEMY + seat)
    columns = describe(league, seat, rows, own=True)
    return views.Academy(
        level=club.levels["academy"],
        youth_budget=club.youth_budget,
        margin=margin(league, seat, own=True),
        players=Table(views.YouthRow, **columns, value=players.value[rows], wage=players.going_wage[rows]),
    )


def visible_player(league: League, seat: int, player_id: int) -> int:
    """Return the row of a player whom the seat may look up. A rival's youth is refused as unknown."""
    row = league.players.row_of.get(player_id)
    if row is not None:
        place = league.register.place[row]
        in_public = place != seat and not ACADEMY <= place < ABROAD
        if in_public or _is_own(league, seat, row):
            return row
    raise Refused("unknown_player", f"There is no player {player_id}. Use an id from one of the tables.")


def _is_own(league: League, seat: int, row: int) -> bool:
    return league.players.place[row] in (seat, ACADEMY + seat)


def _terms(league: League, seat: int, row: int, place: int) -> dict[str, Any]:
    players = league.players
    if place == DRAFT_POOL:
        return {"until": int(players.until[row]), "wage": int(players.wage[row])}
    if place == ACADEMY + seat:
        return {"wage": int(players.going_wage[row])}
    lengths = range(1, contracts.longest_contract(league, row) + 1)
    if place == seat:
        return {
            "until": int(players.until[row]),
            "listed_at": int(players.listed_at[row]) or None,
            "wage": int(players.wage[row]),
            "asks_by_years": tuple(contracts.renewal_wage(league, row, years) for years in lengths),
            "severance": contracts.severance(league, row),
        }
    terms: dict[str, Any] = {"asks_by_years": tuple(contracts.joining_wage(league, row, n) for n in lengths)}
    if place == FREE:
        terms["signing_fee"] = contracts.signing_fee(league, row)
    elif is_league_club(place):
        terms["until"] = int(league.register.until[row])
        terms["listed_at"] = int(league.register.listed_at[row]) or None
        terms["allowed_fees"] = fair_fees(league, seat, place, row) if may_trade(league, seat, place) else ()
    return terms


def from_source(league: League, seat: int, source: str | None) -> Mask:
    place = league.register.place
    if source == "abroad":
        return place >= ABROAD
    if source == "free":
        return np.equal(place, FREE)
    rivals: Mask = in_league(place) & (place != seat)
    if source is None:
        return rivals | (place >= ABROAD) | np.equal(place, FREE)
    return rivals & (league.register.listed_at > 0) if source == "listed" else rivals


def _merit(players: Players, rows: Ints, sort: str, ability: Ints, potential: Ints) -> Ints:
    if sort == "cheapest":
        return -players.value[rows]
    if sort == "rating":
        return recent_ratings(players, rows)[1]
    return ability if sort == "ability" else potential
