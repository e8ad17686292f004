"""The first edition, `football`."""

from functools import partial

from arena.engine.football import constants
from arena.engine.football.briefing import brief, gist
from arena.engine.football.edition import Constants, Edition
from arena.engine.football.league import FootballOptions
from arena.engine.football.rulebook import rulebook
from arena.engine.football.score import seat_outcome
from arena.engine.football.selection import named_and_fit
from arena.engine.football.tools import TOOLS
from arena.engine.football.world import FootballWorld
from arena.engine.world import Game, constants_of

CLASSIC = Edition(
    constants=Constants(), mechanics=(), pecking_orders=named_and_fit, brief=brief, outcome=seat_outcome
)
FOOTBALL = Game(
    name="football",
    summary="Manage one of sixteen clubs in a shared league: draft, transfers, tactics, money and the board.",
    rules_version=5,
    seats=constants.CLUBS,
    options=FootballOptions,
    deal=partial(FootballWorld, edition=CLASSIC),
    rulebook=rulebook,
    tools=TOOLS,
    budgets=constants.BUDGETS,
    constants=constants_of(constants),
    house=("house-steady", "house-strong", "house-weak"),
    notes=True,
    gist=gist,
    seasons=lambda options: options.seasons,
)
