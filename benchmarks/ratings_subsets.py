"""How often intervals from a few real football worlds hold the rating that a large pool of them gives.

python benchmarks/ratings_subsets.py FOLDER [TRIALS]

The pool is played into FOLDER, unless that already holds a run. Worlds are drawn with replacement, so that
the pool is exactly the population they come from.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import arena
from arena.ratings import Report, report
from arena.ratings.groups import estimate_groups
from arena.ratings.table import rating_table
from arena.tournaments.stored_names import DATABASE

WORLDS = 60
# Close pairs and distant ones. An entrant's name can't start with "house".
FIELD = {name: name for name in ("heuristic", "greedy", "idle", "random")} | {
    name: f"house-{name}" for name in ("strong", "steady", "weak")
}


def play_pool(folder: Path) -> None:
    entrants = "".join(f'[[entrants]]\nname = "{name}"\nagent = "{agent}"\n' for name, agent in FIELD.items())
    with tempfile.TemporaryDirectory() as scratch:
        tournament = Path(scratch, "pool.toml")
        tournament.write_text(f'name = "pool"\ngames = ["football"]\nseeds = {WORLDS}\n{entrants}')
        arena.run(tournament, folder, backend="local")


def main(folder: Path, trials: int) -> None:
    if not (folder / DATABASE).exists():
        play_pool(folder)
    for basis in ("margin", "seasons"):
        draw(report(folder, basis=basis), trials)


def draw(whole: Report, trials: int) -> None:
    truth = whole.ratings[["entrant", "elo"]].rename(columns={"elo": "true_elo"})
    pool = [rows for _, rows in whole.comparisons.groupby("block", observed=True)]
    rng = np.random.default_rng(0)
    print(whole.method)
    print("worlds  rating held  median width  flagged  least held")
    for worlds in (3, 5, 10):
        tables = []
        for _ in range(trials):
            drawn = [
                pool[index].assign(block=n) for n, index in enumerate(rng.integers(len(pool), size=worlds))
            ]
            tables.append(rating_table(estimate_groups(pd.concat(drawn)))[0])
        rows = pd.concat(tables).merge(truth)
        plain = rows[rows["flags"] == ""]
        held = plain["true_elo"].between(plain["low"], plain["high"])
        width = (plain["high"] - plain["low"]).median()
        flagged = 1 - len(plain) / len(rows)
        each = held.groupby(plain["entrant"]).mean()
        print(
            f"{worlds:6} {held.mean():12.1%} {width:13.0f} {flagged:8.1%}  {each.min():.1%} ({each.idxmin()})"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 300)
