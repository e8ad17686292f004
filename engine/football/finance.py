"""Income, running costs, facilities, and what a club is worth."""

import numpy as np

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import share
from arena.engine.football.club import REVENUE, Club, Sponsor
from arena.engine.football.events import LedgerEvent
from arena.engine.football.league import League
from arena.engine.football.parts import money
from arena.engine.views.sentences import sentence


def settle_month(league: League, club: Club) -> None:
    """Pay a month's fixed income and costs on its first day, and whatever else has fallen due."""
    post = club.ledger.post
    if club.cash < 0:
        post("interest", -(share(-club.cash, c.OVERDRAFT_INTEREST) // c.MONTHS))
    post("broadcast", league.inflated(league.constants.broadcast) // c.MONTHS)
    post("wages", -(league.wage_bill(club.seat) // c.MONTHS))
    post("operations", -(league.inflated(c.OPERATIONS) // c.MONTHS))
    post("upkeep", -(league.inflated(c.UPKEEP_PER_LEVEL * sum(club.levels.values())) // c.MONTHS))
    post("youth", -(club.youth_budget // c.MONTHS))
    club.youth_fund += league.deflated(club.youth_budget // c.MONTHS)

    if due := sum(instalment.amount for instalment in club.instalments if instalment.due <= league.today):
        post("fees", -due)
        club.instalments = [instalment for instalment in club.instalments if instalment.due > league.today]
        league.tell(club.seat, sentence("Paid {} in transfer instalments.", money(due)))
    for facility in sorted(club.works):
        if club.works[facility].ready <= league.today:
            club.built += club.works.pop(facility).cost
            club.levels[facility] += 1
            league.tell(club.seat, f"The {facility} upgrade is finished: level {club.levels[facility]}.")


def capacity(club: Club) -> int:
    return c.OPENING_CAPACITY + c.CAPACITY_PER_LEVEL * (club.levels["stadium"] - 1)


def take_matchday_money(league: League, home: int, away: int, margin: int) -> None:
    host = league.clubs[home]
    demand = (
        host.fans * (c.TICKET_PRICE_NOBODY_PAYS - host.ticket_price) // (c.TICKET_PRICE_NOBODY_PAYS - 100)
    )
    host.attendance = min(demand, capacity(host))
    takings = share(host.attendance * league.constants.takings_per_thousand_seats, host.ticket_price)
    takings = share(takings, 100 + league.constants.takings_per_stadium_level * (host.levels["stadium"] - 1))
    host.ledger.post("gate", league.inflated(takings) // 1000)
    winner = league.clubs[home if margin > 0 else away]
    if margin and winner.sponsor:
        winner.ledger.post("sponsor", winner.sponsor.per_win)


def offer_sponsors(league: League, club: Club) -> None:
    """Offer sponsors to a club whose deal has run out, at the start of a season."""
    if club.sponsor and club.sponsor.until >= league.season:
        return
    flat = _sponsor_rate(league, club)
    base = share(flat, c.SPONSOR_RESULTS_BASE)
    terms = [
        (flat, 0, league.season),
        (base, (flat - base) // c.SPONSOR_BREAK_EVEN_WINS, league.season),
        (share(flat, 100 + c.SPONSOR_LONG_PREMIUM), 0, league.season + c.SPONSOR_LONG_SEASONS - 1),
    ]
    club.sponsor = None
    club.sponsor_offers = [Sponsor(club.next_offer_id(), *each) for each in terms]


def collect_sponsorship(league: League, club: Club) -> None:
    """Pay the year's sponsorship as the summer window shuts, or less if no sponsor was chosen."""
    if club.sponsor is None:
        club.sponsor = Sponsor(0, share(_sponsor_rate(league, club), c.SPONSOR_UNANSWERED), 0, league.season)
        news = sentence("You chose no sponsor, so the board settled for {}.", money(club.sponsor.yearly))
        league.tell(club.seat, news)
    club.sponsor_offers = []
    club.ledger.post("sponsor", club.sponsor.yearly)


def close_year(league: League, club: Club, position: int) -> None:
    """Pay the prize, let support follow the finish, and close the books."""
    ledger = club.ledger
    prize = c.PRIZE_PER_PLACE * (c.CLUBS + 1 - position) + c.TITLE_PRIZE * (position == 1)
    ledger.post("prizes", league.inflated(prize))
    deserved = c.FANS_OF_CHAMPIONS - c.FANS_LOST_PER_PLACE * (position - 1)
    club.fans += share(deserved - club.fans, c.FANS_MOVED)
    club.revenue = sum(ledger.year.get(account, 0) for account in REVENUE)
    accounts = {str(account): amount for account, amount in ledger.year.items()}
    league.record(LedgerEvent, club.seat, opening=ledger.opening, closing=ledger.cash, **accounts)
    ledger.close_year()


def upgrade_cost(league: League, club: Club, facility: str) -> int:
    """Return the cost of a facility's next level, at first-season prices."""
    numbers = league.constants
    return share(
        numbers.upgrade_cost[facility], 100 + numbers.upgrade_cost_rise * (club.levels[facility] - 1)
    )


def net_worth(league: League, club: Club) -> int:
    players, squad = league.players, league.squad(club.seat)
    # Wages above the going rate don't count, or a late pay rise would turn idle cash into useful cash.
    useful = c.USEFUL_WAGE_BILLS * int(np.minimum(players.wage[squad], players.going_wage[squad]).sum())
    cash = min(club.cash, useful) + share(max(club.cash - useful, 0), league.constants.idle_cash_worth)
    spent_on_facilities = club.built + sum(works.cost for works in club.works.values()) // 2
    facilities = league.inflated(share(spent_on_facilities, league.constants.facility_worth))
    return cash + club.reserve + share(league.squad_value(club.seat), c.SQUAD_WORTH) + facilities - club.owed


def _sponsor_rate(league: League, club: Club) -> int:
    return league.inflated(club.fans * c.SPONSOR_PER_THOUSAND_FANS // 1000)
