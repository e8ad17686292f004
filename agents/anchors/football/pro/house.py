"""The classic routine in the pro edition: a policy for a lineup, tactics that adapt, and haggling."""

from dataclasses import replace
from typing import ClassVar

from arena.agents.agent import Turn
from arena.agents.anchors import anchor
from arena.agents.anchors.football import heuristic, house
from arena.agents.anchors.football.judgement import best_eleven
from arena.agents.anchors.football.pro.haggling import Haggler, Temper, renew_all
from arena.agents.anchors.football.pro.tactics import change, leaders_pressing, mixed_style
from arena.agents.anchors.football.routine import FORMATIONS, Routine
from arena.engine.football.briefing import OfferRow
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.pro.briefing import ProBriefing
from arena.engine.football.views import SquadRow

# Fees, as shares of market value: the least for a reserve and for a regular, and the most to pay.
_RESERVE_FEE, _REGULAR_FEE = 1.15, 1.4
_MOST_AT_HOME, _MOST_ABROAD = 1.35, 1.9
# A new bid is this share of the counter.
_SECOND_BID = 0.88


class ProRoutine(Routine):
    planning_stop = "preseason"
    renewal_stops: ClassVar[tuple[str, ...]] = ("preseason", "season_end")
    rest_at: ClassVar[int] = 35
    # The chance that it rethinks its style, or its pressing, when it sees the table.
    adapts: ClassVar[float] = 0.3

    haggler: Haggler | None = None

    async def play(self, turn: Turn) -> None:
        # Drawn once, so that a rival can learn it.
        self.haggler = self.haggler or Haggler(Temper.drawn(turn.rng))
        await super().play(turn)

    async def pick_team(self, turn: Turn, squad: list[SquadRow]) -> None:
        briefing: ProBriefing = turn.briefing
        if not briefing.overview:
            return
        await change(turn, "set_selection", briefing.settings, rest_at=self.rest_at)
        await change(
            turn,
            "set_tactics",
            vars(briefing.overview),
            formation=best_eleven(squad, FORMATIONS, 0)[0],
            style=self.choose_style(turn) if turn.rng.random() < self.adapts else None,
            pressing=leaders_pressing(briefing) if turn.rng.random() < self.adapts else None,
        )

    def choose_style(self, turn: Turn) -> str | None:
        return mixed_style(turn.briefing, turn.rng)

    async def renew(self, turn: Turn, squad: list[SquadRow]) -> None:
        await renew_all(turn, self.renewals(turn.briefing.season, squad))

    async def respond(self, turn: Turn, offer: OfferRow, spare: bool, replaceable: bool) -> None:
        assert self.haggler
        if offer.deal == "buy":
            ceiling = int(offer.value * (_MOST_AT_HOME if offer.club in CLUB_NAMES else _MOST_ABROAD))
            # Abroad, a second bid risks the deal.
            is_safe = offer.club in CLUB_NAMES or offer.fee > ceiling
            await self.haggler.buy(turn, offer, int(offer.fee * _SECOND_BID) if is_safe else 0, ceiling)
        elif spare:
            await self.haggler.sell(turn, offer, offer.fee, "He may go, but others are asking.")
        elif replaceable:
            await self.haggler.sell(turn, offer, int(offer.value * _RESERVE_FEE), "He is useful cover.")
        else:
            await self.haggler.sell(turn, offer, int(offer.value * _REGULAR_FEE), "He starts for us.")


@anchor("football-pro", "heuristic")
@anchor("football-league", "heuristic")
class Heuristic(ProRoutine):
    """Disciplined and simple: rotates, renews early and keeps wages in bounds. Remembers nothing."""

    habits = heuristic.Heuristic.habits


@anchor("football-pro", "house-strong")
class Strong(ProRoutine):
    """Rotates, renews early, builds facilities, buys young and adapts quickly."""

    habits = house.Strong.habits
    adapts = 0.5


@anchor("football-pro", "house-steady")
class Steady(ProRoutine):
    """Rotates a little, builds a little and adapts now and then."""

    habits = replace(house.Steady.habits, renews_at=1)
    rest_at = 50


@anchor("football-pro", "house-weak")
class Weak(ProRoutine):
    """Hardly rotates, renews late, overpays for older players, builds nothing and seldom adapts."""

    habits = house.Weak.habits
    rest_at = 70
    adapts = 0.1
