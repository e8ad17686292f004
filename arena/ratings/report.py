"""From runs and comparison files to finished tables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from types import MappingProxyType

import pandas as pd

from arena.adapters.base import MARGIN
from arena.adapters.registry import adapter_for
from arena.engine.errors import BadInput, quote, suggest
from arena.pooling import Record, read_runs
from arena.ratings import scores, table, views
from arena.ratings.columns import Naming
from arena.ratings.comparisons import has_margins, join
from arena.ratings.disagreement import disagreement
from arena.ratings.files import FRAME, read_comparisons
from arena.ratings.intervals import TAIL
from arena.ratings.looks import looks, tail_for
from arena.ratings.pairing import compare
from arena.ratings.settings import SPLIT_COLUMNS, Renames, Settings, Split, other_scores
from arena.text.wording import count, listing

Source = str | PathLike[str] | pd.DataFrame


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
    # An interval's chance of missing on each side.
    tail: float = TAIL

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
        split = SPLIT_COLUMNS[self.by]
        parts = [view(labels, rows).assign(**labels) for labels, rows in _split(self.comparisons, split)]
        return _stack(parts, [*split, *columns])


def rate(
    *sources: Source,
    prior: float = 1.0,
    anchor: str | None = None,
    by: Split | None = None,
    basis: str | None = None,
    score: str = "score",
    mix_rules: bool = False,
    columns: Mapping[str, str] = MappingProxyType({}),
    outcomes: Mapping[str, str] = MappingProxyType({}),
) -> pd.DataFrame:
    """Elo ratings with 95% intervals, best first. `attrs` holds the `method` and the `notes`.

    Sources are run folders and comparison files. `prior` is a number of virtual drawn games for each
    entrant. Ratings have a mean of 1000, or else the reference, which `anchor` names, has that rating.
    Without a `basis`, the runs' own holds, or else each game's default. A pandas frame is read as a
    comparison file. `columns` maps our columns' names to the files', and `outcomes` their outcomes to ours.
    """
    naming = Naming(columns, outcomes)
    result = make_report(sources, Settings(prior, anchor, by, basis, score, mix_rules, naming=naming))
    result.ratings.attrs.update(method=result.method, notes=result.notes)
    return result.ratings


def report(
    *sources: Source,
    prior: float = 1.0,
    anchor: str | None = None,
    by: Split | None = None,
    basis: str | None = None,
    score: str = "score",
    mix_rules: bool = False,
    renames: Renames = MappingProxyType({}),
    columns: Mapping[str, str] = MappingProxyType({}),
    outcomes: Mapping[str, str] = MappingProxyType({}),
) -> Report:
    """The ratings of `rate`, with the score table and the comparisons behind them.

    `renames` gives, by source, the entrants to rate under another name.
    """
    naming = Naming(columns, outcomes)
    return make_report(sources, Settings(prior, anchor, by, basis, score, mix_rules, renames, naming))


def make_report(sources: Sequence[Source], settings: Settings) -> Report:
    prior, anchor, by, score = settings.prior, settings.anchor, settings.by, settings.score
    folders, files, notes = _sort_sources(sources)
    names = {Path(source).resolve(): dict(renamed) for source, renamed in settings.renames.items()}
    parts = []
    for file in files:
        rows, remarks = _read_file(file, settings, names)
        parts.append(rows)
        notes += remarks
    if not files and settings.naming:
        raise BadInput("--column and --outcome are for comparison files, and none is named.")
    record, bases, cap = None, list[str](), 1
    if folders:
        runs = {folder: names.get(folder.resolve(), {}) for folder in folders}
        with read_runs(runs, mix_rules=settings.mix_rules, with_house=settings.with_house) as whole:
            record, scored = (_narrowed(each, settings) for each in (whole, _scored_by(whole, score)))
            cap = max(run.most_seeds_in_waves() for run, _ in record.runs)
            asked = settings.basis or _basis_of_runs(record)
            rows, bases = compare(scored, asked, by_role=by == "role", fixed_unit=settings.fixed_unit)
            if len(rows) and not (asked or by or files or has_margins(rows) or settings.with_house):
                notes += disagreement(rows, compare(scored, MARGIN)[0])
        parts.append(rows)
        notes += record.notes
    comparisons = join(parts)

    rated = {*comparisons["winner"].unique(), *comparisons["loser"].unique()}
    if rated and anchor is not None and anchor not in rated and not settings.where:
        raise BadInput(
            f"The reference {quote(anchor)} is not among the rated entrants. {suggest(anchor, rated)}"
        )
    if record:
        notes += [*_explain_unrated(record, rated), *_cautions(record, score)]
    ratings, remarks = _rate_each(comparisons, SPLIT_COLUMNS[by], prior, anchor, record, tail_for(cap))
    seats = record.seats if record else pd.DataFrame()
    # An entrant's mean over all the seats that it holds against itself says nothing.
    only_self_play = not seats.empty and bool((seats["format"] == "self-play").all())
    score_table = scores.score_table(seats, by_role=by == "role" or only_self_play)
    method = _describe(comparisons, prior, anchor, bases)
    if cap > 1:
        method += f" Intervals allow for {count(len(list(looks(cap))), 'look')}, one after each wave."
    if score != "score":
        method += " {} is rated by {}.".format(*other_scores()[score])
    return Report(
        ratings, score_table, comparisons, method, notes + remarks, prior, anchor, by, tail_for(cap)
    )


def _read_file(
    source: Path | pd.DataFrame, settings: Settings, names: Mapping[Path, dict[str, str]]
) -> tuple[pd.DataFrame, list[str]]:
    path = source if isinstance(source, Path) else FRAME
    if by := settings.by:
        raise BadInput(f"--by {by} needs runs, and {path} is a comparison file, which has no {by}s.")
    if settings.basis == MARGIN:
        raise BadInput(
            f"--basis margin needs runs, and {path} is a comparison file, which says only who won."
        )
    rows, notes = read_comparisons(source, settings.naming)
    if renamed := names.get(path.resolve()):
        rows = rows.astype({"winner": object, "loser": object}).replace({"winner": renamed, "loser": renamed})
    return rows, notes


def _narrowed(record: Record, settings: Settings) -> Record:
    wanted = record.seats[list(settings.where)].eq(list(settings.where.values())).all(axis=1)
    return replace(record, seats=record.seats.loc[wanted])


def _cautions(record: Record, score: str) -> Iterator[str]:
    if defaulting := sorted(scores.defaulting(record.seats)):
        yield f"Defaulting, with over a fifth of stops left to the default: {listing(defaulting)}."
    adapters = dict.fromkeys(map(adapter_for, record.seats["game"].unique()))
    yield from (adapter.score_note for adapter in adapters if adapter.score_note and score == "score")


def _scored_by(record: Record, score: str) -> Record:
    if score == "score":
        return record
    chosen = scores.details(record.seats, lambda adapter: adapter.scores.keys() & {score})
    if chosen.empty:
        raise BadInput(
            f"--score {score} is for {other_scores()[score][0]}, and no match of it has finished here."
        )
    return replace(
        record, seats=record.seats.assign(score=chosen[score].combine_first(record.seats["score"]))
    )


def _sort_sources(sources: Sequence[Source]) -> tuple[list[Path], list[Path | pd.DataFrame], list[str]]:
    """The run folders and the comparison files, each once, and a note for each that was named twice."""
    if not sources:
        raise BadInput("Name at least one run folder or comparison file to rate.")
    paths: dict[Path, Path] = {}
    notes = []
    frames = [source for source in sources if isinstance(source, pd.DataFrame)]
    for path in paths_among(sources):
        if not path.exists():
            raise BadInput(f"{path}: there is no such run folder or comparison file.")
        if path.resolve() in paths:
            notes.append(f"{path} was named twice, and counts once.")
        paths.setdefault(path.resolve(), path)
    return (
        [p for p in paths.values() if p.is_dir()],
        [*(p for p in paths.values() if not p.is_dir()), *frames],
        notes,
    )


def paths_among(sources: Sequence[Source]) -> list[Path]:
    if any(isinstance(source, list | tuple) for source in sources):
        raise BadInput("Give each source as an argument of its own, as in rate(*sources).")
    return [Path(source) for source in sources if not isinstance(source, pd.DataFrame)]


def _basis_of_runs(record: Record) -> str | None:
    """The one that their tournament files name, if they all agree."""
    named = {run.tournament().get("basis") for run, _ in record.runs}
    return named.pop() if len(named) == 1 else None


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
    tail: float,
) -> tuple[pd.DataFrame, list[str]]:
    """A table for each value of the `split` columns, one after another."""
    tables, notes = [], []
    for labels, rows in _split(comparisons, split):
        ratings, remarks = table.rating_table(rows, prior, anchor, _marked(record, labels), tail)
        if rows["margin"].notna().any() and not has_margins(rows):
            remarks.append("Not all these results have margins, so wins alone count. See --basis margin.")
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
    if has_margins(comparisons):
        return f"Score margins of {evidence}. {centre} is 1000."
    return f"Bradley-Terry on {evidence}. Prior: {count(prior, 'drawn game')} per entrant. {centre} is 1000."
