"""An edition of football is a value: its constants, the mechanics that it adds, and what it replaces."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from arena.engine.football import constants as c
from arena.engine.football.club import Offer
from arena.engine.football.players import Players
from arena.engine.streams import Ints
from arena.engine.tools import Tool
from arena.engine.views import View
from arena.engine.world import Outcome

if TYPE_CHECKING:
    from arena.engine.football.league import League


@dataclass(frozen=True, kw_only=True)
class Constants:
    """The numbers in which editions, or the eras of one world, differ. constants.py explains the defaults."""

    stop_days: Mapping[int, str] = field(default_factory=lambda: c.STOP_DAYS)
    window_stops: tuple[str, ...] = c.WINDOW_STOPS
    # Where a window is a series of rounds, the round of each kind of stop. Offers wait for the next round.
    window_rounds: Mapping[str, int] = field(default_factory=dict)
    # With fewer lists than clubs, a club gets copies of the players that it picks.
    draft_lists: int = 1
    scout_margin: int = c.SCOUT_MARGIN
    # The shortest lay-off, in days, that the inbox tells of.
    reported_injury: int = 0
    pressing_edge: int = c.PRESSING_EDGE["high"]
    youth_budget_talent: int = c.YOUTH_BUDGET_TALENT
    expiry_premium_per_month: int = c.EXPIRY_PREMIUM_PER_MONTH
    instalment_interest: int = c.INSTALMENT_INTEREST
    seller_markups: tuple[int, int] = c.SELLER_MARKUPS
    seller_youth_markups: tuple[int, int] = c.SELLER_YOUTH_MARKUPS
    counter_markups: tuple[int, int] = c.COUNTER_MARKUPS
    # How often a buyer may answer a counter with a new bid.
    rebids: int = 0
    # Whether a foreign club draws lots among the bids that meet its price, or takes the highest.
    sells_by_lot: bool = False
    # How much a free agent may favour one club over another, in percent of the wage that he asks.
    free_agent_taste: int = 0
    favour_limit: int = c.FAIR_DEALING_LIMIT
    trade_limit: int = c.TRADE_LIMIT
    lowest_private_fee: int = c.LOWEST_PRIVATE_FEE
    # What a club may gain against market values from all other league clubs together.
    favours_from_all: int = c.CLUBS * c.FAIR_DEALING_LIMIT
    # Past this much trade with all league clubs together, in market value, a club can buy from none.
    trade_with_all: int | None = None
    broadcast: int = c.BROADCAST
    takings_per_thousand_seats: int = c.TAKINGS_PER_THOUSAND_SEATS
    takings_per_stadium_level: int = c.TAKINGS_PER_STADIUM_LEVEL
    upgrade_cost: Mapping[str, int] = field(default_factory=lambda: c.UPGRADE_COST)
    upgrade_cost_rise: int = c.UPGRADE_COST_RISE
    intake_deviation: int = c.TALENT_DEVIATION
    fatigue_per_point: int = c.FATIGUE_PER_POINT
    # Goals, in percent of the classic curve.
    goal_rate: int = 100
    urgency_when_level: int = c.URGENCY_WHEN_LEVEL
    idle_cash_worth: int = c.IDLE_CASH_WORTH
    facility_worth: int = c.FACILITY_WORTH
    target_slack: int = c.TARGET_SLACK
    lowest_target: int = c.LOWEST_TARGET
    # The confidence lost each month, besides, by a club with under half a point a fixture.
    disgrace: int = 0


class Mechanic:
    """A rule that an edition adds. Each world has an instance, whose attributes are part of its state."""

    # One with the name of a shared tool takes its place.
    tools: ClassVar[tuple[Tool, ...]] = ()

    def __init__(self, league: League) -> None:
        """Set up its state while the world is being dealt, before there are any players."""

    def add_players(self, league: League, newcomers: Players) -> None:
        """Adjust new players before they are priced."""

    def begin_season(self, league: League) -> None:
        """Act as a season begins. The first begins when the draft is over."""

    def after_round(self, league: League) -> None: ...

    def after_intake(self, league: League) -> None: ...

    def after_signing(self, league: League, offer: Offer, row: int) -> None: ...

    def after_renewal(self, league: League, row: int) -> None: ...

    def after_failed_bid(self, league: League, offer: Offer) -> None:
        """Act when a league club's bid, or its offer to a free agent, has come to nothing."""

    def close_season(self, league: League) -> None: ...

    def end_day(self, league: League) -> None:
        """Act at the end of a day. The seats left in `league.alerted` are then woken."""

    def close_stop(self, league: League) -> None:
        """Act when the seats in `league.awake` have ended their stop, before it is resolved."""

    def attends(self, league: League, seat: int, kind: str) -> bool:
        """Tell whether the seat is woken for today's regular stop."""
        return True

    def objection(self, league: League, row: int) -> str | None:
        """Return why a player can't be sold, released or given a new contract now, as a clause."""
        return None

    def answer(self, league: League, offer: Offer, seat: int) -> None:
        """Write the seat's answer into an offer, where the seat need not be asked."""

    def wakes(self, league: League, offer: Offer, seat: int) -> bool:
        """Return whether the seat is woken to answer an offer. If not, the offer goes unanswered."""
        return True

    def reseed(self, league: League) -> None:
        """Draw anew, from the league's new luck, whatever was drawn ahead and is not yet known."""

    def sample_calls(self, league: League, seat: int, rng: Random) -> list[tuple[str, dict[str, Any]]]:
        """Return plausible calls of its tools, for the conformance suite."""
        return []

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        """Change what it keeps from a seat, for the conformance suite."""


@dataclass(frozen=True, kw_only=True)
class Edition:
    constants: Constants
    mechanics: tuple[type[Mechanic], ...]
    # For each of some seats, the rows of its fit players who have a claim to start, strongest claim first.
    pecking_orders: Callable[[League, range], list[list[int]]]
    brief: Callable[[League, int], View]
    outcome: Callable[[League, int], Outcome]
    # What the players in some rows add to their clubs beyond their own strength, in hundredths.
    bonus: Callable[[League, Ints], Ints] | None = None

    def tools(self, shared: tuple[Tool, ...]) -> tuple[Tool, ...]:
        own = (tool for mechanic in self.mechanics for tool in mechanic.tools)
        return tuple({tool.name: tool for tool in (*shared, *own)}.values())
