"""Reads a match back from the store, to resume or to verify it."""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any, TypeVar

from arena.agents.memory.episodes import Kept
from arena.agents.memory.notebook import Allowance
from arena.agents.models.stored_calls import ModelCall
from arena.tournaments.plan import MatchPlan, Occupant
from arena.tournaments.store.rows import CallRow, Checkpoint, History, TurnRow

RowT = TypeVar("RowT", bound=tuple[Any, ...])


def load_rows(
    db: sqlite3.Connection, row_type: type[RowT], table: str, match: int, order: str
) -> Iterator[RowT]:
    row_class: Any = row_type
    query = f"SELECT {', '.join(row_class._fields)} FROM {table} WHERE match = ? ORDER BY {order}"
    return map(row_class._make, db.execute(query, (match,)))


def load_history(db: sqlite3.Connection, match: int) -> History:
    history = History(stops=db.execute("SELECT stops FROM matches WHERE id = ?", (match,)).fetchone()[0])
    for call in load_rows(db, CallRow, "calls", match, "stop, seat, step"):
        history.calls.setdefault((call.stop, call.seat), []).append(call)
    history.turns = {(turn.stop, turn.seat): turn for turn in load_rows(db, TurnRow, "turns", match, "stop")}
    history.checkpoints = {row.stop: row for row in load_rows(db, Checkpoint, "checkpoints", match, "stop")}
    history.states = dict(
        db.execute("SELECT seat, state FROM agent_states WHERE match = ?", (match,)).fetchall()
    )
    kept = db.execute("SELECT seat, count(*) FROM memories WHERE match = ? GROUP BY seat", (match,))
    history.kept = dict(kept.fetchall())
    unfinished = db.execute(
        f"""SELECT stop, seat, {", ".join(ModelCall._fields)} FROM model_calls
            WHERE match = ?1 AND (stop, seat) NOT IN (SELECT stop, seat FROM turns WHERE match = ?1)
            ORDER BY id""",
        (match,),
    )
    for stop, seat, *columns in unfinished:
        history.model_calls.setdefault((stop, seat), []).append(ModelCall(*columns))
    return history


def load_memories(db: sqlite3.Connection, match: int, seat: int) -> list[Kept]:
    query = f"SELECT {', '.join(Kept._fields)} FROM memories WHERE match = ? AND seat = ? ORDER BY number"
    return list(map(Kept._make, db.execute(query, (match, seat))))


def load_plan(db: sqlite3.Connection, match: sqlite3.Row) -> MatchPlan:
    """The plan of a stored match. It leaves out which anchor played a seat, which no replay needs."""
    (options,) = db.execute(
        "SELECT options FROM games WHERE name = ? AND variant = ?", (match["game"], match["variant"])
    ).fetchone()
    seats = db.execute(
        "SELECT entrant, kind, privileged, memory_mode, memory_tokens FROM seats WHERE match = ? ORDER BY "
        "seat",
        (match["id"],),
    )
    return MatchPlan(
        match["name"],
        match["game"],
        json.loads(options),
        match["format"],
        match["seed"],
        match["deal_seed"],
        match["repeat"],
        tuple(
            Occupant(entrant, kind, None, bool(privileged), Allowance(*memory))
            for entrant, kind, privileged, *memory in seats
        ),
        variant=match["variant"],
    )
