"""Every change that is made to a run."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from arena.agents.models.stored_calls import ModelCall, digest_of
from arena.engine import BadInput
from arena.tournaments.code_version import release
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan, Timeline, Wave
from arena.tournaments.store.commits import CommitQueue
from arena.tournaments.store.database import connect_to_write, disk_failures, sole_writer
from arena.tournaments.store.live import remove_live
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.rows import Batch, Place, ResultRow
from arena.tournaments.store.stored_match import TIMELINE

_SET_RESULT = "UPDATE seats SET {} WHERE match = ? AND seat = ?".format(
    ", ".join(f"{column} = ?" for column in ResultRow._fields[1:])
)


class RunWriter(Run):
    """The `store_` methods and `withdraw` commit at once. The other changes are for `commits.write`."""

    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        super().__init__(db, folder)
        self.commits = CommitQueue(db)

    def store_tournament(self, tournament: Tournament, matches: int) -> None:
        with self._db as db:
            if tournament.salt:
                self._set_meta(salt=tournament.salt)
            if 0 < (seeds := len(self.tournament()["seeds"])) < len(tournament.file.seeds):
                self._set_meta(extensions=[*(self.meta("extensions") or ()), (seeds, _now())])
            self._set_meta(
                created=self.meta("created") or _now(),
                tournament=tournament.to_json(),
                matches=matches,
                hosted=[name for name in tournament.entrants if name not in tournament.anchors],
                beside=os.path.relpath(tournament.path.resolve().parent, self.folder.resolve()),
                arena_version=self.meta("arena_version") or release(),
            )
            if release() not in (releases := self.releases()):
                self._set_meta(resumed_with=[*releases[1:], release()])
            rulebooks = {(start.game, start.variant): start.rulebook for start in tournament.starts}
            db.execute("DELETE FROM games WHERE (name, variant) NOT IN (SELECT game, variant FROM matches)")
            for name, game in tournament.games.items():
                for variant, options in tournament.variants[name].items():
                    rulebook = rulebooks.get((name, variant))
                    rules = (
                        game.rules_version,
                        json.dumps(options),
                        json.dumps({**game.constants, "played_by": game.library}),
                        rulebook or game.rulebook(game.options.model_validate(options)),
                    )
                    row = name, variant, *rules, game.rated_against
                    db.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def store_waves(self, waves: Sequence[Wave], released: int, matches: int) -> None:
        with self._db:
            self._set_meta(waves=list(map(asdict, waves)), released=released, matches=matches)

    def withdraw(self, entrant: str) -> None:
        with self._db:
            self._set_meta(withdrawn=sorted({*self.withdrawn(), entrant}))

    def add_match(self, plan: MatchPlan) -> bool:
        """Add a match with its seats, and return False if it was there already."""
        added = self._db.execute(
            """INSERT OR IGNORE INTO matches (name, game, variant, format, seed, deal_seed, repeat, status)
               VALUES (?, ?, ?, ?, ?, ?, ?, 'playing')""",
            (plan.name, plan.game, plan.variant, plan.format, plan.seed, plan.deal_seed, plan.repeat),
        )
        if added.rowcount:
            self._insert(
                "seats (match, seat, entrant, kind, privileged, memory_mode, memory_tokens)",
                [
                    (added.lastrowid, seat, one.entrant, one.kind, one.privileged, *one.memory)
                    for seat, one in enumerate(plan.seats)
                ],
            )
        if added.lastrowid and added.rowcount and plan.timeline:
            self._add_timeline(added.lastrowid, plan.timeline)
        return bool(added.rowcount)

    def _add_timeline(self, match: int, timeline: Timeline) -> None:
        """Store a match's timeline and the past that it shares, so that it is then a match to resume."""
        origin = timeline.origin
        self._insert(
            "courses", [(match, origin.stop if origin else 1, TIMELINE.dump_json(timeline).decode())]
        )
        if origin:
            with open_run(Path(origin.run)) as parent:
                self.add_batch(match, parent.find_match(origin.match).past(origin))

    def set_status(self, match: int, status: str) -> None:
        self._db.execute(
            "UPDATE matches SET status = ? WHERE id = ? AND status != 'finished'", (status, match)
        )

    def add_batch(self, match: int, batch: Batch) -> None:
        db = self._db
        for table in ("calls", "turns", "outputs", "memories", "recalls", "events", "checkpoints"):
            self._insert(table, [(match, *row) for row in getattr(batch, table)])
        for stop, seat, conversation in batch.conversations:
            digests = list(map(digest_of, conversation.messages))
            self._add_texts(zip(digests, conversation.messages, strict=True))
            row = conversation._asdict() | {"messages": json.dumps(digests)}
            self._insert("conversations", [(match, stop, seat, *row.values())])
        for seat, stop, state in batch.states:
            changed = db.execute(
                """INSERT INTO agent_states VALUES (?1, ?2, ?3)
                   ON CONFLICT DO UPDATE SET state = ?3 WHERE state != ?3""",
                (match, seat, state),
            )
            self._insert("past_states", [(match, seat, stop, state)] * changed.rowcount)
        db.execute(
            "UPDATE matches SET stops = ?, progress = max(progress, ?) WHERE id = ?",
            (batch.stops, batch.progress, match),
        )
        if batch.results:
            db.executemany(_SET_RESULT, [(*result[1:], match, result.seat) for result in batch.results])
            db.execute(
                "UPDATE matches SET status = 'finished', progress = 1, state_hash = ? WHERE id = ?",
                (batch.checkpoints[-1].state_hash, match),
            )

    def add_model_call(
        self, match: int, entrant: str, place: Place, call: ModelCall, texts: dict[str, str]
    ) -> None:
        self._add_texts(texts.items())
        self._insert("model_calls", [(None, match, place.stop, place.seat, entrant, *call, place.step)])

    def add_trial_cost(self, entrant: str, usd: float) -> None:
        spent = self.spent_on_trials()
        self._set_meta(trials={**spent, entrant: spent[entrant] + usd})

    def add_incident(self, entrant: str, kind: str, text: str) -> None:
        self._db.execute(
            """INSERT INTO incidents VALUES (?, ?, ?, 1, ?)
               ON CONFLICT DO UPDATE SET count = count + 1, last_seen = excluded.last_seen""",
            (entrant, kind, text, _now()),
        )

    def add_declaration(self, entrant: str, declared: str) -> None:
        self._set_meta(declared=self.declarations() | {entrant: declared})

    def add_open_call(self, match: str, stop: int, tool: str, arguments: str) -> None:
        self._db.execute("DELETE FROM open_calls WHERE match = ? AND stop < ?", (match, stop))
        self._insert("open_calls", [(match, stop, tool, arguments)])

    def _add_texts(self, texts: Iterable[tuple[str, str]]) -> None:
        self._db.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", texts)

    def _set_meta(self, **values: Any) -> None:
        rows = [(key, json.dumps(value)) for key, value in values.items()]
        self._db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)

    def _insert(self, table: str, rows: Sequence[Iterable[Any]]) -> None:
        if rows:
            marks = ", ".join("?" for _ in rows[0])
            self._db.executemany(f"INSERT INTO {table} VALUES ({marks})", map(tuple, rows))


@contextmanager
def write_run(folder: Path) -> Iterator[RunWriter]:
    """Open a run for writing, or make it, and hold it against other writers. A damaged run is refused."""
    with disk_failures(), sole_writer(folder), ExitStack() as stack:
        # A killed driver leaves its file, which readers would believe now that the folder is held again.
        remove_live(folder)
        stack.callback(remove_live, folder)
        run = RunWriter(stack.enter_context(closing(connect_to_write(folder))), folder)
        if damage := run.damage():
            raise BadInput(damage)
        yield run


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
