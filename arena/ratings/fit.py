"""The Bradley-Terry fit, and the shapes of a field that it cannot rate."""

import math
from contextlib import suppress

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, log_expit

from arena.engine.errors import BadInput
from arena.ratings.folds import Floats, Ints

CENTRE = 1000.0
ELO_PER_LOGIT = 400 / math.log(10)

_MOST_ITERATIONS = 500
_CLOSE_ENOUGH = 1e-9


def strengths(wins: Floats, prior: float, start: Floats | None = None) -> Floats:
    """Each entrant's θ, with a mean of zero: i beats j with odds of exp(θi − θj).

    The prior is `prior` drawn games for each entrant, spread evenly over its rivals. This is Newton's method
    on θ itself, since a long one-sided chain spans more than the libraries' exp(θ) can hold.
    """
    size = len(wins)
    wins = (wins + prior / (size - 1) / 2) * (1 - np.eye(size))
    theta = np.zeros(size) if start is None else start - start.mean()
    with suppress(np.linalg.LinAlgError):
        for _ in range(_MOST_ITERATIONS):
            step, gain = _newton_step(wins, theta)
            if np.abs(step).max() < _CLOSE_ENOUGH or gain < _CLOSE_ENOUGH**2 * wins.sum(axis=0).min():
                return np.asarray(theta + step - (theta + step).mean())
            theta = theta + _shortened(step, wins, theta)
    raise BadInput(f"The results are too one-sided to fit with a prior of {prior:g}. Use a larger --prior.")


def _newton_step(wins: Floats, theta: Floats) -> tuple[Floats, float]:
    """And what it should add to the log-likelihood."""
    chance = expit(theta[:, None] - theta)
    upsets = wins * chance.T
    gradient = upsets.sum(axis=1) - upsets.sum(axis=0)
    weights = (wins + wins.T) * chance * chance.T
    hessian = np.diag(weights.sum(axis=1)) - weights
    # Only differences count, so the first entrant stays where it is.
    step = np.append(0, np.linalg.solve(hessian[1:, 1:], gradient[1:]))
    return step, float(step @ gradient) / 2


def _shortened(step: Floats, wins: Floats, theta: Floats) -> Floats:
    """Far from the optimum a whole step can overshoot. One that moves no odds by much never does."""

    def log_likelihood(at: Floats) -> float:
        return float((wins * log_expit(at[:, None] - at)).sum())

    while np.ptp(step) > 0.5 and not log_likelihood(theta + step) > log_likelihood(theta):
        step = step / 2
    return step


def groups(wins: Floats) -> Ints:
    """A label for each entrant, shared by those that a chain of comparisons links."""
    return np.asarray(connected_components(wins > 0, connection="weak")[1])


def tiers(wins: Floats) -> Ints:
    """A label for each entrant, shared by those that chains of wins link in both directions.

    Between tiers every result went one way, so the data put no limit on the gap: the prior sets it.
    """
    return np.asarray(connected_components(wins > 0, connection="strong")[1])
