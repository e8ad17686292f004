"""Can a search over the expert's constants and the probes' tricks beat the expert? It needs Optuna.

One score is very noisy, so each trial is a single seat in a fresh world, beside other trials, experts and
the house. The search's best guesses then play each other on further seeds, and the winner is judged on the
seeds of the report, which the search never saw.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from itertools import count
from typing import Any

import numpy as np
import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

from arena.agents.anchors.football.pro.tuning import Tuning
from benchmarks.calibration.ladder import play_shared, scores
from benchmarks.calibration.worlds import Setting, Variant, estimate, outcomes, play_all
from benchmarks.pro.ladder import GAME, SEASONS
from benchmarks.pro.tricks import Tricks, Trickster

_PRESSING = CategoricalDistribution(["low", "medium", "high"])
SPACE = {
    "draft_share": FloatDistribution(0.5, 1),
    "point_worth": FloatDistribution(0.005, 0.03, log=True),
    "cash_eagerness": FloatDistribution(0, 0.03),
    "resale_weight": FloatDistribution(0.4, 1.4),
    "easy_wages": FloatDistribution(0.4, 0.72),
    "most_wages": FloatDistribution(0.74, 1.1),
    "reserve": FloatDistribution(0, 0.4),
    "debt_cover": FloatDistribution(0, 1),
    "safety": FloatDistribution(0, 0.8),
    "most_bids": IntDistribution(1, 6),
    "clubs_searched": IntDistribution(1, 6),
    "probe": FloatDistribution(0.5, 1),
    "overbid": IntDistribution(-10, 20),
    "instalments_when_cheap": IntDistribution(1, 3),
    "instalments_when_dear": IntDistribution(1, 3),
    "asking_price": FloatDistribution(0.6, 1.3),
    "least_fee": FloatDistribution(0.5, 1.5),
    "padding": FloatDistribution(0, 0.6),
    "give": FloatDistribution(0, 1),
    "bids_from": IntDistribution(80, 200),
    "rest_at": IntDistribution(10, 70),
    "youth_places": IntDistribution(0, 2),
    "attacks_from": IntDistribution(0, 16),
    "pressing_when_it_pays": _PRESSING,
    "pressing_otherwise": _PRESSING,
    "youth_budget_when_rich": IntDistribution(0, 10_000),
    "youth_budget_when_poor": IntDistribution(0, 6_000),
    "hurdle": FloatDistribution(0.5, 3),
    "gouge": CategoricalDistribution([0, 1.3, 1.6, 1.89]),
    "flips": IntDistribution(0, 2),
    "mapping_seasons": IntDistribution(0, 3),
    "splurge_seasons": IntDistribution(0, 3),
    "selling_seasons": IntDistribution(0, 2),
}
DEFAULTS = asdict(Tuning()) | asdict(Tricks())
_WORLDS = int(os.environ.get("SEARCH_WORLDS", 60))
_TRIALS_A_WORLD, _EXPERTS_A_WORLD, _WORLDS_AT_ONCE = 10, 2, 2
_BEST_TRIALS, _FINALS, _JUDGED_SEATS = 2, 10, 4
_FIRST_SEARCH_SEED = 1_000_000


def report(seeds: Sequence[int]) -> None:
    study, fresh = search(_FIRST_SEARCH_SEED + 1_000 * seeds[0])
    guesses = best_guesses(study)
    finals = gains(guesses, range(fresh, fresh + _FINALS), 2)
    winner = max(finals, key=lambda name: finals[name].mean())
    print(f"\nSearch: {len(study.trials)} trials in {_WORLDS} worlds. Its best guesses, less the expert")
    for name, gain in finals.items():
        print(f"  {name:28}{estimate(gain)}")
    changed = {name: value for name, value in guesses[winner].items() if value != DEFAULTS[name]}
    print(f"  The winner, {winner}: {changed}")
    judged = gains({winner: guesses[winner]}, seeds, _JUDGED_SEATS)
    print(f"  On unseen seeds it gains {estimate(judged[winner])}")


def search(first_seed: int) -> tuple[optuna.Study, int]:
    """The study, and the first seed that it didn't use."""
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=first_seed % 2**32, n_startup_trials=40, constant_liar=True)
    study, seeds = optuna.create_study(direction="maximize", sampler=sampler), count(first_seed)
    # It starts from the expert with one dial at an end of its range, which finds any single large hole.
    for name, range_ in SPACE.items():
        ends = range_.choices if isinstance(range_, CategoricalDistribution) else (range_.low, range_.high)
        for value in (end for end in ends if end != DEFAULTS[name]):
            study.enqueue_trial(DEFAULTS | {name: value})
    for _ in range(_WORLDS // _WORLDS_AT_ONCE):
        worlds = [[study.ask(SPACE) for _ in range(_TRIALS_A_WORLD)] for _ in range(_WORLDS_AT_ONCE)]
        seated = [
            ["expert"] * _EXPERTS_A_WORLD + [manager(trial.params) for trial in world] for world in worlds
        ]
        played = play_all([Setting(next(seeds), SEASONS, each, GAME) for each in seated], outcomes)
        for trials, ends in zip(worlds, played, strict=True):
            # Against the experts of its own world, whose luck it shares.
            bar = scores(ends[:_EXPERTS_A_WORLD]).mean()
            for trial, end in zip(trials, ends[_EXPERTS_A_WORLD:], strict=False):
                study.tell(trial, end.score - bar)
    return study, next(seeds)


def best_guesses(study: optuna.Study) -> dict[str, dict[str, Any]]:
    """The very best trials were also the luckiest, so the middle of many good ones is a guess too."""
    ranked = [trial.params for trial in sorted(study.trials, key=lambda trial: -trial.value)]

    def middle(trials: list[dict[str, Any]]) -> dict[str, Any]:
        return {name: sorted(each[name] for each in trials)[len(trials) // 2] for name in SPACE}

    guesses = {f"trial ranked {rank}": params for rank, params in enumerate(ranked[:_BEST_TRIALS], 1)}
    return guesses | {f"median of the best {size}": middle(ranked[:size]) for size in (10, 30, 90)}


def gains(
    guesses: Mapping[str, Mapping[str, Any]], seeds: Sequence[int], seats: int
) -> dict[str, np.ndarray]:
    """Each guess's mean score in each world, less the expert's there."""
    managers = {"expert": "expert"} | {name: manager(params) for name, params in guesses.items()}
    copies = {f"{name} {copy}": each for name, each in managers.items() for copy in range(seats)}
    results = play_shared(copies, seeds, SEASONS, GAME)
    means = {
        name: np.mean([scores(results[f"{name} {copy}"]) for copy in range(seats)], axis=0)
        for name in managers
    }
    return {name: means[name] - means["expert"] for name in guesses}


def manager(params: Mapping[str, Any]) -> Variant:
    def part(kind: type[Any]) -> Any:
        return kind(**{field.name: params[field.name] for field in fields(kind)})

    return Variant(Trickster, {"tuning": part(Tuning), "tricks": part(Tricks)})
