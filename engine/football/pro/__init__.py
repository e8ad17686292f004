"""The edition `football-pro`. Each mechanic is a module here. docs/games/football-pro.md is the manual."""

from dataclasses import asdict
from functools import partial

from arena.engine.football import constants as shared
from arena.engine.football.edition import Edition
from arena.engine.football.pro import constants
from arena.engine.football.pro.attendance import Attendance
from arena.engine.football.pro.briefing import brief, gist
from arena.engine.football.pro.flattery import Flattery
from arena.engine.football.pro.fog import Fog
from arena.engine.football.pro.listings import Listings
from arena.engine.football.pro.records import ShortRecords
from arena.engine.football.pro.renewals import BulkRenewals
from arena.engine.football.pro.rulebook import rulebook
from arena.engine.football.pro.score import Scorekeeping, outcome
from arena.engine.football.pro.selection import Selection
from arena.engine.football.pro.starts import Starts, pecking_orders
from arena.engine.football.pro.table import LatestTable
from arena.engine.football.pro.talk import ProOptions, Talk
from arena.engine.football.pro.trends import Trends
from arena.engine.football.pro.undertakings import Undertakings
from arena.engine.football.pro.wake_ups import WakeUps
from arena.engine.football.tools import TOOLS
from arena.engine.football.world import FootballWorld
from arena.engine.world import Game, constants_of

PRO = Edition(
    constants=constants.opening,
    mechanics=(
        Selection,
        BulkRenewals,
        WakeUps,
        ShortRecords,
        Fog,
        Flattery,
        Trends,
        Undertakings,
        Talk,
        Scorekeeping,
        Listings,
        Starts,
        Attendance,
        LatestTable,
    ),
    pecking_orders=pecking_orders,
    brief=brief,
    outcome=outcome,
)
# Each club may be woken by itself.
_MOST_STOPS_A_SEASON = len(PRO.constants.stop_days) + shared.CLUBS * constants.WAKE_UPS_A_SEASON

FOOTBALL_PRO = Game(
    name="football-pro",
    edition="pro",
    summary="Football for strong models: fewer stops, hidden traits to remember, trends, talk and one score.",
    rules_version=2,
    seats=shared.CLUBS,
    options=ProOptions,
    deal=partial(FootballWorld, edition=PRO),
    rulebook=rulebook,
    tools=PRO.tools(TOOLS),
    unused_tools=lambda options: () if options.talk else ("send_message",),
    budgets=shared.BUDGETS | {"message": constants.MESSAGES_A_STOP},
    constants=constants_of(shared, constants, **asdict(PRO.constants)),
    house=("house-steady", "house-elite", "house-strong", "house-elite", "house-weak", "house-elite"),
    notes=True,
    gist=gist,
    seasons=lambda options: options.seasons,
    most_stops=lambda options: 1 + options.seasons * _MOST_STOPS_A_SEASON,
)
