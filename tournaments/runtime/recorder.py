"""The only writer of the run store, and the keeper of its budgets. It lives and dies with the driver."""

import time
from collections.abc import Callable
from functools import partial

from arena.agents.errors import Paused
from arena.agents.memory.episodes import Kept
from arena.agents.models.stored_calls import ModelCall
from arena.engine.errors import quote
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan
from arena.tournaments.runtime.budgets import open_ledger
from arena.tournaments.runtime.reply_cache import ReplyCache
from arena.tournaments.store.live import SeatWait
from arena.tournaments.store.reader import model_calls_behind
from arena.tournaments.store.rows import Batch, History, Place, TurnRow
from arena.tournaments.store.stored_match import StoredMatch
from arena.tournaments.store.writer import RunWriter

_MONEY_HELD = "What is left of it is set aside for requests in flight."


class Recorder:
    def __init__(
        self, run: RunWriter, tournament: Tournament, cache: ReplyCache | None, warn: Callable[[str], None]
    ) -> None:
        self.run = run
        self.cache = cache
        self.commits = run.commits
        spend = run.spend()
        self.ledger = open_ledger(tournament, run.spent_on_trials(), spend)
        self.unpriced_requests = sum(each.unpriced_requests for each in spend.values())
        self._warn = warn
        self._warned: set[tuple[str, str]] = set()
        self._models = dict(run.reported_models())

    async def open_match(self, plan: MatchPlan) -> tuple["MatchRecorder", History] | None:
        """Add a match to the run, or find it there, and return its record.

        Return None if it is finished, as it may be when a worker dies just after storing the result.
        """

        def enter() -> tuple[MatchRecorder, History] | None:
            is_new = self.run.add_match(plan)
            match = self.run.match(plan.name)
            if match is None or match.status == "finished":
                return None
            self.run.set_status(match.id, "playing")
            history = History() if is_new and not plan.timeline else match.history()
            return MatchRecorder(self, match, plan), history

        return await self.commits.write(enter)

    async def report(self, entrant: str, kind: str, text: str) -> None:
        self.warn_once(entrant, text if kind == "warning" else kind, f"{kind}: {text}")
        await self.commits.write(partial(self.run.add_incident, entrant, kind, text))

    def warn_once(self, entrant: str, topic: str, text: str) -> None:
        """Warn the user, unless this entrant has had a warning on this topic."""
        if (entrant, topic) not in self._warned:
            self._warned.add((entrant, topic))
            self._warn(f"{entrant}: {text}" if entrant else text)

    async def note_model(self, entrant: str, model: str) -> None:
        before, self._models[entrant] = self._models.get(entrant, model), model
        if before != model:
            await self.report(
                entrant, "model changed", f"The provider reported {before!r}, and now {model!r}."
            )


class MatchRecorder:
    """The `MatchRecord` of one match, for as long as one runner plays it."""

    def __init__(self, recorder: Recorder, match: StoredMatch, plan: MatchPlan) -> None:
        self.progress = match.progress
        self._recorder = recorder
        self._run = recorder.run
        self._match = match
        self._plan = plan
        self._tickets: set[int] = set()
        self._closed = False
        # Each request that is queued at the ledger: its seat, and since when.
        self._reserving: list[tuple[int, float]] = []

    @property
    def name(self) -> str:
        return self._plan.name

    def with_budgets(self, waits: list[SeatWait]) -> list[SeatWait]:
        """Return the match's waits, with the budget as the cause where it is. Only the driver knows that."""
        held = dict(reversed(self._reserving))
        return [
            wait._replace(cause="budget", since=held[wait.seat], detail=_MONEY_HELD)
            if wait.seat in held
            else wait
            for wait in waits
        ]

    async def store(self, batch: Batch) -> None:
        await self._run.commits.write(partial(self._run.add_batch, self._match.id, batch))
        # A resumed match goes over its stored stops again.
        self.progress = max(self.progress, batch.progress)
        for turn in batch.turns:
            if turn.ending not in ("done", "withdrawn"):
                self._warn_of(turn)

    async def memories(self, seat: int) -> list[Kept]:
        return self._match.memories(seat)

    async def history(self) -> History:
        return self._match.history()

    async def model_calls(self, seat: int, stop: int) -> list[ModelCall]:
        return model_calls_behind(self._match, seat, stop)

    async def cached(self, place: Place, request: str, occurrence: int) -> ModelCall | None:
        cache = self._recorder.cache
        return cache.find(self._plan, place, request, occurrence) if cache else None

    async def reserve(self, seat: int, worst_case_usd: float) -> int:
        self._reserving.append(queued := (seat, time.time()))
        try:
            ticket = await self._recorder.ledger.reserve(self._entrant(seat), worst_case_usd)
        finally:
            self._reserving.remove(queued)
        # A reply that can't be stored would be paid for and lost.
        if refusal := "the match was set aside." if self._closed else self._run.commits.failure:
            self._recorder.ledger.release(ticket)
            raise Paused(refusal)
        self._tickets.add(ticket)
        return ticket

    async def settle(self, ticket: int, place: Place, call: ModelCall, texts: dict[str, str]) -> None:
        recorder, entrant = self._recorder, self._entrant(place.seat)
        # Or one Ctrl-C could use up a budget, on the worst cases of all the requests in flight.
        if self._closed and call.was_dropped:
            return
        self._tickets.discard(ticket)
        recorder.ledger.settle(ticket, entrant, call.cost_usd or 0)
        recorder.unpriced_requests += call.cost_usd is None
        await self._run.commits.write(
            partial(self._run.add_model_call, self._match.id, entrant, place, call, texts)
        )
        if recorder.cache:
            recorder.cache.add(self._plan, place, call)
        if call.model and not call.embedding:
            await recorder.note_model(entrant, call.model)

    async def release(self, ticket: int) -> None:
        self._tickets.discard(ticket)
        self._recorder.ledger.release(ticket)

    async def declare(self, seat: int, declared: str) -> None:
        """Keep what a service says that it is. Raises `Paused` if it has said otherwise before."""
        entrant = self._entrant(seat)
        if (first := self._run.declarations().get(entrant)) is None:
            await self._run.commits.write(partial(self._run.add_declaration, entrant, declared))
        elif first != declared:
            raise Paused(
                f"its service was {quote(first)}, and is now {quote(declared)}. Serve the earlier version to "
                "go on, or enter this one under a new name."
            )

    async def report(self, seat: int, kind: str, text: str) -> None:
        await self._recorder.report(self._entrant(seat), kind, text)

    def close(self) -> None:
        """Free the reservations that the runner has left behind, and refuse any more."""
        self._closed = True
        while self._tickets:
            self._recorder.ledger.release(self._tickets.pop())

    async def set_aside(self, status: str) -> None:
        """Close a match that ended without a result, and store its status."""
        self.close()
        await self._run.commits.write(partial(self._run.set_status, self._match.id, status))

    def _entrant(self, seat: int) -> str:
        return self._plan.seats[seat].entrant

    def _warn_of(self, turn: TurnRow) -> None:
        place = f"stop {turn.stop} of {self._plan.name}, seat {turn.seat}"
        text = f"lost {place} ({turn.ending}). Others like it are counted, not shown.\n{turn.detail.rstrip()}"
        self._recorder.warn_once(self._entrant(turn.seat), turn.ending, text)
