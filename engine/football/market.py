"""The sealed market. Nothing crosses between clubs until a stop has ended and this resolves it.

Only the best bid for a player goes forward. His seller may counter, and the buyer may bid again as often as
the edition allows. Each such answer takes a follow-up stop.
"""

from collections import defaultdict
from dataclasses import replace

from arena.engine.football import abroad
from arena.engine.football import constants as c
from arena.engine.football.arithmetic import share
from arena.engine.football.careers import send_abroad
from arena.engine.football.club import Offer
from arena.engine.football.contracts import after_give, joining_wage
from arena.engine.football.deals import close, complete
from arena.engine.football.league import League
from arena.engine.football.parts import money, named
from arena.engine.football.players import ABROAD, FREE, RELEASED, is_league_club, place_name
from arena.engine.views.sentences import sentence

_OUTBID = "another club's offer was better"
_PASSED_OVER = "he went to another club"


def resolve(league: League) -> tuple[int, ...]:
    """Settle what the stop's calls began. Returns the seats that must answer at a follow-up."""
    # Were a released player a free agent, one club could hand him to another for nothing.
    if len(released := league.players.at(RELEASED)):
        send_abroad(league, released)
    answered, league.offers = league.offers, []
    for offer in answered:
        _follow_answer(league, offer)

    bids = abroad.foreign_bids(league) if league.window_open else []
    for club in league.clubs:
        bids += club.bids
        club.bids = []
    for rivals in _by_player(league, [bid for bid in bids if _is_still_for_sale(league, bid)]):
        if rivals[0].seller == FREE:
            _ask_free_agent(league, rivals)
        elif rivals[0].seller >= ABROAD:
            _ask_foreign_club(league, rivals)
        else:
            _ask_league_club(league, rivals)
    return tuple(sorted({offer.waiting_on for offer in league.offers if offer.waiting_on is not None}))


def fade_grudges(league: League) -> None:
    """Let the foreign clubs' grudges and the league's favours fade, as they do each summer."""
    league.traded = league.traded * c.FAIR_DEALING_KEPT // 100
    favours = league.favours
    league.favours = abs(favours) * c.FAIR_DEALING_KEPT // 100 * favours.clip(-1, 1)
    for club in league.clubs:
        club.friction = [share(friction, c.FRICTION_KEPT) for friction in club.friction]


def _is_still_for_sale(league: League, bid: Offer) -> bool:
    """Return whether a player from outside the league is still there, and close the bid if he is not."""
    if is_league_club(bid.seller) or league.players.place[league.players.row_of[bid.player]] == bid.seller:
        return True
    close(league, bid, "outbid", _PASSED_OVER)
    return False


def _by_player(league: League, bids: list[Offer]) -> list[list[Offer]]:
    """Return the bids for each player, highest first, with ties drawn by lot."""
    lot = league.luck["tie-break"]
    rivals = defaultdict(list)
    for bid in sorted(bids, key=lambda bid: (-bid.fee, lot.pick(2**62, league.today, bid.player, bid.buyer))):
        rivals[bid.player].append(bid)
    return list(rivals.values())


def _ask_free_agent(league: League, rivals: list[Offer]) -> None:
    row = league.players.row_of[rivals[0].player]
    acceptable, most_taste = [], 100 * league.constants.free_agent_taste
    for offer in rivals:
        asked = joining_wage(league, row, offer.years)
        if offer.wage >= after_give(league, row, asked):
            taste = league.luck["taste"].pick(most_taste + 1, league.today, offer.player, offer.buyer)
            acceptable.append((offer.wage * 10_000 // asked + taste, offer))
        else:
            close(league, offer, "refused", sentence("he turned down a wage of {}", money(offer.wage)))
    if acceptable:
        _, best = max(acceptable, key=lambda appeal: appeal[0])
        _outbid(league, [offer for _, offer in acceptable], best)
        complete(league, best)


def _ask_foreign_club(league: League, rivals: list[Offer]) -> None:
    serious = []
    for bid in rivals:
        if bid.fee >= share(abroad.hidden_price(league, bid), c.COUNTER_FROM):
            serious.append(bid)
        else:
            league.clubs[bid.buyer].friction[bid.seller - ABROAD] += c.FRICTION_PER_LOWBALL
            close(league, bid, "refused", "refused as far too low")
    if enough := [bid for bid in serious if bid.fee >= abroad.hidden_price(league, bid)]:
        lot = league.luck["seller's lot"].pick(len(enough), league.today, enough[0].player)
        chosen = enough[lot if league.constants.sells_by_lot else 0]
        _outbid(league, serious, chosen)
        complete(league, chosen)
    elif serious:
        _outbid(league, serious, serious[0])
        _counter(league, serious[0], abroad.counter_fee(league, serious[0]))


def _ask_league_club(league: League, rivals: list[Offer]) -> None:
    best = rivals[0]
    _outbid(league, rivals, best)
    row = league.players.row_of[best.player]
    if league.players.place[row] != best.seller:
        close(league, best, "void", "he has left the club")
        return
    if objection := league.objection(row):
        close(league, best, "void", objection)
        return
    match _standing_answer(league, best, row):
        case "accept":
            complete(league, best)
        case "reject":
            close(league, best, "refused", "refused")
        case _:
            _put_to(league, best, best.seller)


def _standing_answer(league: League, bid: Offer, row: int) -> str | None:
    """Return the answer that the seller's standing orders give a bid, if any.

    An asking price comes first, then rules for the player, for his position, and for everybody.
    """
    players = league.players
    if 0 < players.listed_at[row] <= bid.fee:
        return "accept"
    position = c.POSITIONS[players.position[row]]
    rules = [
        rule
        for rule in league.clubs[bid.seller].bid_rules
        if rule.player_id in (None, bid.player) and rule.position in (None, position)
    ]
    # Within one scope a refusal comes first, since a sale can't be undone.
    rules.sort(key=lambda rule: (rule.player_id is None, rule.position is None, rule.order == "accept_above"))
    for rule in rules:
        reached = bid.fee * 100 >= int(players.value[row]) * rule.percent
        if rule.order == "accept_above" and reached:
            return "accept"
        if rule.order == "reject_below" and not reached:
            return "reject"
    return None


def _follow_answer(league: League, offer: Offer) -> None:
    if offer.answer == "accept":
        complete(league, offer)
    elif offer.answer == "counter" and offer.countered:
        _bid_again(league, offer)
    elif offer.answer == "counter" and is_league_club(offer.buyer):
        _counter(league, offer, offer.counter_fee)
    elif offer.answer == "counter":
        _counter_foreign_buyer(league, offer)
    elif offer.countered:
        if not is_league_club(offer.seller):
            # Otherwise bids that aren't meant would map every seller's markup for nothing.
            league.clubs[offer.buyer].friction[offer.seller - ABROAD] += c.FRICTION_PER_LOWBALL
        close(league, offer, "declined", "you did not take the counter")
    elif offer.answer == "reject":
        close(league, offer, "refused", "refused")
    else:
        close(league, offer, "lapsed", "the club did not answer")


def _bid_again(league: League, counter: Offer) -> None:
    bid = replace(counter, fee=counter.counter_fee, countered=False, rebids=counter.rebids + 1)
    if is_league_club(bid.seller):
        _ask_league_club(league, [bid])
    elif bid.fee >= abroad.lowest_fee(league, counter):
        complete(league, bid)
    else:
        league.clubs[bid.buyer].friction[bid.seller - ABROAD] += c.FRICTION_PER_LOWBALL
        close(league, bid, "refused", "they would not come down so far, and ended the talks")


def _counter_foreign_buyer(league: League, offer: Offer) -> None:
    if offer.counter_fee <= abroad.highest_fee(league, offer):
        offer.fee = offer.counter_fee
        complete(league, offer)
    else:
        player = named(league.players, league.players.row_of[offer.player])
        news = sentence(
            "{} would not pay {} for {}.", place_name(offer.buyer), money(offer.counter_fee), player
        )
        league.tell(offer.seller, news)


def _counter(league: League, offer: Offer, fee: int) -> None:
    offer.fee, offer.countered = fee, True
    _put_to(league, offer, offer.buyer)


def _put_to(league: League, offer: Offer, seat: int) -> None:
    offer.waiting_on, offer.id, offer.answer = seat, league.clubs[seat].next_offer_id(), None
    for mechanic in league.mechanics:
        mechanic.answer(league, offer, seat)
    if offer.answer is None and all(mechanic.wakes(league, offer, seat) for mechanic in league.mechanics):
        league.offers.append(offer)
    else:
        _follow_answer(league, offer)


def _outbid(league: League, rivals: list[Offer], best: Offer) -> None:
    numbers = league.constants
    by_lot = (
        numbers.free_agent_taste if best.seller == FREE else numbers.sells_by_lot and best.seller >= ABROAD
    )
    for offer in rivals:
        if offer is not best:
            close(league, offer, "outbid", _PASSED_OVER if by_lot else _OUTBID)
