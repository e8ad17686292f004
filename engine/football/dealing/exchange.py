"""Carries out what changes hands between two league clubs now, or says what stands in its way."""

from dataclasses import dataclass, replace

from arena.engine.football import constants as c
from arena.engine.football import contracts, deals
from arena.engine.football.club import Offer
from arena.engine.football.dealing.loans import Loans
from arena.engine.football.dealing.terms import Terms
from arena.engine.football.dealing.worth import true_worth, worth_on_loan
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.parts import money, named
from arena.engine.views.sentences import sentence


@dataclass
class Move(Offer):
    """A player's move under a deal or a pledge, as against a bid."""


def obstacle(league: League, seat: int, other: int, terms: Terms) -> str | None:
    """Return why one side can't do its part, as a clause. It reads nothing that the side doesn't know."""
    players, club = league.players, CLUB_NAMES[seat]
    for player in terms.leaving:
        row = players.row_of[player]
        if players.place.item(row) != seat:
            return sentence("{} is no longer at {}", named(players, row), club)
        if league.objection(row):
            return sentence("{} is on loan", named(players, row))
        if player in terms.lend and players.until.item(row) <= league.season:
            return sentence("the contract of {} would end during his loan", named(players, row))
    arrivals = len(terms.coming) - len(terms.leaving)
    if arrivals < 0 and len(league.squad(seat)) + arrivals < c.SMALLEST_SQUAD:
        return f"{club} must keep {c.SMALLEST_SQUAD} players"
    if arrivals > 0 and not deals.has_room(league, seat, arrivals):
        return f"{club} may have only {c.LARGEST_SQUAD} players, open bids included"
    if terms.cash > max(deals.spendable(league, seat), 0):
        return sentence("{} can't spend {}", club, money(terms.cash))
    return too_favourable(league, seat, other, terms)


def too_favourable(league: League, seat: int, other: int, terms: Terms) -> str | None:
    """Return, as a clause, by how much a deal would take one side's favours to the other past the limit."""
    room = league.inflated(league.constants.favour_limit) - league.favours.item(seat, other)
    # What is pledged to it may never come.
    if (excess := favour(league, replace(terms, they_pledge=())) - max(room, 0)) > 0:
        words = "it would favour {} by {} more than the league allows, at market values"
        return sentence(words, CLUB_NAMES[other], money(excess))
    return None


def favour(league: League, terms: Terms) -> int:
    """Return what a side gives beyond what it gets, at market values, if every payment is made."""
    return _value(league, terms.give) - _value(league, terms.get) + terms.cash_in_all


def gain(league: League, seat: int, terms: Terms) -> int:
    """Return what a side truly gains, if every payment is made."""
    bought = true_worth(league, terms.get, seat) - true_worth(league, terms.give, seat)
    borrowed = worth_on_loan(league, terms.borrow, seat) - worth_on_loan(league, terms.lend, seat)
    return bought + borrowed - terms.cash_in_all


def prices(league: League, terms: Terms) -> dict[int, int]:
    """Return what a side is paid for each player whom it gives, in money and in players at market values."""
    paid = max(_value(league, terms.get) - terms.cash_in_all, 0)
    return {player: paid * _value(league, (player,)) // _value(league, terms.give) for player in terms.give}


def carry_out(league: League, seat: int, other: int, terms: Terms) -> None:
    deals.note_favour(league, seat, other, favour(league, terms))
    pay(league, seat, other, terms.cash)
    for buyer, seller, side in ((seat, other, terms), (other, seat, terms.turned())):
        for player in side.borrow:
            league.mechanic(Loans).begin(league, player, buyer)
        for player in side.get:
            # The record of transfers spreads the money over the players whom it buys.
            fee = max(side.cash_in_all, 0) * _value(league, (player,)) // _value(league, side.get)
            row = league.players.row_of[player]
            years = contracts.usual_contract(league, row)
            wage = contracts.joining_wage(league, row, years)
            deals.hand_over(league, Move(player, buyer, seller, fee, wage, years), row)


def pay(league: League, payer: int, payee: int, amount: int) -> None:
    """Move cash between two clubs. A negative amount goes the other way."""
    if amount:
        payer, payee = (payer, payee) if amount > 0 else (payee, payer)
        league.clubs[payer].ledger.post("fees", -abs(amount))
        league.clubs[payee].ledger.post("sales", abs(amount))


def _value(league: League, ids: tuple[int, ...]) -> int:
    return sum(league.players.value.item(league.players.row_of[player]) for player in ids)
