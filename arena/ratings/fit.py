"""The Bradley-Terry fit, and the shapes of a field that it cannot rate."""

import math

import choix
import numpy as np
from scipy.sparse.csgraph import connected_components

from arena.engine.errors import BadInput
from arena.ratings.folds import Floats, Ints

CENTRE = 1000.0
ELO_PER_LOGIT = 400 / math.log(10)

_MOST_ITERATIONS = 5000


def strengths(wins: Floats, prior: float, start: Floats | None = None) -> Floats:
    """Each entrant's θ, with a mean of zero: i beats j with odds of exp(θi − θj).

    The prior is `prior` drawn games for each entrant, spread evenly over its rivals. choix's own `alpha`
    is not used, since it is no count of games.
    """
    size = len(wins)
    draws = prior / (size - 1) * (1 - np.eye(size))
    try:
        with np.errstate(divide="raise", invalid="raise", over="raise"):
            theta = choix.ilsr_pairwise_dense(
                wins + draws / 2, initial_params=start, max_iter=_MOST_ITERATIONS
            )
    except (FloatingPointError, RuntimeError, ValueError) as error:
        raise BadInput(
            f"The results are too one-sided to fit with a prior of {prior:g}. Use a larger --prior."
        ) from error
    return np.asarray(theta)


def groups(wins: Floats) -> Ints:
    """A label for each entrant, shared by those that a chain of comparisons links."""
    return np.asarray(connected_components(wins > 0, connection="weak")[1])


def tiers(wins: Floats) -> Ints:
    """A label for each entrant, shared by those that chains of wins link in both directions.

    Between tiers every result went one way, so the data put no limit on the gap: the prior sets it.
    """
    return np.asarray(connected_components(wins > 0, connection="strong")[1])
