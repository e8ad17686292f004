"""Finds which of a run's tables are damaged, and says what can be saved."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.engine.errors import BadInput
from arena.tournaments.store.database import RECOVERY
from arena.tournaments.store.exports import EXPORTS
from arena.tournaments.stored_names import DATABASE

# SQLite checks its pages' structure, but not the long values that spill over them.
_JSON_COLUMNS = {
    "meta": "value",
    "games": "options, constants",
    "seats": "coalesce(details, '0')",
    "turns": "mistakes",
    "agent_states": "state",
    "past_states": "state",
    "conversations": "messages",
    "courses": "course",
    "calls": "arguments",
    "events": "data",
    "model_calls": "request, reply, sent",
    "texts": "body",
}
UNREADABLE = (sqlite3.DatabaseError, ValueError, TypeError, LookupError)


def find_damage(db: sqlite3.Connection, folder: Path) -> str:
    """Read the whole store, and describe its damage. A sound store gives an empty string."""
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    damaged = [table for (table,) in tables if not _is_sound(db, table)]
    if not damaged:
        return ""
    saved = ", ".join(name for name in EXPORTS if _exports(db, name)) or "no table"
    return (
        f"{folder / DATABASE} is damaged, in {', '.join(damaged)}. `arena export` can still save {saved}. "
        f"{RECOVERY}"
    )


@contextmanager
def naming_damage(db: sqlite3.Connection, folder: Path) -> Iterator[None]:
    """Turn an error that damage caused into a message that names it.

    Damage shows as almost any error. The store is searched only then, since that reads all of it.
    """
    try:
        yield
    except BadInput:
        raise
    except UNREADABLE:
        if damage := find_damage(db, folder):
            raise BadInput(damage) from None
        raise


def _is_sound(db: sqlite3.Connection, table: str) -> bool:
    try:
        if db.execute("SELECT * FROM pragma_integrity_check(?)", (table,)).fetchall() != [("ok",)]:
            return False
        if table in _JSON_COLUMNS:
            for row in db.execute(f"SELECT {_JSON_COLUMNS[table]} FROM {table}"):
                list(map(json.loads, row))
    except UNREADABLE:
        return False
    return True


def _exports(db: sqlite3.Connection, name: str) -> bool:
    try:
        for _ in EXPORTS[name].rows(db):
            pass
    except UNREADABLE:
        return False
    return True
