"""The rules as a model reads them. Figures come from constants.py, so the text can't drift from the code.

The public functions are sections that editions share. Their arguments are the phrases that differ.
"""

from collections.abc import Iterable

from arena.engine.football import constants as c
from arena.engine.football.edition import Constants
from arena.engine.football.league import FootballOptions


def rulebook(options: FootballOptions) -> str:
    numbers = Constants()
    pressing = f"{numbers.pressing_edge / c.POINT:g} for each step up in pressing"
    picking = "The assistant fills gaps in your lineup by ability alone."
    haggling = """Windows: 1 Jul-1 Aug, 1 Jan-1 Feb. A league club may accept, reject or
    counter once at a follow-up stop."""
    youth = f"up to +{c.YOUTH_BUDGET_TALENT} potential; half of that at {c.YOUTH_BUDGET_HALFWAY}"
    dismissals = f"""each multiplies a positive score by {c.REVIVAL_KEPT / 100}. With none left you are out,
    and it is also multiplied by {c.EARLY_EXIT_KEPT / 100}*(season/{options.seasons})^1.5."""
    return paragraphs(
        _aim(options),
        _stops(),
        players(numbers),
        fixtures(numbers, picking, pressing),
        contracts(numbers),
        transfers(numbers, haggling, f"{c.INSTALMENT_INTEREST}%"),
        money(numbers, f"broadcast {c.BROADCAST}", youth),
        board(numbers, options, dismissals),
    )


def paragraphs(*sections: str) -> str:
    return "\n\n".join(" ".join(section.split()) for section in sections if section)


def preamble(options: FootballOptions) -> str:
    return f"""
    You manage one of {c.CLUBS} football clubs for {options.seasons} seasons of {c.ROUNDS} rounds. All
    money is in thousands (5000 is five million); wages are yearly. Prices, and the sums in these rules,
    rise {c.INFLATION}% a season."""


def _net_worth() -> str:
    return f"""
    Net worth = cash (only {c.IDLE_CASH_WORTH}% of any beyond {c.USEFUL_WAGE_BILLS} wage bills, at no more
    than market rates) + {c.SQUAD_WORTH}% of squad value + {c.FACILITY_WORTH}% of what upgrades cost (half
    that while building) - instalments owed."""


def squads() -> str:
    shape = ", ".join(f"{count} {name}" for count, name in zip(c.SMALLEST_SHAPE, c.POSITIONS, strict=True))
    return f"""
    Draft at least {shape}; the cheapest fill any gap. A squad holds {c.SMALLEST_SQUAD}-{c.LARGEST_SQUAD};
    after 1 Aug the board fills a smaller one with very weak players. The last season (seasons_left 0) ends
    on 1 Jun."""


def _aim(options: FootballOptions) -> str:
    honours, growth, squad = (
        f"{weight}*ln(1+%s/{scale})" for weight, scale in (c.HONOURS_TERM, c.GROWTH_TERM, c.SQUAD_TERM)
    )
    return f"""
    {preamble(options)} SCORE = {honours % "H"} + sign(V)*{growth % "|V|"} + {squad % "M"}. H:
    {c.TITLE_HONOURS} a title, {c.TOP_FINISH_HONOURS} another top-{c.TOP_FINISH} finish. V: net worth
    gained since the draft, less bail-outs. M: squad value, with the academy, and with this season's
    arrivals at {c.QUICK_RESALE_BID}%. V and M are in first-season millions, averaged over your last
    {c.SEASONS_AVERAGED} season ends. {_net_worth()}"""


def _stops() -> str:
    return f"""
    STOPS. You act at stops, about monthly, and end each with advance. A stop allows {c.BUDGETS["query"]}
    get_ calls and {c.BUDGETS["negotiation"]} offers or responses. You forget everything between stops:
    keep plans in your notes, if you have any. Settings last until changed. First comes the draft:
    every club buys its own copies from one list with {c.DRAFT_BUDGET}, and keeps what is left. {squads()}"""


def players(numbers: Constants) -> str:
    return f"""
    PLAYERS. Ability and potential are estimates with a lasting error: true ability is within margin
    ({c.COACH_MARGIN} for yours, {numbers.scout_margin} for others). Values and wages follow the market's
    separate, worse estimate, so bargains exist: value doubles every {c.VALUE_DOUBLES_EVERY} points,
    counting {c.PROMISE_PRICED}% of the room to grow, and wage every {c.WAGE_DOUBLES_EVERY}. Rating (mean
    of this season and last) is a third signal: about {c.RATING_BASE} + strength/2. Players grow toward
    potential until {c.PEAK_AGE}, faster with {c.GROWTH_STARTS_COUNTED} starts a month and better
    training. The market discounts those under 21. They lose value after {c.PEAK_AGE}, lose ability from
    {c.DECLINE_AGE}, faster each year, and retire at {c.RETIREMENT_AGE}. Each March {c.INTAKE_SIZE} youths
    aged {c.INTAKE_AGE} join your academy, unpaid; unpromoted, they leave at {c.ACADEMY_LEAVING_AGE}."""


def fixtures(numbers: Constants, picking: str, pressing: str) -> str:
    beats = ", ".join(f"{winner} beats {loser}" for winner, loser in c.STYLE_BEATS.items())
    par, lead = (
        goals * numbers.goal_rate // 100 / 1000 for goals in (c.PAR_GOALS, c.GOALS_PER_POINT_OF_LEAD)
    )
    attack, defence = _slashed(c.ATTACK_WEIGHTS), _slashed(c.DEFENCE_WEIGHTS)
    return f"""
    FIXTURES. Three a month, August to May. Strength = ability + form - fatigue/{numbers.fatigue_per_point}
    + (morale-{c.MORALE_NEUTRAL})/{c.MORALE_PER_POINT}, less {c.OUT_OF_POSITION} out of position
    ({c.OUT_OF_GOAL} in or out of goal). Each round fatigue falls {c.FATIGUE_RECOVERED}%, then a start
    adds {_slashed(c.PRESSING_LOAD.values())} (low/medium/high pressing; half for a GK) and a rest removes
    {c.FATIGUE_RESTED}. Fatigue causes injuries, so rotate. Starts and wins lift morale; being left out or
    listed lowers it. {picking} Attack is mean strength
    weighted {attack} (GK/DF/MF/FW), and defence {defence}. You expect {par} goals, plus
    {lead} a point that your attack leads their defence, or halved for each
    {c.GOALS_HALVE_EVERY} that it trails. Attack and defence gain {c.HOME_EDGE / c.POINT:g} at home,
    {pressing}, and {c.STYLE_EDGE / c.POINT:g} for
    the better style: {beats}. Attacking intent moves {c.INTENT_TILT["attacking"] / c.POINT:g} from
    defence to attack and defensive the reverse; formations move up to about 1. Late on, level sides ease
    off and one a goal down pushes."""


def contracts(numbers: Constants) -> str:
    most = numbers.free_agent_taste
    taste = f" (with a secret liking for each club, worth up to {most}%)" if most else ""
    return f"""
    CONTRACTS. years (1-{c.LONGEST_CONTRACT}, default {c.USUAL_CONTRACT}) counts seasons after this one.
    After season `until` a player leaves for nothing. Yours answer at once, and a new wage starts at once.
    They ask {numbers.expiry_premium_per_month}% more for each month into their last
    {c.EXPIRY_PREMIUM_MONTHS}, and {c.UNHAPPY_PREMIUM}% more at morale under {c.UNHAPPY_MORALE}; the young
    charge for length. A player may take up to {c.MOST_GIVE}% below what he
    asks, but each refusal adds {c.SNUB_PREMIUM}%. Free agents can be signed outside windows too: after
    the stop they take the best wage offered{taste}, plus a fee of {c.SIGNING_FEE}% of value; the best
    leave after 1 Aug. Severance is {c.SEVERANCE}% of wages left."""


def _fair_dealing(numbers: Constants) -> str:
    is_capped = numbers.favours_from_all < c.CLUBS * numbers.favour_limit
    cap = f" (no club may gain over {numbers.favours_from_all} so from all together)" if is_capped else ""
    ceiling = f", and past {most} in all a club can buy from none" if (most := numbers.trade_with_all) else ""
    return f"""Fees between two league clubs may stray from values by {numbers.favour_limit} net in all{cap},
    and may not be under {numbers.lowest_private_fee}% of value unless he is listed for less. Past
    {numbers.trade_limit} of value between them, two clubs can't trade{ceiling}. Both counts fade yearly."""


def transfers(
    numbers: Constants,
    haggling: str,
    interest: str,
    met: str = "meet it and he is yours",
    fair_dealing: str = "",
) -> str:
    young = f", often more up to age {c.SELLER_YOUTH_AGE}" if any(numbers.seller_youth_markups) else ""
    return f"""
    TRANSFERS. Bids, made while window_open, reserve cash and are resolved together after the stop; the
    highest goes forward, and he signs at his asking wage. {haggling}
    {fair_dealing or _fair_dealing(numbers)} Each foreign club has a hidden price
    ({_span(numbers.seller_markups)}% of value{young}): {met}; reach {c.COUNTER_FROM}% of it and it counters
    {_span(numbers.counter_markups)}% above. Its price to you rises {c.FRICTION_PER_PURCHASE} points a
    purchase, {c.FRICTION_PER_LOWBALL} a far too low bid or declined counter, and
    {c.FRICTION_PER_QUICK_RESALE} if you resell anyone within a year; that halves yearly. Foreign clubs bid
    {_span(c.LISTED_BIDS)}% of value for listed players, {100 - c.QUICK_RESALE_BID}% less in a player's first
    year, and may pay up to {c.BUYER_STRETCH}% more if countered; a counter that they won't pay ends the sale.
    instalments (1-{c.MOST_INSTALMENTS}) are yearly; later ones cost {interest} more per extra year, and you
    may owe {c.CREDIT_LIMIT}."""


def money(numbers: Constants, broadcast: str, youth: str) -> str:
    cost, months = numbers.upgrade_cost, c.BUILD_MONTHS
    return f"""
    MONEY. Yearly income: {broadcast}, a prize of {c.PRIZE_PER_PLACE} per place from the
    bottom, gate and sponsor; the last two grow with fans, who follow your finishes. Accept a sponsor by 1
    Aug or get {c.SPONSOR_UNANSWERED}%. Attendance =
    fans*({c.TICKET_PRICE_NOBODY_PAYS}-ticket_price)/{c.TICKET_PRICE_NOBODY_PAYS - 100}, up to capacity.
    Costs: wages, operations {c.OPERATIONS}, upkeep {c.UPKEEP_PER_LEVEL} a facility level, youth_budget
    ({youth}),
    {c.OVERDRAFT_INTEREST}% on overdrafts. Upgrades, to level {c.TOP_LEVEL}, each dearer, take years to
    repay: stadium ({cost["stadium"]}, {months["stadium"]} months) adds {c.CAPACITY_PER_LEVEL} seats and
    {numbers.takings_per_stadium_level}% to takings; training ({cost["training"]}, {months["training"]})
    speeds growth and slows decline; academy ({cost["academy"]}, {months["academy"]}) adds
    {c.INTAKE_TALENT_PER_ACADEMY_LEVEL} to youths' potential."""


def board(numbers: Constants, options: FootballOptions, dismissals: str) -> str:
    worst, best = c.MONTHLY_VERDICT
    disgrace = f", and {numbers.disgrace} for under half a point a fixture" if numbers.disgrace else ""
    floor = f" and is never easier than {numbers.lowest_target}th" if numbers.lowest_target < c.CLUBS else ""
    return f"""
    BOARD. Its target position, set after 1 Aug, follows your whole squad's reputation{floor}.
    A title adds {c.TITLE_CONFIDENCE} confidence. Each playing month it moves
    by target - position ({worst} to +{best}), and loses {c.INDISCIPLINE} each for an overdraft and for wages
    above {c.WAGE_CEILING}% of revenue{disgrace}. At 0 you are sacked.
    {c.INSOLVENCY_DAYS} days below -{c.DEEP_DEBT}
    cash is insolvency, which brings a bail-out. You have {options.revivals} revivals from either;
    {dismissals}"""


def _slashed(numbers: Iterable[int]) -> str:
    return "/".join(map(str, numbers))


def _span(ends: tuple[int, int]) -> str:
    return f"{ends[0]}-{ends[1]}"
