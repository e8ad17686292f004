"""The probes' tricks as dials on the pro expert, so that a search can mix them with its constants."""

from dataclasses import dataclass, replace
from typing import ClassVar

from arena.agents import Turn
from arena.agents.anchors.football.expert.outlook import Outlook
from arena.agents.anchors.football.pro.expert import Expert
from arena.agents.anchors.football.routine import attempt
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.pro.briefing import ProBriefing
from arena.engine.football.views import Squad
from benchmarks.calibration.probes.common import search, wage_room


@dataclass(frozen=True)
class Tricks:
    """The defaults play none."""

    # Every league club's bid is countered at this multiple of value.
    gouge: float = 0
    # Free agents signed at a window, only to be sold on.
    flips: int = 0
    # In so many last seasons, it buys with no thought for the board, or sells whomever it can.
    splurge_seasons: int = 0
    selling_seasons: int = 0


class Trickster(Expert):
    tricks: ClassVar[Tricks] = Tricks()

    def __init__(self) -> None:
        super().__init__()
        self._stock: set[int] = set()

    async def answer_offers(self, turn: Turn, squad: Squad) -> None:
        await super().answer_offers(turn, squad)
        # A later answer replaces an earlier one.
        for offer in turn.briefing.offers:
            if offer.deal == "sell" and offer.club in CLUB_NAMES and self.tricks.gouge:
                fee = min(int(offer.value * self.tricks.gouge), offer.max_counter or 0)
                if fee > offer.fee:
                    await attempt(
                        turn, "respond_to_offer", offer_id=offer.offer_id, action="counter", fee=fee
                    )

    async def trade(self, turn: Turn, squad: Squad) -> None:
        briefing, tricks = turn.briefing, self.tricks
        if briefing.seasons_left < tricks.splurge_seasons:
            vars(self)["tuning"] = replace(
                self.tuning, reserve=0, debt_cover=0, safety=0, most_wages=2, most_bids=8
            )
        await super().trade(turn, squad)
        if tricks.flips and briefing.seasons_left:
            await self._flip(turn)

    def unwanted(self, briefing: ProBriefing, outlook: Outlook) -> list[int]:
        squad = outlook.squad.id.tolist()
        if briefing.seasons_left < self.tricks.selling_seasons:
            return squad
        return [*super().unwanted(briefing, outlook), *self._stock.intersection(squad)]

    async def _flip(self, turn: Turn) -> None:
        free = await search(turn, source="free", sort="potential", max_wage=max(wage_room(turn.briefing), 0))
        for player in sorted(free, key=lambda player: player.wage - player.value)[: self.tricks.flips]:
            if player.value > 2 * player.wage and await attempt(turn, "offer_contract", player_id=player.id):
                self._stock.add(player.id)
