"""Plants habits in a good manager, and says how often a review puts each first, or accuses a clean one.

python -m benchmarks.habits GAME [--runs N] [--seasons N] [--first-seed N] [--only HABIT ...]

A run is three solo matches. The habit "none" is the clean manager.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import arena
from benchmarks.habits.managers import HABITS, Manager

MATCHES = 3


def review(game: str, seasons: int | None, habit: str, first_seed: int) -> dict[str, object]:
    tournament = {
        "name": "habits",
        "games": [game],
        "format": "solo",
        "seeds": list(range(first_seed, first_seed + MATCHES)),
        "options": {game: {"seasons": seasons} if seasons else {}},
        "entrants": [{"name": "manager", "agent": Manager, "params": {"habit": habit}}],
    }
    with TemporaryDirectory() as folder:
        arena.run(tournament, run := Path(folder, "run"), backend="local")
        score, began = (
            arena.export(run, "results").query("entrant == 'manager'")["score"].mean(),
            time.process_time(),
        )
        found = arena.review(run, entrant="manager", backend="local")["habits"].set_index("habit")
    planted = HABITS[game][habit].kind if habit in HABITS[game] else None
    return {
        "habit": habit,
        "score": float(score),
        "loss_found": float(found["points_lost"].get(planted, "nan")),
        "first": found.index[0] == planted,
        "clear": bool(found["clear"].get(planted)),
        "another_accused": bool(found["clear"].drop([planted], errors="ignore").any()),
        "cpu_seconds": time.process_time() - began,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=HABITS)
    parser.add_argument("--runs", type=int, default=4)
    parser.add_argument("--seasons", type=int)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--only", nargs="+")
    options = parser.parse_args()
    habits = options.only or ["none", *HABITS[options.game]]
    # Each run has seeds of its own, so that the runs are independent.
    jobs = [habit for _ in range(options.runs) for habit in habits]
    seeds = range(options.first_seed, options.first_seed + MATCHES * len(jobs), MATCHES)
    with ProcessPoolExecutor() as pool:
        rows = []
        for row in pool.map(partial(review, options.game, options.seasons), jobs, seeds):
            rows.append(row)
            print(row, flush=True)
    table = pd.DataFrame(rows)
    sums = dict.fromkeys(["first", "clear", "another_accused"], "sum")
    means = dict.fromkeys(["score", "loss_found", "cpu_seconds"], "mean")
    print(f"Of {options.runs} runs each:")
    print(table.groupby("habit", sort=False).agg(sums | means).round(1).to_string())


if __name__ == "__main__":
    main()
