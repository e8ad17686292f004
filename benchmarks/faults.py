"""Plays a tournament on Ray through seeded kills and provider errors, and compares it with an unbroken one.

python -m benchmarks.faults [--faults 100] [--seed 1] [--matches 2]
"""

import argparse
import tempfile
import time
from pathlib import Path

from tests.survival.storm import weather


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--matches", type=int, default=2, choices=range(1, 9))
    options = parser.parse_args()
    if not __debug__:
        parser.error("the checks are assertions, so run this without -O")

    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        outcome = weather(Path(folder), seed=options.seed, faults=options.faults, matches=options.matches)
    seconds = time.monotonic() - began

    print(f"{outcome.struck.total()} faults from seed {options.seed}, in {seconds:.0f} s:")
    for kind, count in sorted(outcome.struck.items()):
        print(f"{count:5}  {kind}")
    print(
        f"{outcome.matches} matches of {outcome.seasons} seasons: {outcome.stops} stops played by models, "
        f"{outcome.requests} requests."
    )
    print(f"{outcome.repeats} requests were sent again, each of them failed or in flight at a fault.")
    print(
        "Nothing was lost: hashes, notes, saved states and stored replies equal the unbroken run's, "
        "the run verifies, and no process is left."
    )


if __name__ == "__main__":
    main()
