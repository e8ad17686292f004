"""Replays stored matches from their logs, with no agent and no model, and compares every record."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from arena.agents.host.protocol import Closing
from arena.agents.memory.episodes import Remembered
from arena.engine.errors import quote
from arena.engine.registry import all_games
from arena.tournaments.referee.referee import Scoresheet
from arena.tournaments.store.database import open_run
from arena.tournaments.store.reader import load_history, load_plan, load_rows
from arena.tournaments.store.rows import EventRow, History, ResultRow


class Verdict(NamedTuple):
    match: str
    status: str
    # An unfinished match is verified as far as it goes.
    stops: int
    verified: bool
    problem: str


class _Mismatch(Exception):
    pass


def verify_run(folder: Path) -> Iterator[Verdict]:
    with closing(open_run(folder)) as db:
        for match in db.execute("SELECT * FROM matches ORDER BY id"):
            problem = ""
            try:
                _verify_match(db, match)
            except _Mismatch as mismatch:
                problem = str(mismatch)
            except (ValueError, TypeError, LookupError, sqlite3.DatabaseError) as error:
                problem = f"its record is damaged: {type(error).__name__}: {error}"
            yield Verdict(match["name"], match["status"], match["stops"], not problem, problem)


def _verify_match(db: sqlite3.Connection, match: sqlite3.Row) -> None:
    game = all_games().get(match["game"])
    if game is None:
        raise _Mismatch(f"the game {match['game']!r} is not installed")
    (played_under,) = db.execute("SELECT rules_version FROM games WHERE name = ?", (game.name,)).fetchone()
    if played_under != game.rules_version:
        raise _Mismatch(
            f"it was played under version {played_under} of the rules, and this release has version "
            f"{game.rules_version}. Verify it with the release that played it; any release rates it"
        )
    sheet = Scoresheet(game, load_plan(db, match))
    history = load_history(db, match["id"])
    stored_events = load_rows(db, EventRow, "events", match["id"], "stop, position")
    events = {stop: list(rows) for stop, rows in groupby(stored_events, lambda row: row.stop)}
    finished = match["status"] == "finished"
    while sheet.match.stop and (finished or sheet.match.stop_number <= history.stops):
        _verify_stop(sheet, history, events)
    if finished:
        if strays := [*(stop for stop, _ in (*history.calls, *history.turns)), *events, *history.checkpoints]:
            raise _Mismatch(f"the record of stop {min(strays)} holds something that the replay never met")
        _compare("the final state hash", [match["state_hash"]], [sheet.match.state_hash()])
        _verify_results(sheet, list(load_rows(db, ResultRow, "seats", match["id"], "seat")))


def _verify_stop(sheet: Scoresheet, history: History, events: dict[int, list[EventRow]]) -> None:
    """Takes what it has checked out of `history` and `events`."""
    number = sheet.match.stop_number
    assert sheet.match.stop is not None
    for visit in map(sheet.begin, sheet.match.stop.seats):
        place = f"stop {number}, seat {visit.seat}"
        calls = history.calls.pop((number, visit.seat), [])
        turn = history.turns.pop((number, visit.seat), None) if visit.hosted else None
        if visit.hosted and turn is None:
            raise _Mismatch(f"{place}: its turn is missing from the record")
        if turn and turn.ending == "withdrawn":
            again, visit = sheet.withdraw(visit)
        sheet.replay(visit, calls)
        _compare(f"{place}: a call", calls, visit.log)
        if turn and visit.hosted:
            # What a memory retrieved depends on an embedding model, so it is taken as stored.
            remembered = Remembered(turn.memory) if sheet.has_episodes(visit.seat) else None
            closing = Closing(turn.ending, turn.detail, remembered=remembered)
            again = sheet.finish(visit, closing)._replace(mistakes=turn.mistakes)
        if turn:
            _compare(f"{place}: the turn", [turn], [again])
    resolution = sheet.close_stop()
    _compare(f"stop {number}: an event", events.pop(number, []), resolution.event_rows)
    _compare(
        f"by stop {number}: the checkpoint", [history.checkpoints.pop(number, None)], [resolution.checkpoint]
    )


def _verify_results(sheet: Scoresheet, stored: list[ResultRow]) -> None:
    for row, result, occupant in zip(stored, sheet.results(), sheet.plan.seats, strict=True):
        if occupant.kind != "hosted":
            # A scripted seat's queries and refused calls are counted but not logged.
            result = result._replace(calls=row.calls, refused_calls=row.refused_calls)
        _compare(f"seat {result.seat}: the result", [row], [result])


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
