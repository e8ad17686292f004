"""How well do the suites measure? python -m benchmarks.suites [PART...] [--first-seed N]"""

from benchmarks.calibration.parts import main
from benchmarks.suites import shipped, survey

PARTS = {
    "small-games": survey.small_games,
    "long-worlds": survey.long_worlds,
    "anchors": shipped.anchors,
    "cost": shipped.cost,
    "agreement": shipped.agreement,
}

if __name__ == "__main__":
    main(PARTS, __doc__)
