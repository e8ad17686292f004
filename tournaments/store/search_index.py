"""A full-text index of what seats saw, thought and did. It is a database of its own, apart from any run."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from arena.engine.errors import BadInput

# The kinds of part that show a failure. A stop has a column for each.
FAILURES = ("refusal", "slips", "lost")
MOST_HITS = 1_000
# Around each word that is found. Indexed text holds no control codes, so nothing can pass for one.
_MARK = "\x01"
_WORDS_IN_AN_EXCERPT, _CHARACTERS_IN_AN_EXCERPT = 40, 300
_TERM = re.compile(r'"([^"]*)"|(\S+)')
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    CREATE TABLE stops (
        id INTEGER PRIMARY KEY, run, match, stop, seat, entrant, label, address, season, digest,
        {", ".join(FAILURES)}, UNIQUE (run, match, stop, seat)
    );
    CREATE TABLE parts (id INTEGER PRIMARY KEY, of_stop INTEGER, kind, tool);
    CREATE INDEX parts_by_stop ON parts (of_stop);
    CREATE TABLE tools (name PRIMARY KEY) WITHOUT ROWID;
    CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = 'unicode61 remove_diacritics 2');
"""


class SeatStop(NamedTuple):
    """One seat's part in one stop. `run` is the number of its run, and `address` leads to it."""

    run: int
    match: str
    stop: int
    seat: int
    entrant: str
    label: str
    address: str
    season: int


class Part(NamedTuple):
    kind: str
    # Of a call, or of the reply or the refusal that answered it.
    tool: str
    text: str


class Query(NamedTuple):
    """What to look for. Whatever is left empty may be anything."""

    # All must be found. Words in double quotes must come in that order, and one with a star starts a word.
    words: str = ""
    kind: str = ""
    tool: str = ""
    entrant: str = ""
    season: int = 0
    # The stop must have had one of these `FAILURES`.
    failures: tuple[str, ...] = ()


class Hit(NamedTuple):
    where: SeatStop
    kind: str
    tool: str
    # Every second piece is a word that was looked for.
    excerpt: list[str]


class SearchIndex:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def keep(self, where: SeatStop, parts: Sequence[Part]) -> None:
        """Index a seat's stop, in place of anything that it had before."""
        db, digest = self._db, blake2b(repr(parts).encode(), digest_size=12).digest()
        same_stop = "(run, match, stop, seat) = (?, ?, ?, ?)"
        if before := db.execute(f"SELECT digest FROM stops WHERE {same_stop}", where[:4]).fetchone():
            if before[0] == digest:
                return
            self._remove(same_stop, *where[:4])
        row = (None, *where, digest, *(any(part.kind == kind for part in parts) for kind in FAILURES))
        stop = db.execute(f"INSERT INTO stops VALUES ({_marks(row)})", row).lastrowid
        for kind, tool, text in parts:
            part = db.execute("INSERT INTO parts VALUES (NULL, ?, ?, ?)", (stop, kind, tool)).lastrowid
            db.execute("INSERT INTO texts (rowid, text) VALUES (?, ?)", (part, text))
        db.executemany(
            "INSERT OR IGNORE INTO tools VALUES (?)", {(part.tool,) for part in parts if part.tool}
        )

    def set_seasons(self, run: int, match: str, starts: Sequence[int]) -> None:
        """Number the seasons of a match's stops anew, given the first stop of each season but the first."""
        season = " + ".join(["1", *(f"(stop >= {start:d})" for start in starts)])
        self._db.execute(f"UPDATE stops SET season = {season} WHERE run = ? AND match = ?", (run, match))

    def forget(self, run: int) -> None:
        self._remove("run = ?", run)

    def tools(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT name FROM tools ORDER BY name")]

    def seasons(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(season), 0) FROM stops").fetchone()[0])

    def search(self, query: Query, shown: slice) -> tuple[int, list[Hit]]:
        """Return how many parts fit, up to one over `MOST_HITS`, and those `shown`. The newest come first."""
        words = _as_expression(query.words)
        equal = {name: getattr(query, name) for name in ("kind", "tool", "entrant", "season")}
        conditions = ["true", *(f"{name} = :{name}" for name, value in equal.items() if value)]
        if failures := [kind for kind in FAILURES if kind in query.failures]:
            conditions.append(f"({' OR '.join(failures)})")
        if not (words or query.kind):
            conditions.append(f"kind IN ({', '.join(map(repr, _telling_kinds(query.tool, failures)))})")
        # CROSS JOIN fixes the order, so that the search ends as soon as it has enough.
        source = (
            "texts CROSS JOIN parts ON parts.id = texts.rowid AND texts MATCH :words" if words else "parts"
        )
        found = self._db.execute(
            f"""SELECT parts.id, kind, tool, {", ".join(f'"{name}"' for name in SeatStop._fields)}
                FROM {source} CROSS JOIN stops ON stops.id = of_stop WHERE {" AND ".join(conditions)}
                ORDER BY {"texts.rowid" if words else "parts.id"} DESC LIMIT {MOST_HITS + 1}""",
            equal | {"words": words},
        ).fetchall()
        excerpts = self._excerpts([row[0] for row in found[shown]], words)
        return len(found), [Hit(SeatStop(*row[3:]), row[1], row[2], excerpts[row[0]]) for row in found[shown]]

    def _excerpts(self, parts: list[int], words: str) -> dict[int, list[str]]:
        if not (parts and words):
            query = f"SELECT rowid, text FROM texts WHERE rowid IN ({_marks(parts)})"
            return {part: [_start_of(text)] for part, text in self._db.execute(query, parts)}
        # The plus keeps SQLite from searching once for each part, which is slow for a word with a star.
        rows = self._db.execute(
            f"""SELECT rowid, snippet(texts, 0, ?, ?, '…', {_WORDS_IN_AN_EXCERPT}) FROM texts
                WHERE texts MATCH ? AND rowid BETWEEN ? AND ? AND +rowid IN ({_marks(parts)})""",
            (_MARK, _MARK, words, min(parts), max(parts), *parts),
        )
        return {part: list(map(_start_of, excerpt.split(_MARK))) for part, excerpt in rows}

    def _remove(self, condition: str, *values: object) -> None:
        of_those = f"of_stop IN (SELECT id FROM stops WHERE {condition})"
        self._db.execute(f"DELETE FROM texts WHERE rowid IN (SELECT id FROM parts WHERE {of_those})", values)
        self._db.execute(f"DELETE FROM parts WHERE {of_those}", values)
        self._db.execute(f"DELETE FROM stops WHERE {condition}", values)


def create_index(path: Path) -> None:
    """Make an empty index. Raises `BadInput` if this Python's SQLite can't hold one."""
    try:
        with closing(sqlite3.connect(path)) as db:
            db.executescript(_SCHEMA)
    except sqlite3.OperationalError as error:
        raise BadInput(f"Can't make the search index {path}, which needs SQLite's FTS5: {error}.") from None


@contextmanager
def open_index(path: Path) -> Iterator[SearchIndex]:
    """Open an index for one transaction. Its changes are kept if the block ends without an error."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)) as db, db:
            # It can always be made again from the runs.
            db.execute("PRAGMA synchronous = OFF")
            db.execute("BEGIN")
            yield SearchIndex(db)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")):
            raise BadInput(
                f"Can't use the search index {path}: {error}. Set TMPDIR to a place with room."
            ) from None
        raise


def _as_expression(words: str) -> str:
    """Return a user's words in FTS5's syntax. Each is quoted, so that none is read as an operator."""
    terms = []
    for phrase, word in _TERM.findall(words):
        text = re.sub(r'["\x00-\x1f\ud800-\udfff]', " ", phrase or word)
        terms.append(f'"{text}"*' if word.endswith("*") else f'"{text}"')
    return " ".join(terms)


def _telling_kinds(tool: str, failures: list[str]) -> list[str]:
    """Return the kinds of part to list when no words are given: the failures themselves, or else calls."""
    if tool:
        return ["refusal" if "refusal" in failures else "call"]
    return failures or ["call"]


def _start_of(text: str) -> str:
    return text if len(text) <= _CHARACTERS_IN_AN_EXCERPT else f"{text[:_CHARACTERS_IN_AN_EXCERPT]}…"


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
