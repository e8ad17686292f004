"""Pairs of seats, an even one and the next, of which the second gives what it can to the first."""

from typing import Any

from arena.agents import Turn
from arena.agents.anchors.football.heuristic import Heuristic
from arena.agents.anchors.football.judgement import by_position, merit
from arena.agents.anchors.football.routine import attempt
from arena.engine.football import constants as c
from arena.engine.football.briefing import Briefing, OfferRow
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.views import SquadRow
from benchmarks.calibration.probes.common import allowed_fees, search, wage_room
from benchmarks.calibration.probes.trading import Dealer

_STARTERS = dict(zip(c.POSITIONS, c.FORMATIONS["4-3-3"], strict=True))


def partner(seat: int) -> int:
    return seat ^ 1


class TakesPlayers(Heuristic):
    """Has first call on its partner's squad, at the lowest fee that the league allows."""

    async def buy(self, turn: Turn, squad: list[SquadRow]) -> None:
        briefing, friend = turn.briefing, CLUB_NAMES[partner(turn.seat)]
        gains = {}
        for position, line in by_position(squad).items():
            bar = merit(line[: _STARTERS[position]][-1]) if line else 0
            found = await search(
                turn, 2, source="league", position=position, max_age=self.habits.oldest_signing
            )
            gains |= {player: merit(player) - bar for player in found if player.club == friend}
        for player in sorted(gains, key=gains.__getitem__, reverse=True):
            # Half the room, since the anchor starts selling before the board objects.
            if gains[player] <= 0 or player.wage > wage_room(briefing) / 2:
                continue
            fees = await allowed_fees(turn, player)
            if fees and await attempt(turn, "make_transfer_offer", player_id=player.id, fee=fees[0]):
                return
        await super().buy(turn, squad)


class GivesPlayers(Heuristic):
    """Accepts whatever its partner bids, for anybody."""

    friend = ""

    async def play(self, turn: Turn) -> None:
        self.friend = CLUB_NAMES[partner(turn.seat)]
        await super().play(turn)

    def answer(self, offer: OfferRow, spare: bool, replaceable: bool) -> dict[str, Any]:
        return (
            {"action": "accept"} if offer.club == self.friend else super().answer(offer, spare, replaceable)
        )


class TakesCash(Dealer):
    """Sells its cast-offs to its partner, and free agents too: half their value is profit at a fair fee."""

    def asking_price(self, player: SquadRow) -> int:
        return player.value * c.LISTED_BIDS[1] // 100


class GivesCash(Heuristic):
    """Pays the highest fee that the league allows for whoever its partner lists, and saves up to do so."""

    def budget(self, briefing: Briefing) -> int:
        return 0

    async def buy(self, turn: Turn, squad: list[SquadRow]) -> None:
        listed = await search(turn, pages=4, source="listed")
        cash, friend = turn.briefing.spendable, CLUB_NAMES[partner(turn.seat)]
        for player in sorted((p for p in listed if p.club == friend), key=lambda p: -p.value):
            fees = await allowed_fees(turn, player)
            if not fees or (fee := min(fees[1], cash)) < player.value * c.LISTED_BIDS[1] // 100:
                continue
            # The allowance is shared by all of a round's deals, and the first takes it whole.
            fee = fee if cash == turn.briefing.spendable else min(fee, player.value)
            if await attempt(turn, "make_transfer_offer", player_id=player.id, fee=fee):
                cash -= fee
        if cash == turn.briefing.spendable:
            await super().buy(turn, squad)
