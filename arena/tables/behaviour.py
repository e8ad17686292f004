"""The `behaviour` table: how each hosted seat's stops ended, and then every measure of the analyses."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import get_args

from arena.agents.host.protocol import Ending
from arena.agents.llm.prompt import NUDGES
from arena.analysis.measuring import measure_match
from arena.stored import read_matches
from arena.tables.writers import Row

_TOOL_LOOP_SLIPS = frozenset({*NUDGES, "call_after_end", "unreadable_arguments"})
_LOSING_ENDINGS = [ending for ending in get_args(Ending) if ending not in ("done", "withdrawn")]

_PLAYED_STOPS = """
    SELECT name, seat, entrant, ending, mistakes
    FROM turns JOIN seats USING (match, seat) JOIN matches ON matches.id = match
    WHERE ending != 'withdrawn' ORDER BY match, seat
"""
_RECORDED_SLIPS = """
    SELECT DISTINCT entrant, slip.key
    FROM turns JOIN seats USING (match, seat), json_each(mistakes) AS slip
"""


def behaviour(db: sqlite3.Connection) -> Iterator[Row]:
    watched = _watched_slips(db)
    for (match, seat, entrant), stops in groupby(db.execute(_PLAYED_STOPS), key=itemgetter(0, 1, 2)):
        for measure, value in _measures(list(stops), watched.get(entrant, set())):
            yield match, seat, entrant, measure, float(value)
    for stored in read_matches([db]):
        for seat, measures in measure_match(stored).items():
            yield from (
                (stored.name, seat, stored.seats[seat]["entrant"], *each) for each in measures.items()
            )


def _watched_slips(db: sqlite3.Connection) -> dict[str, set[str]]:
    """By entrant, the kinds of slip that are known to be counted, so that a count of none means zero.

    The built-in tool loop counts its own kinds. A user's class shows what it counts only by doing so.
    """
    stored = db.execute("SELECT value FROM meta WHERE key = 'tournament'").fetchone()
    entrants = json.loads(stored[0])["entrants"] if stored else []
    watched = {entrant["name"]: set(_TOOL_LOOP_SLIPS) for entrant in entrants if not entrant.get("agent")}
    for entrant, kind in db.execute(_RECORDED_SLIPS):
        watched.setdefault(entrant, set()).add(_snake_case(kind))
    return watched


def _measures(stops: list[sqlite3.Row], watched: set[str]) -> Iterator[tuple[str, float]]:
    endings = Counter(stop["ending"] for stop in stops)
    yield "stops_played", len(stops)
    yield "lost_stop_rate", 1 - endings["done"] / len(stops)
    for ending in _LOSING_ENDINGS:
        yield f"lost_stop_rate_{ending}", endings[ending] / len(stops)

    # A crashed agent takes its count of slips with it.
    counted = len(stops) - endings["crash"]
    if watched and counted:
        slips: Counter[str] = Counter()
        for stop in stops:
            for kind, times in json.loads(stop["mistakes"]).items():
                slips[_snake_case(kind)] += times
        yield "slip_rate", slips.total() / counted
        for kind in sorted(watched):
            yield f"slip_rate_{kind}", slips[kind] / counted


def _snake_case(kind: str) -> str:
    """A user's class may name a slip anything."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind))
    return "_".join(words).lower() or "unnamed"
