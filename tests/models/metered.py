"""One seat's endpoint on loopback, with the real clients of it and a record that is kept in memory."""

import asyncio
from dataclasses import dataclass

import anthropic
import openai

from arena.agents.agent import Endpoint
from arena.agents.endpoint.chat import Chat
from arena.agents.endpoint.server import Session
from tests.model_server import Answer, Call
from tests.models.harness import Seat

HELLO = [{"role": "user", "content": "Hello"}]
LOT = {"type": "object", "properties": {"lot": {"type": "integer"}}}


@dataclass
class Clients:
    endpoint: Endpoint
    openai: openai.AsyncOpenAI
    anthropic: anthropic.AsyncAnthropic


def through_endpoint(settings, ask, ledger=None):
    """Run `ask(clients)` against the endpoint of an entrant with these settings, and return its ledger."""
    seat = Seat(settings, ledger=ledger)

    async def play():
        session = Session(seat.complete, asyncio.current_task(), Chat(settings, can_shorten=True))
        url, key = session.endpoint.base_url, session.endpoint.api_key
        try:
            async with (
                openai.AsyncOpenAI(base_url=url, api_key=key) as first,
                anthropic.AsyncAnthropic(base_url=url.removesuffix("/v1"), api_key=key) as second,
            ):
                # In a task of its own, so that a busy machine doesn't make a client seem to block.
                await asyncio.create_task(ask(Clients(session.endpoint, first, second)))
        finally:
            session.close()

    seat.run(play())
    return seat.ledger


def looks_twice(seen):
    """A model that thinks and looks at two lots, and then repeats what it was told."""
    if seen.results:
        return " and ".join(seen.results)
    return Answer("Looking", calls=[Call("look", {"lot": 1}), Call("look", {"lot": 2})], thinking="Hm.")
