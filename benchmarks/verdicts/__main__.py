"""What a verdict costs, and whether it can be trusted: python -m benchmarks.verdicts POOL.csv [--trials N]

It plays the pool's worlds into the file first, unless that exists.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.calibration.worlds import estimate
from benchmarks.verdicts import pool
from benchmarks.verdicts.trials import EIGHT, Method, Pool

_SEEDS, _SEEDS_WITH_STAND_INS = range(7001, 7101), range(7001, 7031)
_POSITIONS = [Method("seasons", seeds) for seeds in (2, 3, 5, 10, 20, 40, 80)]
_MARGINS = [
    *(Method("margin", seeds) for seeds in (2, 3, 5, 10, 20)),
    *(Method("margin", cap, 100) for cap in (10, 20, 40)),
]


def costs(worlds: Pool, trials: int) -> None:
    print(
        f"\nTrue scores, less the expert's\n{(worlds.truth - worlds.truth['expert']).sort_values().round(1)}"
    )
    rows = {}
    with ProcessPoolExecutor() as processes:
        for method in (*_POSITIONS, *_MARGINS):
            # Only their share found is wanted, which a few trials give.
            seeds = range(trials // 4 if method in _POSITIONS else trials)
            found = pd.DataFrame(processes.map(partial(worlds.trial, method), seeds, chunksize=25)).mean()
            held = found.filter(like="held")
            label = method.basis + ", settled" * (method.tolerance is not None), method.seeds
            rows[label] = {**found.drop(held.index), "held": held.mean(), "held least": held.min()}
    table = pd.DataFrame(rows).T
    before = table.loc["seasons"]
    # Past the most that positions find, there is nothing to compare with.
    same = np.interp(table["found"], before["found"].cummax(), np.log(before["seat-seasons"]), right=np.nan)
    print(f"\n{table.assign(share_of_cost=table['seat-seasons'] / np.exp(same)).round(3).to_string()}")


def stand_ins(worlds: Pool) -> None:
    """Do the gaps between those who play on change when the best and the worst give way to the house?"""
    ranked = list(worlds.truth[EIGHT].sort_values().index)
    resting = {ranked[0]: "house-steady", ranked[-1]: "house-elite"}
    others = Pool(pool.play(_SEEDS_WITH_STAND_INS, pool.MANAGERS | resting)).scores[ranked[1:-1]]
    before = worlds.scores.loc[others.index, others.columns]
    change = (others - before).sub((others - before).mean(axis=1), axis=0)
    print(f"\nWith {resting}, the change in each one's distance from their mean")
    for name in change:
        print(f"  {name:28}{estimate(change[name])}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument(
        "--stand-ins", action="store_true", help="measure their effect, in place of the costs"
    )
    asked = parser.parse_args()
    if not asked.file.exists():
        pool.play(_SEEDS).to_csv(asked.file, index=False)
    worlds = Pool(pd.read_csv(asked.file))
    stand_ins(worlds) if asked.stand_ins else costs(worlds, asked.trials)
