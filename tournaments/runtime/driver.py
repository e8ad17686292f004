"""Draws matches from the schedule, keeps a bounded number in flight, and sees each to an end."""

import asyncio
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress

from arena.agents.errors import Paused
from arena.agents.host.protocol import HostLost
from arena.tournaments.plan import MatchPlan
from arena.tournaments.runtime.hosted_seats import EntrantPaused
from arena.tournaments.runtime.match_runner import PlaysMatches
from arena.tournaments.runtime.pace import Pace
from arena.tournaments.runtime.progress import RunProgress
from arena.tournaments.runtime.recorder import MatchRecorder, Recorder
from arena.tournaments.store.live import Live, write_live

_SECONDS_BETWEEN_REPORTS = 0.25
_SECONDS_BETWEEN_LIVE_FILES = 1.0
# Deaths of a match's worker, with nothing stored in between, before the match is set aside.
_MOST_FRUITLESS_DEATHS = 5


class Driver:
    """Plays matches on a backend, and keeps a `RunProgress` up to date."""

    def __init__(self, recorder: Recorder, backend: PlaysMatches, progress: RunProgress) -> None:
        self._recorder = recorder
        self._backend = backend
        self._progress = progress
        self._in_flight: set[MatchRecorder] = set()
        # The shares played of the matches that have begun, but are neither finished nor in flight.
        self._set_aside = recorder.run.partly_played()
        self._written_at = time.monotonic()
        self._began_on = time.time()
        self._pace = Pace(self._played(), time.monotonic())

    async def play(
        self, plans: Iterator[MatchPlan], at_once: int, show: Callable[[RunProgress], None]
    ) -> None:
        """Play these matches, so many at once, until each has finished, failed or paused."""
        lanes = asyncio.gather(*(self._lane(plans) for _ in range(at_once)))
        try:
            while not lanes.done():
                await asyncio.wait([lanes], timeout=_SECONDS_BETWEEN_REPORTS)
                show(self._measure())
                self._tell_readers()
            await lanes
        finally:
            for record in self._in_flight:
                record.close()
            lanes.cancel()
            await asyncio.gather(lanes, return_exceptions=True)
            self._recorder.commits.commit()

    def _played(self) -> float:
        in_flight = sum(match.progress for match in self._in_flight)
        return self._progress.finished + in_flight + sum(self._set_aside.values())

    def _measure(self) -> RunProgress:
        self._progress.played = self._played()
        self._progress.spent_usd = sum(self._recorder.ledger.spent.values())
        self._progress.unpriced_requests = self._recorder.unpriced_requests
        self._progress.seconds_left = self._pace.seconds_left(
            self._progress.played, self._progress.total, time.monotonic()
        )
        return self._progress

    def _tell_readers(self) -> None:
        """Write down what the matches wait for, for `arena status` and `arena view`."""
        if time.monotonic() - self._written_at >= _SECONDS_BETWEEN_LIVE_FILES:
            self._written_at, heard = time.monotonic(), self._backend.waits()
            waits = {
                each.name: each.with_budgets(heard[each.name])
                for each in self._in_flight
                if each.name in heard
            }
            live = Live(self._began_on, time.time(), self._progress.seconds_left, waits)
            write_live(self._recorder.run.folder, live)

    async def _lane(self, plans: Iterator[MatchPlan]) -> None:
        paused = self._progress.paused
        for plan in plans:
            if self._progress.halted:
                return
            if paused.keys().isdisjoint(plan.hosted_entrants):
                try:
                    await self._play_match(plan)
                except Paused as pause:
                    await self._pause(pause)

    async def _play_match(self, plan: MatchPlan) -> None:
        deaths, stored_stops = 0, -1
        while opened := await self._recorder.open_match(plan):
            record, history = opened
            deaths = deaths + 1 if history.stops == stored_stops else 0
            stored_stops = history.stops
            self._in_flight.add(record)
            self._set_aside.pop(plan.name, None)
            try:
                if deaths >= _MOST_FRUITLESS_DEATHS:
                    raise Paused(f"the worker playing {plan.name} died {deaths} times in a row.")
                await self._backend.play(record, plan, history)
                break
            except HostLost:
                await record.set_aside("playing")
                await self._recorder.report(
                    "", "restart", "A match worker died. Its matches go on from the store."
                )
            except Paused:
                await record.set_aside("paused")
                raise
            except Exception:
                self._progress.failed.append(plan.name)
                await self._recorder.report("", "failed match", f"{plan.name}\n{traceback.format_exc()}")
                await record.set_aside("failed")
                return
            finally:
                record.close()
                self._in_flight.discard(record)
                self._set_aside[plan.name] = record.progress
        self._set_aside.pop(plan.name, None)
        self._progress.finished += 1

    async def _pause(self, pause: Paused) -> None:
        progress, failure = self._progress, self._recorder.commits.failure
        with suppress(Paused):
            if isinstance(pause, EntrantPaused) and not failure:
                if pause.entrant not in progress.paused:
                    progress.paused[pause.entrant] = pause.reason
                    await self._recorder.report(pause.entrant, "paused", pause.reason)
            elif not progress.halted:
                progress.halted = failure or str(pause)
                await self._recorder.report("", "paused", progress.halted)
