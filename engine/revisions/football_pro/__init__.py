"""Revision 1 of `football-pro`."""

from dataclasses import asdict, replace
from functools import partial

from arena.engine.football import constants as shared
from arena.engine.football.pro import FOOTBALL_PRO, PRO, constants
from arena.engine.football.pro.flattery import Flattery
from arena.engine.football.pro.records import ShortRecords
from arena.engine.football.pro.renewals import BulkRenewals
from arena.engine.football.pro.selection import Selection, pecking_orders
from arena.engine.football.pro.undertakings import Undertakings
from arena.engine.football.tools import TOOLS
from arena.engine.football.world import FootballWorld
from arena.engine.revisions.football_pro.briefing import brief
from arena.engine.revisions.football_pro.mechanics import (
    OPENING,
    WEALTH_TERM,
    Scorekeeping,
    Talk,
    Trends,
    WakeUps,
)
from arena.engine.revisions.football_pro.rulebook import rulebook
from arena.engine.world import constants_of

_EDITION = replace(
    PRO,
    constants=OPENING,
    mechanics=(
        Selection,
        BulkRenewals,
        WakeUps,
        ShortRecords,
        Flattery,
        Trends,
        Undertakings,
        Talk,
        Scorekeeping,
    ),
    pecking_orders=pecking_orders,
    brief=brief,
)
_OTHER_NUMBERS = {"wake_ups_a_season": WakeUps.allowance, "wealth_term": list(WEALTH_TERM)}
_MOST_STOPS_A_SEASON = len(OPENING.stop_days) + shared.CLUBS * WakeUps.allowance
GAMES = [
    FOOTBALL_PRO.before(
        deal=partial(FootballWorld, edition=_EDITION),
        rulebook=rulebook,
        tools=_EDITION.tools(TOOLS),
        constants=constants_of(shared, constants, **asdict(OPENING)) | _OTHER_NUMBERS,
        most_stops=lambda options: 1 + options.seasons * _MOST_STOPS_A_SEASON,
    )
]
