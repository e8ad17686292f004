"""CFO: keep a growing lender in cash. docs/cfo.md is its manual."""

import json

from arena.engine.cfo import constants
from arena.engine.cfo.options import CfoOptions
from arena.engine.cfo.rulebook import rulebook
from arena.engine.cfo.tools import TOOLS
from arena.engine.cfo.views import gist
from arena.engine.cfo.world import CfoWorld
from arena.engine.world import Game

_CONSTANTS = {name.lower(): value for name, value in vars(constants).items() if name.isupper()}

CFO = Game(
    name="cfo",
    summary="Keep a growing lender in cash, with stale books and uncertain funding.",
    rules_version=1,
    seats=1,
    options=CfoOptions,
    deal=CfoWorld,
    rulebook=rulebook,
    tools=TOOLS,
    budgets={"tool": constants.CALLS_A_MONTH},
    # Through JSON and back, so that they equal what a run has stored.
    constants=json.loads(json.dumps(_CONSTANTS)),
    house=("heuristic",),
    notes=True,
    gist=gist,
    most_stops=lambda options: options.months,
)
GAMES = (CFO,)
