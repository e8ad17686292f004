"""The command line of a report that has parts."""

import argparse
from collections.abc import Callable, Mapping, Sequence


def main(parts: Mapping[str, Callable[[Sequence[int]], None]], description: str) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--seeds", type=int, default=30)
    # The rules and the anchors were tuned on seeds below this one.
    parser.add_argument("--first-seed", type=int, default=5001)
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(parts):
        parser.error(f"no such part: {min(unknown)}")
    for part in asked.parts or parts:
        parts[part](range(asked.first_seed, asked.first_seed + asked.seeds))
