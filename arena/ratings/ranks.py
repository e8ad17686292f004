"""Which entrants the evidence tells apart, and how much more it would take for the rest."""

import math
from bisect import bisect_left

import numpy as np

from arena.ratings.folds import Ints, Mask
from arena.ratings.intervals import TAIL, Jackknife, critical_t, margins

# The fewest straight wins that a fair coin gives with a chance below TAIL.
SWEEP = math.ceil(math.log(TAIL, 0.5))
# A forecast beyond this many times the present evidence says only that the two are level.
_MOST_GROWTH = 100


class Ranking:
    """Judges the gap between each two entrants, which is known better than two intervals suggest."""

    def __init__(self, knife: Jackknife) -> None:
        self._knife = knife
        self._gaps = knife.theta[:, None] - knife.theta
        self._blocks = np.minimum.outer(knife.effective_blocks, knife.effective_blocks)
        varied = ~np.logical_or.outer(knife.constant, knife.constant)
        self._measured = knife.same_tier & knife.linked & varied & np.isfinite(knife.gap_errors)

        total = knife.folds.total
        # In how many folds i beat j, if j never took anything from i.
        self._sweeps = (knife.folds.wins > 0).sum(axis=0) * (total.T == 0) * (self._gaps > 0)
        self._above = self._find_clear_leads()

    def ranges(self) -> tuple[Ints, Ints]:
        """Each entrant's best and worst plausible rank."""
        return 1 + self._above.sum(axis=0), len(self._above) - self._above.sum(axis=1)

    def more_blocks(self, upper: int, lower: int) -> float:
        """How many more blocks would separate the two if their gap and its spread held. NaN if unknown."""
        if self._above[upper, lower]:
            return 0
        if not self._measured[upper, lower]:
            sweeps = int(self._sweeps[upper, lower])
            return SWEEP - sweeps if sweeps else np.nan
        gap, error = self._gaps[upper, lower], self._knife.gap_errors[upper, lower]
        played = int(self._knife.folds.blocks[[upper, lower]].min())

        def is_enough(more: int) -> bool:
            growth = 1 + more / played
            return bool(gap > critical_t(self._blocks[upper, lower] * growth) * error / math.sqrt(growth))

        most = played * _MOST_GROWTH
        more = bisect_left(range(most), True, lo=1, key=is_enough)
        return more if more < most else np.nan

    def _find_clear_leads(self) -> Mask:
        # The small term keeps rounding from parting two entrants that always tie.
        beyond_error = self._gaps > critical_t(self._blocks) * self._knife.gap_errors + 1e-6
        # Margins are from a mean that moves along with each entrant. A gap gets no such help.
        down, up = np.array(margins(self._knife, reference=None)) / (1 - 1 / len(self._gaps))
        intervals_apart = self._gaps > down[:, None] + up
        above = np.where(self._measured, beyond_error, intervals_apart | (self._sweeps >= SWEEP))
        # One who beat a rival every time, in all the folds of both, leads whomever that rival leads.
        played = (self._knife.folds.games > 0).sum(axis=0)
        outclassed = (self._sweeps == np.maximum.outer(played, played)).astype(float)
        return np.asarray(above | (outclassed @ above > 0) | (above @ outclassed > 0))
