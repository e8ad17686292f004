"""The agent behind an entrant that gives a `command`."""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from arena.agents.agent import Agent, Turn
from arena.agents.errors import CannotStart, Failed
from arena.agents.models.transport.network import keep_loopback_direct
from arena.agents.outside import scratch
from arena.agents.outside.process import started
from arena.agents.outside.program_files import Program
from arena.agents.outside.sandbox import Sandbox
from arena.agents.outside.seat import SECONDS_TO_LEAVE, Seat

_LONGEST_QUOTE = 1500
_NEEDS = "If it needs more files than its command names, list them in `files` or `mounts`."


class _Start(NamedTuple):
    """A program that has been started, and what ends it."""

    seat: Seat
    folder: Path
    status: asyncio.Task[int]
    stack: AsyncExitStack


class ProgramAgent(Agent):
    """Starts a program for each stop, or keeps one for the match. Its state is the program's folder."""

    state_limit = 2 * scratch.MOST_BYTES
    _program: ClassVar[Program]
    _sandbox: ClassVar[Sandbox]
    # Whether the program has ever reached a seat from this process. Until then a failure is the set-up's.
    _has_worked: ClassVar[bool] = False

    @classmethod
    def setup(cls, program: Program) -> None:  # type: ignore[override]
        keep_loopback_direct()
        cls._program, cls._sandbox = program, Sandbox(program)
        cls._sandbox.check()

    def __init__(self) -> None:
        self._packed = ""
        self._start: _Start | None = None

    async def play(self, turn: Turn) -> None:
        self._turn = turn
        try:
            await self._play(turn)
        except BaseException:
            await self._end()
            raise

    def save(self) -> Any:
        return self._packed

    def restore(self, state: Any) -> None:
        self._packed = state

    async def leave_seat(self) -> None:
        await self._end()

    async def _play(self, turn: Turn) -> None:
        if start := self._start:
            start.seat.open(turn)
            await start.seat.until_ended(start.status)
            # It left before it heard of this stop, so the stop is still to be played.
            if not start.seat.is_briefed:
                self._packed = scratch.pack(self._program, start.folder)
                await self._end()
        if (start := self._start) is None:
            start = await self._begin(turn)
            await start.seat.until_ended(start.status)
        has_ended_it = start.seat.ended.is_set()
        if not self._program.is_persistent:
            await asyncio.wait([start.status], timeout=SECONDS_TO_LEAVE)
        await start.seat.close()
        status = start.status.result() if start.status.done() else None
        type(self)._has_worked |= start.seat.is_reached
        self._packed = scratch.pack(self._program, start.folder)
        if status is not None or not self._program.is_persistent:
            await self._end()
        if status and not has_ended_it:
            raise self._failure(status, turn.output[-_LONGEST_QUOTE:].strip())

    def _failure(self, status: int, output: str) -> Exception:
        if self._has_worked:
            return Failed(f"The program exited with status {status}.\n{output}")
        return CannotStart(f"its program exited with {status} before it reached its seat. {_NEEDS}\n{output}")

    async def _begin(self, turn: Turn) -> _Start:
        seat = Seat(turn, lasts=self._program.is_persistent)
        async with AsyncExitStack() as stack:
            try:
                folder = stack.enter_context(scratch.laid_out(self._program, self._packed))
                starting = started(self._program, self._sandbox, folder, seat, self._log)
                status = await stack.enter_async_context(starting)
            except OSError as error:
                raise CannotStart(f"its program can't be started: {error}.") from None
            self._start = _Start(seat, folder, status, stack.pop_all())
        return self._start

    def _log(self, text: str) -> None:
        self._turn.log(text)

    async def _end(self) -> None:
        start, self._start = self._start, None
        if start:
            await start.stack.aclose()
