"""The board on each day on which it changed, and what the change was."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass

from arena.engine.errors import blaming
from arena.formats.tables import records
from arena.formats.wording import count
from arena.ratings import Report
from arena.website.boards.board import Board
from arena.website.boards.table import Tables
from arena.website.leaderboard import Row

# An entrant, or nobody, and the words that follow its name.
Change = tuple[str, str]


@dataclass(frozen=True)
class Day:
    date: dt.date
    table: Report
    changes: list[Change]


def read_history(board: Board) -> list[Day]:
    """Return the board on each day on which it changed, from the first to the board as it stands."""
    ends = [
        *(run.entry.retired for run in board.runs),
        *(each.retired for each in board.file.entrants.values()),
    ]
    past = {date for date in ends if date and min(run.date for run in board.runs) < date <= dt.date.today()}
    tables, days = Tables(board), []
    before: dict[str, Row] = {}
    for date in sorted({run.date for run in board.runs} | past):
        with blaming(f"{board.path}: the board of {date}"):
            table = tables.on(date)
        rows = {row["entrant"]: row for row in records(table.ratings)}
        days.append(Day(date, table, [*_of_runs(board, date), *_of_entrants(before, rows)]))
        before = rows
    return days


def _of_runs(board: Board, date: dt.date) -> Iterator[Change]:
    for run in board.runs:
        seeds = count(len(run.worlds.deals), "seed")
        if run.date == date and run.entry.source:
            yield "", f"A run on {seeds} came from {run.entry.source}, and was verified."
        elif run.date == date and not run.entry.entered:
            yield "", f"{count(len(run.entrants), 'entrant')} played {seeds}."
        if run.entry.retired == date:
            yield "", f"Newcomers no longer play the {seeds} of {run.date}. The results still count."


def _of_entrants(before: dict[str, Row], rows: dict[str, Row]) -> Iterator[Change]:
    for name, row in rows.items():
        old, place = before.get(name), f", in place {row['rank']}" if row["rank"] else ""
        if old is None:
            yield name, f"joined at {row['elo']:z.0f}{place}."
        if "retired" in row["flags"].split() and not (old and "retired" in old["flags"].split()):
            yield name, f"was retired at {row['elo']:z.0f}."
        elif old and round(old["elo"]) != round(row["elo"]):
            yield name, f"went from {old['elo']:z.0f} to {row['elo']:z.0f}{place}."
        elif old and row["rank"] == 1 and old["rank"] != 1:
            yield name, "now leads."
