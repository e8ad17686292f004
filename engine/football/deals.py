"""The limits that every deal must keep, and the signing that ends one."""

from dataclasses import replace

from arena.engine.football import constants as c
from arena.engine.football.abroad import is_quick_resale
from arena.engine.football.arithmetic import share
from arena.engine.football.club import Instalment, Offer
from arena.engine.football.contracts import sign
from arena.engine.football.events import BidEvent, TransferEvent
from arena.engine.football.league import League, Transfer
from arena.engine.football.names import PLAYER_NAMES
from arena.engine.football.parts import SETBACK, money, named
from arena.engine.football.players import ABROAD, is_league_club, place_name
from arena.engine.views.sentences import sentence, topic_of


def commitments(league: League, seat: int) -> list[Offer]:
    """Return the purchases that a seat can be held to. A counter binds once accepted or bid against."""
    own = (commitment(offer) for offer in league.offers if offer.buyer == seat)
    return league.clubs[seat].bids + [offer for offer in own if offer]


def commitment(offer: Offer) -> Offer | None:
    if offer.waiting_on != offer.buyer or offer.answer == "accept":
        return offer
    return replace(offer, fee=offer.counter_fee) if offer.answer == "counter" else None


def spendable(league: League, seat: int) -> int:
    return league.clubs[seat].cash - sum(offer.down_payment for offer in commitments(league, seat))


def credit_left(league: League, seat: int) -> int:
    promised = sum(offer.credit for offer in commitments(league, seat))
    return league.inflated(c.CREDIT_LIMIT) - league.clubs[seat].owed - promised


def fair_fees(league: League, buyer: int, seller: int, row: int) -> tuple[int, int]:
    """Return the lowest and highest fee that the league allows between two sides."""
    if not (is_league_club(buyer) and is_league_club(seller)):
        return 1, c.LARGEST_SUM
    value = int(league.players.value[row])
    even = value - int(league.favours[buyer, seller])
    lowest, highest = even - _most_favour(league, seller, buyer), even + _most_favour(league, buyer, seller)
    private = share(value, league.constants.lowest_private_fee)
    public = int(league.register.listed_at[row]) or private
    return max(lowest, min(private, public, highest), 1), highest


def _most_favour(league: League, giver: int, taker: int) -> int:
    """Return how far one club may favour another, net, given what the taker has had from the rest."""
    had = league.favours[:, taker].tolist()
    from_others = sum(favour for club, favour in enumerate(had) if favour > 0 and club != giver)
    left = league.inflated(league.constants.favours_from_all) - from_others
    return min(league.inflated(league.constants.favour_limit), left)


def has_room(league: League, seat: int, arrivals: int = 1) -> bool:
    """Return whether a squad can take so many more players, if all its open bids succeed."""
    return len(league.squad(seat)) + len(commitments(league, seat)) + arrivals <= c.LARGEST_SQUAD


def may_trade(league: League, buyer: int, seller: int) -> bool:
    return not (is_league_club(buyer) and is_league_club(seller)) or (
        league.traded.item(buyer, seller) <= league.inflated(league.constants.trade_limit)
        and not has_traded_enough(league, buyer)
    )


def has_traded_enough(league: League, buyer: int) -> bool:
    """Return whether a club has reached the ceiling on its trade with all the league's clubs together."""
    limit = league.constants.trade_with_all
    return limit is not None and int(league.traded[buyer].sum()) > league.inflated(limit)


def close(league: League, offer: Offer, outcome: str, reason: str) -> None:
    """End an offer, and tell the buyer how."""
    if not is_league_club(offer.buyer):
        return
    players = league.players
    row = players.row_of[offer.player]
    origin, value = place_name(offer.seller), int(players.value[row])
    parts = named(players, row), origin, money(value), money(offer.fee), reason
    league.tell(offer.buyer, sentence("{}, {}, value {}, fee {}: {}.", *parts, topic=topic_of(reason)))
    countered = offer.countered or offer.rebids > 0
    facts = {"fee": offer.fee, "value": value, "countered": countered, "outcome": outcome}
    league.record(BidEvent, offer.buyer, player=offer.player, origin=origin, **facts)
    for mechanic in league.mechanics if outcome != "signed" else ():
        mechanic.after_failed_bid(league, offer)


def complete(league: League, offer: Offer) -> None:
    """Carry out an agreed deal, unless one made just before it has put it outside the rules."""
    row = league.players.row_of[offer.player]
    if obstacle := _obstacle(league, offer, row):
        close(league, offer, "void", sentence("the deal fell through, as {}", obstacle, topic=SETBACK))
        if is_league_club(offer.seller):
            player = named(league.players, row)
            league.tell(
                offer.seller, sentence("The sale of {} fell through, as {}.", player, obstacle, topic=SETBACK)
            )
        return
    if is_league_club(offer.buyer):
        _pay(league, offer, row)
    if is_league_club(offer.seller):
        _collect(league, offer, row)
    close(league, offer, "signed", "signed")
    hand_over(league, offer, row)


def hand_over(league: League, offer: Offer, row: int) -> None:
    """Move a player to his buyer on the offer's terms, and put the transfer on record."""
    sign(league, row, offer.buyer, offer.wage, offer.years)
    league.players.joined[row] = league.today
    league.players.morale[row] = c.MORALE_NEUTRAL
    _announce(league, offer, row)
    for mechanic in league.mechanics:
        mechanic.after_signing(league, offer, row)


def _obstacle(league: League, offer: Offer, row: int) -> str | None:
    if league.players.place[row] != offer.seller:
        return "he had left the club"
    if objection := league.objection(row):
        return objection
    if is_league_club(offer.seller) and len(league.squad(offer.seller)) <= c.SMALLEST_SQUAD:
        return f"the seller must keep {c.SMALLEST_SQUAD} players"
    if not may_trade(league, offer.buyer, offer.seller):
        if has_traded_enough(league, offer.buyer):
            return "the buyer had traded too much within the league"
        return "the two clubs had traded too much with each other"
    lowest, highest = fair_fees(league, offer.buyer, offer.seller, row)
    return None if lowest <= offer.fee <= highest else "the fee broke the fair-dealing limit"


def _pay(league: League, offer: Offer, row: int) -> None:
    club = league.clubs[offer.buyer]
    club.ledger.post("fees", -offer.down_payment)
    for year in range(1, offer.instalments):
        club.instalments.append(Instalment(league.today + year * c.YEAR, offer.later_payment))
    if offer.seller >= ABROAD:
        club.friction[offer.seller - ABROAD] += c.FRICTION_PER_PURCHASE
    elif is_league_club(offer.seller):
        league.traded[[offer.buyer, offer.seller], [offer.seller, offer.buyer]] += league.players.value[row]
        note_favour(league, offer.buyer, offer.seller, offer.fee - league.players.value.item(row))


def note_favour(league: League, giver: int, taker: int, amount: int) -> None:
    """Count what one club has given another above market values."""
    league.favours[giver, taker] += amount
    league.favours[taker, giver] -= amount


def _collect(league: League, offer: Offer, row: int) -> None:
    """Pay the seller the whole fee at once, since a bank advances any instalments."""
    club = league.clubs[offer.seller]
    club.ledger.post("sales", offer.fee)
    if is_quick_resale(league, row):
        club.friction = [friction + c.FRICTION_PER_QUICK_RESALE for friction in club.friction]
    player, buyer = named(league.players, row), place_name(offer.buyer)
    league.tell(club.seat, sentence("Sold {} to {} for {}.", player, buyer, money(offer.fee)))


def _announce(league: League, offer: Offer, row: int) -> None:
    players = league.players
    origin, destination, value = place_name(offer.seller), place_name(offer.buyer), int(players.value[row])
    name = PLAYER_NAMES[players.name[row]]
    league.transfers.append(
        Transfer(league.season, offer.player, name, origin, destination, offer.fee, value)
    )
    del league.transfers[: -c.TRANSFERS_REMEMBERED]
    league.events.append(
        TransferEvent(
            season=league.season,
            day=league.today,
            player=offer.player,
            name=name,
            buyer=offer.buyer if is_league_club(offer.buyer) else None,
            seller=offer.seller if is_league_club(offer.seller) else None,
            origin=origin,
            destination=destination,
            fee=offer.fee,
            value=value,
            age=int(players.age[row]),
            instalments=offer.instalments,
        )
    )
