"""Takes a referee through a match: asks hosts for their seats' turns, and stores the record in batches."""

import asyncio
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from arena.engine.registry import find_game
from arena.tournaments.plan import MatchPlan
from arena.tournaments.referee.referee import Referee
from arena.tournaments.referee.scoresheet import SeatTurn, StopRecord
from arena.tournaments.runtime.hosted_seats import EntrantPaused, HostedSeats, Hosting
from arena.tournaments.runtime.match_record import MatchRecord
from arena.tournaments.store.live import Waits
from arena.tournaments.store.rows import Batch, History, OutputRow

_SECONDS_BETWEEN_BATCHES = 0.5


class Diverged(Exception):
    """Raised when playing a stored match again does not give what the store holds."""


class PlaysMatches(Protocol):
    async def play(self, record: MatchRecord, plan: MatchPlan, history: History) -> None:
        """Referee a match to its end. Raises `HostLost` if the process that did so died."""

    def waits(self) -> Waits:
        """Return the seats that each match in flight waits for, as last heard."""


class Backend(PlaysMatches, Protocol):
    def hostings_of(self, plan: MatchPlan) -> Mapping[str, Hosting]:
        """Return how a match reaches its entrants, if it is played in the driver's own process."""


@dataclass(frozen=True)
class MatchRunner:
    """Plays any number of matches at once on one event loop, in the driver or in a match worker."""

    hostings: Mapping[str, Hosting]
    # Is given each match's referee as it is made. Whoever watches finds every earlier stop stored.
    watch: Callable[[Referee], None] | None = None
    # The matches in flight, by name. The runners of one process may share it.
    playing: dict[str, HostedSeats] = field(default_factory=dict)

    def waits(self) -> Waits:
        return waits_of(self.playing)

    def hostings_of(self, plan: MatchPlan) -> Mapping[str, Hosting]:
        return self.hostings

    async def play(self, record: MatchRecord, plan: MatchPlan, history: History) -> None:
        """Play a match to its end.

        A resumed match starts from its deal: anchors play again, and hosted turns come from the log.
        """
        referee = Referee(find_game(plan.game, plan.revision), plan, history)
        if self.watch:
            self.watch(referee)
        self.playing[plan.name] = hosted = HostedSeats(referee, self.hostings, record, history)
        try:
            await _Playing(referee, hosted, record, history).play(is_watched=self.watch is not None)
        except Exception:
            await hosted.release()
            raise
        finally:
            # A match that was cancelled may have been begun again by now.
            if self.playing.get(plan.name) is hosted:
                del self.playing[plan.name]
        await hosted.release()


def waits_of(playing: Mapping[str, HostedSeats]) -> Waits:
    return {name: waits for name, hosted in playing.items() if (waits := hosted.waits())}


class _Playing:
    def __init__(self, referee: Referee, hosted: HostedSeats, record: MatchRecord, history: History) -> None:
        self._referee = referee
        self._hosted = hosted
        self._record = record
        self._history = history
        self._batch = Batch()
        self._sent_at = time.monotonic()

    async def play(self, *, is_watched: bool) -> None:
        referee = self._referee
        while referee.match.stop:
            if turns := referee.open_stop():
                if is_watched:
                    await self._send()
                # When one seat pauses the others still finish, so that what they paid for is stored.
                for outcome in await asyncio.gather(*map(self._play_turn, turns), return_exceptions=True):
                    if isinstance(outcome, EntrantPaused):
                        # So that the record shows at which stop the match is paused.
                        await self._send()
                    if outcome is not None:
                        raise outcome
            self._add_stop(referee.close_stop())
            if referee.match.stop and time.monotonic() - self._sent_at > _SECONDS_BETWEEN_BATCHES:
                await self._send()
            # Anchors never wait for anything, so the other matches on this loop must be given their turn.
            await asyncio.sleep(0)
        self._batch.results = referee.results()
        await self._send()

    async def _play_turn(self, turn: SeatTurn) -> None:
        turn, closing = await self._hosted.play(turn)
        self._batch.turns.append(row := self._referee.finish(turn, closing))
        self._batch.calls += turn.log
        if closing.remembered:
            self._batch.memories += [(row.seat, row.stop, *item) for item in closing.remembered.written]
            self._batch.recalls += [(row.seat, row.stop, *recall) for recall in closing.remembered.read]
        if closing.output:
            self._batch.outputs.append(OutputRow(row.stop, row.seat, closing.output))
        if closing.conversation:
            self._batch.conversations.append((row.stop, row.seat, closing.conversation))
        if closing.state is not None:
            self._batch.states.append((row.seat, row.stop, closing.state))
        await self._send()

    def _add_stop(self, stop: StopRecord) -> None:
        if stop.number <= self._history.stops:
            if stop.checkpoint != self._history.checkpoints.get(stop.number):
                raise Diverged(f"By stop {stop.number} the match no longer replays to its stored hashes.")
            return
        for turn in stop.turns:
            if not turn.hosted:
                self._batch.calls += turn.log
                if turn.row and (stop.number, turn.seat) not in self._history.turns:
                    self._batch.turns.append(turn.row)
        self._batch.events += stop.event_rows
        if stop.checkpoint:
            self._batch.checkpoints.append(stop.checkpoint)

    async def _send(self) -> None:
        batch, self._batch = self._batch, Batch()
        batch.stops = max(self._referee.match.stop_number - 1, self._history.stops)
        batch.progress = float(self._referee.match.world.progress())
        await self._record.store(batch)
        self._sent_at = time.monotonic()
