"""Football's calibration report: python -m benchmarks.calibration [PART...] [--seeds N] [--first-seed N]"""

import argparse

from benchmarks.calibration import exploits, inversion, ladder, realism, speed

PARTS = {
    "realism": realism.report,
    "ladder": ladder.report,
    "exploits": exploits.report,
    "inversion": inversion.report,
    "speed": lambda seeds: speed.report(),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=301)
    parser.add_argument("--worlds", nargs="+", choices=exploits.WORLDS, help="the exploits' worlds to play")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"no such part: {min(unknown)}")
    if asked.worlds:
        PARTS["exploits"] = lambda seeds: exploits.report(seeds, asked.worlds)
    for part in asked.parts or PARTS:
        PARTS[part](range(asked.first_seed, asked.first_seed + asked.seeds))
