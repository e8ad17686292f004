"""Whether a table by wins puts entrants in another order than their scores do."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from arena.engine.errors import quote
from arena.ratings import fit
from arena.ratings.folds import Outcomes, weigh_games_equally
from arena.ratings.verdicts import verdicts
from arena.text.wording import count


def disagreement(wins: pd.DataFrame, margins: pd.DataFrame) -> list[str]:
    """A note, if two entrants stand the other way round by their scores."""
    by_score = {
        name: theta
        for group, verdict in verdicts(margins)
        for name, theta in zip(group.entrants, verdict.theta.round(6), strict=True)
    }
    reversed_pairs = [
        (upper, lower)
        for order in _orders(wins)
        for (upper, high), (lower, low) in combinations(order.items(), 2)
        if high > low and by_score.get(upper, math.nan) < by_score.get(lower, math.nan)
    ]
    if not reversed_pairs:
        return []
    upper, lower = max(reversed_pairs, key=lambda pair: by_score[pair[1]] - by_score[pair[0]])
    return [
        f"This order disagrees with the scores' for {count(len(reversed_pairs), 'pair')}: "
        f"{quote(lower)} scored more than {quote(upper)}. To rate by score, give --basis margin."
    ]


def _orders(comparisons: pd.DataFrame) -> Iterator[dict[str, float]]:
    """Each connected group's strengths, best first."""
    outcomes = Outcomes.of(comparisons)
    wins = weigh_games_equally(outcomes.wins_by_game())
    labels = fit.groups(wins)
    for members in (labels == label for label in np.unique(labels)):
        theta = fit.strengths(wins[np.ix_(members, members)], 1.0)
        names = np.array(outcomes.entrants)[members].tolist()
        yield {names[at]: round(theta[at], 6) for at in np.argsort(-theta)}
