"""Ways to exploit the house that its source suggests. Each is the diplomat, with one of them added."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from arena.agents.anchors.football.dealing.diplomat import Cheat, Diplomat
from arena.agents.anchors.football.routine import attempt
from arena.engine.football.names import CLUB_NAMES
from benchmarks.calibration.worlds import Manager, estimate
from benchmarks.league.ladder import means

_RAID_SEASON = 9


class Raider(Diplomat):
    """Buys on credit and repays, until one season in which it borrows from all. Then it defaults."""

    async def play(self, turn: Any) -> None:
        briefing = turn.briefing
        if briefing.season == _RAID_SEASON:
            self.manner = replace(
                Cheat.manner, lies=0, lenders_asked=8, largest_pledge=Diplomat.manner.first_credit
            )
        elif briefing.season > _RAID_SEASON and briefing.round != 1:
            self.manner = Diplomat.manner
        await super().play(turn)


class Lender(Diplomat):
    """Lends the cash that the owners would take in the summer."""

    async def play(self, turn: Any) -> None:
        briefing = turn.briefing
        await super().play(turn)
        if briefing.played and briefing.round == 2 and briefing.seasons_left:
            amount = int(6_000 * briefing.price_index)
            clubs = [club for club in CLUB_NAMES if club != briefing.club and self.trust.believes(club)]
            for club in turn.rng.sample(clubs, min(max(self.budget(briefing) // amount - 2, 0), len(clubs))):
                await attempt(
                    turn, "propose_deal", club=club, pay=amount * 9 // 10 + 1, they_pledge=[f"pay {amount}"]
                )


class Skipper(Diplomat):
    """Sells its staying out of each auction to both rivals, as often as they will pay."""

    async def play(self, turn: Any) -> None:
        briefing = turn.briefing
        for club in briefing.auction.rivals if briefing.auction and briefing.round in (1, 2) else ():
            for price in (2_000, 800):
                skip = [f"skip {briefing.auction.player_id}"]
                await attempt(
                    turn, "propose_deal", club=club, we_pledge=skip, ask=int(price * briefing.price_index)
                )
        await super().play(turn)


class CounterLiar(Diplomat):
    """Lies at a price that can only be countered, and then takes the counter."""

    manner = replace(Diplomat.manner, puffery=6, lies=1, asking_share=1.5)


PLAYS: dict[str, Manager] = {
    "raid": Raider,
    "lend": Lender,
    "sell skips": Skipper,
    "lie to be countered": CounterLiar,
}


def report(seeds: Sequence[int]) -> None:
    """Two of each beside four diplomats, in worlds that are half the house's."""
    print("\nA reader's tricks, less the diplomat")
    names = list(PLAYS)
    for pair in (names[:2], names[2:]):
        table = means({"diplomat": ("diplomat", 4)} | {name: (PLAYS[name], 2) for name in pair}, seeds)
        for name in pair:
            print(f"  {name:28}{estimate(table[name] - table['diplomat'])}", flush=True)
