"""Turns runs and comparison files into finished rating tables."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType

import pandas as pd

from arena.engine.errors import BadInput, quote, suggest
from arena.engine.views.sentences import sentence
from arena.formats.wording import count, listing
from arena.ratings import flags, scores, views
from arena.ratings.columns import Naming
from arena.ratings.comparisons import FILE_GAME, has_margins
from arena.ratings.estimate import Estimate
from arena.ratings.evidence import Evidence, gather, rows_with
from arena.ratings.groups import estimate_groups
from arena.ratings.jackknife import TAIL
from arena.ratings.roles import opposition_in
from arena.ratings.sequential import tail_for, wave_ends
from arena.ratings.settings import SPLIT_COLUMNS, Settings, Split
from arena.ratings.sources import Source
from arena.ratings.suites.reporting import are_of_a_suite, check_no_elo_settings, suite_report
from arena.ratings.table import COLUMNS, rating_table
from arena.results.adapters.registry import adapter_for
from arena.results.disclosure import for_owner
from arena.results.pooling import Record, Renames


@dataclass(frozen=True)
class FittedTable:
    """The comparisons and estimates behind one rating table: the whole report's, or a game's or role's."""

    # Its game and role, where the report is split by those.
    labels: dict[str, str]
    comparisons: pd.DataFrame
    # The comparisons by league position, if it has shared worlds with seasons.
    seasons: pd.DataFrame
    # By the name that stands for the other side of a role, the entrant that played it.
    opposition: dict[str, str]
    groups: list[Estimate]
    # By flag, the entrants that bear it.
    marked: dict[str, set[str]]
    # By entrant, the mean cost of a match.
    costs: dict[str, float]

    @property
    def entrants(self) -> set[str]:
        return _names_in(self.comparisons) - self.opposition.keys()


@dataclass(frozen=True)
class Report:
    """The ratings of some sources, with the scores, comparisons and notes that go with them."""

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
    tables: Sequence[FittedTable] = field(default=(), repr=False)
    # By game, the column of `scores` that holds the result that is rated, where that is not `score`.
    rated_by: Mapping[str, str] = field(default_factory=dict)
    # Everyone in the sources, rated or not, and by flag those that their runs have flagged.
    entrants: frozenset[str] = frozenset()
    marked: Mapping[str, set[str]] = field(default_factory=dict, repr=False)
    # The games that are rated by earnings, and those with deals on which too few line-ups played for that.
    earned: frozenset[str] = frozenset()
    outscored: frozenset[str] = frozenset()

    def head_to_head(self) -> pd.DataFrame:
        """Return `entrant`, `opponent`, `win_rate` and `games` for each pair, weighted as in the fit.

        Each pair has a row each way, in the order of the ratings.
        """

        def view(table: FittedTable) -> pd.DataFrame:
            order = list(rows_with(self.ratings, table.labels)["entrant"])
            return views.head_to_head(table.comparisons, order, table.opposition)

        return self._for_each_table(view, views.HEAD_TO_HEAD_COLUMNS)

    def by_season(self) -> pd.DataFrame:
        """Return `season`, `entrant` and `elo`: the rating by wins, had that season been the last."""

        def view(table: FittedTable) -> pd.DataFrame:
            has_own = (table.comparisons["season"] > 0).any() or table.seasons.empty
            return views.by_season(table.comparisons if has_own else table.seasons, self.prior, self.anchor)

        return self._for_each_table(view, views.BY_SEASON_COLUMNS)

    def _for_each_table(
        self, view: Callable[[FittedTable], pd.DataFrame], columns: list[str]
    ) -> pd.DataFrame:
        parts = [view(table).assign(**table.labels) for table in self.tables if table.groups]
        return _stack(parts, [*SPLIT_COLUMNS[self.by], *columns])


def rate(
    *sources: Source,
    prior: float = 1.0,
    anchor: str | None = None,
    by: Split | None = None,
    basis: str | None = None,
    score: str | None = None,
    mix_rules: bool = False,
    renames: Renames = MappingProxyType({}),
    columns: Mapping[str, str] = MappingProxyType({}),
    outcomes: Mapping[str, str] = MappingProxyType({}),
) -> pd.DataFrame:
    """Return Elo ratings with 95% intervals, best first. For a suite's results, return what `bench` does.

    Args:
        *sources: Run folders, comparison files, or result files. A pandas frame is read as a comparison file.
        prior: The number of drawn games that Bradley-Terry adds for each entrant, spread over its rivals.
        anchor: The entrant whose rating is held at 1000. Without one, the mean is 1000.
        by: "game" for a table of each game, or "role" for one of each role in each game.
        basis: What counts as doing better, such as "margin", "score", "seasons" or "earnings". The default
            is the tournament file's `basis`, or else each game's own.
        score: Which result decides, in a game that has several. The default is each game's own.
        mix_rules: Whether to pool runs whose revisions or options differ.
        renames: Entrants to rate under another name, as `{source: {old: new}}`.
        columns: The comparison files' names for our columns, as in `{"model_a": "left"}`.
        outcomes: What the comparison files' outcomes mean, as in `{"left": "model_a"}`.

    Returns:
        A row for each entrant. Its `attrs` hold the `method`, in a sentence, and a list of `notes`.

    Raises:
        BadInput: A source can't be read, the runs can't be pooled, or a parameter is not valid.
    """
    naming = Naming(columns, outcomes)
    settings = Settings(prior, anchor, by, basis, score, mix_rules, renames, naming)
    if are_of_a_suite(sources):
        check_no_elo_settings(settings)
        return suite_report(*sources, renames=renames).scores()
    return annotated_ratings(make_report(sources, settings))


def annotated_ratings(result: Report) -> pd.DataFrame:
    """Return a report's ratings, with its method and notes in their `attrs`."""
    result.ratings.attrs.update(method=result.method, notes=result.notes)
    return result.ratings


def report(
    *sources: Source,
    prior: float = 1.0,
    anchor: str | None = None,
    by: Split | None = None,
    basis: str | None = None,
    score: str | None = None,
    mix_rules: bool = False,
    renames: Renames = MappingProxyType({}),
    columns: Mapping[str, str] = MappingProxyType({}),
    outcomes: Mapping[str, str] = MappingProxyType({}),
) -> Report:
    """Return the ratings that `rate` gives, together with the scores and comparisons behind them.

    Args:
        *sources: Run folders and comparison files. A pandas frame is read as a comparison file.
        prior: The number of drawn games that Bradley-Terry adds for each entrant, spread over its rivals.
        anchor: The entrant whose rating is held at 1000. Without one, the mean is 1000.
        by: "game" for a table of each game, or "role" for one of each role in each game.
        basis: What counts as doing better, such as "margin", "score", "seasons" or "earnings". The default
            is the tournament file's `basis`, or else each game's own.
        score: Which result decides, in a game that has several. The default is each game's own.
        mix_rules: Whether to pool runs whose revisions or options differ.
        renames: Entrants to rate under another name, as `{source: {old: new}}`.
        columns: The comparison files' names for our columns, as in `{"model_a": "left"}`.
        outcomes: What the comparison files' outcomes mean, as in `{"left": "model_a"}`.

    Returns:
        A `Report`, which also gives head-to-head records and the ratings season by season.

    Raises:
        BadInput: A source can't be read, the runs can't be pooled, or a parameter is not valid.
    """
    naming = Naming(columns, outcomes)
    return make_report(sources, Settings(prior, anchor, by, basis, score, mix_rules, renames, naming))


def make_report(sources: Sequence[Source], settings: Settings) -> Report:
    """Read the sources, compare their results, and fit and tabulate the ratings."""
    return _fit_report(gather(sources, settings), settings)


class Reports:
    """Makes reports under one set of settings, and reads and compares each set of runs only once."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._gathered: dict[Hashable, Evidence] = {}

    def make(
        self, folders: Sequence[Path], by: Split | None, where: Mapping[str, str], *, with_house: bool = False
    ) -> Report:
        """Return the report on these runs, with `by`, `where` and `with_house` as in `Settings`."""
        settings = replace(self._settings, by=by, where=where, with_house=with_house)
        # Roles have comparisons of their own. A table for each game only splits the usual ones.
        key = tuple(folders), by == "role", tuple(where.items()), with_house
        if key not in self._gathered:
            self._gathered[key] = gather(folders, settings)
        return _fit_report(self._gathered[key], settings)


def _fit_report(evidence: Evidence, settings: Settings) -> Report:
    comparisons, seasons, record, compared, cap = evidence[:5]
    notes = list(evidence.notes)
    tables = list(_tables(comparisons, seasons, record, settings, tail_for(cap)))

    anchor, rated = settings.anchor, {name for table in tables for name in table.entrants}
    if rated and anchor is not None and anchor not in rated and not settings.where:
        raise BadInput(
            f"The reference {quote(anchor)} is not among the rated entrants. {suggest(anchor, rated)}"
        )
    if record:
        notes += [*record.faults, *record.notes]
        notes += [*_explain_unrated(record, rated), *_cautions(record, settings.score)]
    if compared.outscored:
        notes.append(
            f"In {listing(sorted(compared.outscored))}, a deal that one line-up played shows only who "
            "outscored whom. To rate what each earns, let more line-ups play the same seeds."
        )
    ratings, remarks = _rate_each(tables, settings)
    seats = record.seats if record else pd.DataFrame()
    # An entrant's mean over all the seats that it holds against itself says nothing.
    only_self_play = not seats.empty and bool((seats["format"] == "self-play").all())
    deciding = {game: adapter_for(game).deciding_score(settings.score) for game in set(seats.get("game", ()))}
    rated_by = {game: name for game, name in sorted(deciding.items()) if name != "score"}
    return Report(
        ratings,
        scores.score_table(seats, by_role=settings.by == "role" or only_self_play),
        comparisons,
        " ".join([_describe(comparisons, settings, compared.bases), *_describe_runs(rated_by, cap)]),
        notes + remarks,
        settings.prior,
        anchor,
        settings.by,
        tail_for(cap),
        tables,
        rated_by,
        frozenset(rated | (record.entrants if record else set())),
        flags.marked_in_runs(record, {}) if record else {},
        compared.earned,
        compared.outscored,
    )


def _tables(
    comparisons: pd.DataFrame, seasons: pd.DataFrame, record: Record | None, settings: Settings, tail: float
) -> Iterator[FittedTable]:
    for labels, rows in _split(comparisons, SPLIT_COLUMNS[settings.by]):
        opposition = opposition_in(rows) if settings.by == "role" else {}
        groups = estimate_groups(rows, settings.prior, settings.anchor, tail, opposition)
        marked = (flags.marked_in_runs(record, labels) if record else {}) | {"partial": flags.partial(rows)}
        costs = scores.costs_per_match(record.seats, labels) if record else {}
        yield FittedTable(labels, rows, rows_with(seasons, labels), opposition, groups, marked, costs)


def _names_in(comparisons: pd.DataFrame) -> set[str]:
    return {*comparisons["winner"].unique(), *comparisons["loser"].unique()}


def _cautions(record: Record, score: str | None) -> Iterator[str]:
    if defaulting := sorted(scores.defaulting(record.seats)):
        yield f"Defaulting, with over a fifth of stops left to the default: {listing(defaulting)}."
    for adapter in dict.fromkeys(map(adapter_for, record.seats["game"].unique())):
        if adapter.score_note and adapter.deciding_score(score) == "score":
            yield adapter.score_note


def _explain_unrated(record: Record, rated: set[str]) -> list[str]:
    if record.seats.empty:
        cause = "No finished match counts" if record.voids else "No match has finished yet"
        return [f"{cause}, so the run has no ratings."]
    if (record.seats["format"] == "self-play").all():
        return ["Self-play has scores by role but no rating. In a team game, a mean score is a win rate."]
    notes = []
    cooperative = record.seats["rated_against"] == "nobody"
    if games := sorted(set(record.seats.loc[cooperative, "game"])):
        notes.append(f"Cooperative games have scores but no rating: {listing(games)}.")
    unrated = set(record.seats.loc[~cooperative, "entrant"]) - rated
    if gone := sorted(
        unrated.intersection(record.seats.loc[record.seats["status"] == "withdrawn", "entrant"])
    ):
        advice = for_owner(" Any seasons that it finished count under --basis seasons.")
        notes.append(
            sentence("No rating for {}: a withdrawn seat has no final score.{}", listing(gone), advice)
        )
    if alone := sorted(unrated.difference(gone)):
        notes.append(
            f"No rating for {listing(alone)}: a rating needs a result to set against another entrant's."
        )
    return notes


def _rate_each(tables: Sequence[FittedTable], settings: Settings) -> tuple[pd.DataFrame, list[str]]:
    """Return the ratings of these tables, one after another, and their notes."""
    parts, notes, anchor = [], [], settings.anchor
    if unfitted := sorted({table.labels["game"] for table in tables if not table.groups}):
        notes.append(
            f"Some roles of {listing(unfitted)} have no rating. With two entrants, a strong role can't be "
            'told from a weak other side. Add a third entrant, or play format = "solo".'
        )
    for table in (table for table in tables if table.groups):
        has_seeds = bool((table.comparisons["game"] != FILE_GAME).any())
        ratings, remarks = rating_table(
            table.groups, anchor, table.marked, has_seeds=has_seeds, costs=table.costs
        )
        if len(table.seasons):
            by_seasons = views.elo_by_wins(table.seasons, settings.prior, anchor)
            ratings["season_elo"] = ratings["entrant"].map(by_seasons)
        parts.append(ratings.assign(**table.labels))
        place = ", ".join(table.labels.values())
        notes += [
            sentence("{}: {}", place, each) if place else each
            for each in (*remarks, *_remarks(table, anchor))
        ]
    seasons = ["season_elo"] if any(len(table.seasons) for table in tables) else []
    return _stack(parts, [*SPLIT_COLUMNS[settings.by], *COLUMNS, *seasons]), notes


def _remarks(table: FittedTable, anchor: str | None) -> Iterator[str]:
    if table.comparisons["margin"].notna().any() and not has_margins(table.comparisons):
        yield sentence(
            "Not all these results have margins, so wins alone count.{}", for_owner(" See --basis margin.")
        )
    if anchor is not None and anchor not in table.entrants:
        yield f"{quote(anchor)} has no result here, so these ratings have a mean of 1000."
    if partial := sorted(table.marked["partial"]):
        advice = for_owner(" Each game's ranks need --by game.")
        yield sentence("No overall rank for {}, who missed a game.{}", listing(partial), advice)


def _stack(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    filled = [part for part in tables if len(part)]
    return pd.concat(filled, ignore_index=True)[columns] if filled else pd.DataFrame(columns=columns)


def _split(comparisons: pd.DataFrame, columns: list[str]) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    if columns:
        for values, rows in comparisons.groupby(columns, observed=True):
            yield dict(zip(columns, map(str, values), strict=True)), rows
    elif len(comparisons):
        yield {}, comparisons


def _describe_runs(rated_by: Mapping[str, str], cap: int) -> Iterator[str]:
    if cap > 1:
        yield f"Intervals allow for {count(len(list(wave_ends(cap))), 'look')}, one after each wave."
    for game, name in rated_by.items():
        yield f"{game} is rated by {adapter_for(game).scores[name]}."


def _describe(comparisons: pd.DataFrame, settings: Settings, bases: Sequence[str]) -> str:
    prior, reference = settings.prior, settings.anchor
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
