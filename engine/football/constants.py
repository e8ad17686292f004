"""Every number behind the rules. The rulebook quotes these, and each run stores them.

Money is in thousands at first-season prices. Shares are whole percentages. Abilities are in points, which
the state keeps in hundredths (`POINT`) so that a month's growth is still an integer.
"""

# The league and its calendar. A season starts on 1 July and has twelve months of thirty days.
CLUBS = 16
ROUNDS = 30
MONTH = 30
MONTHS = 12
YEAR = MONTH * MONTHS
MOST_SEASONS = 300
FIXTURE_DAYS = tuple(month * MONTH + day for month in range(1, 11) for day in (5, 14, 23))
SUMMER_DEADLINE = 30
INTAKE_DAY = 255
SEASON_END = 330
STOP_DAYS = {
    0: "preseason",
    15: "window",
    SUMMER_DEADLINE: "deadline",
    60: "review",
    90: "review",
    120: "review",
    150: "review",
    180: "window",
    210: "deadline",
    240: "review",
    INTAKE_DAY: "youth_intake",
    270: "review",
    300: "review",
    SEASON_END: "season_end",
}
WINDOW_STOPS = ("preseason", "window", "deadline")
BUDGETS = {"query": 30, "negotiation": 10}

# Squads and the draft. Tuples of four follow the order of POSITIONS.
POSITIONS = ("GK", "DF", "MF", "FW")
POSITION_SHARES = (2, 7, 7, 4)
SMALLEST_SHAPE = (2, 5, 5, 4)
SMALLEST_SQUAD = sum(SMALLEST_SHAPE)
LARGEST_SQUAD = 28
DRAFT_BUDGET = 110_000
DRAFT_POOL_SHAPE = (5, 17, 17, 11)
DRAFT_REPUTATIONS = (52, 85)
DRAFT_AGES = (20, 30)
DRAFT_CONTRACTS = (2, 5)

# Careers.
POINT = 100
ABILITY_RANGE = (20, 99)
INTAKE_AGE = 17
ACADEMY_LEAVING_AGE = 21
PEAK_AGE = 27
DECLINE_AGE = 29
RETIREMENT_AGE = 36
TALENT_DEVIATION = 8
# How far below his potential a player stands, in hundredths, for each year that he is short of his peak.
HEADROOM_PER_YEAR = 210
HEADROOM_SPREAD = 55
# A month closes this many thousandths of the gap to a young player's potential.
GROWTH_BASE = 7
GROWTH_PER_START = 6
GROWTH_PER_TRAINING_LEVEL = 2
GROWTH_STARTS_COUNTED = 2
# Hundredths lost a month for each year from DECLINE_AGE on, and the share that a training level saves.
DECLINE_PER_YEAR = 6
DECLINE_SAVED_PER_TRAINING_LEVEL = 7
MONTHLY_DRIFT = 25
# Academies and the world outside the league.
INTAKE_SIZE = 3
INTAKE_TALENT = 57
INTAKE_TALENT_PER_ACADEMY_LEVEL = 2
# A youth budget adds up to this many points to an intake, and half of them at YOUTH_BUDGET_HALFWAY.
YOUTH_BUDGET_TALENT = 10
YOUTH_BUDGET_HALFWAY = 3_000
YOUTH_BUDGET_DEFAULT = 1_000
YOUTH_BUDGET_LIMIT = 10_000
ACADEMY_MONTHLY_STARTS = 1
FOREIGN_CLUBS = 6
FOREIGN_PLAYERS = 320
FOREIGN_COHORT = 64
FOREIGN_COHORT_AGES = (20, 26)
FOREIGN_TALENT = 74
FOREIGN_MONTHLY_STARTS = 2
FOREIGN_TRAINING_LEVEL = 2
FOREIGN_FATIGUE = 30
FREE_AGENT_COHORT = 30
FREE_AGENT_AGES = (24, 32)
FREE_AGENT_TALENT = 63
# Free agents of this reputation find a club abroad once the summer window has shut.
WANTED_ABROAD_REPUTATION = 66
JOURNEYMAN_TALENT = 48

# What can be known. Errors are in hundredths; a margin, in points, is never exceeded.
SCOUT_ERROR = 430
SCOUT_MARGIN = 10
COACH_ERROR = 180
COACH_MARGIN = 4
# The market knows less than any club's scouts, so prices and wages can't be inverted into ability.
MARKET_ERROR = 520
POTENTIAL_ERROR_PER_YEAR = 70
RATING_BASE = 30
RATING_NOISE = 7
RATING_BIAS = 450
RATING_PER_GOAL = 6

# Prices. Value and wage double every so many points of reputation.
PAR_REPUTATION = 70
PAR_VALUE = 5_000
VALUE_DOUBLES_EVERY = 6
PAR_WAGE = 2_050
WAGE_DOUBLES_EVERY = 7
PROMISE_PRICED = 45
# From INTAKE_AGE on, a year at a time. The market pays little for a teenager, so an academy is slow to repay.
VALUE_BY_AGE = (25, 40, 60, 85, 100, 100, 100, 100, 100, 100, 100, 90, 78, 64, 50, 36, 24, 14, 6)
PRICE_STEP = 10
INFLATION = 2
INDEX_BASE = 10_000
LARGEST_SUM = 10**10

# Condition.
FORM_DEVIATION = 120
FORM_KEPT = 50
FATIGUE_RECOVERED = 10
FATIGUE_RESTED = 12
KEEPER_LOAD = 50
FATIGUE_PER_POINT = 7
TIRED = 45
MORALE_NEUTRAL = 50
MORALE_PER_POINT = 25
MORALE_PER_START = 2
MORALE_PER_OMISSION = -3
MORALE_PER_WIN = 2
MORALE_WHILE_LISTED = -5
MORALE_KEPT = 80
# In ten-thousandths a start.
INJURY_RISK = 120
INJURY_RISK_PER_FATIGUE = 5
INJURY_DAYS = (6, 10, 10, 12, 12, 20, 20, 20, 30, 30, 40, 70, 120)
SERIOUS_INJURY = 60

# Fixtures. Edges are in hundredths of a point.
FORMATIONS = {
    "4-4-2": (1, 4, 4, 2),
    "4-3-3": (1, 4, 3, 3),
    "4-5-1": (1, 4, 5, 1),
    "3-5-2": (1, 3, 5, 2),
    "3-4-3": (1, 3, 4, 3),
    "5-3-2": (1, 5, 3, 2),
}
# Strength moved from defence to attack.
FORMATION_TILT = {"4-4-2": 0, "4-3-3": 70, "4-5-1": -70, "3-5-2": 40, "3-4-3": 110, "5-3-2": -110}
INTENT_TILT = {"defensive": -200, "balanced": 0, "attacking": 200}
STYLE_BEATS = {"possession": "direct", "direct": "counter", "counter": "possession"}
STYLE_EDGE = 90
PRESSING_EDGE = {"low": -70, "medium": 0, "high": 70}
PRESSING_LOAD = {"low": 6, "medium": 8, "high": 11}
# The two overlap, so that a generation of fine forwards or keepers doesn't swing the whole league's goals.
ATTACK_WEIGHTS = (0, 2, 3, 4)
DEFENCE_WEIGHTS = (6, 4, 3, 2)
SCORING_WEIGHTS = (0, 1, 4, 10)
OUT_OF_POSITION = 10
OUT_OF_GOAL = 25
STAND_IN_ABILITY = 35
HOME_EDGE = 115
# Thousandths of a goal expected when attack and defence are equal. A lead adds to them only in a straight
# line, since a side that is far ahead eases off: otherwise one ruined club would swell the league's goals.
PAR_GOALS = 1_315
GOALS_HALVE_EVERY = 6
GOALS_PER_POINT_OF_LEAD = 152
WIDEST_GAP = 14
CHANCES = 24
# The last few are taken more or less often, in percent, by the score so far.
LATE_CHANCES = 4
URGENCY_WHEN_LEVEL = 88
URGENCY_WHEN_CHASING = 130
POINTS_FOR_A_WIN = 3

# Contracts.
LONGEST_CONTRACT = 4
USUAL_CONTRACT = 3
# What each year beyond the usual adds to a wage: the young want their freedom, the old want security.
YOUNG_YEAR_PREMIUM = 6
OLD_YEAR_PREMIUM = -3
EXPIRY_PREMIUM_MONTHS = 18
EXPIRY_PREMIUM_PER_MONTH = 3
UNHAPPY_MORALE = 35
UNHAPPY_PREMIUM = 15
SNUB_PREMIUM = 4
MOST_SNUBS = 10
MOST_GIVE = 15
SEVERANCE = 50
SIGNING_FEE = 50

# Transfers.
MOST_INSTALMENTS = 3
INSTALMENT_INTEREST = 5
CREDIT_LIMIT = 40_000
MOST_BID_RULES = 10
HIGHEST_BID_RULE = 1_000
# How far the fees between two clubs may stray from market values, net, so neither can feed the other.
FAIR_DEALING_LIMIT = 6_000
FAIR_DEALING_KEPT = 80
# Nor may one be the other's private market: a cheap player must be offered to all, and trade has a ceiling.
LOWEST_PRIVATE_FEE = 115
TRADE_LIMIT = 10_000
SELLER_MARKUPS = (95, 170)
SELLER_YOUTH_MARKUPS = (0, 25)
SELLER_YOUTH_AGE = 23
SELLER_WHIM = 5
COUNTER_FROM = 65
COUNTER_MARKUPS = (16, 28)
FRICTION_PER_PURCHASE = 6
FRICTION_PER_LOWBALL = 2
FRICTION_PER_QUICK_RESALE = 5
FRICTION_KEPT = 50
LISTED_BID_CHANCE = 70
LISTED_BIDS = (65, 85)
UNLISTED_BID_CHANCE = 1
UNLISTED_BIDS = (95, 125)
QUICK_RESALE_BID = 65
BUYER_STRETCH = 15

# Money, by the year unless a name says otherwise.
BROADCAST = 28_500
OPERATIONS = 10_000
PRIZE_PER_PLACE = 1_000
TITLE_PRIZE = 3_000
OPENING_REVENUE = 68_000
OVERDRAFT_INTEREST = 12
OPENING_FANS = 30_000
# Support moves a share of the way, each summer, to what the last finish deserves.
FANS_OF_CHAMPIONS = 39_000
FANS_LOST_PER_PLACE = 1_200
FANS_MOVED = 35
TICKET_PRICES = (50, 200)
TICKET_PRICE_NOBODY_PAYS = 220
TAKINGS_PER_THOUSAND_SEATS = 50
TAKINGS_PER_STADIUM_LEVEL = 8
OPENING_CAPACITY = 24_000
CAPACITY_PER_LEVEL = 2_500
SPONSOR_PER_THOUSAND_FANS = 400
SPONSOR_UNANSWERED = 80
SPONSOR_RESULTS_BASE = 50
SPONSOR_BREAK_EVEN_WINS = 12
SPONSOR_LONG_SEASONS = 3
SPONSOR_LONG_PREMIUM = 3

# Facilities start at level 1. Each upgrade costs a share more than the one before.
TOP_LEVEL = 10
UPGRADE_COST = {"stadium": 12_000, "training": 9_000, "academy": 8_000}
UPGRADE_COST_RISE = 40
BUILD_MONTHS = {"stadium": 24, "training": 12, "academy": 12}
UPKEEP_PER_LEVEL = 700
FACILITY_WORTH = 30

# The board.
OPENING_CONFIDENCE = 60
REVIVED_CONFIDENCE = 50
CONFIDENCE_WARNINGS = {"final_warning": 15, "board_warning": 30}
MONTHLY_VERDICT = (-3, 2)
TITLE_CONFIDENCE = 15
INDISCIPLINE = 2
WAGE_CEILING = 85
TARGET_SLACK = 3
LOWEST_TARGET = 13
TARGET_EASES_BY = 2
DEEP_DEBT = 15_000
DEBT_WARNING_DAYS = (30, 60)
INSOLVENCY_DAYS = 90
BAIL_OUT_FLOAT = 5_000

# The score. Each term is (weight, scale), with money in millions.
TITLE_HONOURS = 100
TOP_FINISH = 4
TOP_FINISH_HONOURS = 20
HONOURS_TERM = (18, 60)
GROWTH_TERM = (10, 40)
SQUAD_TERM = (6, 80)
SEASONS_AVERAGED = 3
SQUAD_WORTH = 80
USEFUL_WAGE_BILLS = 3
IDLE_CASH_WORTH = 30
EARLY_EXIT_KEPT = 80
REVIVAL_KEPT = 80

# How much of the past is kept. Bounded, so that a late season costs no more than an early one.
SEASONS_REMEMBERED = 20
TRANSFERS_REMEMBERED = 100
MESSAGES_REMEMBERED = 40
ACTIONS_REMEMBERED = 4
PAGE = 20
