"""Learns what each foreign club wants for its players, from the bids that it takes and counters."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from arena.engine.football import constants as c

# Every pair of a club's markup and its extra for the young, in percent, against every whim.
_MARKUP, _YOUTH, _WHIM = np.meshgrid(
    np.arange(c.SELLER_MARKUPS[0], c.SELLER_MARKUPS[1] + 1, 3),
    np.arange(c.SELLER_YOUTH_MARKUPS[0], c.SELLER_YOUTH_MARKUPS[1] + 1, 5),
    np.arange(-c.SELLER_WHIM, c.SELLER_WHIM + 1),
    indexing="ij",
)
# No answer rules a guess out altogether, since our count of the seller's grudges may be off.
_DOUBT = 0.01
_COUNTER_MARKUP = 1 + sum(c.COUNTER_MARKUPS) / 200
_BIDS = np.arange(c.SELLER_MARKUPS[0] - c.SELLER_WHIM, 2 * c.SELLER_MARKUPS[1], 2)


class Quote(NamedTuple):
    """As shares of market value: what to bid, and what the player will cost on average."""

    bid: float
    cost: float


class PriceBook:
    def __init__(self) -> None:
        self._belief: dict[str, np.ndarray] = defaultdict(lambda: np.ones((*_MARKUP.shape[:2], 1)))
        self._friction: Counter[str] = Counter()
        self._quotes: dict[tuple[str, bool], Quote] = {}

    def quote(self, club: str, young: bool) -> Quote:
        """The bid with the lowest expected cost, given that one too low is countered above the price."""
        if (club, young) not in self._quotes:
            prices = self._prices(club, young).ravel()
            odds = np.broadcast_to(self._belief[club], _MARKUP.shape).ravel()
            paid = np.where(prices <= _BIDS[:, None], _BIDS[:, None], prices * _COUNTER_MARKUP)
            # Far too low, a bid loses the player, which is counted as paying double.
            paid = np.where(_BIDS[:, None] * 100 < prices * c.COUNTER_FROM, 2 * prices, paid)
            costs = (paid * odds).sum(axis=1) / odds.sum()
            self._quotes[club, young] = Quote(float(_BIDS[costs.argmin()]) / 100, float(costs.min()) / 100)
        return self._quotes[club, young]

    def taken_at(self, club: str, young: bool, share: float) -> None:
        self._learn(club, self._prices(club, young) <= 100 * share)

    def countered_at(self, club: str, young: bool, share: float) -> None:
        least, most = (self._prices(club, young) * (100 + markup) / 100 for markup in c.COUNTER_MARKUPS)
        self._learn(club, (least <= 100 * share + 1) & (100 * share - 1 <= most))

    def bought_from(self, club: str) -> None:
        self._friction[club] += c.FRICTION_PER_PURCHASE
        self._quotes.clear()

    def new_season(self) -> None:
        for club in self._friction:
            self._friction[club] = self._friction[club] * c.FRICTION_KEPT // 100
        self._quotes.clear()

    def _prices(self, club: str, young: bool) -> np.ndarray:
        prices: np.ndarray = _MARKUP + _YOUTH * young + _WHIM + self._friction[club]
        return prices

    def _learn(self, club: str, fits: np.ndarray) -> None:
        belief = self._belief[club] * (fits.mean(axis=2, keepdims=True) + _DOUBT)
        self._belief[club] = belief / belief.max()
        self._quotes.clear()
