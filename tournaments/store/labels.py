"""The judge's own database, beside the run's: its replies, and the labels of the last judge to be asked."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from arena.engine import BadInput
from arena.tournaments.store.replies import ReplyStore, connect_to_replies

DATABASE = "judge.sqlite"
# By (stop, seat, kind). None where the judge gave no usable answer.
Labels = dict[tuple[int, int, str], dict[str, Any] | None]

_SCHEMA = """
CREATE TABLE IF NOT EXISTS labels (
    match INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    kind TEXT NOT NULL, -- rationale or message
    judge TEXT NOT NULL,
    verdict TEXT NOT NULL, -- JSON: null if it is missing
    PRIMARY KEY (match, stop, seat, kind)
) WITHOUT ROWID
"""


class JudgeStore(ReplyStore):
    def label(self, match: int, stop: int, seat: int, kind: str, judge: str, verdict: Any) -> None:
        with self._using() as db:
            # Two judges' labels don't mix. The other's replies stay, so going back to it is free.
            if db.execute("SELECT judge FROM labels LIMIT 1").fetchone() not in (None, (judge,)):
                db.execute("DELETE FROM labels")
            row = match, stop, seat, kind, judge, json.dumps(verdict)
            db.execute("INSERT OR REPLACE INTO labels VALUES (?, ?, ?, ?, ?, ?)", row)


@contextmanager
def open_for_judging(folder: Path) -> Iterator[JudgeStore]:
    with connect_to_replies(folder / DATABASE) as db:
        store = JudgeStore(db, folder / DATABASE)
        with store._using():
            db.execute(_SCHEMA)
        yield store


def read_labels(folder: Path, match: int) -> Labels:
    rows = _read(folder, "SELECT stop, seat, kind, verdict FROM labels WHERE match = ?", match)
    return {(stop, seat, kind): json.loads(verdict) for stop, seat, kind, verdict in rows}


def describe_labels(folder: Path) -> list[str]:
    rows = _read(folder, "SELECT judge, count(*), total(verdict = 'null') FROM labels GROUP BY judge")
    return [
        f"Model-labelled by {judge}: {count:,} rationales and messages, of which {missing:,.0f} are missing "
        "for want of a usable answer."
        for judge, count, missing in rows
    ]


def _read(folder: Path, query: str, *values: object) -> list[Any]:
    if not (path := folder / DATABASE).is_file():
        return []
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=30)) as db:
            return db.execute(query, values).fetchall()
    except sqlite3.Error as error:
        raise BadInput(
            f"Can't read {path}: {error}. Move it away to go on without the judge's labels."
        ) from None
