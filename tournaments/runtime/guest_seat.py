"""The host of a guest's seat, which waits for calls from outside where another would run an agent."""

import asyncio
import json
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from arena.agents.errors import Paused, StopEnded
from arena.agents.host.protocol import (
    LONGEST_NAME,
    MOST_CALLS_A_STOP,
    Closing,
    Line,
    Opening,
    encode_arguments,
    short,
)
from arena.agents.outside.ending import END_STOP, with_an_ending
from arena.engine import Done, Refused, View
from arena.engine.registry import find_game
from arena.tournaments.plan import MatchPlan
from arena.tournaments.referee.referee import Referee, seat_tools
from arena.tournaments.store.stored_match import StoredMatch
from arena.tournaments.store.writer import RunWriter

# A guest among others is told that it is waiting for them, if the next stop takes longer than this.
_SECONDS_BEFORE_WAITING = 1.0


class Made(NamedTuple):
    tool: str
    arguments: Any
    answer: View | Refused


class GuestSeat:
    """One guest's seat in one match. A desk or an MCP server makes its calls."""

    # Set as the match begins, so that a page can show what the guest's own moves have changed.
    referee: Referee

    def __init__(self, run: RunWriter, plan: MatchPlan, name: str, stop_timeout: float | None = None) -> None:
        self.plan, self.name, self.folder = plan, name, run.folder
        self.seat = [occupant.entrant for occupant in plan.seats].index(name)
        self.game = find_game(plan.game, plan.revision)
        self.rules = plan.rules(self.game)
        self.tools = with_an_ending(seat_tools(self.game, self.game.options.model_validate(plan.options)))
        # None while no stop is open for it.
        self.opening: Opening | None = None
        # The calls of this stop.
        self.made: list[Made] = []
        # Counts the times that a stop has opened or closed, or the match has ended.
        self.changes = 0
        self.is_over = False
        # Whether the last of its stops to end did so by running past `stop_timeout`.
        self.ran_out_of_time = False
        self._run, self.stop_timeout = run, stop_timeout
        self._is_alone = sum(occupant.kind == "hosted" for occupant in plan.seats) == 1
        self._calls_key = plan.name if self._is_alone else f"{plan.name} {self.seat}"
        self._lock = asyncio.Lock()
        # Set while it has a stop open, and once the match is over or set aside.
        self._has_news = asyncio.Event()
        self._has_left = asyncio.Event()

    @property
    def stored_match(self) -> StoredMatch:
        match = self._run.match(self.plan.name)
        assert match is not None
        return match

    @property
    def anchors_matches(self) -> list[StoredMatch]:
        """The finished matches in which an anchor had this seat of the same world, among the house."""
        own = self.stored_match
        return [
            match
            for match in (self._run.finished() if own.format == "solo" else ())
            if (match.game, match.variant, match.seed) == (own.game, own.variant, own.seed)
            and match.seats[self.seat].kind == "anchor"
        ]

    @property
    def key(self) -> str:
        """A name for the match that doesn't give its seed away."""
        return str(self.stored_match.id)

    @property
    def is_waiting(self) -> bool:
        """Whether the match is going on without it."""
        return not self._has_news.is_set()

    def leave(self) -> None:
        """Note that the match is over, or has been set aside."""
        self.opening, self.made = None, []
        self.is_over = self.stored_match.status == "finished"
        self._has_left.set()
        self._announce()

    async def over(self) -> None:
        """Wait for the end of the match. Raises `Paused` if it is set aside."""
        await self._has_left.wait()
        self.check_not_set_aside()

    def check_not_set_aside(self) -> None:
        if self._has_left.is_set() and not self.is_over:
            raise Paused(self._run.commits.failure or "the match has stopped. Run the same command again.")

    async def ready(self) -> None:
        """Wait out a call that is running the clock. A guest that is alone also waits for its first stop."""
        async with self._lock:
            if self._is_alone:
                await self._has_news.wait()

    async def call(self, tool: str, arguments: dict[str, Any], stop: int | None = None) -> View | Refused:
        """Make a call for the guest.

        A call that ends the stop returns at the next, unless other entrants hold that up. `stop` guards
        against one that was meant for an earlier.
        """
        # A caller that hangs up must not leave the match between two stops.
        return await asyncio.shield(self._call(short(tool, LONGEST_NAME), encode_arguments(arguments), stop))

    async def play(self, line: Line, opening: Opening) -> Closing:
        self._line, self.made = line, []
        self._closing: asyncio.Future[Closing] = asyncio.get_running_loop().create_future()
        for tool, arguments in self._run.open_calls(self._calls_key, opening.stop):
            await self._make(tool, arguments)
        if not self._closing.done():
            self.opening = opening
            self._announce()
        if not (await asyncio.wait([self._closing], timeout=self.stop_timeout))[0]:
            async with self._lock:
                self._close(Closing("timeout", f"The stop ran past stop_timeout ({self.stop_timeout:g} s)."))
        return self._closing.result()

    async def forget(self, match: str) -> None:
        return

    async def _call(self, tool: str, arguments_json: str, stop: int | None) -> View | Refused:
        async with self._lock:
            if self._run.commits.failure:
                raise Paused(self._run.commits.failure)
            if self._has_left.is_set():
                self.check_not_set_aside()
                return Refused("match_over", "The match is over.")
            if self.opening is None or stop not in (None, self.opening.stop):
                return Refused("stop_ended", "That was meant for a stop that has ended, so it was dropped.")
            call = self._calls_key, self.opening.stop, tool, arguments_json
            await self._run.commits.write(partial(self._run.add_open_call, *call))
            answer = await self._make(tool, arguments_json)
            with suppress(TimeoutError):
                async with asyncio.timeout(None if self._is_alone else _SECONDS_BEFORE_WAITING):
                    await self._has_news.wait()
            self.check_not_set_aside()
            return answer

    async def _make(self, tool: str, arguments_json: str) -> View | Refused:
        answer: View | Refused = Done(message="Done.")
        try:
            if tool != END_STOP.name or END_STOP not in self.tools:
                answer = await self._line.call(tool, arguments_json)
        except Refused as refusal:
            answer = refusal
        except StopEnded:
            detail = f"More than {MOST_CALLS_A_STOP} tool calls in one stop."
            self._close(Closing("call_limit", detail))
            return Refused("call_limit", f"{detail} The stop has ended.")
        self.made.append(Made(tool, json.loads(arguments_json), answer))
        if isinstance(answer, View) and any(spec.ends_stop and spec.name == tool for spec in self.tools):
            self._close(Closing())
        return answer

    def _close(self, closing: Closing) -> None:
        if not self._closing.done():
            self._closing.set_result(closing)
            self.ran_out_of_time = closing.ending == "timeout"
            self.opening = None
            self.changes += 1
            self._has_news.clear()

    def _announce(self) -> None:
        self.changes += 1
        self._has_news.set()
