"""Tools that pick the team and shape the squad from within."""

from typing import Literal

from arena.engine.errors import Refused
from arena.engine.football import constants as c
from arena.engine.football import contracts
from arena.engine.football.club import Tactics
from arena.engine.football.events import ArrivalEvent, DepartureEvent
from arena.engine.football.league import League
from arena.engine.football.parts import by_names, money, named, numbered
from arena.engine.football.players import ACADEMY, RELEASED
from arena.engine.football.season import ELEVEN
from arena.engine.football.selection import STAND_IN, pick_eleven, slots
from arena.engine.football.tools import common
from arena.engine.football.tools.common import Id, Ids, action, done
from arena.engine.views import Done
from arena.engine.views.sentences import advice, sentence

Formation = Literal["4-4-2", "4-3-3", "4-5-1", "3-5-2", "3-4-3", "5-3-2"]


@action
def set_lineup(league: League, seat: int, *, player_ids: Ids, formation: Formation | None = None) -> Done:
    """Name the 11 who start until you change it. An empty list lets the assistant pick."""
    common.require_squad(league)
    if len(player_ids) not in (0, ELEVEN):
        raise Refused("not_eleven", f"You named {len(player_ids)} players. Name {ELEVEN}, with one GK.")
    common.require_distinct(player_ids)
    rows = [common.own_player(league, seat, player) for player in player_ids]
    players, club, today = league.players, league.clubs[seat], league.today
    club.lineup = player_ids
    if formation:
        club.tactics = club.tactics._replace(formation=formation)
    if not player_ids:
        return done(league, seat, "Left the lineup to the assistant")
    remarks = _misfits(league, seat)
    if injured := [row for row in rows if players.fit_on.item(row) > today]:
        absent = sentence("Injured, and replaced until fit: {}.", by_names(players, injured))
        remarks = sentence("{} {}", absent, remarks) if remarks else absent
    return done(league, seat, f"Set a {club.tactics.formation} lineup", remarks)


@action
def set_tactics(
    league: League,
    seat: int,
    *,
    formation: Formation | None = None,
    style: Literal["balanced", "possession", "direct", "counter"] | None = None,
    pressing: Literal["low", "medium", "high"] | None = None,
    intent: Literal["defensive", "balanced", "attacking"] | None = None,
) -> Done:
    """Change any part of your tactics."""
    club = league.clubs[seat]
    changes = (formation, style, pressing, intent)
    club.tactics = Tactics(*(new or old for new, old in zip(changes, club.tactics, strict=True)))
    return done(
        league, seat, f"Set {club.tactics}", _misfits(league, seat) if formation and club.lineup else ""
    )


@action
def release_player(league: League, seat: int, *, player_id: Id) -> Done:
    """End a contract now, paying severance."""
    row = common.own_player(league, seat, player_id)
    common.require_no_objection(league, row)
    common.require_spare_player(league, seat, player_id)
    players, severance = league.players, contracts.severance(league, row)
    common.require_cash(league, seat, severance, advice("list_instead", "Try list_player instead"))
    league.clubs[seat].ledger.post("severance", -severance)
    players.place[row], players.listed_at[row] = RELEASED, 0
    facts = {"value": int(players.value[row]), "starts": int(players.starts[row])}
    league.record(DepartureEvent, seat, player=player_id, how="released", **facts)
    return done(league, seat, sentence("Released {} for {}", named(players, row), money(severance)))


@action
def promote_youth(league: League, seat: int, *, player_id: Id) -> Done:
    """Move a youth from your academy to the squad."""
    players = league.players
    row = players.row_of.get(player_id)
    if row is None or players.place[row] != ACADEMY + seat:
        step = advice("get_youth_academy", "See get_youth_academy")
        raise Refused("not_your_youth", sentence("{} is not in your academy. {}.", numbered(player_id), step))
    common.require_room(league, seat)
    contracts.sign(league, row, seat, int(players.going_wage[row]), c.USUAL_CONTRACT)
    league.record(ArrivalEvent, seat, player=player_id, how="promoted", value=int(players.value[row]))
    return done(
        league,
        seat,
        sentence("Promoted {}", named(players, row)),
        sentence("Wage {} to season {}.", money(players.wage.item(row)), players.until.item(row)),
    )


def _misfits(league: League, seat: int) -> str:
    players = league.players
    roles = slots(league.clubs[seat].tactics.formation)
    misfits = [
        sentence("{} as {}", named(players, row), c.POSITIONS[role])
        for row, role in zip(pick_eleven(league, seat), roles, strict=True)
        if row != STAND_IN and players.position.item(row) != role
    ]
    listed = sentence(", ".join("{}" for _ in misfits), *misfits)
    return sentence("Out of position, and much weaker: {}.", listed) if misfits else ""
