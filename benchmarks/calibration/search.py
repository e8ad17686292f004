"""Searches for constants and tricks that beat an anchor. It needs Optuna.

One score is very noisy, so each trial is a single seat in a fresh world, beside other trials and the house.
The search's best guesses then play each other on further seeds, and the winner is judged on the seeds of
the report, which the search never saw.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import count
from random import Random
from typing import Any

import numpy as np
import optuna
import pandas as pd
from optuna.distributions import BaseDistribution, CategoricalDistribution, IntDistribution

from benchmarks.calibration.ladder import play_shared, scores
from benchmarks.calibration.worlds import Setting, Variant, estimate, outcomes, play_all

SEASONS = 20
_WORLDS, _TRIALS_A_WORLD, _WORLDS_AT_ONCE = 50, 10, 2
_SHARE_EXPLORED, _SHARE_TURNED = 0.8, 0.35
_FINALS, _JUDGED_SEATS = 8, 3
_FIRST_SEARCH_SEED = 1_000_000


@dataclass(frozen=True)
class Search:
    """`defaults` has the dials of the anchor `baseline`, and `manager` makes a manager from dials."""

    game: str
    baseline: str
    space: dict[str, BaseDistribution]
    defaults: dict[str, Any]
    manager: Callable[[Mapping[str, Any]], Variant]

    def report(self, seeds: Sequence[int]) -> None:
        study, fresh = self.search(_FIRST_SEARCH_SEED + 1_000 * seeds[0])
        guesses = self.best_guesses(study)
        finals = self.gains(guesses, range(fresh, fresh + _FINALS), 2)
        winner = max(finals, key=lambda name: finals[name].mean())
        print(f"\n{self.effects(study).query('gain > 2 * error').to_string(index=False)}")
        print(f"\nSearch: {len(study.trials)} trials in {_WORLDS} worlds. Its guesses, less the baseline")
        for name, gain in finals.items():
            print(f"  {name:28}{estimate(gain)}")
        changed = {name: value for name, value in guesses[winner].items() if value != self.defaults[name]}
        print(f"  The winner, {winner}: {changed}")
        judged = self.gains({winner: guesses[winner]}, seeds, _JUDGED_SEATS)
        print(f"  On unseen seeds it gains {estimate(judged[winner])}")

    def search(self, first_seed: int) -> tuple[optuna.Study, int]:
        """The study, and the first seed that it didn't use."""
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        sampler = optuna.samplers.TPESampler(seed=first_seed % 2**32, constant_liar=True)
        study, seeds = optuna.create_study(direction="maximize", sampler=sampler), count(first_seed)
        # Most trials are the baseline with a few dials turned, since wholly random managers go broke.
        rng = Random(first_seed)
        for _ in range(int(_WORLDS * _TRIALS_A_WORLD * _SHARE_EXPLORED)):
            turned = [name for name in self.space if rng.random() < _SHARE_TURNED]
            study.enqueue_trial(self.defaults | {name: _draw(self.space[name], rng) for name in turned})
        for _ in range(_WORLDS // _WORLDS_AT_ONCE):
            worlds = [[study.ask(self.space) for _ in range(_TRIALS_A_WORLD)] for _ in range(_WORLDS_AT_ONCE)]
            seated = [[self.manager(trial.params) for trial in world] for world in worlds]
            played = play_all([Setting(next(seeds), SEASONS, each, self.game) for each in seated], outcomes)
            for trials, ends in zip(worlds, played, strict=True):
                for trial, end in zip(trials, ends, strict=False):
                    study.tell(trial, end.score)
        return study, next(seeds)

    def best_guesses(self, study: optuna.Study) -> dict[str, dict[str, Any]]:
        """The very best trials were also the luckiest, so guesses that pool many are tried too."""
        ranked = [trial.params for trial in sorted(study.trials, key=lambda trial: -trial.value)]

        def middle(trials: list[dict[str, Any]]) -> dict[str, Any]:
            return {name: sorted(each[name] for each in trials)[len(trials) // 2] for name in self.space}

        helps = self.effects(study).query("gain > error").sort_values("gain").groupby("dial").last()
        return {
            "the best trial": ranked[0],
            **{f"median of the best {size}": middle(ranked[:size]) for size in (10, 40)},
            "every turn that helped": self.defaults | helps["value"].to_dict(),
        }

    def effects(self, study: optuna.Study) -> pd.DataFrame:
        """By least squares, what turning each dial up or down gains, with its median value then."""
        trials = pd.DataFrame([trial.params for trial in study.trials], dtype=object)
        turns, columns = [], []
        for name, default in self.defaults.items():
            for turned in (trials[name] < default, trials[name] > default):
                if turned.any():
                    turns.append((name, sorted(trials.loc[turned, name])[turned.sum() // 2]))
                    columns.append(turned)
        design = np.column_stack([*columns, np.ones(len(trials))]).astype(float)
        values = np.array([trial.value for trial in study.trials])
        # Ruined managers would drown the small gains that are sought.
        values = np.maximum(values, np.quantile(values, 0.1))
        inverse = np.linalg.pinv(design)
        gain = inverse @ values
        error = np.std(values - design @ gain, ddof=len(gain)) * np.linalg.norm(inverse, axis=1)
        return pd.DataFrame(turns, columns=["dial", "value"], dtype=object).assign(
            gain=gain[:-1], error=error[:-1]
        )

    def gains(
        self, guesses: Mapping[str, Mapping[str, Any]], seeds: Sequence[int], seats: int
    ) -> dict[str, np.ndarray]:
        """Each guess's mean score in each world, less the baseline's there."""
        managers = {self.baseline: self.baseline} | {
            name: self.manager(params) for name, params in guesses.items()
        }
        copies = {f"{name} {copy}": each for name, each in managers.items() for copy in range(seats)}
        results = play_shared(copies, seeds, SEASONS, self.game)
        means = {
            name: np.mean([scores(results[f"{name} {copy}"]) for copy in range(seats)], axis=0)
            for name in managers
        }
        return {name: means[name] - means[self.baseline] for name in guesses}


def _draw(range_: Any, rng: Random) -> Any:
    if isinstance(range_, CategoricalDistribution):
        return rng.choice(range_.choices)
    return (rng.randint if isinstance(range_, IntDistribution) else rng.uniform)(range_.low, range_.high)


def part(kind: type[Any], params: Mapping[str, Any]) -> Any:
    """Return a dataclass of this kind, with those of the dials that it has."""
    return kind(**{field.name: params[field.name] for field in fields(kind) if field.name in params})
