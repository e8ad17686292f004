"""The judge's own database, beside the run's: its replies, and the labels of the last judge to be asked."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from arena.engine import BadInput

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
) WITHOUT ROWID;
"""


@contextmanager
def open_for_judging(folder: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(folder / DATABASE, timeout=30)) as db:
            db.executescript(_SCHEMA)
            yield db
    except sqlite3.Error as error:
        raise BadInput(f"Can't keep the judge's answers in {folder / DATABASE}: {error}.") from None


def read_labels(run: sqlite3.Connection, match: int) -> Labels:
    rows = _read(run, "SELECT stop, seat, kind, verdict FROM labels WHERE match = ?", match)
    return {(stop, seat, kind): json.loads(verdict) for stop, seat, kind, verdict in rows}


def describe_labels(run: sqlite3.Connection) -> list[str]:
    rows = _read(run, "SELECT judge, count(*), total(verdict = 'null') FROM labels GROUP BY judge")
    return [
        f"Model-labelled by {judge}: {count:,} rationales and messages, of which {missing:,.0f} are missing "
        "for want of a usable answer."
        for judge, count, missing in rows
    ]


def _read(run: sqlite3.Connection, query: str, *values: object) -> list[Any]:
    path = Path(run.execute("PRAGMA database_list").fetchone()[2]).with_name(DATABASE)
    if not path.is_file():
        return []
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=30)) as db:
            return db.execute(query, values).fetchall()
    except sqlite3.Error as error:
        raise BadInput(f"Can't read {path}: {error}.") from None
