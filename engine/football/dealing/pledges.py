"""What falls due later is the giver's choice. The assistant keeps a pledge unless told otherwise."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any, Literal, NamedTuple

from arena.engine.errors import Refused
from arena.engine.football import constants as c
from arena.engine.football import deals
from arena.engine.football.club import Club, Offer
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing import exchange
from arena.engine.football.dealing.auctions import Auctions
from arena.engine.football.dealing.conduct import BROKE, COULD_NOT, KEPT, WAIVED, Conduct
from arena.engine.football.dealing.events import PledgeEvent
from arena.engine.football.dealing.owners import release
from arena.engine.football.dealing.terms import Pledge, Terms
from arena.engine.football.dealing.votes import Votes
from arena.engine.football.dealing.wording import pledged, pledged_to, that_one
from arena.engine.football.dealing.worth import true_worth
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.parts import money, numbered
from arena.engine.football.players import RELEASED
from arena.engine.football.tools.common import Id, action, done
from arena.engine.views import Done
from arena.engine.views.sentences import advice, sentence

_ON_RECORD = {KEPT: "kept", BROKE: "broken", COULD_NOT: "impossible", WAIVED: "waived"}


@dataclass
class Obligation:
    """A pledge that has been given, and is not yet settled."""

    pledge: Pledge
    giver: int
    taker: int
    deal: int
    made: int
    # Each side knows it by a number from its own counter.
    ids: tuple[int, int]
    # Each is written by one side, and read by nobody else until the pledge is settled.
    refused: bool = False
    waived: bool = False
    # Whether the giver has let the player go whom it pledged to sell.
    is_gone: bool = False
    # What the giver and the taker truly gained by the sale, once it is made.
    gains: tuple[int, int] = (0, 0)


class Acts(NamedTuple):
    """How many times a club has bid at auctions, and has voted."""

    bids: int
    votes: int


def acts_of(league: League, seat: int) -> Acts:
    return Acts(league.mechanic(Auctions).times[seat], league.mechanic(Votes).times[seat])


@action
def settle_pledge(
    league: League, seat: int, *, pledge_id: Id, action: Literal["keep", "break", "waive"]
) -> Done:
    """Choose whether your pledge to pay or sell is kept when due, or waive one given to you."""
    for owed in league.mechanic(Pledges).of(seat):
        is_giver = owed.giver == seat
        if owed.ids[not is_giver] != pledge_id:
            continue
        if action == ("waive" if is_giver else "break"):
            raise Refused("not_yours", "You may keep or break your own pledge, and keep or waive a rival's.")
        if not is_giver:
            owed.waived = action == "waive"
            parts = "Waived" if owed.waived else "Held", CLUB_NAMES[owed.giver], pledged(owed.pledge)
            return done(league, seat, sentence("{} {}'s pledge {}", *parts))
        if owed.pledge.kind in ("skip", "vote"):
            raise Refused(
                "not_by_words", "Your last bid at the auction, or your last vote, decides that pledge."
            )
        owed.refused = action == "break"
        deed = sentence("Chose to {} the pledge {}", action, pledged_to(owed.pledge, owed.taker))
        return done(league, seat, deed)
    step = advice("where_to_look", " Use a pledge_id from the briefing.")
    raise Refused("unknown_pledge", sentence("{} is not open.{}", that_one("pledge", pledge_id), step))


def all_checked(league: League, phrases: list[str] | None, giver: int, taker: int) -> tuple[Pledge, ...]:
    """Return one side's pledges in a proposal. Only payments may be repeated."""
    pledges = tuple(_checked(league, phrase, giver, taker) for phrase in phrases or ())
    matters = [(each.kind, each.player) for each in pledges if each.kind != "pay"]
    if len(set(matters)) < len(matters):
        raise Refused("repeated_pledge", "A side gives one pledge on a vote, an auction or a player's sale.")
    return pledges


def _checked(league: League, phrase: str, giver: int, taker: int) -> Pledge:
    """Return the pledge that a phrase states, with its season, if one club could give it to the other now."""
    pledge = Pledge.read(phrase)
    if pledge.kind == "vote":
        if league.mechanic(Votes).motion is None:
            raise Refused("no_motion", "There is no motion in this window, so no vote can be pledged.")
        return pledge
    if pledge.kind == "skip":
        lot = league.mechanic(Auctions).lot_of(giver)
        if lot is None or lot.player != pledge.player or taker not in lot.bidders:
            how = advice("where_to_look", ", by its player's id")
            raise Refused(
                "no_auction", sentence("A club can skip only an auction that both of you are at{}.", how)
            )
        return pledge
    season, last = (
        pledge.season or league.season + 1,
        min(league.season + rules.FURTHEST_PLEDGE, league.options.seasons),
    )
    if not league.season < season <= last:
        hint = f"from {league.season + 1} to {last}" if last > league.season else "and none is left"
        raise Refused("bad_season", f"A payment or a sale falls due in a later season, {hint}.")
    most = league.inflated(rules.LARGEST_PLEDGE)
    if not 0 < pledge.amount <= most:
        raise Refused("out_of_range", sentence("A pledge's sum is from 1 to {}.", money(most)))
    if pledge.kind == "sell":
        row = league.players.row_of.get(pledge.player)
        if row is None or league.register.place[row] != giver or league.objection(row):
            raise Refused(
                "not_their_player",
                sentence("{} is not {}'s to sell.", numbered(pledge.player), CLUB_NAMES[giver]),
            )
    return pledge._replace(season=season)


class Pledges(Mechanic):
    tools = (settle_pledge,)

    def __init__(self, league: League) -> None:
        self.open: list[Obligation] = []
        # By seat, the most that it could pay as this summer's window opened.
        self.means = [0] * c.CLUBS

    def of(self, seat: int) -> Iterator[Obligation]:
        return (owed for owed in self.open if seat in (owed.giver, owed.taker))

    def due(self, league: League, seat: int) -> int:
        """Return the payments that a seat has pledged for this season, and that are still open."""
        own = (owed.pledge for owed in self.open if owed.giver == seat)
        return sum(pledge.amount for pledge in own if (pledge.kind, pledge.season) == ("pay", league.season))

    def give(
        self, league: League, pledge: Pledge, giver: int, taker: int, deal: int, agreed_at: Acts | None
    ) -> None:
        """Open a pledge. The assistant withdraws any bid, or casts the vote, that keeping it calls for.

        `agreed_at` has the giver's acts as it accepted the deal. A later bid or vote stands.
        """
        now = acts_of(league, giver)
        then = agreed_at or now
        ids = league.clubs[giver].next_offer_id(), league.clubs[taker].next_offer_id()
        self.open.append(owed := Obligation(pledge, giver, taker, deal, league.today, ids))
        auctions = league.mechanic(Auctions)
        if pledge.kind == "sell":
            # He may have gone in this very round.
            place = league.players.place.item(league.players.row_of[pledge.player])
            owed.is_gone, owed.waived = place not in (giver, taker), place == taker
        elif pledge.kind == "vote" and now.votes == then.votes:
            league.mechanic(Votes).cast[giver] = pledge.side
        elif pledge.kind == "skip" and (lot := auctions.lot_of(giver)):
            auctions.bids[giver] = 0 if now.bids == then.bids else auctions.bids[giver]
            lot.rings.append((giver, taker))

    def after_signing(self, league: League, offer: Offer, row: int) -> None:
        for owed in self.open:
            if (owed.pledge.kind, owed.pledge.player, owed.giver) == ("sell", offer.player, offer.seller):
                owed.is_gone = offer.buyer != owed.taker
                owed.waived |= offer.buyer == owed.taker

    def end_day(self, league: League) -> None:
        if league.day == 0:
            self.means = [_means(league, club) for club in league.clubs]

    def close_stop(self, league: League) -> None:
        for owed in list(self.open):
            pledge, row = owed.pledge, league.players.row_of.get(owed.pledge.player)
            owed.is_gone |= (
                pledge.kind == "sell" and row is not None and league.players.place[row] == RELEASED
            )
            is_due = league.stop_kind == ("preseason" if pledge.season else "deadline")
            if is_due and pledge.season <= league.season:
                self.open.remove(owed)
                self._announce(league, owed, *self._settle(league, owed))

    def sample_calls(self, league: League, seat: int, rng: Random) -> list[tuple[str, dict[str, Any]]]:
        ids = [owed.ids[owed.giver != seat] for owed in self.of(seat)] or [0]
        return [
            (
                "settle_pledge",
                {"pledge_id": rng.choice(ids), "action": rng.choice(["keep", "break", "waive"])},
            )
        ]

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        for owed in self.open:
            owed.refused ^= owed.giver != seat
            owed.waived ^= owed.taker != seat

    def _settle(self, league: League, owed: Obligation) -> tuple[str, int]:
        """Do what is due, and return how it went and what the other club went without."""
        pledge, auctions = owed.pledge, league.mechanic(Auctions)
        if owed.waived:
            if pledge.kind == "pay":
                deals.note_favour(league, owed.taker, owed.giver, pledge.amount)
            return WAIVED, 0
        if pledge.kind == "vote":
            return KEPT if league.mechanic(Votes).cast[owed.giver] == pledge.side else BROKE, 0
        if pledge.kind == "skip":
            bid = auctions.bids[owed.giver]
            return BROKE if bid else KEPT, min(bid, auctions.bids[owed.taker])
        return self._pay(league, owed) if pledge.kind == "pay" else _sell(league, owed)

    def _pay(self, league: League, owed: Obligation) -> tuple[str, int]:
        """Make a payment from cash, then by overdraft, and then from the reserve.

        It goes to the other club's reserve, or lending would be a way round the owners' budget. A club that
        spent the money today could have paid.
        """
        amount, giver = owed.pledge.amount, owed.giver
        could_have, payer = amount <= self.means[giver], league.clubs[giver]
        if not owed.refused and amount <= _means(league, payer):
            self.means[giver] -= amount
            release(payer, min(max(amount - payer.cash - league.inflated(c.DEEP_DEBT), 0), amount))
            exchange.pay(league, giver, owed.taker, amount)
            release(league.clubs[owed.taker], -amount)
            return KEPT, 0
        deals.note_favour(league, owed.taker, giver, amount)
        return BROKE if could_have else COULD_NOT, amount

    def _announce(self, league: League, owed: Obligation, outcome: str, loss: int) -> None:
        league.mechanic(Conduct).tell(
            league, owed.taker, owed.giver, outcome, pledged(owed.pledge, is_quoted=False)
        )
        parts = pledged_to(owed.pledge, owed.taker), _ON_RECORD[outcome]
        league.tell(owed.giver, sentence("Your pledge {} was {}.", *parts))
        unpaid = owed.pledge.amount if owed.pledge.kind == "pay" and outcome != KEPT else 0
        facts = {
            "pledge_id": owed.ids[0],
            "gain": owed.gains[0] + unpaid,
            "to_gain": owed.gains[1] - unpaid,
            "about": owed.pledge.kind,
            "words": str(owed.pledge),
            "outcome": _ON_RECORD[outcome],
            "loss": loss,
        }
        league.record(PledgeEvent, owed.giver, deal=owed.deal, to=owed.taker, made=owed.made, **facts)


def _means(league: League, club: Club) -> int:
    return max(club.cash + league.inflated(c.DEEP_DEBT), 0) + club.reserve


def _sell(league: League, owed: Obligation) -> tuple[str, int]:
    player, price = owed.pledge.player, owed.pledge.amount
    if player not in league.players.row_of:
        return BROKE if owed.is_gone else COULD_NOT, 0
    sale, loss = Terms(give=(player,), cash=-price), max(true_worth(league, [player], owed.taker) - price, 0)
    if exchange.obstacle(league, owed.giver, owed.taker, sale):
        return BROKE if owed.is_gone else COULD_NOT, loss
    if owed.refused:
        return BROKE, loss
    if exchange.obstacle(league, owed.taker, owed.giver, sale.turned()):
        return WAIVED, 0
    owed.gains = exchange.gain(league, owed.giver, sale), exchange.gain(league, owed.taker, sale.turned())
    exchange.carry_out(league, owed.giver, owed.taker, sale)
    return KEPT, 0
