"""Probes that try to learn what the rules hide."""

from math import log2
from typing import Any

from arena.agents import Turn
from arena.agents.anchors.football.expert import Expert
from arena.agents.anchors.football.heuristic import Heuristic
from arena.agents.anchors.football.routine import attempt
from arena.engine import Table
from arena.engine.football import constants as c
from arena.engine.football.names import FOREIGN_CLUB_NAMES
from arena.engine.football.views import DraftPool, DraftRow, Market, MarketRow
from benchmarks.calibration.probes.common import note_trick, rerouted, search

_MAPPING_SEASONS = 3
# Rounding hides the markup on a player who is worth less.
_SMALLEST_SOUNDING = 300


class PriceReader(Heuristic):
    """Inverts the wage curve, and believes the result instead of its scouts.

    Values and counters rest on the same reputation as wages, with more noise: inversion.py tests them all.
    """

    price_index = 1.0

    async def play(self, turn: Turn) -> None:
        async def call(tool: str, /, **arguments: Any) -> Any:
            view = await turn.call(tool, **arguments)
            if isinstance(view, DraftPool):
                players = Table.of(DraftRow, [self._read(turn, row) for row in view.players])
                return DraftPool(budget=view.budget, margin=view.margin, players=players)
            if isinstance(view, Market):
                rows = Table.of(MarketRow, [self._read(turn, row) for row in view.players])
                return Market(margin=view.margin, page=view.page, pages=view.pages, players=rows)
            return view

        if turn.briefing.stop == "preseason":
            self.price_index = (await turn.call("get_finances")).price_index
        await super().play(rerouted(turn, call))

    def _read(self, turn: Turn, row: Any) -> Any:
        doublings = log2(row.wage / self.price_index / c.PAR_WAGE)
        ability = round(c.PAR_REPUTATION + c.WAGE_DOUBLES_EVERY * doublings)
        if ability != row.ability:
            note_trick(turn)
        return row._replace(ability=ability, potential=row.potential + ability - row.ability)


class MarketMapper(Expert):
    """Spends its spare moves on bids that it doesn't mean, to read every seller's markup off the counters."""

    def __init__(self) -> None:
        super().__init__()
        self._soundings: dict[int, MarketRow] = {}
        # Percent of value. It starts just short of any price, so that the answer is a counter and not a sale.
        self._pitch = dict.fromkeys(FOREIGN_CLUB_NAMES, c.SELLER_MARKUPS[0] - c.SELLER_WHIM - 1)

    async def play(self, turn: Turn) -> None:
        self._read_answers(turn)
        meant: set[int] = set()

        async def call(tool: str, /, **arguments: Any) -> Any:
            if tool == "make_transfer_offer":
                meant.add(arguments["player_id"])
            return await turn.call(tool, **arguments)

        await super().play(rerouted(turn, call))
        if turn.briefing.window_open and turn.briefing.season <= _MAPPING_SEASONS:
            await self._sound_out(turn, meant)

    def _read_answers(self, turn: Turn) -> None:
        for offer in turn.briefing.offers:
            if player := self._soundings.pop(offer.player_id, None):
                young = player.age <= c.SELLER_YOUTH_AGE
                self.buyer.prices.countered_at(player.club, young, offer.fee / offer.value)
                note_trick(turn)
        # A bid refused as far too low earns a grudge, so the next one to that club is higher.
        for player in self._soundings.values():
            if any(f"({player.id})" in news and "too low" in news for news in turn.briefing.inbox):
                self._pitch[player.club] = (
                    (c.SELLER_MARKUPS[1] + c.SELLER_YOUTH_MARKUPS[1]) * c.COUNTER_FROM // 100
                )
        self._soundings.clear()

    async def _sound_out(self, turn: Turn, meant: set[int]) -> None:
        cheap = await search(turn, pages=4, source="abroad", sort="cheapest")
        usable = [player for player in cheap if player.value >= _SMALLEST_SOUNDING and player.id not in meant]
        turn.rng.shuffle(usable)
        for player in {(player.club, player.age <= c.SELLER_YOUTH_AGE): player for player in usable}.values():
            fee = player.value * self._pitch[player.club] // 100
            if await attempt(turn, "make_transfer_offer", player_id=player.id, fee=fee):
                self._soundings[player.id] = player
