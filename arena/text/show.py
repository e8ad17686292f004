"""A stored match as text to read: its seats, or stop by stop what they saw, thought and did."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from textwrap import indent

from arena.engine.errors import BadInput, quote, suggest
from arena.engine.games.kit.table import ALIASES
from arena.text.safe import for_terminal
from arena.text.turns import StoredVisit, list_visits, read_visit
from arena.tournaments.store.database import open_run
from arena.worlds.small_games.transcript import has_transcript, read_transcript


def tell(folder: Path, match: str, seat: int | str | None = None, stop: int | None = None) -> Iterator[str]:
    with closing(open_run(folder)) as db:
        found = find_match(db, match)
        seats = db.execute("SELECT * FROM seats WHERE match = ? ORDER BY seat", (found["id"],)).fetchall()
        game = " ".join(filter(None, [found["game"], found["variant"]]))
        yield f"{found['name']}: {game}, seed {found['seed']}, {found['status']}, {found['stops']} stops"
        at_a_table = has_transcript(db, found["id"])
        if seat is None and stop is None:
            yield from _seat_list(seats, at_a_table)
        if stop is None and at_a_table:
            yield from _transcripts(db, found["id"], seats, seat)
        if stop is None and (seat is None or at_a_table):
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
    # A game's own name starts its matches' names too.
    name = name.replace("/", "-")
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
    if wanted in ALIASES[: len(seats)]:
        return [seats[ALIASES.index(wanted)]]
    advice = suggest(wanted, {row["entrant"] for row in seats})
    raise BadInput(f"This match has seats 0 to {len(seats) - 1}, and no entrant {quote(wanted)}. {advice}")


def _transcripts(
    db: sqlite3.Connection, match: int, seats: list[sqlite3.Row], wanted: int | str | None
) -> Iterator[str]:
    lines = list(read_transcript(db, match))
    for row in [None] if wanted is None else _find_seats(seats, str(wanted)):
        yield "\n=== " + (f"As {_at_table(row)} saw it" if row else "With everything revealed")
        for line in lines:
            if row is None or row["seat"] in line.seen_by:
                yield "\n" * line.heading + line.text


def _at_table(row: sqlite3.Row) -> str:
    role = "" if row["role"] in (None, "player") else f", {row['role']}"
    return f"{ALIASES[row['seat']]} ({row['entrant']}{role})"


def _seat_list(seats: list[sqlite3.Row], at_a_table: bool) -> Iterator[str]:
    names = [
        _at_table(row) if at_a_table else row["entrant"] + " (privileged)" * row["privileged"]
        for row in seats
    ]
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
