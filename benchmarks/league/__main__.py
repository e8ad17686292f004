"""The league edition's report: python -m benchmarks.league [PART...] [--seeds N] [--first-seed N]"""

from functools import partial

from benchmarks.calibration import realism
from benchmarks.calibration.parts import main
from benchmarks.league import feeding, ladder, plays, search
from benchmarks.pro import cost
from benchmarks.pro.ladder import spread

PARTS = {
    "market": ladder.market,
    "anchors": ladder.anchors,
    "cheating": ladder.cheating,
    "skills": ladder.skills,
    "spread": partial(spread, game=ladder.GAME, anchor="diplomat"),
    "feeding": feeding.report,
    "plays": plays.report,
    "search": search.report,
    "cost": partial(
        cost.report,
        games=("football-pro", ladder.GAME),
        anchors=(("heuristic", "heuristic"), ("expert", "expert"), ("expert", "diplomat")),
    ),
    "realism": partial(realism.report, game=ladder.GAME),
}

if __name__ == "__main__":
    main(PARTS, __doc__)
