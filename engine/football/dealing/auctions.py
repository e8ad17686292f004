"""Each summer the best newcomers are sold at sealed second-price auctions, each among a few invited clubs."""

from dataclasses import dataclass
from random import Random
from typing import Annotated, Any

from arena.engine.errors import Refused
from arena.engine.football import careers, contracts, deals
from arena.engine.football import constants as c
from arena.engine.football.arithmetic import share
from arena.engine.football.club import Offer
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.events import AuctionEvent
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES, PLAYER_NAMES
from arena.engine.football.parts import money, named
from arena.engine.football.tools.common import Money, action, done
from arena.engine.views import Done
from arena.engine.views.sentences import advice, sentence


@dataclass
class Lot:
    player: int
    bidders: tuple[int, ...]
    # Each pair of clubs of which one has pledged the other to stay out.
    rings: list[tuple[int, int]]


@action
def bid_at_auction(league: League, seat: int, *, fee: Annotated[Money, "0 withdraws"]) -> Done:
    """Make a sealed bid at your auction. Your last bid counts."""
    auctions = league.mechanic(Auctions)
    if (lot := auctions.lot_of(seat)) is None:
        raise Refused(
            "no_auction", "You are at no auction now. The summer's briefings show any that you are at."
        )
    player, reserve = named(league.players, league.players.row_of[lot.player]), reserve_price(league, lot)
    if 0 < fee < reserve:
        raise Refused("too_low", sentence("The reserve price is {}.", money(reserve)))
    auctions.bids[seat] = fee
    auctions.times[seat] += 1
    if not fee:
        return done(league, seat, sentence("Withdrew from the auction of {}", player))
    detail = "When the window shuts, it counts up to the cash that you then have."
    return done(league, seat, sentence("Bid {} at auction for {}", money(fee), player), detail)


def reserve_price(league: League, lot: Lot) -> int:
    return share(league.players.value.item(league.players.row_of[lot.player]), rules.RESERVE_PRICE)


class Auctions(Mechanic):
    tools = (bid_at_auction,)

    def __init__(self, league: League) -> None:
        self.lots: list[Lot] = []
        self.bids = [0] * c.CLUBS
        # How often each club has bid.
        self.times = [0] * c.CLUBS

    def lot_of(self, seat: int) -> Lot | None:
        return next((lot for lot in self.lots if seat in lot.bidders), None)

    def begin_season(self, league: League) -> None:
        stars = careers.add_stars(
            league, rules.LOTS, rules.STAR_AGE, rules.STAR_TALENT * c.POINT, rules.STAR_DEVIATION
        )
        # Clubs take turns to be the one that is left out.
        left_out = league.luck["left out"].permutation(c.CLUBS).item(league.season % c.CLUBS)
        order = [
            seat
            for seat in league.luck["invited"].permutation(c.CLUBS, league.season).tolist()
            if seat != left_out
        ]
        self.lots = [
            Lot(player, tuple(sorted(order[at * rules.BIDDERS :][: rules.BIDDERS])), [])
            for at, player in enumerate(stars.tolist())
        ]
        self.bids = [0] * c.CLUBS

    def objection(self, league: League, row: int) -> str | None:
        if any(lot.player == league.players.id.item(row) for lot in self.lots):
            return sentence("he is for sale only {}", advice("bid_at_auction", "by bid_at_auction"))
        return None

    def close_stop(self, league: League) -> None:
        if league.stop_kind == "deadline":
            lots, self.lots = self.lots, []
            for lot in lots:
                self._close(league, lot)

    def sample_calls(self, league: League, seat: int, rng: Random) -> list[tuple[str, dict[str, Any]]]:
        return [("bid_at_auction", {"fee": rng.randrange(20_000)})]

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        self.bids = [bid if at == seat else rng.randrange(20_000) for at, bid in enumerate(self.bids)]

    def _close(self, league: League, lot: Lot) -> None:
        players, row, reserve = league.players, league.players.row_of[lot.player], reserve_price(league, lot)
        bids = {
            seat: min(self.bids[seat], deals.spendable(league, seat))
            for seat in lot.bidders
            if deals.has_room(league, seat)
        }
        lots = league.luck["tie-break"]
        ranked = sorted(
            (seat for seat in bids if bids[seat] >= reserve),
            key=lambda seat: (-bids[seat], lots.pick(2**62, league.today, lot.player, seat)),
        )
        winner, price = (ranked[0], bids[ranked[1]] if ranked[1:] else reserve) if ranked else (None, None)
        news = sentence("Nobody bought {} at auction.", named(players, row))
        if winner is not None and price is not None:
            league.clubs[winner].ledger.post("fees", -price)
            wage = contracts.joining_wage(league, row, c.LONGEST_CONTRACT)
            deals.hand_over(
                league,
                Offer(lot.player, winner, players.place.item(row), price, wage, c.LONGEST_CONTRACT),
                row,
            )
            news = sentence(
                "{} won {} at auction, for {}.", CLUB_NAMES[winner], named(players, row), money(price)
            )
        sale = {
            "player": lot.player,
            "name": PLAYER_NAMES[players.name.item(row)],
            "value": players.value.item(row),
        }
        for seat in lot.bidders:
            league.tell(seat, news)
            if seat != winner and self.bids[seat] > bids.get(seat, 0):
                league.tell(seat, "Your bid counted for less, or not at all, as you lacked cash or room.")
            ring = tuple(sorted({each for pair in lot.rings if seat in pair for each in pair} - {seat}))
            league.record(
                AuctionEvent, seat, **sale, bid=self.bids[seat] or None, winner=winner, price=price, ring=ring
            )
