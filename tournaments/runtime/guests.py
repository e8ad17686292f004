"""Plays the matches that have guests in the driver's own process, where their desks can reach them."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from arena.engine.errors import BadInput, quote
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan
from arena.tournaments.referee.referee import Referee
from arena.tournaments.runtime.guest_seat import GuestSeat
from arena.tournaments.runtime.hosted_seats import HostedSeats, Hosting
from arena.tournaments.runtime.match_record import MatchRecord
from arena.tournaments.runtime.match_runner import Backend, MatchRunner, waits_of
from arena.tournaments.store.live import SeatWait, Waits
from arena.tournaments.store.rows import History
from arena.tournaments.store.writer import RunWriter

# Serves a seat to its guest, and returns when the guest has seen the match out. It is also given an event
# that is set once the run has played all that it will. An error that it raises ends the run.
Attend = Callable[[GuestSeat, asyncio.Event], Coroutine[Any, Any, None]]
_ELSEWHERE = "They have another match to finish first."


class WithGuests:
    """A backend that seats the guests, and leaves the other entrants and matches to another."""

    def __init__(
        self,
        backend: Backend,
        run: RunWriter,
        tournament: Tournament,
        attend: Callable[[GuestSeat], asyncio.Task[None]],
    ) -> None:
        self._backend, self._run, self._tournament, self._attend = backend, run, tournament, attend
        self._is_busy: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._attending: dict[str, asyncio.Task[None]] = {}
        self._playing: dict[str, HostedSeats] = {}
        self._queued: Waits = {}

    def waits(self) -> Waits:
        return self._backend.waits() | waits_of(self._playing) | self._queued

    async def play(self, record: MatchRecord, plan: MatchPlan, history: History) -> None:
        if not (names := sorted(plan.hosted_entrants & self._tournament.guests)):
            return await self._backend.play(record, plan, history)
        async with AsyncExitStack() as stack:
            # A guest plays one match at a time. Taken in one order, the locks can't block each other.
            for name in names:
                seat = [occupant.entrant for occupant in plan.seats].index(name)
                self._queued[plan.name] = [SeatWait(history.stops + 1, seat, "play", time.time(), _ELSEWHERE)]
                await stack.enter_async_context(self._is_busy[name])
                del self._queued[plan.name]
            guests = [await self._seat(plan, name) for name in names]

            @stack.push
            def leave(error: type[BaseException] | None, *_: object) -> None:
                # A run that is cancelled takes its desks with it.
                for guest in guests if error is not asyncio.CancelledError else ():
                    guest.leave()

            def watch(referee: Referee) -> None:
                for guest in guests:
                    guest.referee = referee

            hostings = {guest.name: Hosting(guest, 0) for guest in guests}
            runner = MatchRunner({**self._backend.hostings_of(plan), **hostings}, watch, self._playing)
            return await runner.play(record, plan, history)

    async def _seat(self, plan: MatchPlan, name: str) -> GuestSeat:
        # The desk of its last match must first give up the address.
        if earlier := self._attending.get(name):
            await asyncio.wait([earlier])
        guest = GuestSeat(self._run, plan, name, self._tournament.entrants[name].stop_timeout)
        self._attending[name] = self._attend(guest)
        return guest


@asynccontextmanager
async def receiving(attend: Attend) -> AsyncIterator[Callable[[GuestSeat], asyncio.Task[None]]]:
    """Yield what starts to attend a guest. On leaving, wait until every guest has been seen out."""
    is_played = asyncio.Event()
    try:
        async with asyncio.TaskGroup() as group:
            yield lambda guest: group.create_task(attend(guest, is_played))
            is_played.set()
    except BaseExceptionGroup as errors:
        raise errors.exceptions[0] from errors.exceptions[0].__cause__


async def turn_away(guest: GuestSeat, is_played: asyncio.Event) -> None:
    raise BadInput(f"{quote(guest.name)} is a person, and this command opens no desk. Use `arena run`.")
