"""The agent behind an entrant that gives a `url`."""

import asyncio
import os
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import ClassVar

import httpx

from arena.agents.agent import Agent, Turn
from arena.agents.errors import CannotStart, Failed, Unavailable
from arena.agents.models.transport.network import keep_loopback_direct
from arena.agents.outside.a2a_task import Connection
from arena.agents.outside.listening import Listening
from arena.agents.outside.seat import SECONDS_TO_LEAVE, Seat
from arena.agents.outside.server import SeatServer
from arena.engine.errors import BadInput

# A service may answer a task only when it is done, so the stop's own time limit is the only one on that.
_TIMEOUT = httpx.Timeout(30, read=None)
_REACH = "It must be able to reach the address that it is sent, which `listen` and `public_url` set."


class _SharedServer:
    """The server of a service's seats. It listens only while one of them has a stop open."""

    def __init__(self, listening: Listening) -> None:
        self._listening = listening
        self._changing = asyncio.Lock()
        self._seats = 0

    @asynccontextmanager
    async def serving(self, seat: Seat) -> AsyncIterator[str]:
        """Serve a seat, and yield the origin at which the service finds it."""
        async with self._changing:
            if not self._seats:
                try:
                    listener = self._listening.bind()
                except BadInput as error:
                    raise CannotStart(str(error)) from None
                self._server, self._origin = SeatServer(), self._listening.origin(listener.getsockname()[1])
                await self._server.start(listener)
            self._seats += 1
        try:
            async with self._server.serving(seat):
                yield self._origin
        finally:
            async with self._changing:
                self._seats -= 1
                if not self._seats:
                    await self._server.stop()


class ServiceAgent(Agent):
    """Gives each stop to a service as a task, with the addresses at which it acts for the seat."""

    _url: ClassVar[str]
    _headers: ClassVar[dict[str, str]]
    _certificates: ClassVar[ssl.SSLContext]
    _server: ClassVar[_SharedServer]
    # Whether the service has ever reached a seat in this process. Until then a failure is the set-up's.
    _has_worked: ClassVar[bool] = False

    @classmethod
    def setup(cls, url: str, key_variable: str | None, listening: Listening) -> None:  # type: ignore[override]
        keep_loopback_direct(url)
        if key_variable and not os.environ.get(key_variable, "").strip():
            raise BadInput(f"Set the environment variable {key_variable} to the service's key.")
        cls._headers = {"Authorization": f"Bearer {os.environ[key_variable].strip()}"} if key_variable else {}
        cls._url, cls._server, cls._certificates = url, _SharedServer(listening), httpx.create_ssl_context()

    async def play(self, turn: Turn) -> None:
        seat = Seat(turn)
        async with httpx.AsyncClient(
            headers=self._headers, timeout=_TIMEOUT, verify=self._certificates
        ) as http:
            turn.declared = await (service := Connection(http)).open(self._url)
            try:
                async with self._server.serving(seat) as origin:
                    await self._hand_over(turn, seat, service, origin)
            finally:
                await service.cancel()

    async def _hand_over(self, turn: Turn, seat: Seat, service: Connection, origin: str) -> None:
        data = {"game": turn.game, "stop": turn.stop, **seat.addresses(origin)}
        text, context = f"{seat.rules}\n\n{seat.briefing}", f"{turn.match}-{turn.seat}"
        task = asyncio.create_task(service.carry_out(text, data, context))
        try:
            await seat.until_ended(task)
            has_ended_it = seat.ended.is_set()
            await asyncio.wait([task], timeout=SECONDS_TO_LEAVE)
            await seat.close()
        finally:
            type(self)._has_worked |= seat.is_reached
            task.cancel()
        try:
            turn.log(task.result() if task.done() else "")
        except (Failed, Unavailable, CannotStart) as trouble:
            turn.log(str(trouble))
            if has_ended_it:
                return
            if isinstance(trouble, Failed) and not self._has_worked:
                raise CannotStart(
                    f"its service failed before it reached its seat. {_REACH}\n{trouble}"
                ) from None
            raise
