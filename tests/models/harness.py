"""A seat at a very small game, wired to a real gateway, with the run's record kept in memory."""

import asyncio
import json
from collections import Counter
from dataclasses import replace
from typing import Annotated, Literal

from arena.agents import LLMAgent, Refused, Reply, Request, Turn
from arena.agents.agent import Seating
from arena.agents.clock import StopClock
from arena.agents.errors import Paused
from arena.agents.models.gateway import Gateway
from arena.agents.models.settings import ModelSettings
from arena.engine.tools import tool
from arena.engine.views import Done

MODELS = {
    "openai": "openai/test-model",
    "anthropic": "anthropic/claude-sonnet-4-5",
    "gemini": "gemini/gemini-2.5-flash",
}
HELLO = Request([{"role": "user", "content": "Hello"}])


@tool(read_only=True)
def look(world, seat, *, lot: Annotated[int, "Which lot"] = 1):
    """Describe a lot."""
    return Done(message=f"Lot {lot}: " + "a fine old clock. " * 50)


@tool()
def bid(world, seat, *, amount: int, style: Literal["open", "sealed"] = "open"):
    """Bid for the lot."""
    if amount > 100:
        raise Refused("too_dear", "You have 100.")
    return Done(message=f"You bid {amount}.")


@tool()
def say(world, seat, *, text: str):
    """Speak to the room."""
    return Done(message="Said.")


@tool(ends_stop=True)
def finish(world, seat):
    """End the stop."""
    return Done(message="Finished.")


def settings_for(server, wire="openai", **changes):
    base_url = server.origin if wire == "anthropic" else server.base_url
    usual = {"model": MODELS[wire], "base_url": base_url, "backoff_seconds": 0.001, "outage_seconds": 20}
    return ModelSettings(**usual | changes)


class Ledger:
    """A `Meter`. Earlier exchanges come back through JSON with sorted keys, as a store may keep them."""

    def __init__(self, earlier=(), budget=float("inf")):
        self.earlier = list(earlier)
        self.budget = budget
        self.reserved = []
        self.open = {}
        self.exchanges = []
        self.releases = []
        self.warnings = []

    @property
    def spent(self):
        return sum(exchange.cost_usd or 0 for exchange in self.exchanges)

    def recall(self, request):
        for exchange in self.earlier:
            if json.dumps(_parts(exchange.request)) == json.dumps(_parts(request)):
                self.earlier.remove(exchange)
                stored = json.dumps(
                    exchange.reply.to_json(), sort_keys=True, allow_nan=False, ensure_ascii=False
                )
                return replace(exchange, reply=Reply.from_json(json.loads(stored.encode())))
        return None

    async def reserve(self, worst_case_usd):
        if self.spent + sum(self.open.values()) + worst_case_usd > self.budget:
            raise Paused("The budget is spent.")
        self.reserved.append(worst_case_usd)
        self.open[len(self.reserved)] = worst_case_usd
        return len(self.reserved)

    async def settle(self, ticket, exchange):
        del self.open[ticket]
        self.exchanges.append(exchange)

    async def release(self, ticket, reason):
        del self.open[ticket]
        self.releases.append(reason)

    def warn(self, text):
        self.warnings.append(text)


def _parts(request):
    return [request.messages, request.tools, request.parameters]


class Seat:
    """The `TurnBackend` of one stop."""

    def __init__(self, settings, *, ledger=None, tools=(look, bid, say, finish), seconds=600, memory=""):
        self.settings = settings
        self.ledger = ledger or Ledger()
        self.gateway = Gateway(settings, budgeted=self.ledger.budget < float("inf"))
        self.clock = StopClock(seconds)
        self.tools = {tool.name: tool for tool in tools}
        self.memory = memory
        self.ended = False
        self.accepted = []
        self.refused = []
        self.slips = Counter()

    def play(self, agent=None, briefing="Lot 1 is up.", **rounds):
        specs = tuple(tool.spec for tool in self.tools.values())
        seating = Seating("match", "auction", 0, "Buy cheaply.", specs, 0)
        self.turn = Turn(seating, 1, Done(message=briefing), self.memory, self, **rounds)
        self.run((agent or LLMAgent()).play(self.turn))
        return self

    def ask(self, request=HELLO, send=None):
        return self.run(self.complete(request, send))

    def run(self, coroutine):
        async def run_and_close():
            try:
                return await coroutine
            finally:
                await self.gateway.aclose()
                assert not self.ledger.open, "A reservation has leaked."

        self.gateway.prepare()
        return asyncio.run(run_and_close())

    async def call(self, name, arguments):
        try:
            if name not in self.tools:
                raise Refused("unknown_tool", f"There is no tool {name!r}.")
            valid = self.tools[name].validate(arguments)
            view = self.tools[name].handler(None, 0, **valid)
        except Refused as refusal:
            self.refused.append(refusal.code)
            raise
        self.accepted.append((name, valid))
        self.ended = self.tools[name].ends_stop
        return view

    async def complete(self, request, send=None):
        return await self.gateway.complete(request, self.ledger, self.clock, send)

    def count(self, mistake):
        self.slips[mistake] += 1
