"""One seat's part in one stop, read from the store in the order that it happened."""

import json
import sqlite3
from collections.abc import Iterator
from typing import Literal, NamedTuple

from arena.agents.models.enforcement import ENFORCED_BY
from arena.agents.models.rejections import REMARKS

Kind = Literal["briefing", "notes", "thought", "said", "call", "reply", "refusal", "slips", "remark", "lost"]


class StoredVisit(NamedTuple):
    stop: int
    seat: int
    # Empty for a scripted seat, of which only the calls are kept.
    label: str
    parts: list[tuple[Kind, str]]


def list_visits(db: sqlite3.Connection, match: int, stop: int | None = None) -> list[tuple[int, int]]:
    """Each (stop, seat) of which anything is on record."""
    selects = (
        f"SELECT stop, seat FROM {table} WHERE match = ?1 AND (?2 IS NULL OR stop = ?2)"
        for table in ("turns", "calls", "model_calls")
    )
    rows = db.execute(" UNION ".join(selects) + " ORDER BY stop, seat", (match, stop))
    return [(number, seat) for number, seat in rows]


def read_visit(db: sqlite3.Connection, match: int, stop: int, seat: int) -> StoredVisit:
    def rows(table: str) -> list[sqlite3.Row]:
        query = f"SELECT * FROM {table} WHERE match = ? AND stop = ? AND seat = ?"
        return db.execute(query, (match, stop, seat)).fetchall()

    turn = next(iter(rows("turns")), None)
    steps = [(row["step"], list(_from_model(row))) for row in rows("model_calls")]
    steps += [(row["step"], list(_from_call(row))) for row in rows("calls")]
    # The sort is stable, so a reply comes before the calls that it led to.
    parts = [part for _, step in sorted(steps, key=lambda step: step[0]) for part in step]
    if turn:
        parts = [("briefing", turn["briefing"]), ("notes", turn["memory"]), *parts, *_from_ending(turn)]
    kept = [(kind, text.rstrip()) for kind, text in parts if text.strip()]
    return StoredVisit(stop, seat, turn["label"] if turn else "", kept)


def _from_model(row: sqlite3.Row) -> Iterator[tuple[Kind, str]]:
    reply = json.loads(row["reply"])
    yield "remark", REMARKS.get(reply["finish_reason"], "")
    if ENFORCED_BY in json.loads(row["sent"]):
        yield "remark", "Asked again, with the server enforcing a call."
    yield "thought", reply["reasoning"]
    yield "said", reply["text"]


def _from_call(row: sqlite3.Row) -> Iterator[tuple[Kind, str]]:
    yield "call", f"{row['tool']} {row['arguments']}"
    yield "reply" if row["ok"] else "refusal", row["reply"] or ""


def _from_ending(turn: sqlite3.Row) -> Iterator[tuple[Kind, str]]:
    yield "slips", ", ".join(f"{kind} ×{count}" for kind, count in json.loads(turn["mistakes"]).items())
    if turn["ending"] == "withdrawn":
        yield "remark", "The entrant was withdrawn. From this stop on, the house plays its seat."
    elif turn["ending"] != "done":
        yield "lost", f"{turn['ending']}\n{turn['detail']}"
