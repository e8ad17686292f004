"""The front page's tables and charts, from a ratings report."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from arena.formats.tables import records
from arena.ratings import Report
from arena.ratings.table import COLUMNS
from arena.results.adapters.registry import adapter_for
from arena.tournaments.store.stored_match import StoredMatch
from arena.website.charts import MOST_DRAWN, Axis, Chart, Series, by_season, linear_axis, log_axis

_COLOURS = 12

Row = dict[str, Any]


@dataclass(frozen=True)
class Leaderboard:
    title: str
    rows: list[Row]
    axis: Axis
    has_scores: bool
    # The column and the heading of the result that is rated, where that is not the score.
    rated_by: tuple[str, str] | None = None

    @property
    def is_rated(self) -> bool:
        return any(row["elo"] is not None for row in self.rows)

    @property
    def has_seasons(self) -> bool:
        return any(row.get("season_elo") is not None for row in self.rows)

    @property
    def has_spend(self) -> bool:
        return any("tokens" in row for row in self.rows)

    @property
    def is_uneven(self) -> bool:
        """Whether those that spent anything played unequal numbers of matches. Then totals mislead."""
        return len({row["matches"] for row in self.rows if row.get("tokens")}) > 1

    @property
    def groups(self) -> dict[str, list[Row]]:
        """The rows whose ranks compare, under their heading. The main table has none."""
        are_apart = len({row["group"] for row in self.rows} - {None}) > 1
        groups = defaultdict(list)
        for row in self.rows:
            if "retired" in (row["flags"] or "").split():
                groups["Retired"].append(row)
            else:
                heading = f"Group {row['group']:.0f}" if row["group"] else "Not rated"
                groups[heading if are_apart else ""].append(row)
        return groups


def front_leaderboard(overall: Report, matches: Sequence[StoredMatch]) -> Leaderboard:
    """Return the front page's table, with the game's own scores if one game was played one way."""
    conditions = [column for column in ("game", "variant", "format", "role") if column in overall.scores]
    if overall.scores.groupby(conditions).ngroups == 1:
        board = make_leaderboard("Leaderboard", overall.ratings, overall.scores, overall.rated_by)
    else:
        # A cost with an unknown part is unknown.
        totals = overall.scores.groupby("entrant")[["tokens", "cost_usd", "known_cost_usd"]].sum(skipna=False)
        played = Counter(name for match in matches for name in {seat.entrant for seat in match.entrants})
        board = make_leaderboard(
            "Overall", overall.ratings, totals.assign(matches=pd.Series(played)).reset_index()
        )
    # Flags come with a rating, and an entrant that was withdrawn may have none.
    withdrawn = {match.seats[seat].entrant for match in matches for seat in match.withdrawals}
    for row in board.rows:
        row["flags"] = row["flags"] or ("withdrawn" if row["entrant"] in withdrawn else "")
    return board


def colours_of(rows: Sequence[Row]) -> dict[str, str]:
    """Return each entrant's CSS classes, in the table's order. Those with a cost have first pick."""
    picks = sorted(rows, key=lambda row: not row.get("cost_usd"))
    chosen = {
        row["entrant"]: f"c{at % _COLOURS} dashed" if at >= _COLOURS else f"c{at}"
        for at, row in enumerate(picks)
    }
    return {row["entrant"]: chosen[row["entrant"]] for row in rows}


def rating_against_cost(board: Leaderboard, colour: Mapping[str, str]) -> Chart | None:
    """Return a chart of the entrants that have a cost. Those on the frontier are the last to be left out."""
    priced = [row for row in board.rows if row["elo"] is not None and row["cost_per_match"]]
    drawn = {row["entrant"] for row in sorted(priced, key=lambda row: not row["frontier"])[:MOST_DRAWN]}
    rows = [row for row in priced if row["entrant"] in drawn]
    if not rows:
        return None
    series = [
        Series(
            row["entrant"],
            colour[row["entrant"]],
            [(row["cost_per_match"], row["elo"])],
            None if None in (row["low"], row["high"]) else (row["low"], row["high"]),
        )
        for row in rows
    ]
    costs = log_axis([each.points[0][0] for each in series], "${:,g}".format)
    frontiers = defaultdict(list)
    for row in sorted((row for row in rows if row["frontier"]), key=lambda row: row["cost_per_match"]):
        frontiers[row["group"]].append((row["cost_per_match"], row["elo"]))
    return Chart(costs, _elo_axis(rows), "Cost of a match (log scale)", series, list(frontiers.values()))


def rating_by_season(seasons: pd.DataFrame, colour: Mapping[str, str]) -> Chart | None:
    """Return a chart of the rating in each season, for the entrants in `colour` and in its order."""
    lines = {
        name: list(zip(rows["season"], rows["elo"], strict=True)) for name, rows in seasons.groupby("entrant")
    }
    drawn = [name for name in colour if len(lines.get(name, ())) > 1][:MOST_DRAWN]
    return by_season([Series(name, colour[name], lines[name]) for name in drawn])


def make_leaderboard(
    title: str, ratings: pd.DataFrame, scores: pd.DataFrame, rated_by: Mapping[str, str] = {}
) -> Leaderboard:
    """Return a table of ratings joined with scores, in order of group and rank."""
    order = [
        column for column in ("group", "rank", "score", "entrant") if column in ratings or column in scores
    ]
    merged = (
        ratings.filter([*COLUMNS, "season_elo"])
        .astype({"entrant": object})
        .merge(scores.astype({"entrant": object}), on="entrant", how="outer")
    )
    rows = records(merged.sort_values(order, ascending=[column != "score" for column in order]))
    headings = (
        (name, adapter_for(game).scores[name].capitalize())
        for game, name in rated_by.items()
        if name in scores and game in set(scores["game"])
    )
    return Leaderboard(title, rows, _elo_axis(rows), "score" in scores, next(headings, None))


def _elo_axis(rows: list[Row]) -> Axis:
    values = (row[name] for row in rows for name in ("low", "elo", "high") if row[name] is not None)
    return linear_axis(values)
