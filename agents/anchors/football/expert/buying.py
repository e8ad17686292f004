"""Searches the market for players who are worth more to the club than they will cost."""

from typing import NamedTuple

import numpy as np

from arena.agents.agent import Turn
from arena.agents.anchors.football.expert.appraisal import Appraised, appraise
from arena.agents.anchors.football.expert.outlook import Outlook
from arena.agents.anchors.football.expert.prices import PriceBook, Quote
from arena.agents.anchors.football.routine import attempt
from arena.engine import Table
from arena.engine.football import constants as c
from arena.engine.football.briefing import OfferRow
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.views import MarketRow

_MOST_BIDS = 3
# What a rival usually wants for an unlisted player, and what beats the foreign bids for a listed one.
_POACHING_FEE, _CLEARANCE_FEE = 1.55, (c.LISTED_BIDS[1] + 1) / 100
# A buyer who learns nothing bids the middle of the rulebook's range, everywhere.
_BLIND_QUOTE = Quote(1.35, 1.5)
# Our estimate of a player picked for looking good is still too high, so a deal must clear this much.
_MARGIN_OF_SAFETY = 0.25


class _Bid(NamedTuple):
    player: MarketRow
    fee: int
    # The most that the player is worth, should the seller counter.
    ceiling: float


class Buyer:
    def __init__(self, *, learns_prices: bool) -> None:
        self.prices = PriceBook()
        self._learns = learns_prices
        self._open_bids: dict[int, _Bid] = {}
        self._countered: set[int] = set()

    async def shop(self, turn: Turn, outlook: Outlook, cash: int, wage_room: int, price_index: float) -> None:
        rows, margin = await _search(turn, cash, wage_room)
        players = outlook.project(appraise(Table.of(MarketRow, rows), margin, price_index))
        quotes = [self._quote(row) for row in rows]
        cost = players.value * np.array([quote.cost for quote in quotes])
        available = np.ones(len(rows), dtype=bool)
        for _ in range(min(_MOST_BIDS, c.LARGEST_SQUAD - len(outlook.squad))):
            available &= (cost <= cash) & (players.wage <= wage_room)
            if not available.any():
                return
            worth = outlook.worth_signing(players)
            profit = np.where(available, worth - (1 + _MARGIN_OF_SAFETY) * cost, 0)
            best = int(profit.argmax())
            if profit[best] <= 0:
                return
            available[best] = False
            if await self._bid(
                turn, _Bid(rows[best], int(rows[best].value * quotes[best].bid) + 1, worth[best])
            ):
                cash, wage_room = cash - int(cost[best]), wage_room - rows[best].wage
                outlook = outlook.plus(players.take([best]))

    async def answer_counter(self, turn: Turn, offer: OfferRow) -> None:
        bid = self._open_bids.get(offer.player_id)
        if bid and offer.club not in CLUB_NAMES:
            self._countered.add(offer.player_id)
            self.prices.countered_at(offer.club, _is_young(bid.player), offer.fee / offer.value)
        if bid and offer.fee <= bid.ceiling:
            await attempt(turn, "respond_to_offer", offer_id=offer.offer_id, action="accept")

    def take_stock(self, squad: Appraised) -> None:
        """Learn from the last round's bids, once it is over."""
        for player, fee, _ in self._open_bids.values():
            if player.id in squad.id and player.club not in (*CLUB_NAMES, "free"):
                if player.id not in self._countered:
                    self.prices.taken_at(player.club, _is_young(player), fee / player.value)
                self.prices.bought_from(player.club)
        self._open_bids, self._countered = {}, set()

    def _quote(self, player: MarketRow) -> Quote:
        if player.club == "free":
            return Quote(c.SIGNING_FEE / 100, c.SIGNING_FEE / 100)
        if player.club in CLUB_NAMES:
            share = (
                max(player.listed_at / player.value, _CLEARANCE_FEE) if player.listed_at else _POACHING_FEE
            )
            return Quote(share, share)
        return self.prices.quote(player.club, _is_young(player)) if self._learns else _BLIND_QUOTE

    async def _bid(self, turn: Turn, bid: _Bid) -> bool:
        player = bid.player
        self._open_bids[player.id] = bid
        years = contract_length(player.age)
        if player.club == "free":
            return await attempt(turn, "offer_contract", player_id=player.id, years=years)
        return await attempt(turn, "make_transfer_offer", player_id=player.id, fee=bid.fee, years=years)


def contract_length(age: int) -> int:
    """Return the years to offer: as many as allowed, but not far into the player's decline."""
    return max(1, min(c.LONGEST_CONTRACT, c.DECLINE_AGE + 4 - age))


async def _search(turn: Turn, cash: int, wage_room: int) -> tuple[list[MarketRow], int]:
    searches = [{"source": "listed"}, {"source": "free"}]
    searches += [
        {"source": "abroad", "position": position, "sort": order}
        for position in c.POSITIONS
        for order in ("potential", "rating")
    ]
    searches += [{"source": "league", "sort": "potential"}]
    found: dict[int, MarketRow] = {}
    for search in searches:
        market = await turn.call("get_transfer_market", max_value=cash, max_wage=wage_room, **search)
        found |= {player.id: player for player in market.players}
    return list(found.values()), market.margin


def _is_young(player: MarketRow) -> bool:
    return player.age <= c.SELLER_YOUTH_AGE
