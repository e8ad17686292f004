"""Tries each hosted entrant at a bounded cost, and stores nothing but that cost.

The first stop of a real match shows whether it can play. A sample of later stops shows what its play costs.
"""

import asyncio
import json
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing
from dataclasses import replace
from typing import Any, NamedTuple, cast

from arena.agents import LLMAgent
from arena.agents.host.agent_host import EntrantSpec
from arena.agents.host.protocol import Closing, Host, Line, Opening
from arena.agents.llm.tool_loop import UNUSABLE_CALL_CODES
from arena.agents.models.reading import as_meant
from arena.agents.models.tiers import is_flex
from arena.engine import BadInput, Refused, Tool, View
from arena.engine.streams import derive_seed
from arena.experiments.estimates.diagnosis import diagnose
from arena.experiments.estimates.habits import SeenStop
from arena.experiments.estimates.seat_load import Briefings, SeatLoad, size_of
from arena.experiments.estimates.trial_record import ENOUGH, FirstStop, TrialRecord
from arena.tournaments.plan import MatchPlan, Occupant, Timeline, house_occupant
from arena.tournaments.referee.referee import Referee
from arena.tournaments.referee.scoresheet import SeatTurn
from arena.tournaments.runtime.budgets import Ledger
from arena.tournaments.runtime.hosted_seats import EntrantPaused, HostedSeats, Hosting
from arena.tournaments.runtime.local_backend import local_backend
from arena.tournaments.store.rows import History
from arena.tournaments.store.writer import RunWriter

# How long an outage is waited out. The flex tier turns requests away as a matter of course.
_OUTAGE_SECONDS, _OUTAGE_SECONDS_AT_FLEX = 5, 60
# No further stop is begun once the later stops have taken so many requests.
_MOST_REQUESTS = 120
# A script plays a third of a seat's stops before the model takes over, but no more than these.
_MOST_STOPS_SKIPPED = 12
_MOST_DEALS = 8
# A longer text in a move is talk, which later briefings repeat.
_LONGEST_MOVE = 24
_PLAYED_OUT = ("done", "gave_up")


class Sample(NamedTuple):
    """The stops of one game that an entrant is to play."""

    # A match of the game in which it has a seat.
    plan: MatchPlan
    load: SeatLoad
    stops: int


async def try_entrants(
    specs: Iterable[EntrantSpec],
    samples: Mapping[str, Sequence[Sample]],
    ledger: Ledger,
    run: RunWriter | None,
) -> dict[str, TrialRecord]:
    """Try each entrant within the ledger's budgets, and charge each request to the `run`, if there is one.

    The first of an entrant's `samples` gives its first stop too.
    """
    records, tasks = {}, []
    for spec in specs:
        first = FirstStop(spec.source.load().play is LLMAgent.play)
        records[spec.name] = TrialRecord(spec.name, ledger, first, run)
        tasks.append(asyncio.create_task(_try_entrant(spec, samples[spec.name], records[spec.name])))
    try:
        for task in tasks:
            # So that a record is closed before an interruption reaches its requests.
            await asyncio.shield(task)
    finally:
        for record, task in zip(records.values(), tasks, strict=True):
            record.is_closed = True
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    return records


async def _try_entrant(spec: EntrantSpec, samples: Sequence[Sample], record: TrialRecord) -> None:
    first = record.first
    longest = _OUTAGE_SECONDS_AT_FLEX if is_flex(spec.settings) else _OUTAGE_SECONDS
    patience = {"outage_seconds": min(spec.settings.outage_seconds, longest)}
    on_trial = replace(spec, on_trial=True, settings=spec.settings.model_copy(update=patience))
    try:
        async with local_backend([on_trial]) as runner:
            trial = _Trial(spec, runner.hostings[spec.name], record)
            await trial.play_first_stop(samples[0])
            record.is_at_first_stop = False
            has_model = bool(spec.settings.model or spec.settings.price)
            if has_model and diagnose(first, spec.settings).ok and not first.lack_of_money:
                await trial.play_later_stops(samples)
    except BadInput as error:
        first.problem = str(error)


class _Trial:
    def __init__(self, spec: EntrantSpec, hosting: Hosting, record: TrialRecord) -> None:
        self._spec = spec
        self._hosting = hosting
        self._record = record

    async def play_first_stop(self, sample: Sample) -> None:
        first = self._record.first
        watcher = _Watcher(self._hosting.host, self._record, sample.load.game.tools)
        idle = [Occupant("idle", "anchor", "idle")] * len(sample.plan.seats)
        plan = self._alone(sample.plan, idle, self._own_seat(sample.plan))
        try:
            async with aclosing(self._play(plan, sample.load, replace(self._hosting, host=watcher))) as stops:
                closing = await anext(stops, None)
            if closing and closing.ending not in _PLAYED_OUT:
                first.problem = f"{closing.ending} at its first stop.\n{closing.detail.rstrip()}"
        except EntrantPaused as paused:
            first.problem = "" if paused.reason == ENOUGH else paused.reason

    async def play_later_stops(self, samples: Sequence[Sample]) -> None:
        """Play a stop of each game in turn, so that a trial which is cut short has seen them all."""
        record = self._record
        async with AsyncExitStack() as stack:
            waiting = deque(
                [
                    (await stack.enter_async_context(aclosing(self._typical_stops(sample))), sample.stops)
                    for sample in samples
                    if sample.stops
                ]
            )
            while waiting and sum(len(stop.requests) for stop in record.stops[1:]) < _MOST_REQUESTS:
                stops, wanted = waiting.popleft()
                try:
                    if await anext(stops, None) and wanted > 1:
                        waiting.append((stops, wanted - 1))
                except EntrantPaused as paused:
                    record.cut_short = record.cut_short or paused.reason
                    return
            if waiting:
                record.cut_short = f"it had made {_MOST_REQUESTS} requests."

    async def _typical_stops(self, sample: Sample) -> AsyncGenerator[Closing]:
        """Play one match after another, in a different seat each time, and as a rule from its middle."""
        load, game, own_seat = sample.load, sample.load.game, self._own_seat(sample.plan)
        house = [house_occupant(game, seat) for seat in range(game.seats)]
        # A class may rely on what it has kept from its first stop.
        is_from_start = load.length_depends_on_play or not self._record.first.is_tool_loop
        skipped = 0 if is_from_start else min(int(load.stops / 3), _MOST_STOPS_SKIPPED)
        for deal in range(_MOST_DEALS):
            dealt = replace(sample.plan, deal_seed=derive_seed("trial", sample.plan.deal_seed, deal))
            plan = self._alone(dealt, house, (own_seat + deal) % game.seats)
            played = 0
            async with aclosing(self._play(plan, load, self._hosting, skipped)) as stops:
                async for closing in stops:
                    played += 1
                    yield closing
            if load.length_depends_on_play:
                length = (played - load.idle_stops) / (load.stops - load.idle_stops)
                self._record.lengths.setdefault(game.name, []).append(length)

    async def _play(
        self, plan: MatchPlan, load: SeatLoad, hosting: Hosting, skipped: int = 0
    ) -> AsyncGenerator[Closing]:
        """Play a match, and yield after each of the entrant's stops. The house plays the `skipped` first."""
        seat, game = self._own_seat(plan), load.game
        scripted = (*plan.seats[:seat], house_occupant(game, 0), *plan.seats[seat + 1 :])
        referee = Referee(game, replace(plan, timeline=Timeline(scripted, (), 0)) if skipped else plan)
        hosted = HostedSeats(referee, {self._spec.name: hosting}, self._record, History())
        briefings, fixed = Briefings(game), load.fixed_size(self._spec.settings)
        try:
            while stop := referee.match.stop:
                is_due = referee.sheet.stops[seat] >= skipped and stop.round == 1
                if is_due and referee.occupants != plan.seats:
                    referee.hand_over(plan.seats)
                for turn in referee.open_stop():
                    earlier, is_first = len(briefings.stops), not referee.sheet.stops[seat]
                    briefed = briefings.add(turn.briefing, is_first=is_first, goes_on=stop.round > 1)
                    self._record.stops.append(seen := SeenStop(game.name, briefed, earlier, fixed))
                    turn, closing = await hosted.play(turn)
                    seen.notes = size_of(referee.finish(turn, closing).memory)
                    seen.spoken = 0 if game.notes else _talk_in(turn)
                    seen.is_whole = closing.ending in _PLAYED_OUT
                    yield closing
                referee.close_stop()
                # Scripts never wait, and other entrants' requests are in flight on this loop.
                await asyncio.sleep(0)
        finally:
            await hosted.release()

    def _own_seat(self, plan: MatchPlan) -> int:
        return [seat.entrant for seat in plan.seats].index(self._spec.name)

    def _alone(self, plan: MatchPlan, others: Sequence[Occupant], seat: int) -> MatchPlan:
        """Return the match from its deal, with the entrant in this `seat` and `others` in the rest."""
        own = plan.seats[self._own_seat(plan)]
        return replace(plan, timeline=None, seats=(*others[:seat], own, *others[seat + 1 :]))


def _talk_in(turn: SeatTurn) -> int:
    """Return the bytes of speech in a turn's moves. A rationale is private, and no briefing repeats it."""
    given = (each for _, arguments in turn.accepted for each in arguments.items())
    texts = (value for name, value in given if name != "rationale" and isinstance(value, str))
    return sum(size_of(text) for text in texts if len(text) > _LONGEST_MOVE)


class _Watcher:
    """Stands between the referee and the host, to see the calls and hold the stop open for a second step."""

    def __init__(self, host: Host, record: TrialRecord, tools: Iterable[Tool]) -> None:
        self._host = host
        self._record = record
        self._first = record.first
        self._enders = {tool.name: tool for tool in tools if tool.ends_stop}
        self._first_call_at: int | None = None

    async def play(self, line: Line, opening: Opening) -> Closing:
        self._line = line
        return await self._host.play(cast(Line, self), opening)

    async def forget(self, match: str) -> None:
        await self._host.forget(match)

    async def call(self, tool: str, arguments_json: str) -> View:
        try:
            self._keep_open(tool, json.loads(arguments_json))
            reply = await self._line.call(tool, arguments_json)
        except Refused as refusal:
            self._first.usable_calls += [] if refusal.code in UNUSABLE_CALL_CODES else [tool]
            raise
        self._first.usable_calls.append(tool)
        return reply

    def _keep_open(self, tool: str, arguments: Any) -> None:
        """Refuse a first call that would end the stop, so that the provider is also tried with a history."""
        step = len(self._first.replies)
        self._first_call_at = self._first_call_at or step
        would_end = tool in self._enders and isinstance(arguments, dict)
        if self._first.is_tool_loop and step == self._first_call_at and would_end:
            self._enders[tool].validate(as_meant(self._enders[tool].spec, arguments))
            self._record.stops[-1].is_whole = True
            raise Refused(
                "trial", "Nothing is wrong with the call. As a test of the connection, make it again."
            )

    def __getattr__(self, name: str) -> Any:
        return getattr(self._line, name)
