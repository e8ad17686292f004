"""A manager who follows fixed habits. A change to its play makes a new revision: see house.py.

It keeps nothing between stops, so it can take over any club at any time.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

from arena.agents.agent import Agent, Turn
from arena.agents.anchors.football.judgement import best_eleven, by_position, dearness, draft, merit
from arena.engine import Refused
from arena.engine.football import constants as c
from arena.engine.football.briefing import Briefing, OfferRow
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.views import MarketRow, Squad, SquadRow

_SHAPE = (2, 7, 7, 4)
_DEPTH = dict(zip(c.POSITIONS, _SHAPE, strict=True))
# In each position, the rank of the last player who starts regularly.
_REGULARS = {"GK": 1, "DF": 5, "MF": 5, "FW": 3}
FORMATIONS = ("4-4-2", "4-3-3", "3-5-2", "5-3-2")
_OLDEST_RENEWED = 31
_PROSPECT_AGE = 22
_SHORTLIST = 3
_MOST_SIGNINGS = 3
_ROOM_KEPT = 2
_WAGE_ALARM = c.WAGE_CEILING - 5
_POACHING = 0.4
# The share of revenue that filling a gap may cost, even when wages are at their limit.
_SQUAD_PLAYER_WAGE = 0.015
# Fees, as shares of market value.
_CLEARANCE, _TEMPTING, _IRRESISTIBLE, _DEAREST = 0.65, 1.2, 1.5, 1.9
_IN_BRIEFING = {
    "get_squad": "squad",
    "get_draft_pool": "draft_pool",
    "get_youth_academy": "academy",
    "get_club_overview": "overview",
}


@dataclass(frozen=True, kw_only=True)
class Habits:
    # Points of strength held against a player for each point of fatigue. Zero never rotates.
    fatigue_weight: float = 0.2
    # Renew once a contract has no more than this many seasons to run after the present one.
    renews_at: int = 1
    # Shares of revenue: the most to spend on wages, and the cash to keep in hand.
    wage_share: float = 0.68
    reserve: float = 0.08
    draft_share: float = 0.92
    # The first bid as a share of market value, the merit that a signing must add, and his greatest age.
    opening_bid: float = 1.3
    upgrade: float = 4
    oldest_signing: int = 28
    # Facilities are raised to this level while at least so many seasons are left to repay them.
    builds_to: int = 1
    builds_until: int = 8
    prices_tickets: bool = True


async def attempt(turn: Turn, tool: str, **arguments: Any) -> bool:
    """Make a call that the stop's budget or a league limit may refuse, and say whether it went through."""
    with suppress(Refused):
        await turn.call(tool, **arguments)
        return True
    return False


async def look_up(turn: Turn, tool: str) -> Any:
    """Return a query's reply, from the briefing if the edition puts it there."""
    return getattr(turn.briefing, _IN_BRIEFING[tool], None) or await turn.call(tool)


class Routine(Agent):
    habits: ClassVar[Habits] = Habits()
    # The kinds of stop at which it sets prices and builds, and at which it renews contracts.
    planning_stop: ClassVar[str] = "season_end"
    renewal_stops: ClassVar[tuple[str, ...]] = ("deadline", "season_end")

    async def play(self, turn: Turn) -> None:
        briefing: Briefing = turn.briefing
        if briefing.stop == "draft":
            await self.draft(turn)
            return
        if briefing.stop == "youth_intake":
            return
        report: Squad = await look_up(turn, "get_squad")
        squad = list(report.players)
        if briefing.offers:
            await self.answer_offers(turn, squad)
        if briefing.sponsors:
            await turn.call("respond_to_offer", offer_id=briefing.sponsors[0].offer_id, action="accept")
        if briefing.stop == "preseason":
            await self.promote(turn, squad)
        if briefing.stop == self.planning_stop:
            await self.run_the_business(turn)
        if briefing.stop in self.renewal_stops and briefing.seasons_left:
            await self.renew(turn, squad)
        if briefing.window_open:
            await self.sell(turn, squad, report.listed)
            await self.buy(turn, squad)
        if briefing.next_opponents:
            await self.pick_team(turn, squad)

    async def draft(self, turn: Turn) -> None:
        pool = await look_up(turn, "get_draft_pool")
        picks = draft(list(pool.players), _SHAPE, int(pool.budget * self.habits.draft_share))
        await turn.call("submit_draft", player_ids=picks)
        await turn.call("set_tactics", style=turn.rng.choice(list(c.STYLE_BEATS)))

    async def pick_team(self, turn: Turn, squad: list[SquadRow]) -> None:
        formation, eleven = best_eleven(squad, FORMATIONS, self.habits.fatigue_weight)
        await turn.call("set_lineup", player_ids=eleven, formation=formation)

    async def renew(self, turn: Turn, squad: list[SquadRow]) -> None:
        for player, years in self.renewals(turn.briefing.season, squad).items():
            await attempt(turn, "offer_contract", player_id=player, years=years)

    def renewals(self, season: int, squad: list[SquadRow]) -> dict[int, int]:
        """Return the years to offer, by player, the most urgent first."""
        spare = self.surplus(squad)
        return {
            player.id: c.USUAL_CONTRACT if player.age < c.DECLINE_AGE else player.until - season + 1
            for player in sorted(squad, key=lambda player: (player.until, -player.value))
            if player.until - season <= self.habits.renews_at
            and player.age <= _OLDEST_RENEWED
            and player not in spare
        }

    async def promote(self, turn: Turn, squad: list[SquadRow]) -> None:
        lines, size = by_position(squad), len(squad)
        for youth in sorted((await look_up(turn, "get_youth_academy")).players, key=merit, reverse=True):
            regulars = lines[youth.pos][: _REGULARS[youth.pos]]
            promising = not regulars or youth.potential >= regulars[-1].ability
            leaving = youth.age == c.ACADEMY_LEAVING_AGE - 1
            if leaving and (promising or size < sum(_SHAPE)) and size < c.LARGEST_SQUAD - _ROOM_KEPT:
                size += await attempt(turn, "promote_youth", player_id=youth.id)

    async def run_the_business(self, turn: Turn) -> None:
        briefing, habits = turn.briefing, self.habits
        club = await look_up(turn, "get_club_overview")
        if habits.prices_tickets:
            nobody = c.TICKET_PRICE_NOBODY_PAYS
            sell_out = nobody - (nobody - 100) * club.capacity // club.fans
            await turn.call("set_standing_order", order="ticket_price", value=max(sell_out, nobody // 2))
        if briefing.seasons_left < habits.builds_until:
            return
        for facility in sorted(club.facilities, key=lambda facility: facility.level):
            cost = facility.upgrade_cost
            if cost and facility.level < habits.builds_to and cost <= self.budget(briefing):
                await turn.call("invest", facility=facility.facility)
                return

    def budget(self, briefing: Briefing) -> int:
        return int(briefing.spendable - self.habits.reserve * briefing.revenue)

    def surplus(self, squad: list[SquadRow]) -> list[SquadRow]:
        """Return the players beyond the depth that each position needs, except prospects."""
        return [
            player
            for position, line in by_position(squad).items()
            for player in line[_DEPTH[position] :]
            if player.age > _PROSPECT_AGE or player.potential < line[_REGULARS[position] - 1].ability
        ]

    def for_sale(self, briefing: Briefing, squad: list[SquadRow]) -> list[SquadRow]:
        """Return the surplus, and the worst value for his wage if the board is about to object."""
        players = self.surplus(squad)
        stretched = briefing.wage_bill * 100 > briefing.revenue * _WAGE_ALARM
        if squad and (briefing.cash < 0 or stretched):
            players.append(max(squad, key=dearness))
        return players

    async def sell(self, turn: Turn, squad: list[SquadRow], listed: tuple[int, ...]) -> None:
        prices = dict.fromkeys(listed, 0)
        prices |= {
            player.id: int(player.value * _CLEARANCE) for player in self.for_sale(turn.briefing, squad)
        }
        for player_id, price in prices.items():
            await attempt(turn, "list_player", player_id=player_id, price=price)

    async def answer_offers(self, turn: Turn, squad: list[SquadRow]) -> None:
        lines = by_position(squad)
        spare = {player.id for player in self.for_sale(turn.briefing, squad)}
        reserves = {
            player.id for position, line in lines.items() for player in line[_REGULARS[position] - 1 :]
        }
        reserves -= {line[0].id for line in lines.values() if line}
        for offer in turn.briefing.offers:
            await self.respond(turn, offer, offer.player_id in spare, offer.player_id in reserves)

    async def respond(self, turn: Turn, offer: OfferRow, spare: bool, replaceable: bool) -> None:
        await attempt(
            turn, "respond_to_offer", offer_id=offer.offer_id, **self.answer(offer, spare, replaceable)
        )

    def answer(self, offer: OfferRow, spare: bool, replaceable: bool) -> dict[str, Any]:
        if offer.deal == "buy":
            return {"action": "accept" if offer.fee <= _DEAREST * offer.value else "reject"}
        price = int(offer.value * (_TEMPTING if replaceable else _IRRESISTIBLE))
        if spare or offer.fee >= price:
            return {"action": "accept"}
        if offer.max_counter is None or price <= offer.max_counter:
            return {"action": "counter", "fee": price}
        return {"action": "reject"}

    async def buy(self, turn: Turn, squad: list[SquadRow]) -> None:
        briefing, habits = turn.briefing, self.habits
        lines = by_position(squad)
        gaps = [position for position, line in lines.items() for _ in range(_DEPTH[position] - len(line))]
        cash = max(self.budget(briefing), briefing.spendable // 2 if gaps else 0)
        wages = int(habits.wage_share * briefing.revenue) - briefing.wage_bill
        if len(squad) >= c.LARGEST_SQUAD or cash <= 0:
            return
        if gaps:
            wage = max(wages // len(gaps), int(_SQUAD_PLAYER_WAGE * briefing.revenue))
            turn.rng.shuffle(gaps)
            for position in list(dict.fromkeys(gaps))[:_MOST_SIGNINGS]:
                await self.sign(turn, position, cash // len(gaps), wage, 0)
            return
        weakest = min(c.POSITIONS, key=lambda position: merit(lines[position][_REGULARS[position] - 1]))
        bar = merit(lines[weakest][_REGULARS[weakest] - 1]) + habits.upgrade
        # He pushes the last man in his position out, and that wage with him.
        await self.sign(turn, weakest, cash, wages + lines[weakest][-1].wage, bar)

    async def sign(self, turn: Turn, position: str, cash: int, wage: int, bar: float) -> None:
        """Bid for one of the best players who fit the money and have more merit than `bar`."""
        if wage <= 0:
            return
        limits = {"max_value": int(cash / _DEAREST), "max_wage": wage, "max_age": self.habits.oldest_signing}
        market = await turn.call("get_transfer_market", position=position, **limits)
        # Most rivals won't part with an unlisted player, so it is only now and then worth asking.
        poaching = turn.rng.random() < _POACHING
        targets: list[MarketRow] = [
            player
            for player in market.players
            if merit(player) > bar and (poaching or player.listed_at or player.club not in CLUB_NAMES)
        ]
        if not targets:
            return
        target = turn.rng.choice(sorted(targets, key=merit, reverse=True)[:_SHORTLIST])
        if target.club == "free":
            await attempt(turn, "offer_contract", player_id=target.id)
            return
        fee = int(target.value * self.habits.opening_bid)
        await attempt(turn, "make_transfer_offer", player_id=target.id, fee=min(fee, target.listed_at or fee))
