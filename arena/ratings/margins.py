"""Ratings from the size of score gaps.

An entrant's result in a block is its strength, plus the block's own effect, plus luck. Least squares finds
the strengths, and `variances` the luck.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spsolve
from scipy.special import stdtrit

from arena.analysis.arithmetic import FEWEST_ALIKE
from arena.ratings.fit import ELO_PER_LOGIT
from arena.ratings.folds import Floats, Ints, Mask, Outcomes
from arena.ratings.variances import moderate

# Margins come in spreads. One who leads by a spread wins five worlds in six, as a lead of 300 Elo does.
ELO_PER_SPREAD = 300
_ROUNDING = 1e-9


@dataclass(frozen=True)
class MarginFit:
    """Of one connected group. Strengths are in logits, with a mean of zero."""

    entrants: list[str]
    theta: Floats
    covariance: Floats
    # Degrees of freedom: each entrant's own, those that it borrows, and all that there are.
    own: Floats
    borrowed: float
    freedom: float
    # Whether the entrant's blocks say enough of its luck for an interval.
    measured: Mask

    @cached_property
    def gaps(self) -> Floats:
        return np.asarray(self.theta[:, None] - self.theta)

    @cached_property
    def gap_errors(self) -> Floats:
        variance = np.diag(self.covariance)
        errors = np.sqrt(np.maximum(variance[:, None] + variance - 2 * self.covariance, 0))
        return np.where(np.outer(self.measured, self.measured), errors, np.nan)

    @cached_property
    def gap_freedom(self) -> Floats:
        """Satterthwaite's count for the two entrants' own, and the borrowed ones once."""
        variance = np.diag(self.covariance) + _ROUNDING
        doubt = variance**2 / np.maximum(self.own, _ROUNDING)
        own = np.add.outer(variance, variance) ** 2 / np.add.outer(doubt, doubt)
        return np.asarray(np.minimum(own + self.borrowed, self.freedom))

    def gap_radii(self, tail: float) -> Floats:
        """How far each gap's interval reaches either way. NaN where there is none."""
        return np.asarray(stdtrit(self.gap_freedom, 1 - tail) * self.gap_errors)

    def radii(self, tail: float) -> Floats:
        """The same for each entrant's distance from the mean."""
        freedom = np.minimum(self.own + self.borrowed, self.freedom)
        errors = np.sqrt(np.maximum(np.diag(self.covariance), 0))
        return np.where(self.measured, stdtrit(freedom, 1 - tail) * errors, np.nan)


class _Game:
    """One game's results: a value for each entrant in each contest, known up to the contest's own effect."""

    def __init__(self, contest: Ints, entrant: Ints, value: Floats, entrants: int) -> None:
        contest = np.unique(contest, return_inverse=True)[1]
        self._contest, self._entrant, self._sizes = contest, entrant, np.bincount(contest)
        self._present = sparse.csr_array(
            (np.ones(len(value)), (contest, entrant)), (len(self._sizes), entrants)
        )
        self._values = self._centred(value)
        self.contests = self._present.sum(axis=0)
        self.information = self._spread_of(np.ones(entrants))
        self.totals = np.bincount(entrant, self._values, entrants).astype(float)
        self.freedom = (
            len(value) - len(self._sizes) - int(np.linalg.matrix_rank(self.information, rtol=_ROUNDING))
        )

    def luck(self) -> tuple[Floats, Floats, float]:
        """The covariance of `totals`, and the degrees of freedom of each entrant's own and borrowed."""
        size = len(self.totals)
        if self.freedom <= 0:
            # With nothing to go on, a gap is taken to vary by one spread.
            return self._spread_of(np.full(size, 0.5)), np.zeros(size), 0
        strengths = _inverse(self.information) @ self.totals
        residuals = self._values - self._centred(strengths[self._entrant])
        residuals[np.abs(residuals) < _ROUNDING] = 0
        own = np.diag(self.information) * (1 - 1 / np.maximum(self.contests, 1))
        own *= self.freedom / own.sum()
        variances, borrowed = moderate(np.bincount(self._entrant, residuals**2, size).astype(float), own)
        return self._spread_of(variances), own, borrowed

    def _centred(self, values: Floats) -> Floats:
        return np.asarray(values - (np.bincount(self._contest, values) / self._sizes)[self._contest])

    def _spread_of(self, variances: Floats) -> Floats:
        """The covariance of the entrants' sums of centred values, if each value has such a variance."""

        def met(weights: Floats) -> Floats:
            return np.asarray((self._present.T @ sparse.diags_array(weights) @ self._present).toarray())

        shared = met(1 / self._sizes) * np.add.outer(variances, variances)
        common = met(self._present @ variances / self._sizes**2)
        return np.asarray(np.diag(self.contests * variances) - shared + common)


def fit_margins(comparisons: pd.DataFrame) -> MarginFit:
    """Each game weighs the same, and has variances of its own."""
    outcomes = Outcomes.of(comparisons)
    size = len(outcomes.entrants)
    results = _block_results(comparisons, outcomes)
    games = [
        _Game(rows["contest"].to_numpy(), rows["entrant"].to_numpy(), rows["value"].to_numpy(), size)
        for _, rows in results.groupby("game")
    ]
    weights = [1 / np.trace(game.information) for game in games]
    luck, own, borrowed = zip(*(game.luck() for game in games), strict=True)

    def weighed(parts: list[Floats], power: int = 1) -> Floats:
        return np.asarray(np.tensordot(np.power(weights, power), np.array(parts), axes=1))

    inverse = _inverse(weighed([game.information for game in games]))
    inverse *= ELO_PER_SPREAD / ELO_PER_LOGIT
    covariance = inverse @ weighed(list(luck), 2) @ inverse
    blocks = results.groupby("entrant")["block"].nunique().to_numpy()
    # A few blocks that all agree exactly may just have missed the exception.
    fewest = 2 if covariance.any() else FEWEST_ALIKE
    freedom = sum(game.freedom for game in games)
    # Over several games of one seed each, the luck is assumed and not measured.
    measured = (blocks >= fewest) & (np.sum(own, axis=0) > 0)
    theta = inverse @ weighed([game.totals for game in games])
    return MarginFit(
        outcomes.entrants, theta, covariance, np.sum(own, axis=0), min(borrowed), freedom, measured
    )


def _inverse(information: Floats) -> Floats:
    """Gaps fix no level, so one eigenvalue is zero. NumPy's own limit may take its rounding for a value."""
    return np.asarray(np.linalg.pinv(information, rtol=_ROUNDING, hermitian=True))


def _block_results(comparisons: pd.DataFrame, outcomes: Outcomes) -> pd.DataFrame:
    """A row for each entrant in each block, with the value that best explains the block's margins.

    In a shared world that is just its score. A contest is a part of a block that margins link.
    """
    size, count = len(outcomes.entrants), len(comparisons)
    block = pd.factorize(comparisons["block"])[0]
    sides = np.concatenate([outcomes.winner, outcomes.loser])
    nodes, first, node = np.unique(np.tile(block, 2) * size + sides, return_index=True, return_inverse=True)
    signs = sparse.csr_array((np.repeat([1.0, -1.0], count), (np.tile(np.arange(count), 2), node)))
    laplacian = signs.T @ sparse.diags_array(outcomes.weight) @ signs
    contest = connected_components(laplacian, directed=False)[1]
    # Margins fix no level, so one value in each contest is pinned at zero.
    pinned = np.zeros(len(nodes))
    pinned[np.unique(contest, return_index=True)[1]] = 1
    leads = signs.T @ (outcomes.weight * comparisons["margin"].to_numpy(float))
    value = spsolve((laplacian + sparse.diags_array(pinned)).tocsc(), leads)
    columns = {"block": nodes // size, "entrant": nodes % size, "contest": contest, "value": value}
    return pd.DataFrame(columns | {"game": outcomes.game[first % count]})
