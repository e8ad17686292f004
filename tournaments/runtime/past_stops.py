"""Plays a seat's past stops again from the record, so that a new agent comes to hold what the old one held.

A second referee replays the match, and answers the agent's calls. Its model's replies come from the store, so
nothing is sent, paid for or recorded.
"""

import asyncio
import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import cast

from arena.agents.errors import Paused, StopEnded
from arena.agents.host.protocol import Closing, Host, Line
from arena.engine import View
from arena.engine.errors import quote
from arena.tournaments.plan import MatchPlan
from arena.tournaments.referee.referee import Referee
from arena.tournaments.referee.scoresheet import SeatTurn
from arena.tournaments.runtime.match_record import MatchRecord
from arena.tournaments.store.rows import CallRow, History


def unsaved_stops(plan: MatchPlan, history: History, seat: int) -> list[int]:
    """Return the match's stops that the seat's present agent finished, if no state of its is on record."""
    origin = plan.timeline and plan.timeline.origin
    first = origin.stop if origin and seat not in origin.states else 1
    finished = (turn for turn in history.turns.values() if turn.ending in ("done", "gave_up", "error"))
    stops = [turn.stop for turn in finished if turn.seat == seat and turn.stop >= first]
    return [] if seat in history.states else stops


async def play_again(
    live: Referee, record: MatchRecord, host: Host, seat: int, own_stops: Collection[int] | None
) -> str:
    """Have the host play these stops, or else the unsaved ones. Return any departure from the record."""
    history = await record.history()
    referee = Referee(live.game, live.plan, history, anchors_from_log=True)
    unsaved = unsaved_stops(live.plan, history, seat)
    last = max((stop for stop, each in history.turns if each == seat), default=0)
    while (number := referee.match.stop_number) <= last:
        own_stop = referee.sheet.stops[seat] + 1
        is_wanted = number in unsaved if own_stops is None else own_stop in own_stops
        for turn in referee.open_stop(again=seat if is_wanted else None):
            if turn.seat == seat and (departure := await _play_stop(referee, turn, history, record, host)):
                return f"at stop {number} of {live.plan.name} it {departure}"
        if number == last:
            break
        referee.close_stop()
        # A replay never waits for anything, so the other matches on this loop must be given their turn.
        await asyncio.sleep(0)
    return ""


async def _play_stop(
    referee: Referee, turn: SeatTurn, history: History, record: MatchRecord, host: Host
) -> str:
    seat, number = turn.seat, referee.match.stop_number
    logged, calls = history.turns[number, seat], history.calls.get((number, seat), [])
    replies = await record.model_calls(seat, number)
    opening = replace(referee.opening(turn), memory=logged.memory, recorded=replies, is_past=True)
    line, beyond = _PastLine(referee, turn, calls), ""
    try:
        await host.play(cast(Line, line), opening)
    except Paused as unanswered:
        beyond = str(unanswered)
    referee.finish(turn, Closing(logged.ending, conversation=history.conversations.get((number, seat))))
    if line.departure or len(turn.log) < len(calls):
        return line.departure or beyond or f"did not call {quote(calls[len(turn.log)].tool)}"
    # A stop that ran out of time was cut short, and so is this one.
    return "" if logged.ending == "timeout" else line.beyond or beyond


@dataclass
class _PastLine:
    """The part of a `Line` that a past stop uses. It takes only the calls that are on record."""

    _referee: Referee
    _turn: SeatTurn
    _calls: list[CallRow]
    # How a call differed from the record, or went on past its end.
    departure: str = ""
    beyond: str = ""

    async def call(self, tool: str, arguments_json: str) -> View:
        step = len(self._turn.log)
        if self.departure or not self._referee.match.is_deciding(self._turn.seat):
            raise StopEnded
        if step == len(self._calls):
            self.beyond = f"made a call to {quote(tool)} that is not on record"
            raise StopEnded
        try:
            return self._referee.take_call(self._turn, tool, json.loads(arguments_json))
        finally:
            made, logged = (
                f"{row.tool}({row.arguments})" for row in (self._turn.log[step], self._calls[step])
            )
            if made != logged:
                self.departure = f"called {quote(made)}, where the record has {quote(logged)}"
