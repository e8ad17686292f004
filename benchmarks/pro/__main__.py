"""The pro editions' report: python -m benchmarks.pro [PART...] [--seeds N] [--first-seed N]"""

from functools import partial

from benchmarks.calibration import realism
from benchmarks.calibration.parts import main
from benchmarks.pro import cfo, cost, holes, ladder, search

PARTS = {
    "cost": cost.report,
    "ladder": ladder.solo,
    "skills": ladder.skills,
    "settings": ladder.settings,
    "spread": ladder.spread,
    "realism": partial(realism.report, game=ladder.GAME),
    "plays": holes.other_plays,
    "feeding": holes.feeding,
    "hoarding": holes.hoarding,
    "search": search.report,
    "cfo": cfo.report,
}

if __name__ == "__main__":
    main(PARTS, __doc__)
