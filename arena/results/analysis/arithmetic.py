"""Means, ratios and differences that are None, and never zero, where they can't be computed."""

from collections.abc import Iterable, Mapping, Sequence
from math import sqrt
from statistics import fmean, stdev, variance
from typing import NamedTuple, TypeVar

K = TypeVar("K")

# The fewest pairs that pass a sign test at 95% by all differing one way.
FEWEST_ALIKE = 6


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top is not None and bottom else None


def gap(one: float | None, other: float | None) -> float | None:
    return None if one is None or other is None else one - other


class Paired(NamedTuple):
    """A mean difference, with its 95% t interval and its deviation between pairs."""

    pairs: int
    difference: float | None
    low: float | None = None
    high: float | None = None
    spread: float | None = None

    @property
    def sign(self) -> int:
        """The sign of the difference, or 0 if its interval holds zero."""
        return 0 if self.low is None or self.high is None else (self.low > 0) - (self.high < 0)


def paired(one: Mapping[K, float], other: Mapping[K, float], *, among: int = 1) -> Paired:
    """Return `one` less `other`, over the keys that both have.

    The interval is wide enough for `among` such intervals to hold together at 95% (Bonferroni).
    """
    return _mean_gap([value - other[key] for key, value in one.items() if key in other], among)


def stratified(strata: Sequence[Sequence[float]], *, among: int = 1) -> Paired:
    """Return the mean of some differences, with each stratum counting the same however many it has.

    The interval is Welch's, and `among` is as in `paired`. A stratum with one difference says nothing of its
    own spread, so then the interval comes from how far the strata disagree.
    """
    if len(strata) == 1:
        return _mean_gap(strata[0], among)
    means, pairs = [fmean(gaps) for gaps in strata], sum(map(len, strata))
    if min(map(len, strata)) < 2:
        return _mean_gap(means, among)._replace(pairs=pairs, spread=None)
    centre, errors = fmean(means), [variance(gaps) / len(gaps) for gaps in strata]
    if not any(errors):
        return Paired(pairs, centre) if pairs < FEWEST_ALIKE else Paired(pairs, centre, centre, centre)
    doubts = (error**2 / (len(gaps) - 1) for error, gaps in zip(errors, strata, strict=True))
    margin = _critical_t(sum(errors) ** 2 / sum(doubts), among) * sqrt(sum(errors)) / len(strata)
    return Paired(pairs, centre, centre - margin, centre + margin)


def _mean_gap(gaps: Sequence[float], among: int) -> Paired:
    if len(gaps) < 2:
        return Paired(len(gaps), mean(gaps))
    centre, spread = fmean(gaps), stdev(gaps)
    if spread == 0 and len(gaps) < FEWEST_ALIKE:
        return Paired(len(gaps), centre, spread=0)
    margin = _critical_t(len(gaps) - 1, among) * spread / sqrt(len(gaps))
    return Paired(len(gaps), centre, centre - margin, centre + margin, spread)


def _critical_t(freedom: float, among: int) -> float:
    # Imported here, so that an export doesn't wait for SciPy.
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - 0.025 / among))
