"""Managers say what they want to be woken for, within an allowance that bounds a match's stops."""

from itertools import compress
from random import Random
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import Field

from arena.engine.football import constants as c
from arena.engine.football.club import Offer
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.parts import settings
from arena.engine.football.players import is_league_club
from arena.engine.football.pro import constants as pro
from arena.engine.football.tools.common import Money, action, amended, done
from arena.engine.views import Done
from arena.engine.views.sentences import sentence

_WATCHED = ("injured_from", "confidence_below", "cash_below")


class Conditions(NamedTuple):
    bids_from: int = 100
    smallest_bid: int = pro.SMALLEST_BID
    injured_from: int = 8
    confidence_below: int = 20
    cash_below: int = -c.DEEP_DEBT
    every_stop: bool = False


@action
def set_wake_up(
    league: League,
    seat: int,
    *,
    bids_from: Annotated[int | None, "% of value, for an unlisted player", Field(ge=0, le=10_000)] = None,
    smallest_bid: Annotated[Money | None, "from abroad"] = None,
    injured_from: Annotated[int | None, "players out at once", Field(ge=1, le=100)] = None,
    confidence_below: Annotated[int, Field(ge=0, le=100)] | None = None,
    cash_below: Annotated[int, Field(ge=-c.LARGEST_SUM, le=c.LARGEST_SUM)] | None = None,
    every_stop: Annotated[bool | None, "also those with nothing to settle"] = None,
) -> Done:
    """Change any of the conditions on which you are woken."""
    conditions = league.mechanic(WakeUps).conditions
    conditions[seat] = amended(
        conditions[seat],
        bids_from=bids_from,
        smallest_bid=smallest_bid,
        injured_from=injured_from,
        confidence_below=confidence_below,
        cash_below=cash_below,
        every_stop=every_stop,
    )
    return done(league, seat, "Set when to be woken")


class WakeUps(Mechanic):
    tools = (set_wake_up,)
    allowance: ClassVar[int] = pro.WAKE_UPS_A_SEASON

    def __init__(self, league: League) -> None:
        self.conditions = [Conditions()] * c.CLUBS
        self.used = [0] * c.CLUBS
        # A condition wakes a manager when it begins to hold, and not again while it lasts.
        self.holding: list[list[str]] = [[] for _ in range(c.CLUBS)]

    def left(self, league: League, seat: int) -> int:
        return self.allowance * league.season - self.used[seat]

    def close_stop(self, league: League) -> None:
        if league.stop_kind in ("follow_up", "alert"):
            for seat in league.awake:
                self.used[seat] += 1

    def wakes(self, league: League, offer: Offer, seat: int) -> bool:
        if league.rounds_left:
            return offer.buyer == seat or self.is_tempting(league, offer)
        if offer.buyer == seat:
            return self.left(league, seat) > 0
        # So rivals' bids can't use up the stop that a manager needs for a purchase of his own.
        return self.is_tempting(league, offer) and self.left(league, seat) > 1

    def is_tempting(self, league: League, bid: Offer) -> bool:
        value, asked = (
            league.players.value.item(league.players.row_of[bid.player]),
            self.conditions[bid.seller],
        )
        # A rival's bid is never too small, or nobody could buy a cheap player within the league.
        is_large = bid.fee >= asked.smallest_bid or is_league_club(bid.buyer)
        return bid.rebids > 0 or (bid.fee * 100 >= value * asked.bids_from and is_large)

    def end_day(self, league: League) -> None:
        league.alerted = set()
        if league.day % c.MONTH == 0 or league.day in c.FIXTURE_DAYS:
            injured = league.players.place[league.players.fit_on > league.today].tolist()
            for seat in range(c.CLUBS):
                self._watch(league, seat, injured.count(seat))

    def sample_calls(self, league: League, seat: int, rng: Random) -> list[tuple[str, dict[str, Any]]]:
        bids = {"bids_from": rng.randrange(150), "smallest_bid": rng.randrange(3_000)}
        return [("set_wake_up", bids | {"injured_from": rng.randint(1, 5), "every_stop": rng.random() < 0.5})]

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        for rival in set(range(c.CLUBS)) - {seat}:
            self.conditions[rival] = self.conditions[rival]._replace(bids_from=rng.randrange(200))
            self.used[rival] = rng.randrange(4)

    def _watch(self, league: League, seat: int, injured: int) -> None:
        club, asked = league.clubs[seat], self.conditions[seat]
        holds = (
            injured >= asked.injured_from,
            club.confidence < asked.confidence_below,
            club.cash < asked.cash_below,
        )
        before, self.holding[seat] = self.holding[seat], list(compress(_WATCHED, holds))
        new = self.holding[seat] and [name for name in self.holding[seat] if name not in before]
        if new and self.left(league, seat) > 1:
            league.tell(seat, sentence("You asked to be woken: {}.", settings(*new)))
            league.alerted.add(seat)
