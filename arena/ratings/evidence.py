"""Reads the sources and compares their results, which is all that a report needs before any fit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from arena.engine.errors import BadInput
from arena.ratings import scores
from arena.ratings.comparisons import join
from arena.ratings.pairing import Compared, compare, compare_seasons
from arena.ratings.settings import Settings
from arena.ratings.sources import Source, read_file, sort_sources
from arena.results.pooling import Record, read_runs


class Evidence(NamedTuple):
    """The comparisons of some sources, and what they came from."""

    comparisons: pd.DataFrame
    # The comparisons by league position, in shared worlds with seasons.
    seasons: pd.DataFrame
    # The runs' matches, if any source is a run.
    record: Record | None
    compared: Compared
    # The most seeds of any run that goes in waves, or 1.
    cap: int
    notes: Sequence[str]


def gather(sources: Sequence[Source], settings: Settings) -> Evidence:
    """Read runs, comparison files and frames, and return their comparisons."""
    folders, files, notes = sort_sources(sources)
    if not files and settings.naming:
        raise BadInput("--column and --outcome are for comparison files, and none is named.")
    parts = []
    for rows, remarks in (read_file(file, settings) for file in files):
        parts.append(rows)
        notes += remarks
    record, seasons, compared, cap = None, join([]), Compared(join([])), 1
    if folders:
        runs = {folder: settings.names_in(folder) for folder in folders}
        with read_runs(runs, mix_rules=settings.mix_rules, with_house=settings.with_house) as whole:
            # The whole, since it is no fault that the part to be rated lacks the game that has this score.
            scores.check_score(whole.seats, settings.score)
            record = replace(whole, seats=rows_with(whole.seats, settings.where))
            record.seats = scores.with_conduct(record)
            cap = max(run.most_seeds_in_waves() for run, _ in record.runs)
            asked = settings.basis or _basis_of_runs(record)
            by_role = settings.by == "role"
            compared = compare(record, asked, settings.score, by_role=by_role, fixed_unit=settings.fixed_unit)
            seasons = compare_seasons(record)
    return Evidence(join([*parts, compared.rows]), seasons, record, compared, cap, notes)


def rows_with(rows: pd.DataFrame, values: Mapping[str, str]) -> pd.DataFrame:
    """Return the rows that have these values in these columns."""
    return rows.loc[rows[list(values)].eq(list(values.values())).all(axis=1)] if values else rows


def _basis_of_runs(record: Record) -> str | None:
    """Return the basis that the runs' tournament files name, if they all agree."""
    named = {run.tournament().get("basis") for run, _ in record.runs}
    return named.pop() if len(named) == 1 else None
