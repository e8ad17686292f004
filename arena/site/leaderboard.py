"""The front page's tables and charts, from a ratings report."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from arena.ratings import Report
from arena.site.charts import Axis, Chart, Series, by_season, linear_axis, log_axis

# Beyond this many entrants a heat map or a chart of lines can't be read. The downloads hold everyone.
MOST_DRAWN = 24
_COLOURS = 12

Row = dict[str, Any]


@dataclass(frozen=True)
class Board:
    title: str
    rows: list[Row]
    axis: Axis
    has_scores: bool


def boards(overall: Report, per_game: Report | None) -> list[Board]:
    """One board where one game was played one way. Otherwise the overall one, and then one for each."""
    groups = list(overall.scores.groupby(["game", "format"]))
    if len(groups) == 1:
        return [_board("Leaderboard", overall.ratings, groups[0][1])]
    found = [_board("Overall", overall.ratings, totals(overall))]
    for (game, form), scores in groups:
        ratings = overall.ratings if per_game is None else per_game.ratings[per_game.ratings["game"] == game]
        ratings = ratings[ratings["entrant"].isin(scores["entrant"])].drop(columns="game", errors="ignore")
        found.append(_board(f"{game}, {form}", ratings, scores))
    return found


def totals(report: Report) -> pd.DataFrame:
    """Each entrant's matches, tokens and cost. A cost with an unknown part is unknown."""
    return report.scores.groupby("entrant")[["matches", "tokens", "cost_usd"]].sum(skipna=False).reset_index()


def colours(board: Board) -> dict[str, str]:
    return {
        row["entrant"]: f"c{at % _COLOURS}" + " dashed" * (at >= _COLOURS)
        for at, row in enumerate(board.rows)
    }


def rating_against_cost(board: Board, colour: Mapping[str, str]) -> Chart | None:
    rows = [row for row in board.rows if row["cost_usd"] and row["elo"] is not None]
    if not rows:
        return None
    series = [
        Series(
            row["entrant"],
            colour[row["entrant"]],
            [(row["cost_usd"] / row["matches"], row["elo"])],
            None if None in (row["low"], row["high"]) else (row["low"], row["high"]),
        )
        for row in rows
    ]
    costs = log_axis([each.points[0][0] for each in series], "${:,g}".format)
    return Chart(costs, _elo_axis(rows), "Cost of a match (log scale)", series)


def rating_by_season(seasons: pd.DataFrame, colour: Mapping[str, str]) -> Chart | None:
    """For the entrants in `colour`, in its order."""
    points = {
        name: list(zip(rows["season"], rows["elo"], strict=True)) for name, rows in seasons.groupby("entrant")
    }
    drawn = [name for name in colour if len(points.get(name, ())) > 1][:MOST_DRAWN]
    return by_season([Series(name, colour[name], points[name]) for name in drawn])


def records(table: pd.DataFrame) -> list[Row]:
    """Rows with None for whatever is missing."""
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return [{str(name): value for name, value in row.items()} for row in rows]


def _board(title: str, ratings: pd.DataFrame, scores: pd.DataFrame) -> Board:
    order = [
        column for column in ("group", "rank", "score", "entrant") if column in ratings or column in scores
    ]
    merged = ratings.astype({"entrant": object}).merge(
        scores.astype({"entrant": object}), on="entrant", how="outer"
    )
    rows = records(merged.sort_values(order, ascending=[column != "score" for column in order]))
    return Board(title, rows, _elo_axis(rows), "score" in scores)


def _elo_axis(rows: list[Row]) -> Axis:
    values = (row[name] for row in rows for name in ("low", "elo", "high") if row[name] is not None)
    return linear_axis(values)
