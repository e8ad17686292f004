"""Carries a hosted agent's tool calls to the referee, and meters its requests to its model."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from arena.agents.agent import Endpoint, Send
from arena.agents.clock import StopClock
from arena.agents.errors import Paused, StopEnded
from arena.agents.host.protocol import (
    LONGEST_NAME,
    LONGEST_REPORT,
    MOST_CALLS_A_STOP,
    MOST_REQUEST_BYTES,
    Closing,
    HostLost,
    Line,
    Opening,
    encode_arguments,
    short,
)
from arena.agents.memory.episodes import Remembered
from arena.agents.models.failures import ContextOverflow
from arena.agents.models.gateway import Gateway
from arena.agents.models.messages import Reply, Request
from arena.agents.models.meter import Exchange
from arena.agents.models.rejections import REJECTED, raise_if_turned_down
from arena.agents.models.settings import ModelSettings, own_parameters
from arena.agents.models.stored_calls import split_request, to_model_call, without_parameters
from arena.agents.waits import Cause
from arena.engine import View

_NO_TICKET = 0
# With no budget, a reservation only shows that the driver lives and its disk has room. So does a stop or a
# reply that it has just stored.
_TRUST_SECONDS = 1.0
_SECONDS_BETWEEN_LOOKS = 1.0


class HostedBackend:
    """Serves one seat's stop as its `TurnBackend`, and as the `Meter` of its requests."""

    def __init__(
        self,
        line: Line,
        opening: Opening,
        settings: ModelSettings,
        gateway: Gateway,
        clock: StopClock,
        blank_keys: Callable[[str], str],
        *,
        uses_reply_cache: bool,
        always_reserves: bool,
    ) -> None:
        self.settings = settings
        self.ended = False
        self.mistakes: Counter[str] = Counter()
        self.remembered: Remembered | None = None
        # Set when the stop must end whatever the agent would do about it.
        self.halted: asyncio.Future[Closing | Paused] = asyncio.get_running_loop().create_future()
        # The task in which the agent plays.
        self.playing: asyncio.Task[Any] | None = None
        # Whether any request was meant for a client of the class's own.
        self.had_own_client = False
        self._is_past = opening.is_past
        self._on_close: list[Callable[[], None]] = []
        self._line = line
        self._gateway = gateway
        self._clock = clock
        self._blank_keys = blank_keys
        self._enders = {tool.name for tool in opening.seating.tools if tool.ends_stop}
        self._recorded = list(opening.recorded)
        self._stored_texts: set[str] = set()
        self._warnings: list[str] = []
        self._calls = self._requests = 0
        self._trust_seconds = 0 if always_reserves else _TRUST_SECONDS
        self._stored_at = time.monotonic()
        self._occurrences: Counter[str] | None = Counter() if uses_reply_cache else None

    async def call(self, tool: str, arguments: dict[str, Any]) -> View:
        self._calls += 1
        if self._calls > MOST_CALLS_A_STOP:
            await self._halt(Closing("call_limit", f"More than {MOST_CALLS_A_STOP} tool calls in one stop."))
        if self.ended:
            raise StopEnded
        with self._clock.held():
            reply = await self._line.call(short(tool, LONGEST_NAME), encode_arguments(arguments))
        self.ended |= tool in self._enders
        return reply

    async def complete(self, request: Request, send: Send | None) -> Reply:
        self._requests += 1
        # LLMAgent has max_steps. This bounds a class that loops on its model without calling any tool.
        if self._requests > (most := max(MOST_CALLS_A_STOP, 2 * self.settings.max_steps)):
            await self._halt(Closing("call_limit", f"More than {most} model requests in one stop."))
        if request.size > MOST_REQUEST_BYTES:
            raise ContextOverflow(
                f"A request holds at most {MOST_REQUEST_BYTES:,} bytes, not {request.size:,}."
            )
        self.had_own_client |= send is not None
        try:
            if self._is_past:
                return self._answer_from_record(request)
            await self._consult_cache(request)
            return await self._gateway.complete(request, self, self._clock, send)
        except Paused as paused:
            await self._halt(paused)

    async def embed(self, request: Request, gateway: Gateway) -> Reply:
        try:
            return await gateway.complete(request, self, self._clock)
        except Paused as paused:
            await self._halt(Paused(f"embedding: {paused}"))

    def open_endpoint(self, ask: Send, can_shorten: bool) -> Endpoint:
        # Imported here, since few entrants need a server.
        from arena.agents.endpoint.chat import Chat
        from arena.agents.endpoint.server import Session

        if self.playing is None:
            raise StopEnded
        if self.settings.model is None:
            raise ValueError("This entrant has no model to ask. Give it a `model` in the tournament file.")
        session = Session(ask, self.playing, Chat(self.settings, can_shorten))
        self._on_close.append(session.close)
        return session.endpoint

    def close(self) -> None:
        self.ended, self.playing = True, None
        while self._on_close:
            self._on_close.pop()()

    def count(self, mistake: str) -> None:
        self.mistakes[short(mistake, LONGEST_NAME)] += 1

    def recall(self, request: Request) -> Exchange | None:
        if self._recorded:
            outline, _ = split_request(request)
            for spelt in (str, self._without_own_settings):
                for position, call in enumerate(self._recorded):
                    if spelt(call.request) == outline:
                        return self._recorded.pop(position).to_exchange(request)
        return None

    async def reserve(self, worst_case_usd: float) -> int:
        if time.monotonic() - self._stored_at < self._trust_seconds:
            return _NO_TICKET
        return await self._line.reserve(worst_case_usd)

    async def settle(self, ticket: int, exchange: Exchange) -> None:
        call, texts = to_model_call(exchange, self._stored_texts)
        await self._line.settle(ticket, call, texts)
        self._stored_texts.update(texts)
        self._stored_at = time.monotonic()
        await self.send_warnings()

    async def release(self, ticket: int, reason: str) -> None:
        await self._line.release(ticket, short(self._blank_keys(reason), LONGEST_REPORT))

    def warn(self, text: str) -> None:
        self._warnings.append(short(self._blank_keys(text), LONGEST_REPORT))

    async def send_warnings(self) -> None:
        while self._warnings:
            await self._line.warn(self._warnings.pop(0))

    async def tell_of_delays(self, usual: Cause) -> None:
        """Look now and then at what the seat waits for, and tell the referee when that has changed.

        No request waits for this, and a stop with only its `usual` delay sends nothing.
        """
        told: tuple[Cause, str] = usual, ""
        # The stop itself hears of a line that has gone dead.
        with suppress(StopEnded, HostLost):
            while not self._is_past:
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                delay = self._clock.delay
                cause = usual if delay.cause == "play" else delay.cause
                if (now := (cause, short(self._blank_keys(delay.detail), LONGEST_REPORT))) != told:
                    await self._line.delayed(*(told := now), delay.seconds)

    def _without_own_settings(self, outline: str) -> str:
        """Drop what the entrant sets itself. A run from release 2 holds a framework's values for those."""
        return without_parameters(outline, own_parameters(self.settings))

    def _answer_from_record(self, request: Request) -> Reply:
        if (exchange := self.recall(request)) is None:
            raise Paused("asked its model something that is not on record")
        # A rejection that was mended during a pause is on record before the reply that the agent acted on.
        while exchange.reply.finish_reason == REJECTED and (later := self.recall(request)):
            exchange = later
        raise_if_turned_down(exchange.reply)
        self._clock.charge(exchange.seconds_charged)
        return exchange.reply

    async def _consult_cache(self, request: Request) -> None:
        """Add any cached reply to this stop's record, where the gateway finds it like any other."""
        if self._occurrences is None:
            return
        outline, texts = split_request(request)
        self._occurrences[outline] += 1
        if all(call.request != outline for call in self._recorded):
            with self._clock.held():
                if call := await self._line.cached(outline, self._occurrences[outline] - 1):
                    await self._line.settle(_NO_TICKET, call, texts)
                    self._recorded.append(call)

    async def _halt(self, reason: Closing | Paused) -> NoReturn:
        """Park the agent until the host cancels it. An exception could be caught and become a move."""
        if not self.halted.done():
            self.halted.set_result(reason)
        await asyncio.Future()
        raise AssertionError("unreachable")
