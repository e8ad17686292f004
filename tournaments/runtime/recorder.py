"""The only writer of the run store, and the keeper of its ledger. It lives and dies with the driver."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any, TypeVar

from arena.agents.errors import Paused
from arena.agents.memory.episodes import Kept
from arena.agents.models.stored_calls import ModelCall
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan
from arena.tournaments.runtime.budgets import Ledger
from arena.tournaments.store.reader import load_history, load_memories
from arena.tournaments.store.replies import ReplyCache
from arena.tournaments.store.rows import Batch, History, Place, ResultRow, TurnRow
from arena.tournaments.store.writer import Writer

T = TypeVar("T")

_SET_RESULT = "UPDATE seats SET {} WHERE match = ? AND seat = ?".format(
    ", ".join(f"{column} = ?" for column in ResultRow._fields[1:])
)


class Recorder:
    def __init__(
        self,
        db: sqlite3.Connection,
        tournament: Tournament,
        cache: ReplyCache | None,
        warn: Callable[[str], None],
    ) -> None:
        self.db = db
        self._cache = cache
        self.writer = Writer(db)
        spent = db.execute("SELECT entrant, total(cost_usd) FROM model_calls GROUP BY entrant").fetchall()
        budgets = {name: entrant.budget_usd for name, entrant in tournament.entrants.items()}
        self.ledger = Ledger(tournament.file.budget_usd, budgets, dict(spent))
        (self.unpriced_requests,) = db.execute(
            "SELECT count(*) - count(cost_usd) FROM model_calls"
        ).fetchone()
        self._warn = warn
        self._warned: set[tuple[str, str]] = set()
        latest = db.execute(
            """SELECT entrant, model, max(id) FROM model_calls
               WHERE model != '' AND NOT embedding GROUP BY entrant"""
        )
        self._models = {entrant: model for entrant, model, _ in latest}

    async def open_match(self, plan: MatchPlan) -> tuple["MatchRecorder", History] | None:
        """None if it is finished, as it may be when a worker dies just after storing the result."""

        def enter() -> tuple[int, History] | None:
            found = self.db.execute("SELECT id, status FROM matches WHERE name = ?", (plan.name,)).fetchone()
            if found is None:
                return _insert_match(self.db, plan), History()
            if found["status"] == "finished":
                return None
            self.db.execute("UPDATE matches SET status = 'playing' WHERE id = ?", (found[0],))
            return found[0], load_history(self.db, found[0])

        entered = await self.writer.write(enter)
        return entered and (MatchRecorder(self, entered[0], plan), entered[1])

    async def report(self, entrant: str, kind: str, text: str) -> None:
        self.warn_once(entrant, text if kind == "warning" else kind, f"{kind}: {text}")
        await self.writer.write(
            lambda: self.db.execute(
                """INSERT INTO incidents VALUES (?, ?, ?, 1, ?)
                   ON CONFLICT DO UPDATE SET count = count + 1, last_seen = excluded.last_seen""",
                (entrant, kind, text, _now()),
            )
        )

    def warn_once(self, entrant: str, topic: str, text: str) -> None:
        """The first of a kind reaches the terminal. All of them reach the store."""
        if (entrant, topic) not in self._warned:
            self._warned.add((entrant, topic))
            self._warn(f"{entrant}: {text}" if entrant else text)

    def use_cache(self, action: Callable[[ReplyCache], T]) -> T | None:
        """A cache that fails costs money, but must not cost the run."""
        try:
            return action(self._cache) if self._cache else None
        except sqlite3.Error as error:
            self.warn_once("", "reply cache", f"The reply cache failed, and is passed over: {error}.")
            return None

    async def note_model(self, entrant: str, model: str) -> None:
        before, self._models[entrant] = self._models.get(entrant, model), model
        if before != model:
            await self.report(
                entrant, "model changed", f"The provider reported {before!r}, and now {model!r}."
            )


class MatchRecorder:
    """The `MatchRecord` of one match, for as long as one referee plays it."""

    def __init__(self, recorder: Recorder, match: int, plan: MatchPlan) -> None:
        self.progress = 0.0
        self._recorder = recorder
        self._db = recorder.db
        self._match = match
        self._plan = plan
        self._tickets: set[int] = set()
        self._closed = False

    async def store(self, batch: Batch) -> None:
        await self._recorder.writer.write(lambda: self._insert_batch(batch))
        self.progress = batch.progress
        for turn in batch.turns:
            if turn.ending not in ("done", "withdrawn"):
                self._warn_of(turn)

    async def memories(self, seat: int) -> list[Kept]:
        return load_memories(self._db, self._match, seat)

    async def cached(self, seat: int, request: str, occurrence: int) -> ModelCall | None:
        entrant = self._entrant(seat)
        return self._recorder.use_cache(
            lambda cache: cache.find(entrant, self._plan.repeat, request, occurrence)
        )

    async def reserve(self, seat: int, worst_case_usd: float) -> int:
        ticket = await self._recorder.ledger.reserve(self._entrant(seat), worst_case_usd)
        # A reply that can't be stored would be paid for and lost.
        if refusal := "the match was set aside." if self._closed else self._recorder.writer.failure:
            self._recorder.ledger.release(ticket)
            raise Paused(refusal)
        self._tickets.add(ticket)
        return ticket

    async def settle(self, ticket: int, place: Place, call: ModelCall, texts: dict[str, str]) -> None:
        entrant = self._entrant(place.seat)

        def insert() -> None:
            self._db.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", texts.items())
            _insert(
                self._db,
                "model_calls",
                [(None, self._match, place.stop, place.seat, entrant, *call, place.step)],
            )

        self._tickets.discard(ticket)
        self._recorder.ledger.settle(ticket, entrant, call.cost_usd or 0)
        self._recorder.unpriced_requests += call.cost_usd is None
        await self._recorder.writer.write(insert)
        self._recorder.use_cache(lambda cache: cache.add(entrant, self._plan.repeat, call))
        if call.model and not call.embedding:
            await self._recorder.note_model(entrant, call.model)

    async def release(self, ticket: int) -> None:
        self._tickets.discard(ticket)
        self._recorder.ledger.release(ticket)

    async def report(self, seat: int, kind: str, text: str) -> None:
        await self._recorder.report(self._entrant(seat), kind, text)

    def close(self) -> None:
        """The referee has gone, and may have left reservations, or requests for them, behind."""
        self._closed = True
        while self._tickets:
            self._recorder.ledger.release(self._tickets.pop())

    async def set_aside(self, status: str) -> None:
        """For a match that ended without a result."""
        self.close()
        update = "UPDATE matches SET status = ? WHERE id = ? AND status != 'finished'"
        await self._recorder.writer.write(lambda: self._db.execute(update, (status, self._match)))

    def _entrant(self, seat: int) -> str:
        return self._plan.seats[seat].entrant

    def _insert_batch(self, batch: Batch) -> None:
        db, match = self._db, self._match
        tables: dict[str, Sequence[tuple[Any, ...]]] = {
            "calls": batch.calls,
            "turns": batch.turns,
            "memories": batch.memories,
            "recalls": batch.recalls,
            "events": batch.events,
            "checkpoints": batch.checkpoints,
        }
        for table, rows in tables.items():
            _insert(db, table, [(match, *row) for row in rows])
        for seat, state in batch.states.items():
            db.execute("INSERT OR REPLACE INTO agent_states VALUES (?, ?, ?)", (match, seat, state))
        db.execute(
            "UPDATE matches SET stops = ?, progress = ? WHERE id = ?", (batch.stops, batch.progress, match)
        )
        if batch.results:
            db.executemany(_SET_RESULT, [(*result[1:], match, result.seat) for result in batch.results])
            db.execute(
                "UPDATE matches SET status = 'finished', progress = 1, state_hash = ? WHERE id = ?",
                (batch.checkpoints[-1].state_hash, match),
            )

    def _warn_of(self, turn: TurnRow) -> None:
        place = f"stop {turn.stop} of {self._plan.name}, seat {turn.seat}"
        text = f"lost {place} ({turn.ending}). Others like it are counted, not shown.\n{turn.detail.rstrip()}"
        self._recorder.warn_once(self._entrant(turn.seat), turn.ending, text)


def store_tournament(db: sqlite3.Connection, tournament: Tournament, matches: int) -> None:
    meta = {
        "tournament": tournament.to_json(),
        "matches": matches,
        "hosted": [*tournament.hosted, *tournament.guests],
        "arena_version": version("touchline-arena"),
    }
    with db:
        db.execute("INSERT OR IGNORE INTO meta VALUES ('created', ?)", (json.dumps(_now()),))
        db.executemany(
            "INSERT OR REPLACE INTO meta VALUES (?, ?)", [(k, json.dumps(v)) for k, v in meta.items()]
        )
        db.execute("DELETE FROM games WHERE (name, variant) NOT IN (SELECT game, variant FROM matches)")
        for name, game in tournament.games.items():
            for variant, options in tournament.variants[name].items():
                rulebook = game.rulebook(game.options.model_validate(options))
                rules = game.rules_version, json.dumps(options), json.dumps(dict(game.constants)), rulebook
                row = name, variant, *rules, game.rated_against
                db.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def _insert_match(db: sqlite3.Connection, plan: MatchPlan) -> int:
    match = db.execute(
        """INSERT INTO matches (name, game, variant, format, seed, deal_seed, repeat, status)
           VALUES (?, ?, ?, ?, ?, ?, ?, 'playing')""",
        (plan.name, plan.game, plan.variant, plan.format, plan.seed, plan.deal_seed, plan.repeat),
    ).lastrowid
    assert match is not None
    db.executemany(
        """INSERT INTO seats (match, seat, entrant, kind, privileged, memory_mode, memory_tokens)
           VALUES (?, ?, ?, ?, ?, ?, ?)""",
        [
            (match, seat, one.entrant, one.kind, one.privileged, *one.memory)
            for seat, one in enumerate(plan.seats)
        ],
    )
    return match


def _insert(db: sqlite3.Connection, table: str, rows: Sequence[Iterable[Any]]) -> None:
    if rows:
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' for _ in rows[0])})", map(tuple, rows))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
