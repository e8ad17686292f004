"""A stored match as text to read: its seats, or stop by stop what they saw, thought and did."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from textwrap import indent

from arena.engine.errors import BadInput, quote, suggest
from arena.safe_text import for_terminal
from arena.tournaments.store import open_run
from arena.visits import StoredVisit, list_visits, read_visit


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
        numbers = {row["seat"] for row in chosen}
        visits = [(number, at) for number, at in list_visits(db, found["id"], stop) if at in numbers]
        for number, at in visits:
            yield from _tell_visit(read_visit(db, found["id"], number, at), seats[at]["entrant"])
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


def _tell_visit(visit: StoredVisit, entrant: str) -> Iterator[str]:
    yield f"\n=== Stop {visit.stop}, seat {visit.seat}, {entrant}" + (
        f": {visit.label}" if visit.label else ""
    )
    for kind, text in visit.parts:
        if kind in ("call", "slips", "remark"):
            yield f"{kind}: {for_terminal(text)}"
        else:
            # Indented, so that nothing a model writes can pass for a heading.
            yield f"{kind}:\n{indent(text, '    ')}"
