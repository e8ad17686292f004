"""The queries about players, with each one's type and fit. A type shows only once he is in the league."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Annotated, Any, cast

import numpy as np

from arena.engine.football import views as shared
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing import views
from arena.engine.football.dealing.auctions import Auctions
from arena.engine.football.dealing.fit import Fit
from arena.engine.football.dealing.flaws import Flaws
from arena.engine.football.dealing.loans import Loans
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.players import ABROAD, FREE, Mask
from arena.engine.football.tools import scouts
from arena.engine.football.tools.common import ClubName, Id, Money, Page, Position, place_of, query
from arena.engine.football.tools.scouts import Order, Small, Source
from arena.engine.views import Table


@query
def get_squad(league: League, seat: int) -> views.Squad:
    """Your players, and the eleven who would start today."""
    squad = cast(shared.Squad, scouts.get_squad.handler(league, seat))
    ids, flawed, loans = squad.players["id"], league.mechanic(Flaws).flawed, league.mechanic(Loans)
    return views.Squad(
        margin=squad.margin,
        players=squad.players.extended(views.SquadRow, **_types(league, seat, ids)),
        next_eleven=squad.next_eleven,
        listed=squad.listed,
        flawed=tuple(player for player in ids if player in flawed),
        borrowed=tuple(player for player in ids if player in loans.by_player),
        lent=loans.lent_by(seat),
    )


@query
def get_player(league: League, seat: int, *, player_id: Id) -> views.PlayerReport:
    """Any player's report, with the wage he asks for 1, 2... years."""
    report = scouts.get_player.handler(league, seat, player_id=player_id)
    return views.PlayerReport(
        **vars(report), **{name: cells[0] for name, cells in _types(league, seat, [player_id]).items()}
    )


@query
def get_transfer_market(
    league: League,
    seat: int,
    *,
    position: Position | None = None,
    source: Source | None = None,
    club: ClubName | None = None,
    fitting: Annotated[bool, "only your system's type"] = False,
    max_value: Money | None = None,
    max_wage: Money | None = None,
    max_age: Small | None = None,
    min_ability: Small | None = None,
    sort: Order = "ability",
    page: Page = 1,
) -> shared.Market:
    """Search other clubs' players and free agents."""
    wanted = scouts.from_source(league, seat, source)
    if club is not None:
        wanted &= league.register.place == place_of(club)
    if fitting:
        wanted &= _is_seen(league) & (league.mechanic(Fit).of(league.players.id, seat) > 0)
    wanted[_lots(league)] = False
    market = scouts.search(
        league, seat, wanted, position, max_value, max_wage, max_age, min_ability, sort, page
    )
    return replace(market, players=cast(Any, with_types(league, seat, market.players)))


@query
def get_youth_academy(league: League, seat: int) -> shared.Academy:
    """Your youths, and the wage each would get if promoted."""
    academy = cast(shared.Academy, scouts.get_youth_academy.handler(league, seat))
    youths = academy.players.extended(views.YouthRow, **_types(league, seat, academy.players["id"]))
    return replace(academy, players=cast(Any, youths))


def with_types(league: League, seat: int, players: Table[shared.MarketRow]) -> Table[views.MarketRow]:
    return players.extended(views.MarketRow, **_types(league, seat, players["id"]))


class Scouts(Mechanic):
    tools = (get_squad, get_player, get_transfer_market, get_youth_academy)

    def sample_calls(self, league: League, seat: int, rng: Random) -> list[tuple[str, dict[str, Any]]]:
        return [("get_transfer_market", {"fitting": True})]

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        types, unseen = league.mechanic(Fit).types, league.players.id[~_is_seen(league)]
        types[unseen] = (types[unseen] + 1) % len(rules.TYPES)


def _lots(league: League) -> list[int]:
    return [league.players.row_of[lot.player] for lot in league.mechanic(Auctions).lots]


def _is_seen(league: League) -> Mask:
    """Return whose type is known. That of a player at auction is, since he has been on show."""
    place = league.register.place
    is_seen: Mask = (place >= FREE) & (place < ABROAD)
    is_seen[_lots(league)] = True
    return is_seen


def _types(league: League, seat: int, ids: Sequence[int]) -> dict[str, list[Any]]:
    fit, row_of, each = league.mechanic(Fit), league.players.row_of, np.array(ids, dtype=np.int64)
    is_seen = _is_seen(league)[[row_of[player] for player in ids]].tolist()
    kinds, fits = fit.types[each].tolist(), fit.of(each, seat).tolist()
    return {
        "type": [rules.TYPES[kind] if seen else None for kind, seen in zip(kinds, is_seen, strict=True)],
        "fit": [points if seen else None for points, seen in zip(fits, is_seen, strict=True)],
    }
