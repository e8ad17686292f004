"""One stop of a seat that a model or a user's class plays, through outages and the death of its host."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from arena.agents.backoff import Backoff
from arena.agents.errors import Paused, StopEnded, Unavailable
from arena.agents.host.protocol import (
    LONGEST_REPORT,
    MOST_CALLS_A_STOP,
    Closing,
    Host,
    HostBlocked,
    HostLost,
    Opening,
    PastWanted,
    short,
)
from arena.agents.memory.episodes import Kept
from arena.agents.models.stored_calls import ModelCall
from arena.agents.waits import Cause, Delay
from arena.engine import Refused, View
from arena.tournaments.referee.referee import Referee
from arena.tournaments.referee.scoresheet import SeatTurn
from arena.tournaments.runtime.match_record import MatchRecord
from arena.tournaments.runtime.past_stops import play_again, unsaved_stops
from arena.tournaments.store.live import SeatWait, cause_of_pause
from arena.tournaments.store.rows import History, Place

RESTARTS_BEFORE_BLAME = 2
_FIRST_WAIT_SECONDS = 0.5


@dataclass(frozen=True)
class Hosting:
    """Where an entrant's agents run, and how long one of its outages is waited out."""

    host: Host
    outage_seconds: float
    # A shared process runs no code of the entrant's, whose fault its death then never is.
    is_shared: bool = False


class EntrantPaused(Paused):
    def __init__(self, entrant: str, reason: str) -> None:
        super().__init__(entrant, reason)
        self.entrant = entrant
        self.reason = reason


class HostedSeats:
    def __init__(
        self,
        referee: Referee,
        hostings: Mapping[str, Hosting],
        record: MatchRecord,
        history: History,
    ) -> None:
        self._referee = referee
        self._hostings = hostings
        self._record = record
        self._states = dict(history.states)
        self._kept = Counter(history.kept)
        self._model_calls = history.model_calls
        # Seats whose agent, as its host holds it, stands where the record does.
        self._in_step: set[int] = set()
        # Of the seats that have yet to end the open stop.
        self._delays: dict[int, Delay] = {}
        self._unsaved = {
            seat for seat in range(referee.game.seats) if unsaved_stops(referee.plan, history, seat)
        }

    async def play(self, turn: SeatTurn) -> tuple[SeatTurn, Closing]:
        """Have a seat's host play its stop, and return the turn that counts.

        After a rollback that is a new one.
        """
        self._delays[turn.seat] = delay = Delay()
        try:
            played = await self._play_through_outages(turn, delay)
        except EntrantPaused as paused:
            # The driver hears of the pause only once the other seats have ended the stop.
            delay.become(cause_of_pause(paused.reason), paused.reason)
            raise
        del self._delays[turn.seat]
        return played

    def waits(self) -> list[SeatWait]:
        """Return the seats that the open stop waits for."""
        stop, now = self._referee.match.stop_number, time.time()
        return [
            SeatWait(stop, seat, delay.cause, now - delay.seconds, delay.detail)
            for seat, delay in self._delays.items()
        ]

    async def release(self) -> None:
        """Have the hosts drop this match's agents."""
        for entrant in self._referee.plan.hosted_entrants:
            await self._hostings[entrant].host.forget(self._referee.seatings[0].match)

    async def _play_through_outages(self, turn: SeatTurn, delay: Delay) -> tuple[SeatTurn, Closing]:
        seat = turn.seat
        entrant = self._referee.plan.seats[seat].entrant
        hosting = self._hostings[entrant]
        paid_for = self._model_calls.pop((self._referee.match.stop_number, seat), [])
        backoff, deaths = Backoff(_FIRST_WAIT_SECONDS, hosting.outage_seconds), 0
        while True:
            began = time.monotonic()
            try:
                return turn, await self._try(hosting.host, turn, paid_for)
            except HostLost as lost:
                turn = self._referee.roll_back(turn)
                deaths += 1
                if isinstance(lost, HostBlocked):
                    return turn, Closing("timeout", str(lost))
                if deaths > RESTARTS_BEFORE_BLAME and hosting.is_shared:
                    raise EntrantPaused(entrant, f"its process died {deaths} times. {lost}") from None
                if deaths > RESTARTS_BEFORE_BLAME:
                    return turn, Closing("crash", f"The agent's process died {deaths} times. {lost}")
                delay.become("outage", "Its process died, and is being started again.")
                await self._record.report(seat, "restart", "Its process died, so a stop was begun again.")
            except Unavailable as unavailable:
                turn = self._referee.roll_back(turn)
                delay.become("outage", short(unavailable, LONGEST_REPORT))
                await self._record.report(seat, "outage", str(unavailable))
                if (wait := backoff.wait_after(time.monotonic() - began, unavailable.retry_after)) is None:
                    raise EntrantPaused(entrant, f"still unavailable: {unavailable}") from None
                await asyncio.sleep(wait)
            except Paused as paused:
                raise EntrantPaused(entrant, str(paused)) from None

    async def _try(self, host: Host, turn: SeatTurn, paid_for: list[ModelCall]) -> Closing:
        seat = turn.seat
        opening = replace(
            self._referee.opening(turn),
            state=self._states.get(seat),
            recorded=tuple(paid_for),
            afresh=seat not in self._in_step,
            past=self._referee.past(turn, self._kept[seat]),
            has_unsaved_past=seat in self._unsaved,
        )
        self._in_step.discard(seat)
        line = _Line(self._referee, turn, self._record, paid_for.append, self._delays[seat])
        try:
            closing = await self._play_on(host, line, opening)
        finally:
            await line._hang_up()
        if line._fault:
            raise line._fault
        if closing.declared:
            await self._record.declare(seat, closing.declared)
        self._unsaved.discard(seat)
        if closing.remembered:
            self._kept[seat] += len(closing.remembered.written)
        if closing.state is not None:
            self._in_step.add(seat)
            self._states[seat] = closing.state
        return closing

    async def _play_on(self, host: Host, line: "_Line", opening: Opening) -> Closing:
        """Play the stop, and before it any past ones that the host wants for a new agent."""
        while True:
            try:
                return await host.play(line, opening)
            except PastWanted as wanted:
                departure = None
                # A host that wants the past in the middle of it has been restarted, and must ask anew.
                with suppress(PastWanted):
                    departure = await play_again(
                        self._referee, self._record, host, opening.seating.seat, wanted.stops
                    )
                opening = replace(opening, departure=departure)


@dataclass
class _Line:
    """Its public methods are all that an entrant can reach, and they act for one seat at one stop."""

    _referee: Referee
    _turn: SeatTurn
    _record: MatchRecord
    _keep: Callable[[ModelCall], None]
    _delay: Delay
    _tickets: set[int] = field(default_factory=set)
    _open: bool = True
    # An error in the world's own code. It fails the match, and is not the entrant's to catch or to pay for.
    _fault: Exception | None = None

    def __post_init__(self) -> None:
        self._stop = self._referee.match.stop_number
        # Whether the delay is one that the host has told of, and so one whose end it will tell of too.
        self._is_told = False

    async def call(self, tool: str, arguments_json: str) -> View:
        deciding = self._open and self._referee.match.is_deciding(self._turn.seat)
        if not deciding or self._turn.calls >= MOST_CALLS_A_STOP:
            raise StopEnded
        self._note_progress()
        arguments = json.loads(arguments_json)
        try:
            return self._referee.take_call(self._turn, tool, arguments)
        except Refused:
            raise
        except Exception as error:
            self._fault, self._open = error, False
            raise StopEnded from None

    async def memories(self) -> list[Kept]:
        return await self._record.memories(self._turn.seat)

    async def cached(self, request: str, occurrence: int) -> ModelCall | None:
        return await self._record.cached(self._place, request, occurrence)

    async def reserve(self, worst_case_usd: float) -> int:
        # The ledger grants the money even if the host dies meanwhile, so someone must stay to give it back.
        return await asyncio.shield(self._reserve(worst_case_usd))

    async def settle(self, ticket: int, call: ModelCall, texts: dict[str, str]) -> None:
        self._tickets.discard(ticket)
        self._keep(call)
        if not call.was_dropped:
            self._note_progress()
        await self._record.settle(ticket, self._place, call, texts)

    async def release(self, ticket: int, reason: str) -> None:
        self._tickets.discard(ticket)
        await self._record.release(ticket)
        if reason:
            await self._record.report(self._turn.seat, "failed request", reason)

    async def warn(self, text: str) -> None:
        await self._record.report(self._turn.seat, "warning", text)

    async def delayed(self, cause: Cause, detail: str, seconds: float) -> None:
        if self._open:
            if cause != self._delay.cause:
                self._delay.began_at = time.monotonic() - seconds
            self._delay.cause, self._delay.detail, self._is_told = cause, detail, True

    def _note_progress(self) -> None:
        """Count the seat's wait from now, since it has just had a reply or made a call."""
        if self._open:
            self._delay.began_at = time.monotonic()
            if not self._is_told:
                self._delay.become("play")

    @property
    def _place(self) -> Place:
        return Place(self._stop, self._turn.seat, self._turn.calls)

    async def _reserve(self, worst_case_usd: float) -> int:
        ticket = await self._record.reserve(self._turn.seat, worst_case_usd)
        if not self._open:
            await self._record.release(ticket)
            raise StopEnded
        self._tickets.add(ticket)
        return ticket

    async def _hang_up(self) -> None:
        self._open = False
        while self._tickets:
            await self._record.release(self._tickets.pop())
