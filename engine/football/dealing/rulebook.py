"""The league's rules as a model reads them. They say what binds and what does not, and advise nothing."""

from arena.engine.football import constants as c
from arena.engine.football import rulebook as shared
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.terms import CLAIM_FORMS, PLEDGE_FORMS
from arena.engine.football.pro.rulebook import Phrases, sections
from arena.engine.football.pro.talk import ProOptions


def rulebook(options: ProOptions) -> str:
    limit = f"""No club may favour another by over {rules.FAVOUR_LIMIT} net at market values, in bids and
    deals together. That count fades yearly."""
    phrases = Phrases("cash + the owners' reserve", "In the next round, or at a wake-up,", limit, "")
    parts = sections(options, rules.opening, phrases) | {"stops": _stops()}
    return shared.paragraphs(*parts.values(), _fit(), _deals(), _pledges(), _claims(), _together())


def _stops() -> str:
    return f"""
    STOPS. A window opens on 1 Jul and 1 Jan, and has three rounds. In each, all clubs act at once, and learn
    of the others' acts when it ends. You act in rounds 1 and 2, and in 3 if you have something to settle. A
    window's rounds share one conversation, so its later briefings may give only what is new. You are woken on
    1 Jun only if an unlisted player's contract is ending. End each stop with advance. You also get
    {rules.LEAGUE_WAKE_UPS} wake-ups a season, which keep, for offers made in round 3 and for the conditions
    of set_wake_up. An offer that doesn't reach you lapses, unless a standing order answers it. A stop allows
    {c.BUDGETS["query"]} get_ calls, {c.BUDGETS["negotiation"]} offers or responses and
    {rules.PROPOSALS_A_STOP} proposals. Settings last until changed. First comes the draft: each club buys
    from its own list with {c.DRAFT_BUDGET}, and keeps what is left. {shared.squads()}"""


def _fit() -> str:
    one, two, three, four = rules.TYPES
    return f"""
    FIT. Each club has a system for good, and each player a type, which is hidden while he is abroad or in the
    draft. He plays {rules.FIT} points better in the system of his type, and {rules.FIT} worse in its opposite
    ({one}-{three}, {two}-{four}). Ability, ratings and values ignore this. A flawed player loses
    {rules.FLAW_LOSS} points next summer, and only his own club knows. From season 2, each summer the owners
    set your cash to {rules.LEAN_BUDGET} or {rules.FAT_BUDGET}, once each in a pair of seasons, by moving
    money to or from a reserve as far as it lasts."""


def _deals() -> str:
    return """
    DEALS. propose_deal offers a league club players, loans, cash and pledges, either way. It accepts, rejects
    or counters in the next round. What changes hands now BINDS: once accepted it is done as the round ends,
    unless a side then lacks the player, the cash or the room. Proposals reserve nothing, and are done in the
    order that you made them in. A player signs at his asking wage. A loan lasts the season, at the
    borrower's cost."""


def _pledges() -> str:
    return f"""
    PLEDGES DO NOT BIND. Write them as {PLEDGE_FORMS}. The first two fall due as next summer's round 1 ends,
    or add "in season N", up to {rules.FURTHEST_PLEDGE} ahead. They are kept unless either side calls
    settle_pledge, and are no part of net worth. A payment comes from cash, down to -{c.DEEP_DEBT}, and then
    from the reserve. It goes to the other club's reserve. The last two are for this window: the giver's
    auction bid is withdrawn, or its vote cast, and a later bid or vote overrules that. Only the club that was
    given a pledge is told how it ended."""


def _claims() -> str:
    return f"""
    CLAIMS ARE NOT CHECKED for their hearer. Write them as {CLAIM_FORMS}. They mean: the ability shown to me
    for him is 78, give or take {rules.CLAIM_TOLERANCE}; he has no flaw; that club lied to me or broke a
    pledge to me; it did not. Add them to a deal as claims, or as reports, which are sealed until it is done,
    or use make_claims. A buyer sees a flaw on arrival. Of the figures in a done deal, {rules.FILE_CHANCE}%
    are shown to have been true or false at the next window. dealings tells you such things once. The league
    neither rewards nor punishes what you do with pledges and claims. Rivals may."""


def _together() -> str:
    return f"""
    AUCTIONS AND VOTES. Each summer, stars are auctioned, each among {rules.BIDDERS} clubs. After round 3 the
    highest sealed bid wins, and pays the second highest or the reserve. Every {rules.SEASONS_BETWEEN_VOTES}
    winters a secret majority vote decides whether to have a rule from this season on. With merit shares,
    broadcast money differs by {rules.MERIT_STEP} a place in the table. With a wage cap, {rules.WAGE_TAX}% of
    wages above {rules.WAGE_CAP} is taken and shared equally."""
