"""Calls a Ray actor in such a way that it can call back, without ever holding a handle to its caller.

The caller starts a job and polls. A job's questions come up with the poll and the answers go down with the
next delivery. All jobs between two processes share the same calls, so the busier they are the less each
message costs. While many jobs are talking, each poll carries the delivery too.
"""

import asyncio
import gc
import itertools
import time
import traceback
from collections.abc import Awaitable, Callable, Collection, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from ray.exceptions import RayActorError, RayError

from arena.agents.errors import Paused, StopEnded, Unavailable
from arena.agents.host.protocol import HostLost, PastWanted
from arena.engine import BadInput, Refused
from arena.tournaments.runtime.ray.cluster import could_not_start, node_namer

# Restarted without end, since the referee and the driver decide when to give up. No core is reserved, so
# that workers never crowd out an entrant that asks for one.
ACTOR_OPTIONS: dict[str, Any] = {
    "max_restarts": -1,
    "num_cpus": 0,
    # Ray would otherwise keep a record of each of the relay's calls.
    "enable_task_events": False,
}
# Ray places an actor that reserves nothing at random, whatever its scheduling strategy.
TOKEN_RESERVATION = {"memory": 2**20}
# Errors that mean something to the other side. Any other is a bug, and travels as its traceback.
_MEANINGFUL = (BadInput, PastWanted, Paused, Refused, StopEnded, Unavailable)
# A poll returns this often even when there is nothing to say, to show that the event loop is turning.
LONGEST_POLL_SECONDS = 15.0
LEAST_WAIT_FOR_ACTOR_SECONDS = 120
_SECONDS_BETWEEN_CONNECTS = 0.1
_SECONDS_TO_NAME_A_NODE = 10
# At Python's default of 700, an actor keeps searching its imports and its open jobs for garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
# With more than a few jobs and questions open, calls are kept this far apart, so that messages share them.
_FEW_JOBS, _SECONDS_BETWEEN_CALLS = 5, 0.008
# After a quiet spell, calls may run this far ahead of that pace. So seats with slow models seldom wait.
_SECONDS_OF_CREDIT = 0.1


class Invoke(NamedTuple):
    """A call: to the actor it starts job `number`, and from the actor it is question `number` of `job`."""

    number: int
    job: int | None
    method: str
    arguments: tuple[Any, ...]


class Result(NamedTuple):
    number: int
    value: Any = None
    error: Exception | None = None


Message = Invoke | Result


class _Endpoint:
    """One end of a connection: messages to send, calls awaiting a result, and calls being served."""

    def __init__(self) -> None:
        self._outbox: list[Message] = []
        self._has_messages = asyncio.Event()
        self._next_call_at = 0.0
        self._numbers = itertools.count()
        self._awaited: dict[int, asyncio.Future[Any]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.broken: Exception | None = None

    def invoke(self, job: int | None, method: str, *arguments: Any) -> tuple[int, asyncio.Future[Any]]:
        if self.broken:
            raise self.broken
        number = next(self._numbers)
        self._awaited[number] = result = asyncio.get_running_loop().create_future()
        self._post(Invoke(number, job, method, arguments))
        return number, result

    def tell(self, method: str, *arguments: Any) -> None:
        self._post(Invoke(next(self._numbers), None, method, arguments))

    def receive(self, messages: list[Message], serve: Callable[[Invoke], Awaitable[Any]]) -> None:
        for message in messages:
            if isinstance(message, Invoke):
                self.start(self._answer(message, serve))
            elif (result := self._awaited.pop(message.number, None)) and not result.done():
                result.set_exception(message.error) if message.error else result.set_result(message.value)

    @property
    def is_busy(self) -> bool:
        return len(self._awaited) + len(self._tasks) > _FEW_JOBS

    async def wait_for_messages(self, timeout_seconds: float | None = None) -> None:
        """Wait until there are messages to send and a call is due, or else for the time-out."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_seconds):
                await self._has_messages.wait()
            if self.is_busy:
                await asyncio.sleep(self._next_call_at - time.monotonic())

    def take_messages(self) -> list[Message]:
        if self._outbox:
            now = time.monotonic()
            self._next_call_at = min(max(self._next_call_at, now - _SECONDS_OF_CREDIT), now)
            self._next_call_at += _SECONDS_BETWEEN_CALLS
        self._has_messages.clear()
        messages, self._outbox = self._outbox, []
        return messages

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def break_off(self, reason: Exception) -> None:
        self.broken = self.broken or reason
        for task in self._tasks:
            task.cancel()
        for result in self._awaited.values():
            if not result.done():
                result.set_exception(self.broken)
        self._awaited.clear()

    async def _answer(self, message: Invoke, serve: Callable[[Invoke], Awaitable[Any]]) -> None:
        try:
            self._post(Result(message.number, await serve(message)))
        except _MEANINGFUL as error:
            self._post(Result(message.number, error=error))
        except Exception:
            self._post(Result(message.number, error=RuntimeError(traceback.format_exc())))

    def _post(self, message: Message) -> None:
        self._outbox.append(message)
        self._has_messages.set()


class RelayServer:
    """The actor's side of a relay. A job is a method of its target, whose first argument calls back."""

    def __init__(self) -> None:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        self._target: object = None
        self._ends: dict[str, _Endpoint] = {}

    async def connect(self, caller: str, build_target: Callable[[], object]) -> None:
        # Not built in the constructor, whose arguments Ray may have lost by the time of a restart.
        self._target = self._target or build_target()
        # A caller that connects again has lost its old jobs, so they are cancelled.
        if old := self._ends.get(caller):
            old.break_off(HostLost("The caller has connected again."))
        self._ends[caller] = _Endpoint()

    async def deliver(self, caller: str, delivery: list[Message]) -> None:
        self._receive(self._ends[caller], delivery)

    async def collect(self, caller: str, delivery: list[Message], seconds: float) -> list[Message]:
        """Take a delivery, and return the messages for the caller, waiting at most `seconds` for some."""
        end = self._ends[caller]
        self._receive(end, delivery)
        await end.wait_for_messages(seconds)
        return end.take_messages()

    def _receive(self, end: _Endpoint, delivery: list[Message]) -> None:
        def run(message: Invoke) -> Awaitable[Any]:
            callback = () if message.job is None else (_Callback(end, message.number),)
            job: Awaitable[Any] = getattr(self._target, message.method)(*callback, *message.arguments)
            return job

        end.receive(delivery, run)


class _Callback:
    def __init__(self, end: _Endpoint, job: int) -> None:
        self._end = end
        self._job = job

    def __getattr__(self, method: str) -> Callable[..., Awaitable[Any]]:
        return partial(self._ask, method)

    async def _ask(self, method: str, *arguments: Any) -> Any:
        return await self._end.invoke(self._job, method, *arguments)[1]


class Relay:
    """The caller's side of a relay.

    When the actor dies, its jobs raise `HostLost`, and the next job awaits its restart.
    """

    def __init__(
        self,
        actor: Any,
        caller: str,
        build_target: Callable[[], object],
        protocol: type,
        patience_seconds: float = LEAST_WAIT_FOR_ACTOR_SECONDS,
    ) -> None:
        """Relay to the object that `build_target` makes in the actor. Jobs may call `protocol`'s methods."""
        self._actor = actor
        self._build_target = build_target
        self._caller = caller
        self._patience = patience_seconds
        self._poll_seconds = LONGEST_POLL_SECONDS
        self._allowed: Collection[str] = {name for name in vars(protocol) if not name.startswith("_")}
        self._end: _Endpoint | None = None
        self._callbacks: dict[int, object] = {}

    def open(self) -> _Endpoint:
        """Start to connect, unless there is a connection already, and return this end of it."""
        if self._end is None or self._end.broken:
            self._end, self._callbacks = _Endpoint(), {}
            self._end.start(self._talk(self._end, self._callbacks))
        return self._end

    async def run(self, method: str, *arguments: Any, callback: object = None) -> Any:
        """Run a method of the actor's target as a job, and return its result. It may call `callback`."""
        end, callbacks = self.open(), self._callbacks
        number, result = end.invoke(None if callback is None else 0, method, *arguments)
        callbacks[number] = callback
        try:
            return await result
        finally:
            del callbacks[number]

    def tell(self, method: str, *arguments: Any) -> None:
        """Start a job without waiting for it, and only in an actor that is still connected."""
        if self._end and not self._end.broken:
            self._end.tell(method, *arguments)

    def close(self, reason: Exception | None = None) -> None:
        if self._end:
            self._end.break_off(reason or HostLost("The connection was closed."))

    async def _connect(self) -> None:
        """Connect to the actor. Raises `TimeoutError` if it has found no place to run."""
        await asyncio.wait_for(self._keep_connecting(), self._patience)

    async def _keep_connecting(self) -> None:
        while True:
            try:
                await self._actor.connect.remote(self._caller, self._build_target)
            except RayActorError as error:
                if error.actor_init_failed:
                    raise
                await asyncio.sleep(_SECONDS_BETWEEN_CONNECTS)
            else:
                return

    async def _find_node(self) -> str:
        with suppress(RayError, TimeoutError):
            return str(
                await asyncio.wait_for(self._actor.__ray_call__.remote(node_namer()), _SECONDS_TO_NAME_A_NODE)
            )
        return "A node"

    async def _collect(self, delivery: list[Message], seconds: float) -> list[Message]:
        messages: list[Message] = await self._actor.collect.remote(self._caller, delivery, seconds)
        return messages

    async def _talk(self, end: _Endpoint, callbacks: dict[int, object]) -> None:
        async def answer(message: Invoke) -> Any:
            if message.job not in callbacks or message.method not in self._allowed:
                raise StopEnded
            return await getattr(callbacks[message.job], message.method)(*message.arguments)

        try:
            await self._connect()
        except TimeoutError:
            missing = f"An actor did not come up in {self._patience:g} s."
            end.break_off(Paused(f"{missing} No node has its resources free, or the machines are too busy."))
            return
        except Exception as error:
            end.break_off(could_not_start(await self._find_node(), error))
            return
        await self._carry_messages(end, answer)

    async def _carry_messages(self, end: _Endpoint, answer: Callable[[Invoke], Awaitable[Any]]) -> None:
        """Carry messages both ways, until the actor is lost."""
        # One delivery at a time keeps the messages in order.
        delivering = asyncio.Lock()

        async def send() -> None:
            while True:
                await end.wait_for_messages()
                async with delivering:
                    if delivery := end.take_messages():
                        await self._actor.deliver.remote(self._caller, delivery)

        async def listen() -> None:
            while True:
                end.receive(await self._collect([], self._poll_seconds), answer)
                # The lock is never waited for, since only a poll finds out that the actor is blocked.
                if not delivering.locked():
                    async with delivering:
                        await exchange_while_busy()

        async def exchange_while_busy() -> None:
            while end.is_busy:
                await end.wait_for_messages(_SECONDS_BETWEEN_CALLS)
                if not (delivery := end.take_messages()):
                    return
                end.receive(await self._collect(delivery, _SECONDS_BETWEEN_CALLS), answer)

        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(send())
                group.create_task(listen())
        except* Exception as errors:
            end.break_off(_as_loss(errors.exceptions[0]))


def _as_loss(cause: Exception) -> HostLost:
    if isinstance(cause, RayActorError):
        # Ray's own text is a page of identifiers and guesses.
        return HostLost("It exited, crashed, ran out of memory, or lost its node.")
    return cause if isinstance(cause, HostLost) else HostLost(str(cause).strip())
