"""A small game's match as its players lived it, read from the store: through one seat's eyes, or whole."""

import json
import sqlite3
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from arena.engine.games.kit import Entry, Moved, Reasoned, Said
from arena.engine.games.kit.entries import ENTRY_TYPES, entry_from_json
from arena.engine.games.kit.speech import one_line, quoted
from arena.engine.games.kit.table import ALIASES
from arena.text.turns import read_visit

_ENTRIES = f"""SELECT stop, kind, data FROM events
               WHERE match = ? AND kind IN {tuple(ENTRY_TYPES)} ORDER BY stop, position"""
# What a model did at a stop besides its move. The rest is in the entries already.
_ASIDES = {"thought": "thinks", "said": "writes", "refusal": "is refused", "lost": "loses the stop"}


class Line(NamedTuple):
    stop: int
    # An entry's kind, or "aside" for what passed between a model and the referee alone.
    kind: str
    text: str
    # Whether the text opens a round.
    heading: bool
    seen_by: tuple[int, ...]


def has_transcript(db: sqlite3.Connection, match: int) -> bool:
    return db.execute(_ENTRIES, (match,)).fetchone() is not None


def read_entries(db: sqlite3.Connection, match: int) -> Iterator[tuple[int, Entry]]:
    for stop, kind, data in db.execute(_ENTRIES, (match,)):
        yield stop, entry_from_json(kind, json.loads(data))


def read_transcript(db: sqlite3.Connection, match: int) -> Iterator[Line]:
    (seats,) = db.execute("SELECT count(*) FROM seats WHERE match = ?", (match,)).fetchone()
    turns = db.execute("SELECT stop, seat FROM turns WHERE match = ?", (match,))
    untold = {(stop, seat) for stop, seat in turns}
    for stop, numbered in groupby(read_entries(db, match), key=lambda pair: pair[0]):
        entries = [entry for _, entry in numbered]
        # The first stop's entries begin with the deal, which came before anyone thought about it.
        first_act = next((at for at, entry in enumerate(entries) if _is_act(entry)), 0) if stop == 1 else 0
        lines = [_line(stop, entry, seats) for entry in entries]
        yield from lines[:first_act]
        for earlier in sorted(place for place in untold if place[0] <= stop):
            untold.remove(earlier)
            yield from _asides(db, match, *earlier)
        yield from lines[first_act:]


def _is_act(entry: Entry) -> bool:
    return isinstance(entry, Said | Moved | Reasoned)


def _line(stop: int, entry: Entry, seats: int) -> Line:
    seen_by = tuple(seat for seat in range(seats) if entry.reaches(ALIASES[seat]))
    return Line(stop, entry.kind, str(entry), getattr(entry, "topic", "") == "round", seen_by)


def _asides(db: sqlite3.Connection, match: int, stop: int, seat: int) -> Iterator[Line]:
    for kind, text in read_visit(db, match, stop, seat).parts:
        if kind in _ASIDES:
            # Of a lost stop only the cause, since a traceback shows its owner's code.
            told = text.partition("\n")[0] if kind == "lost" else one_line(text)
            yield Line(
                stop, "aside", f"({ALIASES[seat]}'s agent {_ASIDES[kind]}: {quoted(told)})", False, (seat,)
            )
