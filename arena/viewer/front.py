"""What the front page says of a run: its status, its matches in play, its standings and its latest stops."""

import time
from pathlib import Path
from typing import NamedTuple

from arena.formats.tables import TextTable
from arena.results.decisions import Decision, Decisions
from arena.results.standings import standings_as_tables
from arena.results.status import RunStatus, read_status
from arena.results.waiting import Wait, by_match
from arena.tournaments.store.database import shown_status
from arena.tournaments.store.reader import Run
from arena.tournaments.store.rows import TurnRow
from arena.viewer.addresses import match_address, stop_address

_LATEST_STOPS, _MOST_MATCHES = 10, 30
# Adding up a large record takes a while. The sums are kept for this many times as long as it took.
_SUMS_LAST = 10


class InPlay(NamedTuple):
    """A match that has begun and not ended."""

    name: str
    address: str
    status: str
    stop: int
    progress: float
    waits: list[Wait]


class LatestStop(NamedTuple):
    entrant: str
    match: str
    address: str
    turn: TurnRow
    decisions: list[Decision]


class Overview(NamedTuple):
    label: str
    status: RunStatus
    # Those in flight that have waited longest, then those set aside, and how many there are in all.
    in_play: list[InPlay]
    unfinished: int
    standings: list[TextTable]
    latest: list[LatestStop]


class Watch:
    """Looks at one run, again and again."""

    def __init__(self, number: int, folder: Path, label: str) -> None:
        self._number, self._folder, self._label = number, folder, label
        self._summed: RunStatus | None = None
        self._summed_until = 0.0

    def overview(self, run: Run) -> Overview:
        status = self._status()
        waits = by_match(status.waits)
        ranks = {name: rank for rank, name in enumerate(waits)}
        matches = sorted(
            run.unfinished(), key=lambda match: (match.status != "playing", ranks.get(match.name, len(ranks)))
        )
        in_play = [
            InPlay(
                match.name,
                match_address(self._number, match.name),
                shown_status(match.status, is_playing=status.playing),
                max([match.stops + 1, *(wait.stop for wait in waits.get(match.name, ()))]),
                match.progress,
                waits.get(match.name, []),
            )
            for match in matches[:_MOST_MATCHES]
        ]
        standings = list(standings_as_tables(status.standings))
        return Overview(self._label, status, in_play, len(matches), standings, self._latest(run))

    def _status(self) -> RunStatus:
        if (began_at := time.monotonic()) < self._summed_until:
            return read_status(self._folder, self._summed)
        self._summed = read_status(self._folder)
        self._summed_until = began_at + _SUMS_LAST * (time.monotonic() - began_at)
        return self._summed

    def _latest(self, run: Run) -> list[LatestStop]:
        return [
            LatestStop(
                match.seats[turn.seat].entrant,
                match.name,
                stop_address(self._number, match, turn.stop, turn.seat),
                turn,
                Decisions(match).at(turn.stop, turn.seat),
            )
            for match, turn in run.latest_turns(_LATEST_STOPS)
        ]
