"""Whom to keep is a decision. Typing an offer to each is a chore, so one call does for all."""

from random import Random
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from arena.engine.errors import Refused
from arena.engine.football import constants as c
from arena.engine.football import contracts
from arena.engine.football.arithmetic import share
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.tools import common, trading
from arena.engine.football.tools.common import Id, Years, negotiation
from arena.engine.views import Table, View


class RenewalRow(NamedTuple):
    id: int
    accepted: bool
    # The new wage, or the one that he would sign for.
    wage: int | None
    problem: str


class Renewals(View):
    players: Table[RenewalRow]


@negotiation
def renew_contracts(
    league: League,
    seat: int,
    *,
    player_ids: Annotated[list[Id], Field(min_length=1, max_length=c.LARGEST_SQUAD)],
    years: Years = c.USUAL_CONTRACT,
    percent: Annotated[int, "of what each asks", Field(ge=50, le=100)] = 100,
) -> Renewals:
    """Offer several of your players new contracts at once."""
    common.require_distinct(player_ids)
    answers = []
    for player, row in [(player, common.own_player(league, seat, player)) for player in player_ids]:
        length = min(years, contracts.longest_contract(league, row))
        wage = share(contracts.renewal_wage(league, row, length), percent)
        try:
            reply = trading.renew(league, seat, row, wage, length)
            answers.append(RenewalRow(player, reply.accepted, reply.wage, ""))
        except Refused as refusal:
            answers.append(RenewalRow(player, False, None, refusal.hint))
    return Renewals(players=Table.of(RenewalRow, answers))


class BulkRenewals(Mechanic):
    tools = (renew_contracts,)

    def sample_calls(self, league: League, seat: int, rng: Random) -> list[tuple[str, dict[str, Any]]]:
        named = league.players.id[league.squad(seat)].tolist()[:: rng.randint(3, 9)]
        return [("renew_contracts", {"player_ids": named, "percent": rng.randint(85, 100)})]
