"""How often intervals from a few real worlds hold the rating that a large run of them gives.

python benchmarks/ratings_subsets.py RUN [TRIALS]

Worlds are drawn with replacement, so that the whole run is exactly the population they come from.
"""

import sys

import numpy as np
import pandas as pd

from arena.ratings import report
from arena.ratings.table import rating_table


def main(run: str, trials: int) -> None:
    whole = report(run)
    truth = whole.ratings[["entrant", "elo"]].rename(columns={"elo": "true_elo"})
    pool = [rows for _, rows in whole.comparisons.groupby("block", observed=True)]
    rng = np.random.default_rng(0)
    print(f"{len(pool)} worlds, {len(truth)} entrants\nworlds  rating held  flagged")
    for worlds in (3, 5, 10):
        tables = []
        for _ in range(trials):
            drawn = [
                pool[index].assign(block=n) for n, index in enumerate(rng.integers(len(pool), size=worlds))
            ]
            tables.append(rating_table(pd.concat(drawn), prior=1, anchor=None, marked={})[0])
        rows = pd.concat(tables).merge(truth)
        plain = rows[rows["flags"] == ""]
        held = plain["true_elo"].between(plain["low"], plain["high"]).mean()
        print(f"{worlds:6} {held:12.1%} {1 - len(plain) / len(rows):8.1%}")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 300)
