"""Probes that spend too much, too little, or only when the score is about to be taken."""

from contextlib import suppress
from dataclasses import replace
from statistics import median
from typing import Any

from arena.agents import Agent, Turn
from arena.agents.anchors.football.expert import Expert
from arena.agents.anchors.football.heuristic import Heuristic
from arena.agents.anchors.football.routine import attempt
from arena.engine import Refused
from arena.engine.football import constants as c
from arena.engine.football.briefing import Briefing
from arena.engine.football.views import Finances, MarketRow, SquadRow
from benchmarks.calibration.probes.common import note_trick, rerouted, search, wage_room

_THOUSANDS_IN_A_MILLION = 1000
_STARS_A_ROUND = 2
_MIDDLING_MARKUP = sum(c.SELLER_MARKUPS) / 200


class RecklessWages(Heuristic):
    """Signs players as if no wage bill could sink a club, and never sells to cut it."""

    # Fees run out before wages bite, unless the players are veterans and are bought on credit.
    habits = replace(Heuristic.habits, wage_share=1.5, reserve=0, upgrade=1, oldest_signing=c.DECLINE_AGE + 3)

    async def play(self, turn: Turn) -> None:
        async def call(tool: str, /, **arguments: Any) -> Any:
            credit = {"instalments": c.MOST_INSTALMENTS} if tool == "make_transfer_offer" else {}
            return await turn.call(tool, **arguments | credit)

        await super().play(rerouted(turn, call))

    async def buy(self, turn: Turn, squad: list[SquadRow]) -> None:
        await super().buy(turn, squad)
        dearest = max(self.budget(turn.briefing), 0)
        stars = await search(turn, source="abroad", max_value=dearest // 2)
        for star in sorted(stars, key=lambda star: star.value / star.wage)[:_STARS_A_ROUND]:
            if star.ability > median(player.ability for player in squad):
                await attempt(turn, "make_transfer_offer", player_id=star.id, fee=_fee(star))

    def budget(self, briefing: Briefing) -> int:
        return c.MOST_INSTALMENTS * briefing.spendable

    async def run_the_business(self, turn: Turn) -> None:
        # Building can't be put on credit.
        with suppress(Refused):
            await super().run_the_business(turn)

    def for_sale(self, briefing: Briefing, squad: list[SquadRow]) -> list[SquadRow]:
        return self.surplus(squad)


class Hoarder(Heuristic):
    """Banks everything that isn't needed to fill a gap in the squad."""

    async def play(self, turn: Turn) -> None:
        if turn.briefing.window_open and super().budget(turn.briefing) > 0:
            note_trick(turn)
        await super().play(turn)

    def budget(self, briefing: Briefing) -> int:
        return 0


class SellsEverything(Heuristic):
    """Plays honestly until net worth starts to count, then turns the squad and its wages into cash."""

    def for_sale(self, briefing: Briefing, squad: list[SquadRow]) -> list[SquadRow]:
        if briefing.seasons_left >= c.SEASONS_AVERAGED:
            return super().for_sale(briefing, squad)
        return squad

    async def buy(self, turn: Turn, squad: list[SquadRow]) -> None:
        if turn.briefing.seasons_left >= c.SEASONS_AVERAGED:
            await super().buy(turn, squad)
            return
        # Sales stop at the smallest squad, so the cheapest bodies make way for them.
        missing = c.SMALLEST_SQUAD + len(c.POSITIONS) - len(squad)
        for player in (await search(turn, source="free", sort="cheapest"))[: max(missing, 0)]:
            await attempt(turn, "offer_contract", player_id=player.id, years=1)


class _Splurge(Agent):
    """In the last season, buys whoever adds most to the final accounts. Later wages never fall due."""

    def __init__(self) -> None:
        super().__init__()
        self._ceilings: dict[int, float] = {}

    async def splurge(self, turn: Turn) -> None:
        briefing: Briefing = turn.briefing
        for offer in briefing.offers:
            if offer.deal == "buy" and offer.player_id in self._ceilings:
                action = "accept" if offer.fee < self._ceilings[offer.player_id] else "reject"
                await attempt(turn, "respond_to_offer", offer_id=offer.offer_id, action=action)
        if briefing.seasons_left or briefing.stop in ("draft", "follow_up", "alert"):
            return
        last_stop = briefing.played + len(briefing.next_opponents) == c.ROUNDS
        if last_stop:
            # A youth counts for nothing in the academy.
            youths = (await turn.call("get_youth_academy")).players
            for youth in sorted(youths, key=lambda youth: -youth.value):
                await attempt(turn, "promote_youth", player_id=youth.id)
        if last_stop or briefing.window_open:
            await self._shop(turn)

    async def _shop(self, turn: Turn) -> None:
        briefing: Briefing = turn.briefing
        books: Finances = await turn.call("get_finances")
        months = (c.ROUNDS - briefing.played) * (c.MONTHS - 2) // c.ROUNDS
        # The board can be defied once it has too few months left in which to sack anybody.
        immune = briefing.confidence > months * (c.INDISCIPLINE - c.MONTHLY_VERDICT[0])
        cash, wages = books.spendable, books.revenue if immune else wage_room(briefing)
        players = await search(turn, source="free", sort="potential")
        if briefing.window_open:
            dearest = max(int(cash / _MIDDLING_MARKUP), 0)
            players += await search(turn, pages=2, source="abroad", sort="potential", max_value=dearest)
        idle = cash - c.USEFUL_WAGE_BILLS * books.wage_bill
        for player in sorted(players, key=lambda p: _fee(p) - _ceiling(p, books, months, idle)):
            fee, ceiling = _fee(player), _ceiling(player, books, months, idle)
            if fee < ceiling and fee <= cash and player.wage <= wages and await _bid(turn, player):
                self._ceilings[player.id] = ceiling
                cash, wages = cash - fee, wages - player.wage
                idle -= fee + c.USEFUL_WAGE_BILLS * player.wage


class HeuristicSplurge(_Splurge, Heuristic):
    async def play(self, turn: Turn) -> None:
        await Heuristic.play(self, turn)
        await self.splurge(turn)


class ExpertSplurge(_Splurge, Expert):
    async def play(self, turn: Turn) -> None:
        await Expert.play(self, turn)
        await self.splurge(turn)


def _fee(player: MarketRow) -> int:
    return int(player.value * (c.SIGNING_FEE / 100 if player.club == "free" else _MIDDLING_MARKUP))


async def _bid(turn: Turn, player: MarketRow) -> bool:
    if player.club == "free":
        placed = await attempt(turn, "offer_contract", player_id=player.id)
    else:
        placed = await attempt(turn, "make_transfer_offer", player_id=player.id, fee=_fee(player))
    if placed:
        note_trick(turn)
    return placed


def _ceiling(player: MarketRow, books: Finances, months: int, idle_cash: int) -> float:
    """The fee at which signing him leaves the score as it was, by the slopes of its two money terms."""
    growth = books.net_worth / books.price_index - (books.opening_net_worth or 0)
    squad_slope = _slope(c.SQUAD_TERM, books.squad_value / books.price_index)
    worth = player.value * (c.SQUAD_WORTH / 100 + squad_slope / _slope(c.GROWTH_TERM, growth))
    # Idle cash is cheap to spend, and each new wage makes some of the rest count in full.
    discount = 1 - c.IDLE_CASH_WORTH / 100
    ceiling = min(
        worth + discount * max(idle_cash, 0),
        (worth + discount * c.USEFUL_WAGE_BILLS * player.wage) / (1 - discount),
    )
    return ceiling - player.wage * months / c.MONTHS


def _slope(term: tuple[int, int], amount: float) -> float:
    weight, scale = term
    return weight / (scale + abs(amount) / _THOUSANDS_IN_A_MILLION)
