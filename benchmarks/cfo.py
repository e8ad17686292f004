"""The CFO world's ladder and speed: python -m benchmarks.cfo [SEEDS] [FIRST_SEED]"""

import math
import sys
import time
from statistics import fmean, median, stdev

from arena.agents.anchors.cfo.blind import Greedy
from arena.agents.anchors.cfo.heuristic import Heuristic
from arena.tournaments.referee.trial import play_trial


class NeverCloses(Heuristic):
    closes = False


class GreedyForDebt(Greedy):
    kind = "debt"


AGENTS = {
    **{name: name for name in ("idle", "random", "greedy", "blind", "heuristic", "oracle")},
    "heuristic, never closing": NeverCloses,
    "greedy, for debt": GreedyForDebt,
}

if __name__ == "__main__":
    count, first = [*map(int, sys.argv[1:]), *(200, 1001)[len(sys.argv) - 1 :]]
    founders = {}
    print(f"{'':26}survived  score, $M  founders, $M  if it survives  ms a run")
    for name, agent in AGENTS.items():
        ends, seconds = [], []
        for seed in range(first, first + count):
            began = time.process_time()
            ends += play_trial("cfo", seed, {}, [agent]).outcomes
            seconds.append(time.process_time() - began)
        founders[name] = [end.details["founders_value"] / 1e6 for end in ends]
        survived, score = fmean(end.status == "completed" for end in ends), fmean(end.score for end in ends)
        survivors = fmean([value for value in founders[name] if value] or [math.nan])
        print(
            f"{name:26}{survived:8.1%}{score / 1e6:11.0f}{fmean(founders[name]):14.0f}"
            f"{survivors:16.0f}{1000 * median(seconds):10.1f}"
        )
    for better, worse in (
        ("heuristic", "greedy"),
        ("heuristic", "greedy, for debt"),
        ("oracle", "heuristic"),
    ):
        gaps = [one - other for one, other in zip(founders[better], founders[worse], strict=True)]
        margin = 1.96 * stdev(gaps) / count**0.5
        print(f"Founders' value, {better} over {worse}: ${fmean(gaps):.0f}M ± {margin:.0f}M")
