"""Time `rate` on a million comparisons among 200 entrants, from the file to the intervals.

python benchmarks/ratings_speed.py
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from arena.ratings import rate

COMPARISONS, ENTRANTS, BLOCKS, TRIES = 1_000_000, 200, 5_000, 3


def simulate() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    theta = rng.normal(size=ENTRANTS)
    first = rng.integers(ENTRANTS, size=COMPARISONS)
    second = (first + rng.integers(1, ENTRANTS, size=COMPARISONS)) % ENTRANTS
    first_won = rng.random(COMPARISONS) < expit(theta[first] - theta[second])
    names = np.array([f"model-{number}" for number in range(ENTRANTS)])
    return pd.DataFrame(
        {
            "model_a": names[first],
            "model_b": names[second],
            "winner": np.where(first_won, "model_a", "model_b"),
            "block": rng.integers(BLOCKS, size=COMPARISONS),
        }
    )


def main() -> None:
    rows = simulate()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows.drop(columns="block").to_csv(folder / "plain.csv", index=False)
        rows.to_csv(folder / "blocks.csv", index=False)
        rows.drop(columns="block").to_json(folder / "plain.jsonl", orient="records", lines=True)
        for path in sorted(folder.iterdir()):
            timings = []
            for _ in range(TRIES):
                wall, cpu = time.perf_counter(), time.process_time()
                ratings = rate(path)
                timings.append((time.perf_counter() - wall, time.process_time() - cpu))
            seconds, cpu_seconds = map(min, zip(*timings, strict=True))
            intervals = ratings["low"].count()
            print(f"{path.name:12} {seconds:.1f} s ({cpu_seconds:.1f} s of CPU), {intervals} intervals")


if __name__ == "__main__":
    main()
