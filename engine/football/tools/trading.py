"""Tools for buying, selling and contracts. Whatever concerns another club waits for market.py."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from arena.engine.errors import Refused
from arena.engine.football import constants as c
from arena.engine.football import contracts
from arena.engine.football.club import Offer, Sponsor
from arena.engine.football.deals import commitment, credit_left, fair_fees, has_traded_enough, may_trade
from arena.engine.football.events import ContractEvent
from arena.engine.football.league import League
from arena.engine.football.parts import IN_THOUSANDS, by_ids, money, named, offer_number
from arena.engine.football.players import ACADEMY, FREE
from arena.engine.football.tools import common
from arena.engine.football.tools.common import Id, Money, Years, action, done, negotiation
from arena.engine.football.tools.scouts import visible_player
from arena.engine.football.views import ContractReply
from arena.engine.views import Done
from arena.engine.views.sentences import Part, advice, sentence

_ADVANCE = advice("advance", "advance")


@negotiation
def make_transfer_offer(
    league: League,
    seat: int,
    *,
    player_id: Id,
    fee: Money,
    years: Years | None = None,
    instalments: Annotated[int, Field(ge=1, le=c.MOST_INSTALMENTS)] = 1,
) -> Done:
    """Make a sealed bid for another club's player while the window is open."""
    common.require_squad(league)
    row = visible_player(league, seat, player_id)
    seller = int(league.register.place[row])
    if seller in (seat, ACADEMY + seat):
        step = advice("list_player", "use list_player")
        raise Refused("own_player", sentence("He is yours already. To sell him, {}.", step))
    if seller == FREE:
        step = advice("offer_contract", "Use offer_contract")
        raise Refused("free_agent", sentence("He is a free agent. {}.", step))
    if not league.window_open:
        step = advice("wait_for_window", "Wait for one with window_open: yes")
        raise Refused("window_shut", sentence("Bids can't be made at this stop. {}.", step))
    common.require_no_objection(league, row)
    if not may_trade(league, seat, seller):
        if has_traded_enough(league, seat):
            raise Refused("traded_enough", "You have traded too much within the league lately. Buy abroad.")
        raise Refused("traded_enough", "You have traded too much with that club lately. Buy from another.")
    _require_fair(league, seat, seller, row, fee)
    years = _length(league, row, years)
    wage, interest = contracts.joining_wage(league, row, years), league.constants.instalment_interest
    bid = Offer(player_id, seat, seller, fee, wage, years, instalments, interest=interest)
    terms = sentence(
        "He would earn {} to season {}. {}", money(wage), league.season + years, _place(league, bid)
    )
    return done(league, seat, sentence("Bid {} for {}", money(fee), named(league.players, row)), terms)


@negotiation
def respond_to_offer(
    league: League,
    seat: int,
    *,
    offer_id: Id,
    action: Literal["accept", "reject", "counter"],
    fee: Annotated[Money | None, "for a counter"] = None,
) -> Done:
    """Answer a bid, a counter or a sponsor. Reject also withdraws a bid made at this stop."""
    club = league.clubs[seat]
    for sponsor in club.sponsor_offers:
        if sponsor.offer_id == offer_id:
            return _answer_sponsor(league, seat, sponsor, action)
    for bid in club.bids:
        if bid.id == offer_id:
            if action != "reject":
                hint = sentence("That is your own bid. Reject it to withdraw, or {} to send it.", _ADVANCE)
                raise Refused("own_bid", hint)
            club.bids.remove(bid)
            return done(league, seat, sentence("Withdrew the bid for {}", by_ids([bid.player])))
    for offer in league.offers:
        if offer.waiting_on == seat and offer.id == offer_id:
            return _answer_offer(league, seat, offer, action, fee)
    step = advice("where_to_look", " Use an offer_id from this stop's briefing.")
    raise Refused("unknown_offer", sentence("{} is not open.{}", offer_number(offer_id), step))


@negotiation
def offer_contract(
    league: League,
    seat: int,
    *,
    player_id: Id,
    wage: Annotated[Money | None, "default: what he asks"] = None,
    years: Years | None = None,
) -> ContractReply | Done:
    """Renew your player's contract, or make a sealed offer to a free agent."""
    common.require_squad(league)
    row = visible_player(league, seat, player_id)
    if league.register.place[row] == FREE:
        return _court_free_agent(league, seat, row, wage, _length(league, row, years))
    if league.register.place[row] not in (seat, ACADEMY + seat):
        step = advice("make_transfer_offer", "Use make_transfer_offer")
        raise Refused("under_contract", sentence("He plays for another club. {}.", step))
    common.own_player(league, seat, player_id)
    return renew(league, seat, row, wage, _length(league, row, years))


@action
def list_player(
    league: League,
    seat: int,
    *,
    player_id: Id,
    price: Annotated[Money | None, "bids this high are accepted; default his value; 0 unlists"] = None,
) -> Done:
    """Put your player up for sale."""
    players, row = league.players, common.own_player(league, seat, player_id)
    common.require_no_objection(league, row)
    players.listed_at[row] = players.value[row] if price is None else price
    if price == 0:
        return done(league, seat, sentence("Unlisted {}", named(players, row)))
    deed = sentence("Listed {} at {}", named(players, row), money(players.listed_at.item(row)))
    return done(league, seat, deed, "Bids come when a window stop ends.")


def _length(league: League, row: int, years: int | None) -> int:
    if years is None:
        return contracts.usual_contract(league, row)
    if years > (longest := contracts.longest_contract(league, row)):
        remedy = f"Give years up to {longest}." if longest else "Leave out years."
        raise Refused("too_long", f"He retires after season {league.season + longest}. {remedy}")
    return years


def _require_fair(league: League, buyer: int, seller: int, row: int, fee: int) -> None:
    lowest, highest = fair_fees(league, buyer, seller, row)
    if not lowest <= fee <= highest:
        parts = money(lowest), money(highest), IN_THOUSANDS
        raise Refused("unfair_fee", sentence("The league allows a fee from {} to {}{} here.", *parts))


def _require_means(league: League, offer: Offer, replaced: Offer | None) -> None:
    """Refuse a purchase unless the club has the place in its squad, the cash and the credit."""
    if replaced is None:
        common.require_room(league, offer.buyer)
    freed_cash, freed_credit = (replaced.down_payment, replaced.credit) if replaced else (0, 0)
    common.require_cash(league, offer.buyer, offer.down_payment, "Look for a cheaper deal", freed=freed_cash)
    if offer.credit > (credit := max(credit_left(league, offer.buyer) + freed_credit, 0)):
        sums = money(offer.credit), money(credit)
        raise Refused("no_credit", sentence("That defers {} and you may defer {}. Pay more at once.", *sums))


def _place(league: League, bid: Offer) -> str:
    """Place a bid, instead of any earlier one for the same player, and return its receipt."""
    club = league.clubs[bid.buyer]
    earlier = next((old for old in club.bids if old.player == bid.player), None)
    _require_means(league, bid, earlier)
    bid.id = earlier.id if earlier else club.next_offer_id()
    club.bids = [*(old for old in club.bids if old is not earlier), bid]
    parts = offer_number(bid.id), money(bid.down_payment), _ADVANCE
    return sentence("{} reserves {} and is answered after you {}.", *parts)


def _court_free_agent(league: League, seat: int, row: int, wage: int | None, years: int) -> Done:
    if league.stop_kind in ("follow_up", "alert"):
        raise Refused("not_now", "Free agents listen only at regular stops. Offer at your next one.")
    wage = contracts.joining_wage(league, row, years) if wage is None else wage
    _require_sane_wage(league, seat, wage)
    offer = Offer(int(league.players.id[row]), seat, FREE, contracts.signing_fee(league, row), wage, years)
    receipt = _place(league, offer)
    deed = sentence("Offered {} a wage of {}", named(league.players, row), money(wage))
    return done(league, seat, deed, receipt)


def _require_sane_wage(league: League, seat: int, wage: int) -> None:
    if wage > (revenue := league.clubs[seat].revenue):
        hint = sentence("Wages are in thousands a year. Offer less than your revenue, {}.", money(revenue))
        raise Refused("wage_too_high", hint)


def renew(league: League, seat: int, row: int, wage: int | None, years: int) -> ContractReply:
    players = league.players
    common.require_no_objection(league, row)
    left, until = int(players.until[row]) - league.season, league.season + years
    if years <= left:
        remedy = "It can't be made longer now, so leave it."
        if left < contracts.longest_contract(league, row):
            remedy = sentence("{} {}.", advice("more_years", "Give years above"), left)
        hint = sentence("His contract already runs to season {}. {}", players.until.item(row), remedy)
        raise Refused("not_longer", hint)
    asked = contracts.renewal_wage(league, row, years)
    wage = asked if wage is None else wage
    _require_sane_wage(league, seat, wage)
    accepted = wage >= contracts.lowest_renewal_wage(league, row, years)
    facts = {"wage": wage, "asked": asked, "years": years, "months_left": contracts.months_left(league, row)}
    league.record(ContractEvent, seat, player=int(players.id[row]), accepted=accepted, **facts)
    if accepted:
        contracts.sign(league, row, seat, wage, years)
        for mechanic in league.mechanics:
            mechanic.after_renewal(league, row)
        deed = sentence("Renewed {} at {} to season {}", named(players, row), money(wage), until)
        return ContractReply(accepted=True, message=done(league, seat, deed).message, wage=wage)
    players.snubs[row] = min(players.snubs[row] + 1, c.MOST_SNUBS)
    asks = contracts.renewal_wage(league, row, years)
    deed = sentence("{} turned down {}", named(players, row), money(wage))
    demand = sentence("He would sign for {}.", Part("money", asks, "this wage"))
    return ContractReply(accepted=False, message=done(league, seat, deed, demand).message, wage=asks)


def _answer_sponsor(league: League, seat: int, sponsor: Sponsor, answer: str) -> Done:
    club = league.clubs[seat]
    if answer == "counter":
        raise Refused("no_counter", "Sponsors don't bargain. Accept one of their offers.")
    if answer == "reject":
        club.sponsor_offers.remove(sponsor)
        number = Part("id", sponsor.offer_id, f" {sponsor.offer_id}")
        return done(league, seat, sentence("Rejected sponsor offer{}", number))
    club.sponsor, club.sponsor_offers = sponsor, []
    return done(
        league, seat, f"Signed a sponsor to season {sponsor.until}", "It pays when the summer window shuts."
    )


def _require_new_bid(league: League, counter: Offer, row: int, fee: int | None) -> None:
    if counter.rebids >= league.constants.rebids:
        raise Refused("no_counter", "A counter is final. Accept or reject it.")
    if fee is None or fee >= counter.fee:
        raise Refused("bad_counter", sentence("Give a fee below their {}, or accept it.", money(counter.fee)))
    _require_fair(league, counter.buyer, counter.seller, row, fee)
    _require_means(league, replace(counter, fee=fee), commitment(counter))


def _answer_offer(league: League, seat: int, offer: Offer, answer: str, fee: int | None) -> Done:
    row = league.players.row_of[offer.player]
    if answer == "counter" and offer.countered:
        _require_new_bid(league, offer, row, fee)
    elif answer == "counter":
        if fee is None or fee <= offer.fee:
            raise Refused(
                "bad_counter", sentence("Give a fee above their {}, or accept the bid.", money(offer.fee))
            )
        _require_fair(league, offer.buyer, seat, row, fee)
    if answer != "reject" and offer.seller == seat:
        common.own_player(league, seat, offer.player)
        common.require_spare_player(league, seat, offer.player)
    elif answer == "accept":
        _require_means(league, offer, commitment(offer))
    offer.answer, offer.counter_fee = answer, fee if fee and answer == "counter" else 0
    countered = sentence("{} {} instead of", "Bid" if offer.countered else "Asked", money(offer.counter_fee))
    verb = {"accept": "Accepted", "reject": "Rejected", "counter": countered}[answer]
    deed = sentence("{} {} for {}", verb, money(offer.fee), named(league.players, row))
    return done(league, seat, deed, sentence("It takes effect when you {}.", _ADVANCE))
