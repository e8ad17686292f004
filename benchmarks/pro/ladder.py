"""Is there room at the top, does memory pay, does each skill count, and is any one setting always best?"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from arena.agents.anchors.football.pro.expert import Expert
from arena.agents.anchors.football.pro.tuning import Tuning
from arena.engine import Outcome
from arena.tournaments.referee.trial import Trial
from benchmarks.calibration.ablations import ABLATIONS
from benchmarks.calibration.ladder import explained, play_shared, play_solo, scores
from benchmarks.calibration.worlds import Setting, Variant, estimate, play_all

GAME, SEASONS = "football-pro", 20
_TERMS = ("results", "wealth", "trust", "dismissals")
# For each trend, the phase that favours the second of two fixed settings over the first.
_FIXED = {
    "pressing": ("high", ("pressing_when_it_pays", "pressing_otherwise"), ("low", "high")),
    "credit": ("cheap", ("instalments_when_cheap", "instalments_when_dear"), (1, 3)),
    "youth": ("rich", ("youth_budget_when_rich", "youth_budget_when_poor"), (0, 5_000)),
}


def solo(seeds: Sequence[int]) -> None:
    names = ("oracle", "expert", "diarist", "amnesiac", "heuristic")
    results = play_solo({name: name for name in names}, seeds, SEASONS, GAME)
    print(f"\nSolo\n  {'':10}{'score':>13}{'less expert':>15}  titles  " + "  ".join(_TERMS))
    for name, ends in results.items():
        gap = estimate(scores(ends) - scores(results["expert"]))
        terms = "".join(f"{_mean(ends, term):{len(term) + 2}.1f}" for term in _TERMS)
        print(f"  {name:10}{estimate(scores(ends))}  {gap}{_mean(ends, 'titles') / SEASONS:8.0%}{terms}")


def skills(seeds: Sequence[int]) -> None:
    """Two of each, since one world has the room."""
    managers = {"expert": "expert"} | {
        name: Variant(Expert, {"skills": classic.skills}) for name, classic in ABLATIONS.items()
    }
    results = play_shared(
        {f"{name} {copy}": manager for name, manager in managers.items() for copy in (1, 2)},
        seeds,
        SEASONS,
        GAME,
    )
    paired = {name: (scores(results[f"{name} 1"]) + scores(results[f"{name} 2"])) / 2 for name in managers}
    print("\nAblations, all in one world: score less the expert's")
    for name in ABLATIONS:
        print(f"  {name:28}{estimate(paired[name] - paired['expert'])}")
    share = explained([results[f"{name} 1"] + results[f"{name} 2"] for name in managers])
    print(f"  The manager explains {share:.0%} of the variance in single seats' scores.")


def spread(seeds: Sequence[int], game: str = GAME, anchor: str = "expert") -> None:
    """How much luck moves the gap between two entrants in one match, which sets the scale of margins."""
    print(f"\nThe standard deviation of the gap between two copies of {anchor}")
    for seasons in (2, 5, 20):
        results = play_shared(dict.fromkeys("abcd", anchor), seeds, seasons, game)
        table = np.array([scores(each) for each in results.values()])
        print(f"  {seasons:2} seasons {np.sqrt(2 * table.var(axis=0, ddof=1).mean()):6.1f}")


def settings(seeds: Sequence[int]) -> None:
    managers = [
        Variant(Expert, {"tuning": Tuning(**dict.fromkeys(keys, value))})
        for _, keys, values in _FIXED.values()
        for value in values
    ]
    worlds = play_all([Setting(seed, SEASONS, [*managers, Expert] * 2, GAME) for seed in seeds], _with_trends)
    table = (
        np.array([own[: 2 * len(managers) + 2] for own, _ in worlds]).reshape(len(seeds), 2, -1).mean(axis=1)
    )
    print("\nOne setting for good, in place of following the news")
    for at, (trend, (phase, _, values)) in enumerate(_FIXED.items()):
        first, second = table[:, 2 * at], table[:, 2 * at + 1]
        mostly = np.array([2 * seasons[trend, phase] > SEASONS for _, seasons in worlds])
        for value, fixed in zip(values, (first, second), strict=True):
            print(f"  {f'{trend}: always {value}, less expert':60}{estimate(fixed - table[:, -1])}")
        for words, chosen in (("mostly", mostly), ("seldom", ~mostly)):
            label = f"{values[1]} less {values[0]}, in {chosen.sum()} worlds {words} {phase}"
            print(f"    {label:58}{estimate((second - first)[chosen])}")


def _with_trends(trial: Trial) -> tuple[list[float], Counter[tuple[str, str]]]:
    """The scores, and the seasons spent in each phase of each trend."""
    turns = [event for event in trial.events if event.kind == "trend"]
    seasons: Counter[tuple[str, str]] = Counter()
    for season in range(1, SEASONS + 1):
        seasons.update({turn.trend: turn.phase for turn in turns if turn.season <= season}.items())
    return [end.score for end in trial.outcomes], seasons


def _mean(ends: list[Outcome], detail: str) -> float:
    return float(np.mean([end.details[detail] for end in ends]))
