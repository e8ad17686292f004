"""Keeps the search index up to date with the runs, reading only the stops that are new or still open."""

import re
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from arena.formats.safe import for_terminal
from arena.results.adapters.registry import adapter_of
from arena.results.turns import TurnText, read_turn
from arena.tournaments.store.reader import open_run
from arena.tournaments.store.search_index import Part, SearchIndex, SeatStop, open_index
from arena.tournaments.store.stored_match import StoredMatch
from arena.viewer.addresses import stop_address
from arena.viewer.scratch import Scratch

# While a snapshot of a run is open, its driver can't empty the write-ahead log.
_SECONDS_IN_A_STEP = 1.0
_ESCAPE = re.compile(r"\\(.)")


@dataclass
class _Indexed:
    """How far one match has been read."""

    # The last stop that can't change any more.
    stop: int = 0
    is_whole: bool = False
    season_starts: list[int] = field(default_factory=list)


class Indexer:
    def __init__(self, scratch: Scratch, folders: Sequence[Path]) -> None:
        self._scratch, self._folders = scratch, folders
        # By the run's number: when it was created, and its matches by name.
        self._runs: dict[int, tuple[str, dict[str, _Indexed]]] = {}

    def step(self) -> bool:
        """Index each run for about a second, and return whether the index has caught up."""
        # Until the index has taken this step's work, none of it counts as done.
        runs, self._runs = self._runs, {}
        shares: list[tuple[int, int]] = []
        with open_index(self._scratch.index) as index:
            for number, folder in enumerate(self._folders):
                with open_run(folder) as run:
                    if number not in runs or runs[number][0] != run.meta("created"):
                        index.forget(number)
                        runs[number] = run.meta("created"), {}
                    shares += _read_run(index, number, list(run.matches()), runs[number][1])
        self._runs = runs
        done, stops = sum(done for done, _ in shares), sum(stops for _, stops in shares)
        self._scratch.write_report("indexing", share=done / stops if stops else 1)
        return done >= stops


def _read_run(
    index: SearchIndex, run: int, matches: list[StoredMatch], read: dict[str, _Indexed]
) -> Iterator[tuple[int, int]]:
    """Index a run for one step. Yield how many stops of each match are then indexed, and how many it has."""
    deadline, is_late = time.monotonic() + _SECONDS_IN_A_STEP, False
    for match in matches:
        indexed = read.setdefault(match.name, _Indexed())
        is_behind = indexed.stop < match.stops
        # Some match always gains, however long the open stops take.
        if not (indexed.is_whole or (is_behind and is_late)):
            _read_on(index, run, match, indexed, deadline)
            is_late |= is_behind and time.monotonic() > deadline
        yield indexed.stop, match.stops


def _read_on(index: SearchIndex, run: int, match: StoredMatch, indexed: _Indexed, deadline: float) -> None:
    starts = adapter_of(match).season_starts(match)
    if starts != indexed.season_starts:
        index.set_seasons(run, match.name, starts)
        indexed.season_starts = starts
    for stop, places in groupby(match.places(after=indexed.stop), itemgetter(0)):
        for _, seat in places:
            if _is_an_entrants(match, stop, seat):
                turn, address = read_turn(match, stop, seat), stop_address(run, match, stop, seat)
                whose, season = match.seats[seat].entrant, 1 + bisect_right(starts, stop)
                where = SeatStop(run, match.name, stop, seat, whose, turn.label, address, season)
                index.keep(where, list(_parts(turn)))
        if stop < match.stops and time.monotonic() > deadline:
            indexed.stop = stop
            return
    indexed.stop, indexed.is_whole = match.stops, match.status == "finished"


def _is_an_entrants(match: StoredMatch, stop: int, seat: int) -> bool:
    """Return whether the seat's own entrant played a stop, and not the house or whoever had it before."""
    kind, origin = match.seats[seat].kind, match.timeline and match.timeline.origin
    if kind == "house" or stop > match.withdrawals.get(seat, stop) or (origin and stop < origin.stop):
        return False
    return kind == "anchor" or stop > match.stops or bool(match.turns(seat=seat, stop=stop))


def _parts(turn: TurnText) -> Iterator[Part]:
    tool = ""
    for kind, text in turn.parts:
        if kind == "call":
            # In JSON a line break is written \n, whose letter would join the next word.
            text = _ESCAPE.sub(lambda found: " " if found[1] in "nrt" else found[0], text)
            tool = for_terminal(text.partition(" ")[0])
        yield Part(
            kind, tool if kind in ("call", "reply", "refusal") else "", for_terminal(text, keep_lines=True)
        )
