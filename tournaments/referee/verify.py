"""Replays stored matches from their logs, with no agent and no model, and compares every record."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from arena.engine.errors import quote
from arena.engine.registry import installed_game
from arena.tournaments.plan import MatchPlan
from arena.tournaments.referee.referee import Referee
from arena.tournaments.store.damage import UNREADABLE
from arena.tournaments.store.reader import open_run
from arena.tournaments.store.rows import EventRow, History, ResultRow
from arena.tournaments.store.stored_match import StoredMatch
from arena.tournaments.stored_names import DATABASE


class Verification(NamedTuple):
    match: str
    status: str
    # An unfinished match is verified as far as it goes.
    stops: int
    verified: bool
    problem: str


class _Mismatch(Exception):
    pass


def verify_run(folder: Path, check: Callable[[StoredMatch], str] | None = None) -> Iterator[Verification]:
    """Replay each match of a run, and yield the outcome. A damaged database gets a row of its own first.

    `check` takes the place of `find_problem`.
    """
    with open_run(folder) as run:
        if damage := run.damage():
            yield Verification(DATABASE, "damaged", 0, False, damage)
        for match in run.matches():
            problem = (check or find_problem)(match)
            yield Verification(match.name, match.status, match.stops, not problem, problem)


def find_problem(match: StoredMatch, anchors: Sequence[str | None] | None = None) -> str:
    """Replay a match, and say how it differs from its record, or return an empty string.

    Given the anchor of each seat, those play anew, and must do as the log says.
    """
    try:
        _verify_match(match, anchors)
    except _Mismatch as mismatch:
        return str(mismatch)
    except UNREADABLE as error:
        return f"its record is damaged: {type(error).__name__}: {error}"
    return ""


def _verify_match(match: StoredMatch, anchors: Sequence[str | None] | None) -> None:
    game = installed_game(match.game, match.revision)
    if game is None:
        needs = f". It needs {match.rules.library}" if match.rules.library else ""
        raise _Mismatch(f"the game {match.game!r} is not installed{needs}")
    if difference := match.rules.difference_from(game):
        raise _Mismatch(f"{difference}. Verify it with the release that played it; any release rates it")
    history, plan = match.history(), match.plan()
    if anchors:
        seats = (seat._replace(anchor=anchor) for seat, anchor in zip(plan.seats, anchors, strict=True))
        plan = replace(plan, seats=tuple(seats))
    referee = Referee(game, plan, history, anchors_from_log=not anchors)
    events = {stop: list(rows) for stop, rows in groupby(match.event_rows(), lambda row: row.stop)}
    finished = match.status == "finished"
    while referee.match.stop and (finished or referee.match.stop_number <= history.stops):
        _verify_stop(referee, history, events)
    if finished:
        if strays := [*(stop for stop, _ in (*history.calls, *history.turns)), *events, *history.checkpoints]:
            raise _Mismatch(f"the record of stop {min(strays)} holds something that the replay never met")
        _compare("the final state hash", [match.state_hash], [referee.match.state_hash()])
        _verify_results(referee, match.results())


def _verify_stop(referee: Referee, history: History, events: dict[int, list[EventRow]]) -> None:
    """Replay and check one stop, and take what was checked out of `history` and `events`."""
    number = referee.match.stop_number
    for turn in referee.open_stop():
        raise _Mismatch(f"stop {number}, seat {turn.seat}: its turn is missing from the record")
    record = referee.close_stop()
    for turn in record.turns:
        place = f"stop {number}, seat {turn.seat}"
        _compare(f"{place}: a call", history.calls.pop((number, turn.seat), []), turn.log)
        if turn.row:
            _compare(f"{place}: the turn", [history.turns.pop((number, turn.seat))], [turn.row])
    _compare(f"stop {number}: an event", events.pop(number, []), record.event_rows)
    _compare(
        f"by stop {number}: the checkpoint", [history.checkpoints.pop(number, None)], [record.checkpoint]
    )


def _verify_results(referee: Referee, stored: list[ResultRow]) -> None:
    for row, result, occupant in zip(stored, referee.results(), referee.plan.seats, strict=True):
        if occupant.kind != "hosted" or _was_scripted(referee.plan, result.seat):
            # A scripted seat's queries and refused calls are counted but not logged.
            result = result._replace(calls=row.calls, refused_calls=row.refused_calls)
        _compare(f"seat {result.seat}: the result", [row], [result])


def _was_scripted(plan: MatchPlan, seat: int) -> bool:
    """Return whether an anchor held the seat earlier under the same name."""
    line_ups = (
        [plan.timeline.first, *(each.seats for each in plan.timeline.handovers)] if plan.timeline else []
    )
    return any(seats[seat][:2] == (plan.seats[seat].entrant, "anchor") for seats in line_ups)


def _compare(what: str, stored: Sequence[Any], replayed: Sequence[Any]) -> None:
    for kept, again in zip_longest(stored, replayed):
        if kept == again:
            continue
        if isinstance(kept, tuple) and isinstance(again, tuple):
            names = type(kept)._fields  # type: ignore[attr-defined]
            name, kept, again = next(
                cells for cells in zip(names, kept, again, strict=True) if cells[1] != cells[2]
            )
            what += f"'s {name}"
        raise _Mismatch(f"{what} is stored as {quote(kept)} but replays as {quote(again)}")
