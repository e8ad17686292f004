"""The edition `football-league`: pro, with deals. docs/games/football-league.md is the manual."""

from dataclasses import asdict, replace
from functools import partial

from arena.engine.football import constants as shared
from arena.engine.football.dealing import constants
from arena.engine.football.dealing.auctions import Auctions
from arena.engine.football.dealing.briefing import brief, gist
from arena.engine.football.dealing.claims import Claims
from arena.engine.football.dealing.conduct import Conduct
from arena.engine.football.dealing.fit import Fit, bonus
from arena.engine.football.dealing.flaws import Flaws
from arena.engine.football.dealing.loans import Loans
from arena.engine.football.dealing.negotiating import Negotiating
from arena.engine.football.dealing.owners import Owners
from arena.engine.football.dealing.pledges import Pledges
from arena.engine.football.dealing.proposals import Proposals
from arena.engine.football.dealing.rounds import FewWakeUps, Rounds
from arena.engine.football.dealing.rulebook import rulebook
from arena.engine.football.dealing.scouts import Scouts
from arena.engine.football.dealing.votes import Votes
from arena.engine.football.edition import Mechanic
from arena.engine.football.pro import FOOTBALL_PRO, PRO
from arena.engine.football.pro import constants as pro
from arena.engine.football.pro.attendance import Attendance
from arena.engine.football.pro.wake_ups import WakeUps
from arena.engine.football.tools import TOOLS
from arena.engine.football.world import FootballWorld
from arena.engine.world import constants_of

_REPLACED: dict[type[Mechanic], type[Mechanic]] = {WakeUps: FewWakeUps, Attendance: Rounds}

LEAGUE = replace(
    PRO,
    constants=constants.opening,
    mechanics=(
        *(_REPLACED.get(mechanic, mechanic) for mechanic in PRO.mechanics),
        Owners,
        # A round ends in this order: old news goes, deals are done, and then pledges, bids and votes count.
        Conduct,
        Proposals,
        Pledges,
        Claims,
        Auctions,
        Votes,
        Fit,
        Flaws,
        Loans,
        Negotiating,
        Scouts,
    ),
    brief=brief,
    bonus=bonus,
)
# Each club may be woken by itself.
_MOST_STOPS_A_SEASON = len(LEAGUE.constants.stop_days) + shared.CLUBS * constants.LEAGUE_WAKE_UPS

FOOTBALL_LEAGUE = replace(
    FOOTBALL_PRO,
    name="football-league",
    edition="league",
    summary="Football in which rivals are the market: deals, breakable pledges, claims, auctions and votes.",
    rules_version=1,
    deal=partial(FootballWorld, edition=LEAGUE),
    rulebook=rulebook,
    tools=LEAGUE.tools(TOOLS),
    budgets={**FOOTBALL_PRO.budgets, "proposal": constants.PROPOSALS_A_STOP},
    constants=constants_of(shared, pro, constants, **asdict(LEAGUE.constants)),
    house=("house-steady", "house-elite", "house-strong", "house-elite"),
    gist=gist,
    most_stops=lambda options: 1 + options.seasons * _MOST_STOPS_A_SEASON,
)
