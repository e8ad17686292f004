"""Football: twenty seasons in charge of a club. docs/football.md is its manual."""

import json

from arena.engine.football import constants
from arena.engine.football.briefing import gist
from arena.engine.football.league import FootballOptions
from arena.engine.football.rulebook import rulebook
from arena.engine.football.tools import TOOLS
from arena.engine.football.world import FootballWorld
from arena.engine.world import Game

_CONSTANTS = {name.lower(): value for name, value in vars(constants).items() if name.isupper()}

FOOTBALL = Game(
    name="football",
    summary="Manage one of sixteen clubs in a shared league: draft, transfers, tactics, money and the board.",
    rules_version=5,
    seats=constants.CLUBS,
    options=FootballOptions,
    deal=FootballWorld,
    rulebook=rulebook,
    tools=TOOLS,
    budgets=constants.BUDGETS,
    # Through JSON and back, so that they equal what a run has stored.
    constants=json.loads(json.dumps(_CONSTANTS)),
    house=("house-steady", "house-strong", "house-weak"),
    notes=True,
    gist=gist,
)
GAMES = (FOOTBALL,)
