"""From runs and comparison files to finished tables."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, get_args

import pandas as pd

from arena.adapters.registry import adapter_for, all_adapters
from arena.engine.errors import BadInput, quote, suggest
from arena.ratings import scores, table, views
from arena.ratings.comparisons import join
from arena.ratings.files import read_comparisons
from arena.ratings.pairing import compare
from arena.ratings.runs import Record, read_runs
from arena.ratings.wording import count, listing

Source = str | PathLike[str]
Split = Literal["game", "role"]
# By source, the entrants to be rated under another name.
Renames = Mapping[Any, Mapping[str, str]]

_SPLIT_COLUMNS: dict[Split | None, list[str]] = {None: [], "game": ["game"], "role": ["game", "role"]}
_LARGEST_PRIOR = 1_000_000


@dataclass(frozen=True)
class Report:
    ratings: pd.DataFrame
    # Empty unless a source is a run.
    scores: pd.DataFrame
    # What the ratings were fitted to.
    comparisons: pd.DataFrame
    # The settings, in a sentence to print with the table.
    method: str
    # What was left out, and what to be wary of.
    notes: list[str]
    prior: float
    anchor: str | None
    by: Split | None

    def head_to_head(self) -> pd.DataFrame:
        """`entrant`, `opponent`, `win_rate` and `games` for each pair that met, weighted as in the fit.

        Each pair has a row each way, in the order of the ratings.
        """

        def view(labels: dict[str, str], rows: pd.DataFrame) -> pd.DataFrame:
            rated = self.ratings.loc[self.ratings[list(labels)].eq(list(labels.values())).all(axis=1)]
            return views.head_to_head(rows, list(rated["entrant"]))

        return self._for_each_table(view, views.HEAD_TO_HEAD_COLUMNS)

    def by_season(self) -> pd.DataFrame:
        """`season`, `entrant` and `elo`: the rating from all comparisons up to and including the season."""
        return self._for_each_table(
            lambda _, rows: views.by_season(rows, self.prior, self.anchor), views.BY_SEASON_COLUMNS
        )

    def _for_each_table(
        self, view: Callable[[dict[str, str], pd.DataFrame], pd.DataFrame], columns: list[str]
    ) -> pd.DataFrame:
        split = _SPLIT_COLUMNS[self.by]
        parts = [view(labels, rows).assign(**labels) for labels, rows in _split(self.comparisons, split)]
        return _stack(parts, [*split, *columns])


def rate(
    *sources: Source,
    prior: float = 1.0,
    anchor: str | None = None,
    by: Split | None = None,
    basis: str = "seasons",
    score: str = "score",
    mix_rules: bool = False,
) -> pd.DataFrame:
    """Elo ratings with 95% intervals, best first. `attrs` holds the `method` and the `notes`.

    Sources are run folders and comparison files. `prior` is a number of virtual drawn games for each
    entrant. Ratings have a mean of 1000, or else the reference, which `anchor` names, has that rating.
    """
    result = report(
        *sources, prior=prior, anchor=anchor, by=by, basis=basis, score=score, mix_rules=mix_rules
    )
    result.ratings.attrs.update(method=result.method, notes=result.notes)
    return result.ratings


def report(
    *sources: Source,
    prior: float = 1.0,
    anchor: str | None = None,
    by: Split | None = None,
    basis: str = "seasons",
    score: str = "score",
    mix_rules: bool = False,
    renames: Renames = MappingProxyType({}),
) -> Report:
    """The ratings of `rate`, with the score table and the comparisons behind them.

    `renames` gives, by source, the entrants to rate under another name.
    """
    _check_settings(prior, by, basis, score)
    folders, files, notes = _sort_sources(sources)
    if by and files:
        raise BadInput(f"--by {by} needs runs, and {files[0]} is a comparison file, which has no {by}s.")

    names = {Path(source).resolve(): dict(renamed) for source, renamed in renames.items()}
    parts = []
    for file in files:
        rows, remarks = read_comparisons(file)
        if renamed := names.get(file.resolve()):
            rows = rows.astype({"winner": object, "loser": object}).replace(
                {"winner": renamed, "loser": renamed}
            )
        parts.append(rows)
        notes += remarks
    record, bases = None, list[str]()
    if folders:
        runs = {folder: names.get(folder.resolve(), {}) for folder in folders}
        with read_runs(runs, mix_rules=mix_rules) as record:
            rows, bases = compare(_scored_by(record, score), basis, by_role=by == "role")
        parts.append(rows)
        notes += record.notes
    comparisons = join(parts)

    rated = {*comparisons["winner"].unique(), *comparisons["loser"].unique()}
    if rated and anchor is not None and anchor not in rated:
        raise BadInput(
            f"The reference {quote(anchor)} is not among the rated entrants. {suggest(anchor, rated)}"
        )
    if record:
        notes += _explain_unrated(record, rated)
        if defaulting := sorted(scores.defaulting(record.seats)):
            notes.append(
                f"Defaulting, with over a fifth of stops left to the default: {listing(defaulting)}."
            )
        adapters = dict.fromkeys(map(adapter_for, record.seats["game"].unique()))
        notes += [adapter.score_note for adapter in adapters if adapter.score_note and score == "score"]
    ratings, remarks = _rate_each(comparisons, _SPLIT_COLUMNS[by], prior, anchor, record)
    seats = record.seats if record else pd.DataFrame()
    # An entrant's mean over all the seats that it holds against itself says nothing.
    only_self_play = not seats.empty and bool((seats["format"] == "self-play").all())
    score_table = scores.score_table(seats, by_role=by == "role" or only_self_play)
    method = _describe(comparisons, prior, anchor, bases)
    if score != "score":
        method += " {} is rated by {}.".format(*_other_scores()[score])
    return Report(ratings, score_table, comparisons, method, notes + remarks, prior, anchor, by)


def _check_settings(prior: float, by: Split | None, basis: str, score: str) -> None:
    if not (math.isfinite(prior) and 0 <= prior <= _LARGEST_PRIOR):
        raise BadInput(f"--prior is a number of drawn games from 0 to {_LARGEST_PRIOR:,}, not {prior:g}.")
    if by not in _SPLIT_COLUMNS:
        raise BadInput(f"Can't rate by {quote(by)}. {suggest(str(by), get_args(Split))}")
    bases = ["score", *(name for adapter in all_adapters() for name in adapter.bases)]
    if basis not in bases:
        raise BadInput(f"There is no basis {quote(basis)}. {suggest(str(basis), bases)}")
    if score not in (known := ["score", *_other_scores()]):
        raise BadInput(f"There is no score {quote(score)}. {suggest(str(score), known)}")


def _other_scores() -> dict[str, tuple[str, str]]:
    """By name: the games that have it, and what it is in words."""
    return {
        name: (adapter.games, words) for adapter in all_adapters() for name, words in adapter.scores.items()
    }


def _scored_by(record: Record, score: str) -> Record:
    if score == "score":
        return record
    chosen = scores.details(record.seats, lambda adapter: adapter.scores.keys() & {score})
    if chosen.empty:
        raise BadInput(
            f"--score {score} is for {_other_scores()[score][0]}, and no match of it has finished here."
        )
    return replace(
        record, seats=record.seats.assign(score=chosen[score].combine_first(record.seats["score"]))
    )


def _sort_sources(sources: Sequence[Source]) -> tuple[list[Path], list[Path], list[str]]:
    """The run folders and the comparison files, each once, and a note for each that was named twice."""
    if not sources:
        raise BadInput("Name at least one run folder or comparison file to rate.")
    paths: dict[Path, Path] = {}
    notes = []
    for path in map(Path, sources):
        if not path.exists():
            raise BadInput(f"{path}: there is no such run folder or comparison file.")
        if path.resolve() in paths:
            notes.append(f"{path} was named twice, and counts once.")
        paths.setdefault(path.resolve(), path)
    return [p for p in paths.values() if p.is_dir()], [p for p in paths.values() if not p.is_dir()], notes


def _marked(record: Record | None, labels: dict[str, str]) -> dict[str, set[str]]:
    """By flag, the entrants that bear it in the table with these labels."""
    if record is None:
        return {}
    seats = record.seats
    here = seats.loc[seats[list(labels)].eq(list(labels.values())).all(axis=1)]
    return record.marked | {
        "defaulting": scores.defaulting(seats) | scores.defaulting(here),
        "privileged": set(seats.loc[seats["privileged"] == 1, "entrant"]),
        "withdrawn": set(seats.loc[seats["status"] == "withdrawn", "entrant"]),
    }


def _explain_unrated(record: Record, rated: set[str]) -> list[str]:
    if record.seats.empty:
        return ["No match has finished yet, so the run has no ratings."]
    if (record.seats["format"] == "self-play").all():
        return ["Self-play has scores by role but no rating. In a team game, a mean score is a win rate."]
    notes = []
    cooperative = record.seats["rated_against"] == "nobody"
    if games := sorted(set(record.seats.loc[cooperative, "game"])):
        notes.append(f"Cooperative games have scores but no rating: {listing(games)}.")
    if unrated := sorted(set(record.seats.loc[~cooperative, "entrant"]) - rated):
        notes.append(
            f"No rating for {listing(unrated)}: a rating needs a result to set against another entrant's."
        )
    return notes


def _rate_each(
    comparisons: pd.DataFrame,
    split: list[str],
    prior: float,
    anchor: str | None,
    record: Record | None,
) -> tuple[pd.DataFrame, list[str]]:
    """A table for each value of the `split` columns, one after another."""
    tables, notes = [], []
    for labels, rows in _split(comparisons, split):
        ratings, remarks = table.rating_table(rows, prior, anchor, _marked(record, labels))
        if anchor is not None and anchor not in set(ratings["entrant"]):
            remarks.append(f"{quote(anchor)} has no result here, so these ratings have a mean of 1000.")
        tables.append(ratings.assign(**labels))
        notes += [f"{', '.join(labels.values())}: {remark}" if labels else remark for remark in remarks]
    return _stack(tables, [*split, *table.COLUMNS]), notes


def _stack(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    filled = [part for part in tables if len(part)]
    return pd.concat(filled, ignore_index=True)[columns] if filled else pd.DataFrame(columns=columns)


def _split(comparisons: pd.DataFrame, columns: list[str]) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    if columns:
        for values, rows in comparisons.groupby(columns, observed=True):
            yield dict(zip(columns, map(str, values), strict=True)), rows
    elif len(comparisons):
        yield {}, comparisons


def _describe(comparisons: pd.DataFrame, prior: float, reference: str | None, bases: list[str]) -> str:
    alone = int(comparisons["block"].isna().sum())
    evidence = count(len(comparisons), "comparison")
    if alone < len(comparisons):
        evidence += f" in {count(comparisons['block'].nunique() + alone, 'block')}"
    if bases:
        evidence += f" ({', '.join(bases)})"
    centre = "The mean" if reference is None else quote(reference)
    return f"Bradley-Terry on {evidence}. Prior: {count(prior, 'drawn game')} per entrant. {centre} is 1000."
