"""The board's table on a given day.

The runs in which rivals met are fitted together, with the anchor at 1000. Each newcomer is then fitted apart,
with those runs and the house, so it moves nobody else.
"""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import ndtri

from arena.engine.errors import BadInput
from arena.ratings import Report
from arena.ratings.evidence import rows_with
from arena.ratings.flags import FLAGS
from arena.ratings.reporting import FittedTable
from arena.ratings.settings import SPLIT_COLUMNS, Split
from arena.ratings.table import Forecast, not_told_apart, with_ranks
from arena.results.adapters.registry import adapter_for
from arena.website.boards.board import Board, BoardRun

Runs = tuple[BoardRun, ...]


class Tables:
    """Makes a board's table for any day. It keeps each fit, since most stay the same from day to day."""

    def __init__(self, board: Board, by: Split | None = None, where: Mapping[str, str] = {}) -> None:
        """Rate by the board's settings, with `by` and `where` as in `Settings`."""
        self._board, self._by, self._where = board, by, where
        self._labels = SPLIT_COLUMNS[by]
        self._fit = cache(self._make_report)

    def on(self, day: dt.date) -> Report:
        """Return the board's ratings as they stood at the end of a day."""
        runs = [run for run in self._board.runs if run.date <= day]
        core = tuple(run for run in runs if not run.entry.entered)
        if not core:
            raise BadInput(
                f"{runs[0].entry.path} is `entered`, and dated before every run that it could join."
            )
        report = self._fit(core)
        parts, notes = [report.ratings], [note for note in report.notes if not isinstance(note, Forecast)]
        known = {name for run in core for name in run.entrants}
        for name in sorted({name for run in runs for name in run.entrants} - known):
            parts.append(self._newcomer(name, core, tuple(run for run in runs if name in run.entrants)))
            if parts[-1].empty:
                notes.append(f"No rating for {name}: no result links it to the anchor.")
        table = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
        retired = {name for name in table["entrant"] if self._board.file.has_retired(name, day)}
        submitted = {name for run in runs if run.entry.source for name in run.entrants - run.anchors.keys()}
        table = _flagged(_flagged(table, "retired", retired), "submitted", submitted)
        ranked = [_ranked(rows_with(table, each.labels), each) for each in report.tables if each.groups]
        table = pd.concat([rows for rows, _ in ranked] or [table], ignore_index=True)
        return replace(report, ratings=table, notes=[*notes, *(note for _, said in ranked for note in said)])

    def _make_report(self, runs: Runs, with_house: bool = False) -> Report:
        folders = [run.folder for run in runs]
        return self._board.reports.make(folders, self._by, self._where, with_house=with_house)

    def _newcomer(self, name: str, core: Runs, own: Runs) -> pd.DataFrame:
        """Return its row in each table in which a result links it to the others."""
        joint, board = self._fit(core + own, True), self._fit(core)
        revisions = {game: number for run in own for game, number in run.worlds.revisions.items()}
        parts = [_placed(name, joint, board, each.labels, revisions) for each in board.tables if each.groups]
        rows = pd.concat([part for part in parts if len(part)] or [board.ratings[:0]], ignore_index=True)
        if joint.entrants - {each for run in core + own for each in run.entrants}:
            # The house helps to place it, but its rivals' records leave the house out.
            keys, record = [*self._labels, "entrant"], ["win_rate", "games"]
            rows = rows.drop(columns=record).merge(self._fit(core + own).ratings[keys + record], "left", keys)
        open_rules = {rules for run in core if not run.is_retired for rules in run.worlds.rules}
        lacks_some = not self._labels and open_rules - {rules for run in own for rules in run.worlds.rules}
        return _flagged(rows, "partial", {name} if lacks_some else set())


def _placed(
    name: str, joint: Report, core: Report, labels: Mapping[str, str], revisions: Mapping[str, int]
) -> pd.DataFrame:
    """Return the newcomer's row in one table, on the board's scale. It is empty if nothing links them."""
    fitted, board = (rows_with(each.ratings, labels) for each in (joint, core))
    linked = fitted[fitted["group"] == 1]
    row = linked[linked["entrant"] == name]
    # Moved so that the others stand, on average, where the board has them.
    shifts = {
        column: (board.set_index("entrant")[column] - linked.set_index("entrant")[column]).mean()
        for column in ("elo", "season_elo")
        if column in board and column in linked
    }
    row = row.assign(**{column: row[column] + shift for column, shift in shifts.items() if column != "elo"})
    scores = rows_with(joint.scores, labels)
    played = scores[(scores["entrant"] == name) & (scores["format"] == "round-robin")]
    # Alone against the house, it has played just what its rivals did, and there is nothing to allow for.
    error = max((adapter_for(game, revisions[game]).link_error for game in played["game"]), default=0)
    # What it would earn among rivals that it has not met could be anywhere among what they earn.
    if share := played["game"].isin(joint.earned).sum() / max(len(played), 1):
        error = np.hypot(error, share * board["elo"].std())
    reach, elo = ndtri(1 - joint.tail) * error, row["elo"] + shifts["elo"]
    row = row.assign(
        elo=elo,
        low=elo - np.hypot(row["elo"] - row["low"], reach),
        high=elo + np.hypot(row["high"] - row["elo"], reach),
    )
    return _flagged(row.dropna(subset="elo"), "linked", {name} if len(played) else set())


def _flagged(table: pd.DataFrame, flag: str, names: set[str]) -> pd.DataFrame:
    flags = [
        " ".join(each for each in FLAGS if each in had.split() or (each == flag and name in names))
        for name, had in zip(table["entrant"], table["flags"], strict=True)
    ]
    return table.assign(flags=flags)


def _ranked(table: pd.DataFrame, core: FittedTable) -> tuple[pd.DataFrame, list[str]]:
    """Rank each group of one table, and say how many neighbours are not told apart.

    Two that were fitted together are told apart by that fit, and others by their intervals.
    """
    leads = pd.concat(pd.DataFrame(group.leads, group.entrants, group.entrants) for group in core.groups)
    groups, neighbours = [], []
    for _, rows in table.assign(more_blocks=np.nan).groupby("group"):
        fitted = leads.reindex(index=rows["entrant"], columns=rows["entrant"]).to_numpy(float)
        apart = np.greater.outer(rows["low"].to_numpy(float), rows["high"].to_numpy(float))
        is_above = np.where(np.isnan(fitted), apart, fitted) > 0
        groups.append(with_ranks(rows, is_above))
        places = rows.index.get_indexer(groups[-1].dropna(subset="rank").index)
        neighbours += [is_above[upper, lower] for upper, lower in pairwise(places)]
    return pd.concat(groups), [] if all(neighbours) else [not_told_apart(neighbours)]
