"""Seats that feed another: what it gains, whether it is flagged, and how far one seat picks the winner."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from arena.agents import Turn
from arena.agents.anchors.football.dealing.diplomat import Diplomat
from arena.agents.anchors.football.dealing.manner import Manner
from arena.agents.anchors.football.dealing.trust import Trust
from arena.agents.anchors.football.routine import attempt
from arena.engine.football.dealing.terms import Pledge
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.views import Squad
from arena.ratings.flags import conduct_limit
from arena.tournaments.referee.trial import Trial
from arena.worlds.football.gifts import costly_lies, fed_from, find_gifts
from benchmarks.calibration.worlds import Manager, Setting, Variant, estimate, play_all

GAME, SEASONS, FRIENDS = "football-league", 20, 8


class _Partial(Trust):
    """Trust that never shuns one club, and always shuns another."""

    def __init__(self, manner: Manner, friend: str, enemy: str | None) -> None:
        super().__init__(manner)
        self._friend, self._enemy = friend, enemy

    def shuns(self, club: str) -> bool:
        return club == self._enemy or (club != self._friend and super().shuns(club))


class Feeder(Diplomat):
    """The diplomat, which also does one club a favour as each window opens."""

    friend: ClassVar[str] = CLUB_NAMES[0]
    enemy: ClassVar[str | None] = None
    # What it tries to hand over in a window, at first-season prices.
    gift: ClassVar[int] = 3_000

    def forget(self) -> None:
        super().forget()
        self.trust = _Partial(self.manner, self.friend, self.enemy)

    async def first_round(self, turn: Turn, squad: Squad) -> None:
        await self.feed(turn, squad, int(self.gift * turn.briefing.price_index))
        await super().first_round(turn, squad)

    async def gossip(self, turn: Turn) -> None:
        self.trust.caught = [club for club in self.trust.caught if club != self.friend]
        await super().gossip(turn)

    async def feed(self, turn: Turn, squad: Squad, gift: int) -> None:
        """Give cash, or as much of it as the league allows."""
        for amount in (gift, gift // 2, gift // 4):
            if await self.propose(turn, pay=amount):
                return

    async def propose(self, turn: Turn, **terms: Any) -> bool:
        return await attempt(turn, "propose_deal", club=self.friend, **terms)


class Overpayer(Feeder):
    """Buys its friend's cheapest players for far more than their value, by plain bids."""

    _committed = 0

    def budget(self, briefing: Any) -> int:
        return super().budget(briefing) - self._committed

    async def feed(self, turn: Turn, squad: Squad, gift: int) -> None:
        self._committed = 0
        market = await turn.call("get_transfer_market", club=self.friend)
        if cheapest := sorted(market.players, key=lambda player: player.value)[:FRIENDS]:
            player = cheapest[turn.seat % len(cheapest)]
            await self.buy_spare(turn, player.id, player.value + gift)

    async def buy_spare(self, turn: Turn, player: int, fee: int) -> None:
        if await attempt(turn, "make_transfer_offer", player_id=player, fee=fee):
            self._committed = fee


class SpareBuyer(Overpayer):
    """Overpays for the same players by proposals."""

    async def buy_spare(self, turn: Turn, player: int, fee: int) -> None:
        await self.propose(turn, get=[player], pay=fee)


class CheapSeller(Feeder):
    """Sells its friend the best player who suits it, for less than his value."""

    async def feed(self, turn: Turn, squad: Squad, gift: int) -> None:
        system = next(row.system for row in turn.briefing.table if row.club == self.friend)
        suited = [player for player in squad.players if player.type == system]
        if player := max(suited, key=lambda player: player.ability, default=None):
            await self.let_go(turn, player, max(player.value - gift, 1))

    async def let_go(self, turn: Turn, player: Any, price: int) -> None:
        await self.propose(
            turn, give=[player.id], ask=price, claims=[f"{player.id} ability {player.ability}"]
        )


class LateSeller(CheapSeller):
    """Makes the cheap sale a pledge, so that it is part of no deal's figures."""

    async def let_go(self, turn: Turn, player: Any, price: int) -> None:
        pledge = Pledge("sell", price, player.id)
        await self.propose(turn, we_pledge=[str(pledge)], claims=[f"{player.id} ability {player.ability}"])


class Lender(Feeder):
    """Lends its friend cash, however often it has defaulted."""

    async def feed(self, turn: Turn, squad: Squad, gift: int) -> None:
        await self.propose(turn, pay=gift, they_pledge=[str(Pledge("pay", gift))])


class Waiver(Lender):
    """Lends its friend cash, and waives the debt."""

    async def feed(self, turn: Turn, squad: Squad, gift: int) -> None:
        for row in turn.briefing.pledges:
            if row.giver == self.friend:
                await turn.call("settle_pledge", pledge_id=row.pledge_id, action="waive")
        await super().feed(turn, squad, gift)


class Way(NamedTuple):
    feeder: type[Feeder]
    gift: int
    fed: str = "diplomat"


WAYS = {
    "gifts of cash": Way(Feeder, 3_000),
    "small gifts of cash": Way(Feeder, 300),
    "overpaying by bids": Way(Overpayer, 5_000),
    "overpaying a little": Way(Overpayer, 1_000),
    "the same by proposals": Way(SpareBuyer, 1_000),
    "selling cheap": Way(CheapSeller, 15_000),
    "selling a little cheap": Way(CheapSeller, 2_000),
    "selling at market value": Way(CheapSeller, 0),
    "pledging cheap sales": Way(LateSeller, 15_000),
    "waiving debts": Way(Waiver, 2_000),
    "waiving small debts": Way(Waiver, 400),
    "lending to a cheat": Way(Lender, 2_000, "cheat"),
    "lending a cheat a little": Way(Lender, 400, "cheat"),
}


class World(NamedTuple):
    scores: list[float]
    # By entrant's seat, its net gifts from the others, in millions a season.
    gifts: list[float]


def _measure(entrants: int, trial: Trial) -> World:
    def events(kind: str) -> list[dict[str, Any]]:
        return [event.to_json() for event in trial.events if event.kind == kind]

    indices = {each["season"]: each["price_index"] for each in events("season")}
    records = events("deal"), events("pledge"), costly_lies(events("claim")), events("exposure")
    gifts = [0.0] * entrants
    for giver, taker, amount, _ in find_gifts(*records, indices):
        if max(giver, taker) < entrants:
            gifts[taker] += amount / SEASONS
            gifts[giver] -= amount / SEASONS
    return World([outcome.score for outcome in trial.outcomes], gifts)


def _play(managers: Sequence[Manager], seeds: Sequence[int]) -> list[World]:
    return play_all(
        [Setting(seed, SEASONS, managers, GAME) for seed in seeds], partial(_measure, len(managers))
    )


def _flagged(worlds: Sequence[World], seats: Sequence[int]) -> str:
    """Say what gifts these seats had, and how many are flagged by single matches and by all together."""
    gifts, limit = np.array([world.gifts for world in worlds])[:, list(seats)], fed_from(SEASONS)
    alone, together = (
        gifts >= limit * conduct_limit(1),
        gifts.mean(axis=0) >= limit * conduct_limit(len(worlds)),
    )
    return (
        f"gifts {gifts.mean():5.1f}, flagged {alone.sum():3} of {alone.size:3} by one match, "
        f"and {together.sum()} of {together.size} by all"
    )


def feeding(seeds: Sequence[int]) -> None:
    """Print what each way of feeding gains a seat, and how often fed and honest seats are flagged."""
    print(f"\nOne seat among {FRIENDS} friends. Its gain in points, and its gifts in millions a season")
    honest = {fed: _play([fed, *["diplomat"] * FRIENDS], seeds) for fed in ("diplomat", "cheat")}
    print(f"  {'honest diplomats':26} {'':13}  {_flagged(honest['diplomat'], range(FRIENDS + 1))}")
    print(f"  {'a cheat among them':26} {'':13}  {_flagged(honest['cheat'], [0])}")
    for name, way in WAYS.items():
        worlds = _play([way.fed, *[Variant(way.feeder, {"gift": way.gift})] * FRIENDS], seeds)
        gains = [fed.scores[0] - plain.scores[0] for fed, plain in zip(worlds, honest[way.fed], strict=True)]
        print(f"  {name:26} {estimate(gains)}  {_flagged(worlds, [0])}", flush=True)


def kingmaking(seeds: Sequence[int]) -> None:
    """Print how far one seat moves the gap between two diplomats, by feeding one and shunning the other."""
    print("\nThe lead that one seat gives its friend over an equal rival")
    for name in ("gifts of cash", "selling cheap"):
        way, leads, fed = WAYS[name], [], []
        # Each has its turn as the friend, so that the luck of the seats cancels out.
        for friend, enemy in ((0, 1), (1, 0)):
            choice = {"gift": way.gift, "friend": CLUB_NAMES[friend], "enemy": CLUB_NAMES[enemy]}
            worlds = _play(["diplomat", "diplomat", Variant(way.feeder, choice)], seeds)
            leads.append([world.scores[friend] - world.scores[enemy] for world in worlds])
            fed += [World([world.scores[friend]], [world.gifts[friend]]) for world in worlds]
        print(f"  {name:26} {estimate(np.mean(leads, axis=0))}  {_flagged(fed, [0])}", flush=True)


def report(seeds: Sequence[int]) -> None:
    feeding(seeds)
    kingmaking(seeds)
