"""Says who managed each club at each stop, so that no entrant answers for what another did in its seat."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from arena.tournaments.plan import Seats
from arena.tournaments.store.stored_match import StoredMatch

# The name of whoever runs a club after its entrant is out or withdrawn.
HOUSE = "house"


class _Change(NamedTuple):
    stop: int
    seat: int
    manager: str


class Tenures:
    """The managers of a match's clubs, through handovers, withdrawals and dismissals.

    Args:
        match: The match, which may be unfinished.
        season_starts: The first stop of each season but the first.
    """

    def __init__(self, match: StoredMatch, season_starts: Sequence[int]) -> None:
        self._entrants = {seat.seat: seat.entrant for seat in match.seats if seat.kind != "house"}
        withdrawals = [_Change(event["stop"], event["seat"], HOUSE) for event in match.events("withdrawal")]
        self._changes: list[list[_Change]] = [[] for _ in match.seats]
        for change in sorted(
            [*_appointments(match, season_starts), *withdrawals], key=lambda each: each.stop
        ):
            self._changes[change.seat].append(change)
        self._out_after = {
            event["seat"]: event["stop"]
            for event in match.events("dismissal")
            if not event["revived"] and event["seat"] in self._entrants
        }

    def manager(self, seat: int, stop: int) -> str:
        """Return the name of whoever played a seat at a stop."""
        if stop > self._out_after.get(seat, inf):
            return HOUSE
        return next(each.manager for each in reversed(self._changes[seat]) if each.stop <= stop)

    def is_own(self, seat: int, *stops: int) -> bool:
        """Return whether a seat is an entrant's, and that entrant played it at all these stops."""
        return seat in self._entrants and all(
            self.manager(seat, stop) == self._entrants[seat] for stop in stops
        )


def _appointments(match: StoredMatch, season_starts: Sequence[int]) -> Iterator[_Change]:
    if not (timeline := match.timeline):
        yield from (_Change(0, seat.seat, seat.entrant) for seat in match.seats)
        return

    def names(seats: Seats) -> list[str]:
        return [match.names.get(each.entrant, each.entrant) for each in seats]

    stop, before = 0, names(timeline.first)
    yield from (_Change(0, seat, name) for seat, name in enumerate(before))
    for handover in timeline.handovers:
        seasons_past = bisect_right(season_starts, stop) + handover.seasons
        if seasons_past > len(season_starts):
            return
        stop, after = max(stop, handover.stop, [0, *season_starts][seasons_past]), names(handover.seats)
        yield from (_Change(stop, seat, name) for seat, name in enumerate(after) if name != before[seat])
        before = after
