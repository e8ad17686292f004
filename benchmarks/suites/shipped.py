"""Are the shipped suites' anchors the best, what do they cost, and does the quick one agree with the full?"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from arena.agents.anchors import anchors_for
from arena.experiments.bench import load_suite
from arena.ratings.suites.scoring import Measure, lead, score, skills_of
from arena.tournaments.config.suite import Suite, games_of, shipped_suites
from benchmarks.suites.field import draw_field
from benchmarks.suites.playing import measures, play

QUICK, FULL = "quick-1", "full-1"
_FIELD = 14
# The pool from which other editions of the quick suite are drawn has so many times its deals.
_POOL, _DRAWS = 3, 300


def anchors(seeds: Sequence[int]) -> None:
    """Print, for each measure, the unprivileged anchors that come nearest to the one that is named best."""
    for name in shipped_suites():
        suite = load_suite(name)
        print(f"\n{name}: each anchor's score, where the one that the suite names is 100")
        for task, own_seeds in suite.seeds():
            alone = suite.model_copy(update={"tasks": [task], "first_seed": own_seeds[0]})
            fair = [each for each in anchors_for(games_of(alone)[task.game]).values() if not each.privileged]
            rivals = [each.name for each in fair if not each.name.startswith("house") and each.name != "idle"]
            played = dict(zip(rivals, play(alone, rivals), strict=True))
            scores = {
                rival: [
                    score([each]).score for each in measures(alone, own, played["random"], played[task.best])
                ]
                for rival, own in played.items()
            }
            leaders = sorted(scores, key=lambda rival: -np.mean(scores[rival]))[:3]
            figures = "; ".join(f"{each} {' '.join(f'{x:.0f}' for x in scores[each])}" for each in leaders)
            print(f"  {task.name:24}{task.best:14}{figures}", flush=True)


def cost(seeds: Sequence[int]) -> None:
    """Print the requests and prompt tokens of a model that makes the best anchors' calls."""
    print(f"\n{'':34}{'Requests':>10}{'Mtok':>8}{'Batched':>10}{'Mtok':>8}")
    for name in (QUICK, FULL):
        (played,) = play(load_suite(name), ["best"], is_metered=True)
        for task, deals in [*played.items(), (name, [deal for own in played.values() for deal in own])]:
            bills = np.array([list(vars(deal.bill).values()) for deal in deals]).sum(axis=0)
            print(f"  {task:32}{bills[1]:10,}{bills[2] / 1e6:8.2f}{bills[3]:10,}{bills[4] / 1e6:8.2f}")


def agreement(seeds: Sequence[int]) -> None:
    """Play a field on both suites as they are, and on a pool of other deals of the quick one's tasks."""
    field, quick = draw_field(seeds[0], _FIELD), load_suite(QUICK)
    full = [score(own).score for own in _measures_of(load_suite(FULL), field)]
    short = _measures_of(quick, field)
    print(f"\n{'Mean strength':>14}{FULL:>9}{QUICK:>9}")
    for player, long, own in sorted(zip(field, full, short, strict=True), key=lambda row: -row[1]):
        figure, strength = score(own), np.mean(list(player["strengths"].values()))
        print(f"{strength:14.2f}{long:9.1f}{figure.score:9.1f}  ({figure.low:.1f} to {figure.high:.1f})")
    print(f"Spearman: {spearmanr(full, [score(own).score for own in short]).statistic:.3f}", flush=True)
    tasks = [task.model_copy(update={"deals": task.deals * _POOL}) for task in quick.tasks]
    pool = _measures_of(quick.model_copy(update={"tasks": tasks, "first_seed": seeds[0] * 10_000}), field)
    _redraw(quick, pool, full, np.random.default_rng(seeds[0]))


def _measures_of(suite: Suite, field: Sequence[Mapping[str, Any]]) -> list[list[Measure]]:
    random, best, *played = play(suite, ["random", "best", *field])
    return [measures(suite, own, random, best) for own in played]


def _redraw(suite: Suite, pool: list[list[Measure]], full: list[float], rng: np.random.Generator) -> None:
    """Draw suites of the same size from the pool, whose own scores are then the truth."""
    held: dict[str, list[bool]] = {}
    orders, widths, unscaled = [], [], 0

    parts = {"score": None} | {skill: skill for skill in skills_of(pool[0])}
    truths = [{name: score(own, skill).score for name, skill in parts.items()} for own in pool]
    gaps = [lead(*pair).score for pair in pairwise(pool)]
    for _ in range(_DRAWS):
        picks = {task.name: rng.integers(task.deals * _POOL, size=task.deals) for task in suite.tasks}
        drawn = [[_taken(each, picks[each.task]) for each in own] for own in pool]
        if any(np.mean(each.best) <= np.mean(each.random) for each in drawn[0]):
            unscaled += 1
            continue
        for own, truth in zip(drawn, truths, strict=True):
            for name, skill in parts.items():
                held.setdefault(name, []).append(_holds(score(own, skill), truth[name]))
        for one, other, gap in zip(drawn, drawn[1:], gaps, strict=False):
            held.setdefault("a gap", []).append(_holds(lead(one, other), gap))
        figures = [score(own) for own in drawn]
        widths += [each.high - each.low for each in figures]
        orders.append(spearmanr(full, [each.score for each in figures]).statistic)
    print(f"\nOn {len(orders)} suites drawn from other deals. {unscaled} more had a measure with no scale")
    often = np.mean(np.array(orders) >= 0.9)
    print(f"  Spearman: median {np.median(orders):.3f}, and 0.9 or more in {often:.0%}")
    print(f"  The median interval is {np.median(widths):.0f} points wide")
    for name, hits in held.items():
        print(f"  The interval of {name:12} holds {np.mean(hits):.1%}")
    worst = np.reshape(held["score"], (-1, len(pool))).mean(axis=0).min()
    print(f"  That of the worst-held entrant's score holds {worst:.1%}")


def _taken(measure: Measure, deals: Sequence[int]) -> Measure:
    return measure.model_copy(
        update={key: np.take(getattr(measure, key), deals).tolist() for key in ("own", "random", "best")}
    )


def _holds(figure: Any, truth: float) -> bool:
    return figure.low - 1e-9 <= truth <= figure.high + 1e-9
