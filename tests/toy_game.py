"""A tiny sealed-bid world, with switches that break each of the protocol's rules in turn."""

import itertools
from typing import Annotated

from pydantic import Field

from arena.engine import Done, Game, Options, Outcome, Refused, Stop, Stream, View, World, tool

_outside_the_state = itertools.count()


class Rules(Options):
    rounds: int = 12
    flaw: str = ""


class Briefing(View):
    round: int
    value: int
    hint: int


class Auction(World):
    def __init__(self, seed, rules):
        super().__init__()
        self.rules = rules
        self.values = [Stream(seed, "value").pick(100, seat) for seat in range(3)]
        self.round, self.bids, self.scores, self.slips = 0, {}, [0, 0, 0], 0

    def run_clock(self):
        if self.bids:
            order = self.bids if self.rules.flaw == "first-bid-wins-ties" else sorted(self.bids)
            winner = max(order, key=self.bids.get)
            self.scores[winner] += self.values[winner] - self.bids[winner]
        if self.rules.flaw == "unseeded":
            self.scores[0] += next(_outside_the_state)
        self.round, self.bids = self.round + 1, {}
        return Stop((0, 1, 2), f"round {self.round}") if self.round <= self.rules.rounds else None

    def briefing(self, seat):
        hint = sum(self.values) if self.rules.flaw == "briefing-leaks" else 0
        return Briefing(round=self.round, value=self.values[seat], hint=hint)

    def state(self):
        return self.round, self.values, self.bids, self.scores, self.slips

    def outcomes(self):
        if self.rules.flaw == "no-score":
            return [Outcome(float("nan"))] * 3
        return [Outcome(score) for score in self.scores]

    def progress(self):
        return (self.round - 1) / self.rules.rounds

    def sample_call(self, seat, rng):
        return rng.choice([("bid", {"amount": rng.choice([1, 1, 1, 500])}), ("look", {})])

    def alter_secrets(self, seat, rng):
        self.values = [
            value + (other != seat and self.rules.flaw != "alters-nothing")
            for other, value in enumerate(self.values)
        ]


@tool()
def bid(world, seat, *, amount: Annotated[int, "Your price.", Field(ge=0)]):
    """Place a sealed bid."""
    if amount > 100:
        world.slips += world.rules.flaw == "refusal-counts"
        leak = sum(world.values) if world.rules.flaw == "refusal-leaks" else ""
        raise Refused("too_high", f"Bid at most 100. {leak}")
    world.bids[seat] = amount
    return Done(message="Bid placed.")


@tool(budget="query", read_only=True)
def look(world, seat):
    """See your bid."""
    world.slips += world.rules.flaw == "query-writes"
    return Done(message=str(len(world.bids) if world.rules.flaw == "sees-rivals" else world.bids.get(seat)))


AUCTION = Game(
    name="toy/auction",
    summary="Sealed bids.",
    rules_version=1,
    seats=3,
    options=Rules,
    deal=Auction,
    rulebook=lambda rules: "Highest bid wins.",
    tools=(bid, look),
    budgets={"query": 2},
    house=("idle",),
)
