"""Each entrant's variance, estimated with help from the others' (Smyth's moderated variance, 2004).

Three worlds say little of one entrant's luck, but much of a whole field's. The more alike the entrants'
variances look, the more each borrows.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import digamma, polygamma

from arena.ratings.folds import Floats

# A few noisy estimates can look alike by chance, so the field never counts for more degrees of freedom.
MOST_BORROWED = 6.0
# Logarithms are taken, so no variance counts as less than this share of the field's.
_LEAST_SHARE = 1e-3


class Moderated(NamedTuple):
    variances: Floats
    # The degrees of freedom that the field adds to each entrant's own.
    borrowed: float


def moderate(squares: Floats, freedom: Floats) -> Moderated:
    """From each entrant's sum of squared residuals, and its degrees of freedom."""
    if (pooled := squares.sum() / freedom.sum()) == 0:
        return Moderated(np.zeros_like(squares), MOST_BORROWED)
    known = freedom > 0
    halves = freedom[known] / 2
    logs = np.log(np.maximum(squares[known] / freedom[known], pooled * _LEAST_SHARE))
    logs += np.log(halves) - digamma(halves)
    # How much more the variances differ than chance would make them.
    excess = float(logs.var(ddof=1) - polygamma(1, halves).mean())
    borrowed = MOST_BORROWED
    if excess > polygamma(1, MOST_BORROWED / 2):
        borrowed = 2 * brentq(lambda half: polygamma(1, half) - excess, 1e-3, MOST_BORROWED / 2)
    return Moderated((squares + borrowed * pooled) / (freedom + borrowed), borrowed)
