"""The front page's tables and charts, from a ratings report."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from arena.ratings import Report
from arena.ratings.fit import CENTRE
from arena.site.charts import Axis, Chart, Series, by_season, linear_axis, log_axis
from arena.text.tables import points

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


class Cell(NamedTuple):
    """An entrant in one game. `lean` runs from -1, the weakest there could be, to 1."""

    text: str
    lean: float
    hint: str
    defaulting: bool = False


def front_board(overall: Report) -> Board:
    """With the game's own scores, if one game was played one way."""
    if overall.scores.groupby(_conditions(overall)).ngroups == 1:
        return _board("Leaderboard", overall.ratings, overall.scores)
    return _board("Overall", overall.ratings, totals(overall))


def game_boards(game: str, per_game: Report, per_role: Report) -> list[Board]:
    """A game's ratings beside its scores under each condition, and then each role's."""
    found = []
    for report in (per_game, per_role):
        scores, ratings = (table[table["game"] == game] for table in (report.scores, report.ratings))
        if report is per_role and (scores["role"].nunique() == 1 or "role" in per_game.scores):
            break
        for labels, rows in scores.groupby(_conditions(report)):
            rated = ratings[ratings["entrant"].isin(rows["entrant"])]
            if report is per_role:
                rated = rated[rated["role"] == rows["role"].iloc[0]]
            title = ", ".join(map(str, filter(None, labels[1:])))
            found.append(_board(title, rated.drop(columns=["game", "role"], errors="ignore"), rows))
    return found


def game_grid(per_game: Report) -> dict[str, dict[str, Cell]]:
    """By game and entrant: the Elo, or where a game has none, the mean score."""
    grid: dict[str, dict[str, Cell]] = {}
    for game, rows in per_game.scores.groupby("game"):
        means = rows.groupby("entrant")["score"].mean().dropna()
        spread = means.max() - means.min() or 1
        grid[str(game)] = {
            str(name): Cell(points(score), (score - means.mean()) / spread, "mean score")
            for name, score in means.items()
        }
    for row in records(per_game.ratings):
        if row["elo"] is not None:
            win_chance = 1 / (1 + 10 ** ((CENTRE - row["elo"]) / 400))
            cells = grid[row["game"]]
            score = f"Elo. Mean score {cells[row['entrant']].text}" if row["entrant"] in cells else "Elo"
            cells[row["entrant"]] = Cell(
                f"{row['elo']:.0f}", 2 * win_chance - 1, score, "defaulting" in row["flags"].split()
            )
    return grid


def _conditions(report: Report) -> list[str]:
    return [column for column in ("game", "variant", "format", "role") if column in report.scores]


def totals(report: Report) -> pd.DataFrame:
    """Each entrant's matches, tokens and cost. A cost with an unknown part is unknown."""
    figures = ["matches", "tokens", "cost_usd", "known_cost_usd"]
    return report.scores.groupby("entrant")[figures].sum(skipna=False).reset_index()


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
    lines = {
        name: list(zip(rows["season"], rows["elo"], strict=True)) for name, rows in seasons.groupby("entrant")
    }
    drawn = [name for name in colour if len(lines.get(name, ())) > 1][:MOST_DRAWN]
    return by_season([Series(name, colour[name], lines[name]) for name in drawn])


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
