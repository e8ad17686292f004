"""Hands a retired entrant's seats to the house. The next `arena run` records each handover."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from arena.engine.errors import BadInput, quote, suggest
from arena.tournaments.store.database import create_run, open_run, read_meta, sole_writer


def withdraw(folder: str | Path, entrant: str) -> int:
    """Withdraw a model or a class from a run. Returns how many of its matches are part-played."""
    folder = Path(folder)
    open_run(folder).close()
    with sole_writer(folder), closing(create_run(folder)) as db, db:
        hosted = read_meta(db, "hosted") or []
        if entrant not in hosted:
            raise BadInput(
                f"{folder} has no model or class called {quote(entrant)}. {suggest(entrant, hosted)}"
            )
        withdrawn = json.dumps(sorted({*withdrawn_entrants(db), entrant}))
        db.execute("INSERT OR REPLACE INTO meta VALUES ('withdrawn', ?)", (withdrawn,))
        count: int = db.execute(
            """SELECT count(DISTINCT id) FROM matches JOIN seats ON match = id
               WHERE entrant = ? AND matches.status != 'finished'""",
            (entrant,),
        ).fetchone()[0]
    return count


def withdrawn_entrants(db: sqlite3.Connection) -> frozenset[str]:
    return frozenset(read_meta(db, "withdrawn") or ())
