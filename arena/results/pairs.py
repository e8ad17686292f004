"""Two entrants at the same deal or position: their stops side by side, and the first on which they part."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from arena.engine.registry import plays_like
from arena.results.adapters.registry import adapter_of
from arena.results.decisions import Decision, Decisions
from arena.results.pooling import block_and_start
from arena.tournaments.store.reader import Run
from arena.tournaments.store.rows import SeatRow, TurnRow
from arena.tournaments.store.stored_match import StoredMatch


class Row(NamedTuple):
    """A stop of each side, at the same point of a season. A side whose season was shorter has None."""

    left: int | None
    right: int | None


@dataclass(frozen=True, eq=False)
class Side:
    """An entrant's seat in a match of the run with this number."""

    run: int
    match: StoredMatch
    seat: SeatRow

    @cached_property
    def deal(self) -> tuple[object, ...]:
        match = self.match
        rules = plays_like(match.game, match.revision), json.dumps(match.options, sort_keys=True)
        return block_and_start(match)[0], *rules

    @cached_property
    def rivals(self) -> list[str]:
        return [row.entrant for row in self.match.seats if row.seat != self.seat.seat]

    @cached_property
    def stops(self) -> dict[tuple[int, int], int]:
        """The match's resolved stops, by their season and how far into it they come."""
        starts = [1, *adapter_of(self.match).season_starts(self.match)]
        seasons = {stop: bisect_right(starts, stop) for stop in range(1, self.match.stops + 1)}
        return {(season, stop - starts[season - 1]): stop for stop, season in seasons.items()}

    @cached_property
    def _decisions(self) -> Decisions:
        return Decisions(self.match)

    def turn(self, stop: int | None) -> TurnRow | None:
        return next(iter(self.match.turns(seat=self.seat.seat, stop=stop)), None) if stop else None

    def decisions(self, stop: int | None) -> list[Decision] | None:
        """Return what the entrant decided at a stop, or None if it is known not to have been asked."""
        if stop is None or stop >= self.match.withdrawals.get(self.seat.seat, stop + 1):
            return None
        if self.seat.kind == "hosted" and not self.turn(stop):
            return None
        return self._decisions.at(stop, self.seat.seat)


@dataclass(frozen=True)
class Pair:
    left: Side
    right: Side

    @property
    def shares_a_match(self) -> bool:
        return (self.left.run, self.left.match.id) == (self.right.run, self.right.match.id)

    @cached_property
    def rows(self) -> list[Row]:
        """The stops of both, as far as both have played. Each season is lined up afresh."""
        sides = self.left, self.right
        ends = [max(side.stops, default=(0, 0)) for side in sides if side.match.status != "finished"]
        points = sorted(self.left.stops.keys() | self.right.stops.keys())
        kept = (point for point in points if all(point <= end for end in ends))
        return [Row(self.left.stops.get(point), self.right.stops.get(point)) for point in kept]

    @cached_property
    def parting(self) -> int | None:
        """The number of the first row in which they decided differently."""
        return next(self.differences(), None)

    def differences(self, start: int = 0) -> Iterator[int]:
        """Yield the number of each row, from `start` on, in which both were asked and decided differently."""
        for at in range(start, len(self.rows)):
            left, right = self.left.decisions(self.rows[at].left), self.right.decisions(self.rows[at].right)
            # A script leaves no record of being asked, and two seats of one match often take turns.
            decided = zip((self.left, self.right), (left, right), strict=True)
            is_silent = any(side.seat.kind != "hosted" and not own for side, own in decided)
            if left is None or right is None or (is_silent and self.shares_a_match):
                continue
            if _by_tool(left) != _by_tool(right):
                yield at

    def is_played(self, at: int) -> bool:
        """Return whether either side has anything to show in a row."""
        sides = zip((self.left, self.right), self.rows[at], strict=True)
        return any(
            side.turn(stop) or (side.seat.kind != "hosted" and side.decisions(stop)) for side, stop in sides
        )

    def saw_the_same(self, at: int) -> bool | None:
        """Return whether both had the same briefing in a row, or None unless both are on record."""
        left, right = self.left.turn(self.rows[at].left), self.right.turn(self.rows[at].right)
        return left.briefing == right.briefing if left and right else None


def sides_of(run: Run, number: int, entrant: str) -> list[Side]:
    matches = run.matches_of(entrant)
    return [Side(number, match, seat) for match in matches for seat in match.seats if seat.entrant == entrant]


def pair_up(lefts: Sequence[Side], rights: Sequence[Side]) -> list[Pair]:
    """Pair each of one entrant's seats with the other's that is most like it.

    That is the same seat of the same deal or position, among the most alike rivals. Failing that, it is the
    other's seat in the same match.
    """
    by_seat, by_match = defaultdict(list), dict[tuple[int, int], Side]()
    for right in rights:
        by_seat[right.deal, right.seat.seat].append(right)
        by_match.setdefault((right.run, right.match.id), right)
    pairs = []
    for left in lefts:
        if alike := by_seat.get((left.deal, left.seat.seat)):
            pairs.append(Pair(left, min(alike, key=lambda right: _distance(left, right))))
        elif beside := by_match.get((left.run, left.match.id)):
            pairs.append(Pair(left, beside))
    return sorted(pairs, key=lambda pair: (pair.shares_a_match, _distance(pair.left, pair.right)))


def _distance(left: Side, right: Side) -> tuple[int, bool]:
    return sum(map(str.__ne__, left.rivals, right.rivals)), left.match.repeat != right.match.repeat


def _by_tool(decisions: list[Decision]) -> list[Decision]:
    """Return decisions in the order of their tools' names. Two calls of one tool keep their order."""
    return sorted(decisions, key=lambda decision: decision.tool)
