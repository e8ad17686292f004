"""Plays one match from stop to stop, and sends its record to the recorder in batches."""

import asyncio
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from arena.agents import Agent
from arena.agents.errors import Paused
from arena.agents.host.protocol import Closing
from arena.engine import Event, Game
from arena.engine.registry import find_game
from arena.tournaments.plan import MatchPlan
from arena.tournaments.referee.referee import Scoresheet, Visit
from arena.tournaments.referee.scripted_seats import ScriptedSeats, seatings
from arena.tournaments.runtime.hosted_seats import HostedSeats, Hosting
from arena.tournaments.store.rows import Batch, History, MatchRecord

_SECONDS_BETWEEN_BATCHES = 0.5


class Diverged(Exception):
    """Playing a stored match again did not give what the store holds."""


class Referee:
    """A resumed match starts from its deal too: anchors play again, and hosted turns come from the log."""

    def __init__(
        self,
        plan: MatchPlan,
        record: MatchRecord,
        history: History,
        hostings: Mapping[str, Hosting],
        *,
        game: Game | None = None,
        scripted_classes: Mapping[int, type[Agent]] | None = None,
        on_events: Callable[[list[Event]], None] | None = None,
    ) -> None:
        self.sheet = Scoresheet(game or find_game(plan.game), plan)
        seated = seatings(self.sheet)
        self._scripted = ScriptedSeats(self.sheet, seated, scripted_classes or {})
        self._hosted = HostedSeats(self.sheet, seated, hostings, record, history)
        self._record = record
        self._history = history
        self._on_events = on_events
        self._batch = Batch()
        self._sent_at = time.monotonic()

    async def play(self) -> None:
        try:
            while stop := self.sheet.match.stop:
                await self._play_stop(stop.seats)
                self._close_stop()
                if self.sheet.match.stop and time.monotonic() - self._sent_at > _SECONDS_BETWEEN_BATCHES:
                    await self._send()
                # Anchors never wait for anything, so the other matches on this loop must be given their turn.
                await asyncio.sleep(0)
        except Paused:
            await self._hosted.forget()
            raise
        self._batch.results = self.sheet.results()
        await self._send()
        await self._hosted.forget()

    async def _play_stop(self, seats: tuple[int, ...]) -> None:
        number = self.sheet.match.stop_number
        live = []
        for visit in map(self.sheet.begin, seats):
            turn = self._history.turns.get((number, visit.seat))
            leaving = self.sheet.plan.seats[visit.seat].entrant in self.sheet.plan.withdrawn
            if not visit.hosted:
                await self._scripted.play(visit)
            elif turn.ending == "withdrawn" if turn else leaving:
                handover, house = self.sheet.withdraw(visit)
                self._batch.turns += [] if turn else [handover]
                await self._scripted.play(house)
            elif turn:
                self.sheet.replay(visit, self._history.calls.get((number, visit.seat), []))
                self.sheet.finish(visit, Closing(turn.ending))
            else:
                live.append(visit)
        if live:
            # When one seat pauses the others still finish, so that what they paid for is stored.
            for outcome in await asyncio.gather(*map(self._play_hosted, live), return_exceptions=True):
                if outcome is not None:
                    raise outcome

    async def _play_hosted(self, visit: Visit) -> None:
        visit, closing = await self._hosted.play(visit)
        self._batch.turns.append(self.sheet.finish(visit, closing))
        self._batch.calls += visit.log
        if closing.remembered:
            place = visit.seat, self.sheet.match.stop_number
            self._batch.memories += [(*place, *item) for item in closing.remembered.written]
            self._batch.recalls += [(*place, *recall) for recall in closing.remembered.read]
        if closing.state is not None:
            self._batch.states[visit.seat] = closing.state
        await self._send()

    def _close_stop(self) -> None:
        number = self.sheet.match.stop_number
        resolution = self.sheet.close_stop()
        if self._on_events:
            self._on_events(resolution.events)
        if number <= self._history.stops:
            if resolution.checkpoint != self._history.checkpoints.get(number):
                raise Diverged(f"By stop {number} the match no longer replays to its stored hashes.")
            return
        self._batch.calls += resolution.scripted_calls
        self._batch.events += resolution.event_rows
        if resolution.checkpoint:
            self._batch.checkpoints.append(resolution.checkpoint)

    async def _send(self) -> None:
        batch, self._batch = self._batch, Batch()
        batch.stops = max(self.sheet.match.stop_number - 1, self._history.stops)
        batch.progress = self.sheet.match.world.progress()
        await self._record.store(batch)
        self._sent_at = time.monotonic()


@dataclass(frozen=True)
class Referees:
    """Referees any number of matches at once on one event loop, in the driver or in a match worker."""

    hostings: Mapping[str, Hosting]

    async def play(self, record: MatchRecord, plan: MatchPlan, history: History) -> None:
        await Referee(plan, record, history, self.hostings).play()
