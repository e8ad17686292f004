"""Sets when a run that goes in waves is tested, and how strict each test must be for all to hold together."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.special import ndtri, owens_t

from arena.ratings.jackknife import TAIL

# Each wave adds about two fifths. Smaller steps waste fewer seeds, but every test widens the bounds.
_FIRST_LOOKS = (2, 3, 5, 7, 10, 14)


def wave_ends(cap: int) -> Iterator[int]:
    """Yield the number of seeds played by the end of each wave, up to `cap`."""
    sizes = list(_FIRST_LOOKS)
    while sizes[-1] < cap:
        sizes.append(2 * sizes[-2])
    yield from (size for size in sizes if size < cap)
    yield cap


@cache
def tail_for(cap: int) -> float:
    """Return the one-sided error rate for each wave's test that keeps the rate over all waves to `TAIL`.

    A first miss at one test needs a hit at the one before, and Owen's T gives the chance of that pair.
    Their sum is an upper bound (Hunter's) for normal means.
    """
    if cap == 1:
        return TAIL
    # Imported here, since it is slow to load and most runs have no waves.
    from scipy.optimize import brentq

    sizes = np.array(list(wave_ends(cap)))
    correlations = np.sqrt(sizes[:-1] / sizes[1:])
    slopes = np.sqrt((1 - correlations) / (1 + correlations))

    def excess(tail: float) -> float:
        return float(tail + 2 * owens_t(-ndtri(tail), slopes).sum() - TAIL)

    return float(brentq(excess, 1e-9, TAIL))
