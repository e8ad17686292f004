"""An entrant's Ray actor, and a match worker's view of it. Import this only inside `ray_session`."""

import asyncio
import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import ray

from arena.agents.errors import Paused
from arena.agents.host import AgentHost, EntrantSpec, agent_stack, task_name
from arena.agents.hosting import Closing, HostBlocked, HostLost, Line, Opening
from arena.engine import BadInput
from arena.tournaments.relay import HEARTBEAT_SECONDS, Letter, Relay, RelayServer

# How long the actor's second thread may take to answer before the whole process counts as dead.
_FROZEN_SECONDS = 20
# The worker whose seat is to blame gets this long to act first, so that the blame lands on that seat.
_DEFERENCE_SECONDS = 10


class Stall(NamedTuple):
    seconds: float
    task: str
    stack: str


class EntrantActor(RelayServer):
    """Serves an `AgentHost`, and can say from a second thread what is holding up the first."""

    async def connect(self, *arguments: Any) -> None:
        if not hasattr(self, "_loop"):
            self._loop, self._thread = asyncio.get_running_loop(), threading.get_ident()
            self._tick()
        await super().connect(*arguments)

    @ray.method(concurrency_group="watch")
    async def stall(self) -> Stall:
        task = asyncio.current_task(self._loop)
        stack = agent_stack(reversed(list(traceback.walk_stack(sys._current_frames()[self._thread]))))
        return Stall(time.monotonic() - self._ticked_at, task.get_name() if task else "", stack)

    def _tick(self) -> None:
        self._ticked_at = time.monotonic()
        self._loop.call_later(HEARTBEAT_SECONDS, self._tick)


class _Stalled(HostLost):
    def __init__(self, stall: Stall) -> None:
        super().__init__("Another of the entrant's seats blocked the process that they share.")
        self.stall = stall


class RemoteHost(Relay):
    def __init__(self, spec: EntrantSpec, actor: Any, caller: str) -> None:
        super().__init__(actor, caller, partial(AgentHost, spec), Line)
        self._spec = spec
        self._playing: set[str] = set()

    async def start(self) -> None:
        try:
            await self.run("start")
        except (HostLost, Paused) as error:
            raise BadInput(f"Entrant {self._spec.name!r} could not be set up. {error}") from None
        finally:
            self.close()

    async def play(self, line: Line, opening: Opening) -> Closing:
        self._playing.add(task := task_name(opening.seating))
        try:
            closing: Closing = await self.run("play", opening, callback=line)
        except _Stalled as stalled:
            if stalled.stall.task != task:
                raise
            late = f"Blocked its event loop past stop_timeout ({self._spec.stop_timeout:g} s), here:"
            raise HostBlocked(f"{late}\n{stalled.stall.stack}") from None
        finally:
            self._playing.discard(task)
        return closing

    async def forget(self, match: str) -> None:
        # A host that has died has forgotten everything.
        with suppress(HostLost, Paused):
            await self.run("forget", match)

    async def _collect(self) -> list[Letter]:
        """A blocked loop can't enforce its own time-out, so the silence is watched from this side."""
        allowed = self._spec.stop_timeout + 2 * HEARTBEAT_SECONDS
        mail = asyncio.ensure_future(super()._collect())
        try:
            wait = allowed
            while not (await asyncio.wait([mail], timeout=wait))[0]:
                wait = 2 * HEARTBEAT_SECONDS
                if self._playing:
                    await self._end_if_stalled(allowed)
            return mail.result()
        finally:
            mail.cancel()

    async def _end_if_stalled(self, allowed_seconds: float) -> None:
        try:
            stall: Stall = await asyncio.wait_for(self._actor.stall.remote(), _FROZEN_SECONDS)
        except TimeoutError:
            ray.kill(self._actor, no_restart=False)
            raise HostLost("The whole process froze, as when native code never returns.") from None
        if stall.task not in self._playing:
            allowed_seconds += _DEFERENCE_SECONDS
        # Measured in the actor, so that a slow network is never taken for the agent's fault.
        if stall.seconds >= allowed_seconds:
            ray.kill(self._actor, no_restart=False)
            raise _Stalled(stall)
