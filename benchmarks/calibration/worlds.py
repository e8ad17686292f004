"""Plays many scripted worlds on every core, and the statistics that the reports share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from arena.agents import Agent
from arena.engine import Outcome
from arena.tournaments.referee.trial import Trial, play_trial

T = TypeVar("T")


class Variant(NamedTuple):
    """A class with some attributes changed. Unlike a class made on the spot, it can be sent to a process."""

    base: type[Agent]
    changes: Mapping[str, object]


Manager = str | type[Agent] | Variant | None


class Setting(NamedTuple):
    """One world to play. A manager is an anchor's name, a class, a variant, or None for the house."""

    seed: int
    seasons: int
    managers: Sequence[Manager]
    game: str = "football"


class Estimate(NamedTuple):
    mean: float
    # Half the width of its 95% interval.
    margin: float

    def __str__(self) -> str:
        return f"{self.mean:+6.1f} ± {self.margin:4.1f}"


def outcomes(trial: Trial) -> list[Outcome]:
    return trial.outcomes


def play_all(settings: Iterable[Setting], measure: Callable[[Trial], T]) -> list[T]:
    """`measure` runs beside the world, so that only its answer crosses between processes."""
    with ProcessPoolExecutor() as pool:
        return list(pool.map(partial(_play, measure), settings))


def estimate(samples: ArrayLike) -> Estimate:
    """The mean of independent samples, such as one paired difference a seed."""
    values = np.asarray(samples, dtype=float)
    return Estimate(float(values.mean()), float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)))


def _play(measure: Callable[[Trial], T], setting: Setting) -> T:
    managers = [
        type(each.base.__name__, (each.base,), dict(each.changes)) if isinstance(each, Variant) else each
        for each in setting.managers
    ]
    return measure(play_trial(setting.game, setting.seed, {"seasons": setting.seasons}, managers))
