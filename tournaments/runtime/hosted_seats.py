"""One stop of a seat that a model or a user's class plays, through outages and the death of its host."""

import asyncio
import json
import random
import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from arena.agents.agent import Seating
from arena.agents.errors import Paused, StopEnded, Unavailable
from arena.agents.host.protocol import MOST_CALLS_A_STOP, Closing, Host, HostBlocked, HostLost, Opening
from arena.agents.memory.episodes import Kept
from arena.agents.models.stored_calls import ModelCall
from arena.engine import View
from arena.tournaments.referee.referee import Scoresheet, Visit
from arena.tournaments.store.rows import History, MatchRecord, Place

RESTARTS_BEFORE_BLAME = 2
_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.5, 60.0


@dataclass(frozen=True)
class Hosting:
    """Where an entrant's agents run, and how long one of its outages is waited out."""

    host: Host
    outage_seconds: float


class EntrantPaused(Paused):
    def __init__(self, entrant: str, reason: str) -> None:
        super().__init__(entrant, reason)
        self.entrant = entrant
        self.reason = reason


class HostedSeats:
    def __init__(
        self,
        sheet: Scoresheet,
        seated: list[Seating],
        hostings: Mapping[str, Hosting],
        record: MatchRecord,
        history: History,
    ) -> None:
        self._sheet = sheet
        self._seated = seated
        self._hostings = hostings
        self._record = record
        self._states = dict(history.states)
        self._kept = Counter(history.kept)
        self._model_calls = history.model_calls
        # Seats whose agent, as its host holds it, stands where the record does.
        self._in_step: set[int] = set()

    async def play(self, visit: Visit) -> tuple[Visit, Closing]:
        """Returns the visit that counts: after a rollback it is a new one."""
        seat = visit.seat
        entrant = self._sheet.plan.seats[seat].entrant
        hosting = self._hostings[entrant]
        paid_for = self._model_calls.pop((self._sheet.match.stop_number, seat), [])
        outage, deaths = _Outage(hosting.outage_seconds), 0
        while True:
            try:
                return visit, await self._try(hosting.host, visit, paid_for)
            except HostLost as lost:
                visit = self._sheet.roll_back(visit)
                deaths += 1
                if isinstance(lost, HostBlocked):
                    return visit, Closing("timeout", str(lost))
                if deaths > RESTARTS_BEFORE_BLAME:
                    return visit, Closing("crash", f"The agent's process died {deaths} times. {lost}")
                await self._record.report(seat, "restart", "Its process died, so a stop was begun again.")
            except Unavailable as unavailable:
                visit = self._sheet.roll_back(visit)
                await self._record.report(seat, "outage", str(unavailable))
                if not await outage.wait(unavailable.retry_after):
                    raise EntrantPaused(entrant, f"still unavailable: {unavailable}") from None
            except Paused as paused:
                raise EntrantPaused(entrant, str(paused)) from None

    async def forget(self) -> None:
        for entrant in self._sheet.plan.hosted_entrants:
            await self._hostings[entrant].host.forget(self._seated[0].match)

    async def _try(self, host: Host, visit: Visit, paid_for: list[ModelCall]) -> Closing:
        seat = visit.seat
        own_stop = self._sheet.tallies[seat].stops + 1
        opening = Opening(
            self._seated[seat],
            own_stop,
            visit.briefing,
            visit.memory,
            self._states.get(seat),
            tuple(paid_for),
            afresh=seat not in self._in_step,
            past=self._sheet.past(visit, self._kept[seat]),
        )
        self._in_step.discard(seat)
        line = _Line(self._sheet, visit, self._record, paid_for.append)
        try:
            closing = await host.play(line, opening)
        finally:
            await line._hang_up()
        if closing.remembered:
            self._kept[seat] += len(closing.remembered.written)
        if closing.state is not None:
            self._in_step.add(seat)
            self._states[seat] = closing.state
        return closing


@dataclass
class _Line:
    """Its public methods are all that an entrant can reach, and they act for one seat at one stop."""

    _sheet: Scoresheet
    _visit: Visit
    _record: MatchRecord
    _keep: Callable[[ModelCall], None]
    _tickets: set[int] = field(default_factory=set)
    _open: bool = True

    def __post_init__(self) -> None:
        self._stop = self._sheet.match.stop_number

    async def call(self, tool: str, arguments_json: str) -> View:
        deciding = self._open and self._sheet.match.is_deciding(self._visit.seat)
        if not deciding or self._visit.calls >= MOST_CALLS_A_STOP:
            raise StopEnded
        return self._sheet.take_call(self._visit, tool, json.loads(arguments_json))

    async def memories(self) -> list[Kept]:
        return await self._record.memories(self._visit.seat)

    async def cached(self, request: str, occurrence: int) -> ModelCall | None:
        return await self._record.cached(self._visit.seat, request, occurrence)

    async def reserve(self, worst_case_usd: float) -> int:
        # The ledger grants the money even if the host dies meanwhile, so someone must stay to give it back.
        return await asyncio.shield(self._reserve(worst_case_usd))

    async def settle(self, ticket: int, call: ModelCall, texts: dict[str, str]) -> None:
        self._tickets.discard(ticket)
        self._keep(call)
        await self._record.settle(ticket, Place(self._stop, self._visit.seat, self._visit.calls), call, texts)

    async def release(self, ticket: int, reason: str) -> None:
        self._tickets.discard(ticket)
        await self._record.release(ticket)
        await self._record.report(self._visit.seat, "failed request", reason)

    async def warn(self, text: str) -> None:
        await self._record.report(self._visit.seat, "warning", text)

    async def _reserve(self, worst_case_usd: float) -> int:
        ticket = await self._record.reserve(self._visit.seat, worst_case_usd)
        if not self._open:
            await self._record.release(ticket)
            raise StopEnded
        self._tickets.add(ticket)
        return ticket

    async def _hang_up(self) -> None:
        self._open = False
        while self._tickets:
            await self._record.release(self._tickets.pop())


class _Outage:
    def __init__(self, patience_seconds: float) -> None:
        self._patience = patience_seconds
        self._began: float | None = None
        self._backoff = _FIRST_WAIT_SECONDS

    async def wait(self, retry_after: float | None) -> bool:
        """Sleep until the next try, or return False if that would be past all patience."""
        self._began = self._began or time.monotonic()
        seconds = self._backoff * random.uniform(0.5, 1) if retry_after is None else retry_after
        self._backoff = min(2 * self._backoff, _LONGEST_WAIT_SECONDS)
        if time.monotonic() + seconds - self._began > self._patience:
            return False
        await asyncio.sleep(seconds)
        return True
