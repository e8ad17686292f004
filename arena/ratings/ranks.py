"""Which entrants the evidence tells apart, and how much more it would take for the rest."""

import math
from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from arena.ratings.folds import Mask
from arena.ratings.intervals import Jackknife, critical_t, margins

# A forecast beyond this many times the present evidence says only that the two are level.
_MOST_GROWTH = 100


def blocks_to_add(played: int, is_enough: Callable[[float], bool]) -> float:
    """The fewest, or NaN. `is_enough` is given the factor by which the evidence would grow."""
    most = played * _MOST_GROWTH
    more = bisect_left(range(most), True, lo=1, key=lambda more: is_enough(1 + more / played))
    return more if more < most else np.nan


class Ranking:
    """Judges the gap between each two entrants, which is known better than two intervals suggest."""

    def __init__(self, knife: Jackknife) -> None:
        self._knife = knife
        self._gaps = knife.theta[:, None] - knife.theta
        self._blocks = np.minimum.outer(knife.effective_blocks, knife.effective_blocks)
        varied = ~np.logical_or.outer(knife.constant, knife.constant)
        self._measured = knife.same_tier & knife.linked & varied & np.isfinite(knife.gap_errors)

        self.gap_errors = np.where(self._measured, knife.gap_errors, np.nan)
        self.gap_radii = critical_t(self._blocks, knife.tail) * self.gap_errors

        total = knife.folds.total
        # In how many folds i beat j, if j never took anything from i.
        self._sweeps = (knife.folds.wins > 0).sum(axis=0) * (total.T == 0) * (self._gaps > 0)
        # The fewest straight wins that a fair coin gives with a chance below the tail.
        self._clear_sweep = math.ceil(math.log(knife.tail, 0.5))
        self.leads = self._find_clear_leads()

    def more_blocks(self, upper: int, lower: int) -> float:
        """How many more blocks would separate the two if their gap and its spread held. NaN if unknown."""
        if self.leads[upper, lower]:
            return 0
        if not self._measured[upper, lower]:
            sweeps = int(self._sweeps[upper, lower])
            return self._clear_sweep - sweeps if sweeps else np.nan
        gap, error = self._gaps[upper, lower], self._knife.gap_errors[upper, lower]

        def is_enough(growth: float) -> bool:
            critical = critical_t(self._blocks[upper, lower] * growth, self._knife.tail)
            return bool(gap > critical * error / math.sqrt(growth))

        return blocks_to_add(int(self._knife.folds.blocks[[upper, lower]].min()), is_enough)

    def _find_clear_leads(self) -> Mask:
        # The small term keeps rounding from parting two entrants that always tie.
        beyond_error = self._gaps > self.gap_radii + 1e-6
        # Margins are from a mean that moves along with each entrant. A gap gets no such help.
        down, up = np.array(margins(self._knife, reference=None)) / (1 - 1 / len(self._gaps))
        intervals_apart = self._gaps > down[:, None] + up
        above = np.where(self._measured, beyond_error, intervals_apart | (self._sweeps >= self._clear_sweep))
        # One who beat a rival every time, in all the folds of both, leads whomever that rival leads.
        played = (self._knife.folds.games > 0).sum(axis=0)
        outclassed = (self._sweeps == np.maximum.outer(played, played)).astype(float)
        return np.asarray(above | (outclassed @ above > 0) | (above @ outclassed > 0))
