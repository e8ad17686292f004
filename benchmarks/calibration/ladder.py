"""Does the score order the anchors by skill, and does each of the expert's skills count?"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from arena.engine import Outcome, Stream
from arena.engine.football import constants as c
from benchmarks.calibration.ablations import ABLATIONS
from benchmarks.calibration.worlds import Manager, Setting, estimate, outcomes, play_all

LADDER = ("random", "idle", "heuristic", "expert", "oracle")
LEGAL = ("random", "idle", "greedy", "heuristic", "expert")
ANCHORS = {name: name for name in (*LEGAL, "oracle")}
STEPS = (*pairwise(LADDER), ("greedy", "heuristic"))

# Each manager's outcomes, seed by seed.
Results = dict[str, list[Outcome]]


def report(seeds: Sequence[int]) -> None:
    solo = play_solo(ANCHORS, seeds, 20)
    _print_ladder("solo, 20 seasons", solo)
    _print_ladder("shared world, 20 seasons", play_shared(ANCHORS, seeds, 20))
    _print_ladder("solo, 5 seasons", play_solo(ANCHORS, seeds, 5))
    _print_ladder("shared world, 5 seasons", play_shared(ANCHORS, seeds, 5))

    upper = {name: name for name in ("heuristic", "expert")}
    _print_ablations("solo", {name: solo[name] for name in upper} | play_solo(ABLATIONS, seeds, 20))
    _print_ablations("all in one world", play_shared({**upper, **ABLATIONS}, seeds, 20))


def play_solo(
    managers: Mapping[str, Manager], seeds: Sequence[int], seasons: int, game: str = "football"
) -> Results:
    return {
        name: play_shared({name: manager}, seeds, seasons, game)[name] for name, manager in managers.items()
    }


def play_shared(
    managers: Mapping[str, Manager], seeds: Sequence[int], seasons: int, game: str = "football"
) -> Results:
    """Seats are drawn from the seed, as in a tournament."""
    seats = [Stream(seed, "seating").permutation(c.CLUBS).tolist()[: len(managers)] for seed in seeds]
    settings = []
    for seed, taken in zip(seeds, seats, strict=True):
        seated = dict(zip(taken, managers.values(), strict=True))
        settings.append(Setting(seed, seasons, [seated.get(seat) for seat in range(c.CLUBS)], game))
    worlds = play_all(settings, outcomes)
    return {
        name: [world[taken[index]] for world, taken in zip(worlds, seats, strict=True)]
        for index, name in enumerate(managers)
    }


def explained(groups: Sequence[list[Outcome]]) -> float:
    """The share of the scores' variance that lies between the groups."""
    table = np.array([scores(group) for group in groups])
    return float(table.mean(axis=1).var() / table.var())


def _print_ladder(title: str, results: Results) -> None:
    print(f"\nLadder, {title}\n  {'':12}{'score':>13}  titles  finished")
    for name, ends in results.items():
        titles = np.mean([end.details["titles"] for end in ends])
        finished = np.mean([end.status == "completed" for end in ends])
        print(f"  {name:12}{estimate(scores(ends))}  {titles:6.1f}  {finished:8.0%}")
    for lower, higher in STEPS:
        step = estimate(scores(results[higher]) - scores(results[lower]))
        verdict = "clear" if step.mean > step.margin else "not clear" if step.mean > 0 else "WRONG ORDER"
        print(f"  {f'{higher} - {lower}':22}{step}  {verdict}")
    share = explained([results[name] for name in LEGAL])
    print(f"  The anchor explains {share:.0%} of variance among the legal ones.")


def _print_ablations(title: str, results: Results) -> None:
    print(f"\nAblations, {title}, 20 seasons: score less the expert's")
    for name in ABLATIONS:
        print(f"  {name:28}{estimate(scores(results[name]) - scores(results['expert']))}")
    upper = list(results.values())
    print(f"  The manager explains {explained(upper):.0%} of variance among heuristic, expert and these")
    print(f"  and {explained(upper[1:]):.0%} without heuristic.")


def scores(ends: list[Outcome]) -> np.ndarray:
    return np.array([end.score for end in ends])
