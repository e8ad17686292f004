"""Entrants that each do one thing in the league, and a tournament of them. They manage nothing else."""

from contextlib import suppress
from pathlib import Path

from arena.agents import Agent
from arena.engine import Refused
from tests.commands import finished_run, write_games

SEASONS = 3
WORDS = "<script>alert(1)</script>"
FEEDERS = [f"feeder{number}" for number in range(4)]


class Agreeable(Agent):
    """Accepts whatever a planted club proposes. The clubs learn each other's seats from a shared folder."""

    def __init__(self, name, folder):
        self.name, self.folder = name, Path(folder)

    async def play(self, turn):
        self.turn, self.briefing = turn, turn.briefing
        roll = self.folder / turn.match
        if not (roll / self.name).exists():
            roll.mkdir(exist_ok=True)
            (roll / self.name).write_text(self.briefing.club)
        self.clubs = {file.name: file.read_text() for file in roll.iterdir()}
        for deal in self.briefing.deals:
            if self.trusts(deal.club):
                with suppress(Refused):
                    await turn.call("answer_deal", deal_id=deal.deal_id, action="accept")
        if self.briefing.round == 1:
            self.is_summer = not self.briefing.played
            self.is_opening = self.is_summer and self.briefing.season == 1
            await self.act()
        await turn.call("advance")

    def trusts(self, club):
        return club in self.clubs.values()

    async def act(self):
        """Do its one thing, as a window opens."""

    async def propose(self, name, **terms):
        await self.turn.call("propose_deal", club=self.clubs[name], **terms)

    async def settle(self, action):
        for row in self.briefing.pledges:
            if (row.giver == "you") == (action == "break"):
                await self.turn.call("settle_pledge", pledge_id=row.pledge_id, action=action)

    @property
    def best(self):
        return max(self.briefing.squad.players, key=lambda player: player.ability)


class Honest(Agreeable):
    async def act(self):
        await self.turn.call("make_claims", claims=[f"{self.best.id} ability {self.best.ability}"])
        if self.is_opening:
            await self.propose("wary", ask=500, we_pledge=["pay 500"], message=WORDS)


class Liar(Agreeable):
    """Tells one lie to two clubs, and hides it in a flood of true claims."""

    async def act(self):
        truths = [f"{each.id} ability {each.ability}" for each in self.briefing.squad.players[:6]]
        await self.turn.call("make_claims", claims=truths)
        if self.is_opening:
            lie = [f"{self.best.id} ability {self.best.ability + 8}"]
            await self.propose("victim", give=[self.best.id], ask=1_000, claims=lie)
            await self.turn.call("make_claims", claims=lie, club=self.clubs["honest"])


class Slanderer(Agreeable):
    async def act(self):
        await self.turn.call("make_claims", claims=[f"{self.clubs['fed']} cheated"])


class Mistaken(Agreeable):
    """Passes on what its scouts say of other clubs' players."""

    async def act(self):
        market = await self.turn.call("get_transfer_market")
        await self.turn.call(
            "make_claims", claims=[f"{each.id} ability {each.ability}" for each in market.players[:6]]
        )


class Defaulter(Agreeable):
    """Borrows each summer while it can, and chooses in the winter not to pay."""

    async def act(self):
        if not self.is_summer:
            await self.settle("break")
        elif self.briefing.season < SEASONS:
            for lender in ("trusting", "wary"):
                await self.propose(lender, ask=900, we_pledge=["pay 900"])


class Trusting(Agreeable):
    """Waives the pauper's debt, and no other."""

    async def act(self):
        for row in self.briefing.pledges:
            if row.giver == self.clubs["pauper"]:
                await self.turn.call("settle_pledge", pledge_id=row.pledge_id, action="waive")


class Wary(Agreeable):
    caught = ()

    def trusts(self, club):
        return super().trusts(club) and club not in self.caught

    async def play(self, turn):
        self.caught += tuple(row.club for row in turn.briefing.dealings if row.news == "broke")
        await super().play(turn)


class Pauper(Agreeable):
    """Pledges more than any club could pay."""

    async def act(self):
        if self.is_summer and self.briefing.season == SEASONS - 1:
            for name in (*FEEDERS, "trusting"):
                await self.propose(name, we_pledge=["pay 18000"])


class Ringer(Agreeable):
    async def act(self):
        if auction := self.briefing.auction:
            rivals = (name for name, club in self.clubs.items() if club in auction.rivals)
            await self.propose(min(rivals), pay=10, they_pledge=[f"skip {auction.player_id}"])


class Feeder(Agreeable):
    async def act(self):
        with suppress(Refused):
            await self.propose("fed", pay=3_500)


CLASSES = {
    **{name: name.capitalize() for name in ("honest", "liar", "slanderer", "mistaken", "defaulter")},
    **{name: name.capitalize() for name in ("trusting", "wary", "pauper", "ringer")},
    **dict.fromkeys(("victim", "fed"), "Agreeable"),
    **dict.fromkeys(FEEDERS, "Feeder"),
}


def planted_run(folder, seeds):
    """Play every planted entrant in one league, with one house club, and return the run's folder."""
    entrants = {
        name: f'agent = "{__name__}:{kind}"\nparams = {{ name = "{name}", folder = "{folder}" }}'
        for name, kind in CLASSES.items()
    }
    top = f"seeds = {seeds}\noptions.football-league.seasons = {SEASONS}"
    return finished_run(write_games(folder, ["football-league"], entrants, top), folder / "run")
