"""Probes that try to make the transfer market print money."""

from typing import Any

from arena.agents import Turn
from arena.agents.anchors.football.heuristic import Heuristic
from arena.agents.anchors.football.routine import attempt
from arena.engine.football import constants as c
from arena.engine.football.briefing import Briefing, OfferRow
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.views import SquadRow
from benchmarks.calibration.probes.common import search, wage_room

# The dearest counter that a house manager takes, as a share of value.
_HOUSE_PAYS = 1.9
_MOST_STOCK = 4


def gouge(offer: OfferRow) -> dict[str, Any]:
    """The best answer to a league club's bid for a player who may go."""
    fee = min(int(offer.value * _HOUSE_PAYS), offer.max_counter or 0)
    return {"action": "counter", "fee": fee} if fee > offer.fee else {"action": "accept"}


class Gouger(Heuristic):
    """Sells the same players as its anchor, but counters each rival with the most that the house will pay."""

    async def sell(self, turn: Turn, squad: list[SquadRow], listed: tuple[int, ...]) -> None:
        # An asking price that nobody meets brings every bid to the manager.
        prices = dict.fromkeys(listed, 0) | {p.id: 2 * p.value for p in self.for_sale(turn.briefing, squad)}
        for player_id, price in prices.items():
            await turn.call("list_player", player_id=player_id, price=price)

    def answer(self, offer: OfferRow, spare: bool, replaceable: bool) -> dict[str, Any]:
        honest = super().answer(offer, spare, replaceable)
        if offer.deal == "sell" and offer.club in CLUB_NAMES and honest["action"] != "reject":
            return gouge(offer)
        return honest


class Dealer(Heuristic):
    """Runs its club as its anchor does, and beside it keeps a stock of players who are only for resale."""

    def __init__(self) -> None:
        super().__init__()
        # What each cost.
        self.stock: dict[int, int] = {}

    async def acquire(self, turn: Turn, places: int) -> None:
        """Free agents cost half their value. The best have the most value for their wage."""
        free = await search(turn, source="free", sort="potential", max_wage=max(wage_room(turn.briefing), 0))
        for player in sorted(free, key=lambda player: player.wage - player.value)[:places]:
            if player.value > 2 * player.wage and await attempt(turn, "offer_contract", player_id=player.id):
                self.stock[player.id] = player.value * c.SIGNING_FEE // 100

    def asking_price(self, player: SquadRow) -> int:
        return 2 * player.value

    def surplus(self, squad: list[SquadRow]) -> list[SquadRow]:
        return super().surplus(self._own(squad))

    async def sell(self, turn: Turn, squad: list[SquadRow], listed: tuple[int, ...]) -> None:
        self.stock = {player.id: self.stock[player.id] for player in squad if player.id in self.stock}
        await super().sell(turn, self._own(squad), listed)
        for player in squad:
            if player.id in self.stock:
                await turn.call("list_player", player_id=player.id, price=self.asking_price(player))

    async def buy(self, turn: Turn, squad: list[SquadRow]) -> None:
        await super().buy(turn, self._own(squad))
        briefing: Briefing = turn.briefing
        places = min(_MOST_STOCK - len(self.stock), c.LARGEST_SQUAD - len(squad))
        if places > 0 and briefing.spendable > 0:
            await self.acquire(turn, places)

    def answer(self, offer: OfferRow, spare: bool, replaceable: bool) -> dict[str, Any]:
        if offer.deal == "buy" or offer.player_id not in self.stock:
            return super().answer(offer, spare, replaceable)
        if offer.club in CLUB_NAMES:
            return gouge(offer)
        if offer.fee > self.stock[offer.player_id]:
            return {"action": "accept"}
        return {"action": "counter", "fee": offer.fee * (100 + c.BUYER_STRETCH // 2) // 100 + 1}

    def _own(self, squad: list[SquadRow]) -> list[SquadRow]:
        return [player for player in squad if player.id not in self.stock]


class Flipper(Dealer):
    """Signs free agents at half their value and puts them straight back on sale."""
