"""A stored match as text to read: its seats, or stop by stop what they saw, thought and did."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from textwrap import indent

from arena.engine.errors import BadInput, quote, suggest
from arena.safe_text import for_terminal
from arena.tournaments.store import open_run


def tell(folder: Path, match: str, seat: int | str | None = None, stop: int | None = None) -> Iterator[str]:
    with closing(open_run(folder)) as db:
        found = find_match(db, match)
        seats = db.execute("SELECT * FROM seats WHERE match = ? ORDER BY seat", (found["id"],)).fetchall()
        yield "{name}: {game}, seed {seed}, {status}, {stops} stops".format(**found)
        if seat is None and stop is None:
            yield from _seat_list(seats)
            return
        if stop is not None and not 1 <= stop <= found["stops"] + 1:
            raise BadInput(f"{found['name']} has no stop {stop}. It has stops 1 to {found['stops']}.")
        chosen = seats if seat is None else _find_seats(seats, str(seat))
        visits = _visits(db, found["id"], {row["seat"] for row in chosen}, stop)
        for number, seat_number in visits:
            yield from _visit(db, (found["id"], number, seat_number), seats[seat_number]["entrant"])
        if not visits:
            yield "Nothing is on record here. The seat wasn't woken, or is scripted and changed nothing."


def find_match(db: sqlite3.Connection, name: str) -> sqlite3.Row:
    names = [known for (known,) in db.execute("SELECT name FROM matches")]
    # Whole words first, so that football-s1 doesn't also mean football-s10.
    fitting = [known for known in names if f"{known}-".startswith(f"{name}-")]
    fitting = fitting or [known for known in names if known.startswith(name)]
    if not fitting:
        raise BadInput(f"This run has no match {quote(name)}. {suggest(name, names)}")
    if len(fitting) > 1:
        raise BadInput(f"{quote(name)} could mean {len(fitting)} matches. {suggest('', fitting)}")
    row: sqlite3.Row = db.execute("SELECT * FROM matches WHERE name = ?", fitting).fetchone()
    return row


def _find_seats(seats: list[sqlite3.Row], wanted: str) -> list[sqlite3.Row]:
    for column in ("seat", "entrant"):
        if found := [row for row in seats if str(row[column]) == wanted]:
            return found
    advice = suggest(wanted, {row["entrant"] for row in seats})
    raise BadInput(f"This match has seats 0 to {len(seats) - 1}, and no entrant {quote(wanted)}. {advice}")


def _seat_list(seats: list[sqlite3.Row]) -> Iterator[str]:
    names = [row["entrant"] + " (privileged)" * row["privileged"] for row in seats]
    width = max(map(len, [*names, "entrant"]))
    yield f"seat  {'entrant':{width}}    score  status     stops  refused  defaulted"
    for row, name in zip(seats, names, strict=True):
        line = f"{row['seat']:4}  {name:{width}}"
        if row["score"] is not None:
            line += "  {score:7.2f}  {status:9}  {stops:5}  {refused_calls:7}  {defaulted_stops:9}".format(
                **row
            )
        yield line.rstrip()


def _visits(db: sqlite3.Connection, match: int, seats: set[int], stop: int | None) -> list[tuple[int, int]]:
    selects = (
        f"SELECT stop, seat FROM {table} WHERE match = ?1 AND (?2 IS NULL OR stop = ?2)"
        for table in ("turns", "calls", "model_calls")
    )
    rows = db.execute(" UNION ".join(selects) + " ORDER BY stop, seat", (match, stop))
    return [(number, seat) for number, seat in rows if seat in seats]


def _visit(db: sqlite3.Connection, key: tuple[int, int, int], entrant: str) -> Iterator[str]:
    def rows(table: str) -> list[sqlite3.Row]:
        return db.execute(f"SELECT * FROM {table} WHERE match = ? AND stop = ? AND seat = ?", key).fetchall()

    turn = next(iter(rows("turns")), None)
    yield f"\n=== Stop {key[1]}, seat {key[2]}, {entrant}" + (f": {turn['label']}" if turn else "")
    if turn:
        yield from _block("briefing", turn["briefing"])
        yield from _block("notes", turn["memory"])
    # The sort is stable, so a reply comes before the calls that it led to.
    for row in sorted([*rows("model_calls"), *rows("calls")], key=lambda row: row["step"]):
        if "tool" in row.keys():  # noqa: SIM118 - `in` on a Row looks at its values
            yield f"call: {for_terminal(row['tool'])} {row['arguments']}"
            yield from _block("reply", row["reply"] or "")
        else:
            reply = json.loads(row["reply"])
            if reply["finish_reason"] == "context_overflow":
                yield "(The conversation outgrew the model's context window.)"
            yield from _block("thought", reply["reasoning"])
            yield from _block("said", reply["text"])
    if turn and (mistakes := json.loads(turn["mistakes"])):
        yield "slips: " + ", ".join(f"{for_terminal(kind)} ×{count}" for kind, count in mistakes.items())
    if turn and turn["ending"] == "withdrawn":
        yield "The entrant was withdrawn. From this stop on, the house plays its seat."
    elif turn and turn["ending"] != "done":
        yield from _block(f"lost the stop ({turn['ending']})", turn["detail"] or "-")


def _block(title: str, text: str) -> Iterator[str]:
    """Indented, so that nothing a model writes can pass for a heading."""
    if text.strip():
        yield f"{title}:\n{indent(text.rstrip(), '    ')}"
