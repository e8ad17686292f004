"""Turns an entrant's results on a suite's deals into a score and a profile, with intervals.

A measure is 100 × (the entrant's mean − random's) / (the best anchor's mean − random's), within limits. A
skill is the mean of its measures, and the score is the mean of the skills. Deals are the sample, so an
interval allows both for the entrant's own luck and for the choice of deals. A few deals may all miss a rare
outcome, such as ruin, so it also allows for one more deal of each task that lies a whole scale from the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from arena.ratings.folds import Floats
from arena.ratings.jackknife import TAIL, critical_t, unseen_share
from arena.tournaments.config.file import Name
from arena.tournaments.config.suite import MOST_DEALS, Skill

# No measure counts for less or more, so that no one game can swamp the rest.
LOWEST, HIGHEST = -50.0, 150.0
_LARGEST_FIGURE = 1e100
# In points, how far from the others the deal that hasn't been seen is taken to lie.
_UNSEEN = 100.0


class Measure(BaseModel):
    """One skill in one task: each deal's figure for the entrant, for `random` and for the best anchor."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    task: Name
    skill: Skill
    own: list[float] = Field(min_length=2, max_length=MOST_DEALS)
    random: list[float]
    best: list[float]

    @model_validator(mode="after")
    def _has_a_scale(self) -> Self:
        if not len(self.own) == len(self.random) == len(self.best):
            raise ValueError("own, random and best must each have a figure for every deal")
        if (largest := max(map(abs, [*self.own, *self.random, *self.best]))) > _LARGEST_FIGURE:
            raise ValueError("a figure is too large")
        if fmean(self.best) <= fmean(self.random):
            raise ValueError(
                f"the best anchor averages {fmean(self.best):g} and random {fmean(self.random):g}, so they "
                "make no scale. Name a better anchor, or give the task more deals"
            )
        if largest > _LARGEST_FIGURE**0.5 * (fmean(self.best) - fmean(self.random)):
            raise ValueError("a figure is too large for the gap between the anchors")
        return self

    def in_points(self, figures: Sequence[float]) -> Floats:
        """Return each deal's lead over `random` there, in points. Their mean is the measure."""
        return np.asarray(100 * np.subtract(figures, self.random) / (fmean(self.best) - fmean(self.random)))


class Figure(NamedTuple):
    score: float
    low: float
    high: float


class _Term(NamedTuple):
    """A measure's part in a sum."""

    task: str
    value: float
    # By deal, how far it pulls the value. The variance of their mean is the value's, were there no limits.
    pulls: Floats
    # The share of that doubt which lies within the limits.
    share: float
    # How far down and how far up the deals allow the true value to lie.
    room: Floats
    unseen_pull: float = _UNSEEN

    def times(self, weight: float) -> "_Term":
        room = abs(weight) * (self.room if weight > 0 else self.room[::-1])
        return _Term(
            self.task, weight * self.value, weight * self.pulls, self.share, room, weight * self.unseen_pull
        )


def score(measures: Sequence[Measure], skill: str | None = None, task: str | None = None) -> Figure:
    """Return the score on these measures, in which each skill counts equally, or in one skill or task."""
    chosen = [each for each in measures if skill in (None, each.skill) and task in (None, each.task)]
    return Figure(*np.clip(_total(_terms(chosen)), LOWEST, HIGHEST).tolist())


def lead(own: Sequence[Measure], other: Sequence[Measure]) -> Figure:
    """Return one entrant's lead over another. On the same deals, the luck that they share cancels."""
    if list(own) == list(other):
        # They tie everywhere, so all that is in doubt is how common a deal may be on which they would not.
        deals = sum({each.task: len(each.own) for each in own}.values())
        reach = _UNSEEN * float(unseen_share(np.array(deals), 2 * TAIL))
        return Figure(0, -reach, reach)
    apart = "" if have_same_deals(own, other) else "\nagain"
    theirs = (term.times(-1)._replace(task=term.task + apart) for term in _terms(other))
    return _total([*_terms(own), *theirs])


def have_same_deals(own: Sequence[Measure], other: Sequence[Measure]) -> bool:
    """Tell by the anchors' figures whether two entrants played the same deals."""
    return [(each.random, each.best) for each in own] == [(each.random, each.best) for each in other]


def skills_of(measures: Iterable[Measure]) -> list[str]:
    return list(dict.fromkeys(measure.skill for measure in measures))


def _terms(measures: Sequence[Measure]) -> list[_Term]:
    sizes = Counter(measure.skill for measure in measures)
    return [_term(measure).times(1 / len(sizes) / sizes[measure.skill]) for measure in measures]


def _term(measure: Measure) -> _Term:
    own, best = measure.in_points(measure.own), measure.in_points(measure.best)
    # The anchors' gap is a mean over the same deals, so the measure is a ratio of two means.
    pulls = own - own.mean() / 100 * best
    reach = _pooled_reach([[_Term(measure.task, own.mean(), pulls, 1, np.zeros(2))]])
    low, value, high = np.clip(own.mean() + np.array([-reach, 0, reach]), LOWEST, HIGHEST)
    allowed = [value, *_allowed_ends(own, best)]
    room = np.array([value - min(allowed), max(allowed) - value])
    # Doubt about how far a measure lies past a limit is no doubt about the score.
    return _Term(measure.task, value, pulls, (high - low) / (2 * reach), room)


def _allowed_ends(own: Floats, best: Floats) -> list[float]:
    """Return the ends of Fieller's interval for a ratio of means, within the limits.

    It holds every value that the deals don't rule out. If the anchors' gap may be nil, that is often all.
    """
    (of_own, shared), (_, of_best) = np.cov(own, best / 100) * critical_t(np.array(len(own))) ** 2 / len(own)
    misfit = np.polynomial.Polynomial([own.mean() ** 2 - of_own, 2 * (shared - own.mean()), 1 - of_best])
    roots = [root.real for root in map(complex, misfit.roots()) if not root.imag]
    limits = [limit for limit in (LOWEST, HIGHEST) if misfit(limit) <= 0]
    return [end for end in (*roots, *limits) if LOWEST <= end <= HIGHEST]


def _total(terms: Sequence[_Term]) -> Figure:
    """Add terms up. A sum is never surer than its least sure task."""
    tasks: dict[str, list[_Term]] = defaultdict(list)
    for term in terms:
        tasks[term.task].append(term)
    value = float(sum(term.value for term in terms))
    down, up = np.max([_own_reach(task) for task in tasks.values()], axis=0)
    reach = _pooled_reach(list(tasks.values()))
    return Figure(value, value - max(reach, down), value + max(reach, up))


def _own_reach(task: Sequence[_Term]) -> Floats:
    """Return how far down and up one task alone may move a sum. Luck that its terms share cancels."""
    pulls, room = np.sum([term.pulls for term in task], axis=0), np.sum([term.room for term in task], axis=0)
    reach = critical_t(np.array(len(pulls))) * pulls.std(ddof=1) / np.sqrt(len(pulls))
    return np.asarray(room if len(task) == 1 else np.minimum(room, reach))


def _pooled_reach(tasks: Sequence[Sequence[_Term]]) -> float:
    """Return half an interval's width. Tasks are independent, and their variances are pooled as by Welch."""
    deals = np.array([len(task[0].pulls) for task in tasks])
    variances = np.array([_variance(task) for task in tasks])
    if not (variance := variances.sum()):
        return 0
    freedom = 1 / ((variances / variance) ** 2 / (deals - 1)).sum()
    return float(critical_t(freedom + 1) * np.sqrt(variance))


def _variance(task: Sequence[_Term]) -> float:
    pulls = np.sum([term.share * term.pulls for term in task], axis=0)
    unseen = np.array([term.share * term.unseen_pull for term in task])
    # Each side of a difference may have an unseen deal of its own.
    of_unseen = unseen[unseen > 0].sum() ** 2 + unseen[unseen < 0].sum() ** 2
    return float(pulls.var(ddof=1) / len(pulls) + of_unseen / len(pulls) ** 2)
