"""Takes a private copy of a run that someone else made, with nothing in it but plain tables."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from arena.engine.errors import BadInput, quote
from arena.tournaments.store.database import schema
from arena.tournaments.stored_names import DATABASE

MOST_BYTES = 4_000_000_000


def copy_foreign_run(folder: Path, copy: Path) -> None:
    """Copy another team's database, and nothing else.

    What is verified is then what is read, whatever becomes of the folder.
    """
    database, log = folder / DATABASE, folder / f"{DATABASE}-wal"
    copy.mkdir(parents=True)
    for path in [database, log] if log.exists() else [database]:
        if path.is_symlink() or not path.is_file():
            raise BadInput(f"its {path.name} is missing, or is not a plain file.")
        if path.stat().st_size > MOST_BYTES:
            raise BadInput(f"its {path.name} is over {MOST_BYTES // 10**9} GB.")
        shutil.copyfile(path, copy / path.name)
    try:
        _check_schema(copy / DATABASE)
    except sqlite3.Error as error:
        raise BadInput(f"its {DATABASE} can't be read: {error}.") from None


def _check_schema(path: Path) -> None:
    """Refuse a schema that no release makes.

    A view, a trigger or a computed column is code, which could answer `verify` and `rate` differently.
    """
    with closing(sqlite3.connect(":memory:")) as ours, closing(sqlite3.connect(path)) as theirs:
        ours.executescript(schema())
        known = {(kind, name): sql for kind, name, sql in _objects(ours)}
        for kind, name, sql in _objects(theirs):
            if (kind, name) not in known or _statement(sql) != _statement(known[kind, name]):
                raise BadInput(f"its {DATABASE} holds a {kind}, {quote(name)}, that no release makes so.")


def _objects(db: sqlite3.Connection) -> list[tuple[str, str, str]]:
    return db.execute("SELECT type, name, CAST(coalesce(sql, '') AS TEXT) FROM sqlite_master").fetchall()


def _statement(sql: str) -> list[str]:
    """Return a statement's words without its comments, in which releases differ."""
    return [word for line in sql.split("\n") for word in line.partition("--")[0].split()]
