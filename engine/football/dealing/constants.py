"""The numbers behind the league edition's own rules, in the units of football/constants.py."""

from dataclasses import replace

from arena.engine.football import constants as c
from arena.engine.football.pro import constants as pro

# How far one club may favour another at market values, net. Fair deals stray far from those.
FAVOUR_LIMIT = 80_000

opening = replace(
    pro.opening,
    # No month begins and no fixture is played within a window, so that every figure holds for all its rounds.
    stop_days={
        0: "preseason",
        10: "talks",
        20: "deadline",
        180: "window",
        182: "talks",
        184: "deadline",
        c.SEASON_END: "season_end",
    },
    window_stops=("preseason", "window", "talks", "deadline"),
    window_rounds={"preseason": 1, "window": 1, "talks": 2, "deadline": 3},
    # Dearer than in the pro edition, so that rivals are the better market.
    seller_markups=(110, 220),
    # Every club here is well run, and yet one must come last.
    lowest_target=c.CLUBS,
    disgrace=0,
    favour_limit=FAVOUR_LIMIT,
    favours_from_all=c.CLUBS * FAVOUR_LIMIT,
    trade_limit=c.LARGEST_SUM,
    trade_with_all=None,
    lowest_private_fee=0,
)
LEAGUE_WAKE_UPS = 2

# A system suits players of its own type, and hampers those of the type two places on.
TYPES = ("pace", "power", "craft", "graft")
FIT = 9
# The share of an academy's youths who play in the position that it is known for, in percent.
SPECIALITY = 60

# Each summer, this share of the league's players develop a flaw, in percent. A year on it costs these points.
FLAW_CHANCE = 4
FLAW_LOSS = 7

# The cash with which owners start a season. Each club has each once in every pair of seasons.
LEAN_BUDGET, FAT_BUDGET = 8_000, 40_000

PROPOSALS_A_STOP = 12
PROPOSALS_TO_A_CLUB = 2
# Of each kind, in one proposal.
MOST_TERMS = 3
MOST_CLAIMS = 6
LONGEST_TERM = 60
LARGEST_PLEDGE = 30_000
FURTHEST_PLEDGE = 3

# A figure this near to the speaker's own is no lie. One further than the second from the truth is an error.
CLAIM_TOLERANCE, ERROR_TOLERANCE = 1, 2
# The chance, in percent, that a buyer comes to see the figure that the speaker really had.
FILE_CHANCE = 50
NEWS_KEPT = 60

LOTS = 5
BIDDERS = 3
STAR_AGE, STAR_TALENT, STAR_DEVIATION = 22, 82, 3
# In percent of value.
RESERVE_PRICE = 30

# Clubs vote in the winter of this season, and then every so many.
FIRST_VOTE, SEASONS_BETWEEN_VOTES = 2, 3
# Shared by merit, broadcast money differs by this from one place in the table to the next.
MERIT_STEP = 600
WAGE_CAP = 65_000
# Of the wages above the cap, in percent.
WAGE_TAX = 50
