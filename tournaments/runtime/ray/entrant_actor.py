"""An actor that hosts entrants, and a worker's view of it. Import this only inside `ray_session`."""

import asyncio
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, Self

import ray
from ray import cloudpickle
from ray.exceptions import RayError

from arena.agents.errors import Paused
from arena.agents.host.agent_host import AgentHost, EntrantSpec, agent_stack, task_name
from arena.agents.host.importing import take_over_process
from arena.agents.host.protocol import Closing, HostBlocked, HostLost, Line, Opening
from arena.agents.printing import BlankingStream
from arena.engine import BadInput
from arena.tournaments.code_version import check_code, installed_code
from arena.tournaments.runtime.hosted_seats import RESTARTS_BEFORE_BLAME
from arena.tournaments.runtime.ray.placement import Placement
from arena.tournaments.runtime.ray.relay import (
    LEAST_WAIT_FOR_ACTOR_SECONDS,
    Message,
    Relay,
    RelayServer,
)

HEARTBEAT_SECONDS = 1.0
# How long the actor's second thread may take to answer before the whole process counts as dead.
_FROZEN_SECONDS = 20
# The worker whose seat is to blame gets this long to act first, so that the blame lands on that seat.
_DEFERENCE_SECONDS = 10


class Stall(NamedTuple):
    """How long an actor's event loop has been blocked, by which task, and where."""

    seconds: float
    task: str
    stack: str


class EntrantActor(RelayServer):
    """The actor that hosts entrants. A second thread can report what is blocking its event loop."""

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


class Address(NamedTuple):
    """An actor that hosts entrants, and what its callers must know of it."""

    actor: Any
    # Its entrants' specs, pickled, so that only the actor imports what their classes need.
    specs: bytes
    # By entrant.
    outage_seconds: dict[str, float]
    stop_timeout: float
    is_shared: bool

    @classmethod
    def of(cls, placement: Placement, actor: Any) -> Self:
        specs = placement.entrants
        try:
            pickled = cloudpickle.dumps(specs)  # type: ignore[no-untyped-call]
        except Exception as error:
            raise BadInput(
                f"The class of entrant {specs[0].name!r} can't be sent to its actor: {error}. Make clients, "
                "locks and files in `setup`, not at the top level."
            ) from None
        outages = {spec.name: spec.settings.outage_seconds for spec in specs}
        return cls(actor, pickled, outages, max(each.stop_timeout for each in specs), placement.is_shared)


class _Hosts:
    """The entrants inside one actor. Each has its own host, and so its own limits and keys."""

    def __init__(self, pickled: bytes, code: Mapping[str, str]) -> None:
        check_code(code)
        specs: Sequence[EntrantSpec] = pickle.loads(pickled)
        self._hosts = {spec.name: AgentHost(spec) for spec in specs}
        # Whatever an actor prints is kept in Ray's logs, and shown by the driver.
        secrets = {name for spec in specs for name in spec.secret_variables}
        sys.stdout, sys.stderr = BlankingStream(sys.stdout, secrets), BlankingStream(sys.stderr, secrets)
        take_over_process()

    async def start(self) -> None:
        for host in self._hosts.values():
            await host.start()

    async def play(self, line: Line, entrant: str, opening: Opening) -> Closing:
        return await self._hosts[entrant].play(line, opening)

    async def forget(self, entrant: str, match: str) -> None:
        await self._hosts[entrant].forget(match)


class _Stalled(HostLost):
    def __init__(self, stall: Stall) -> None:
        super().__init__("Another of the entrant's seats blocked the process that they share.")
        self.stall = stall


class RemoteHost(Relay):
    """A connection to an `EntrantActor`, which restarts the actor if an agent blocks it for too long."""

    def __init__(self, address: Address, caller: str) -> None:
        # The loss of an entrant's only node is an outage like any other.
        patience = max(*address.outage_seconds.values(), LEAST_WAIT_FOR_ACTOR_SECONDS)
        super().__init__(
            address.actor, caller, partial(_Hosts, address.specs, installed_code()), Line, patience
        )
        self.address = address
        self._longest_stall = address.stop_timeout + 2 * HEARTBEAT_SECONDS
        self._poll_seconds = min(self._poll_seconds, self._longest_stall / 2)
        self._playing: set[str] = set()

    async def start(self) -> None:
        name = next(iter(self.address.outage_seconds))
        try:
            for _ in range(RESTARTS_BEFORE_BLAME):
                with suppress(HostLost):
                    await self.run("start")
                    return
            await self.run("start")
        except HostLost as lost:
            raise BadInput(f"Entrant {name!r} could not be set up. Its process kept dying. {lost}") from None
        except Paused as error:
            raise BadInput(f"Entrant {name!r} could not be set up. {error}") from None
        finally:
            self.close()

    async def play(self, entrant: str, line: Line, opening: Opening) -> Closing:
        self._playing.add(task := task_name(opening.seating))
        try:
            closing: Closing = await self.run("play", entrant, opening, callback=line)
        except _Stalled as stalled:
            if stalled.stall.task != task:
                raise
            late = f"Blocked its event loop past stop_timeout ({self.address.stop_timeout:g} s), here:"
            raise HostBlocked(f"{late}\n{stalled.stall.stack}") from None
        finally:
            self._playing.discard(task)
        return closing

    async def _connect(self) -> None:
        """Connect, and restart the actor if it is blocked by a stop whose worker has died."""
        connecting = asyncio.ensure_future(self._keep_connecting())
        heard_at = time.monotonic()
        try:
            while not (await asyncio.wait([connecting], timeout=2 * HEARTBEAT_SECONDS))[0]:
                with suppress(TimeoutError, RayError):
                    stall = await asyncio.wait_for(self._actor.stall.remote(), 2 * HEARTBEAT_SECONDS)
                    heard_at = time.monotonic()
                    if stall.seconds >= self._longest_stall + _DEFERENCE_SECONDS:
                        ray.kill(self._actor, no_restart=False)
                if time.monotonic() - heard_at > self._patience:
                    raise TimeoutError
            connecting.result()
        finally:
            connecting.cancel()

    async def _collect(self, delivery: list[Message], seconds: float) -> list[Message]:
        """Wait for messages, and enforce the stop's time-out, which a blocked actor can't do itself."""
        messages = asyncio.ensure_future(super()._collect(delivery, seconds))
        try:
            wait = self._longest_stall
            while not (await asyncio.wait([messages], timeout=wait))[0]:
                wait = 2 * HEARTBEAT_SECONDS
                if self._playing:
                    await self._end_if_stalled()
            return messages.result()
        finally:
            messages.cancel()

    async def _end_if_stalled(self) -> None:
        try:
            stall: Stall = await asyncio.wait_for(self._actor.stall.remote(), _FROZEN_SECONDS)
        except TimeoutError:
            ray.kill(self._actor, no_restart=False)
            raise HostLost("The whole process froze, as when native code never returns.") from None
        allowed_seconds = self._longest_stall + (0 if stall.task in self._playing else _DEFERENCE_SECONDS)
        # Measured in the actor, so that a slow network is never taken for the agent's fault.
        if stall.seconds >= allowed_seconds:
            ray.kill(self._actor, no_restart=False)
            raise _Stalled(stall)
