"""Renders a report for a terminal, in Markdown or in LaTeX, or one of its tables as CSV or JSON."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import Literal

import pandas as pd

from arena.formats.markup import latex, markdown
from arena.formats.safe import for_terminal
from arena.formats.tables import TextTable, abbreviate, align, cells, fine_dollars, points, total_dollars
from arena.ratings.flags import FLAGS
from arena.ratings.frontier import FRONTIER_MEANING
from arena.ratings.reporting import Report
from arena.results.adapters.registry import adapter_for

Layout = Literal["table", "md", "latex"]

_MOST_SCORE_TABLES = 3
_MATRIX_LEGEND = (
    "Each cell is the share of their games that the row's entrant took from the one whose number heads the "
    "column. A tie is half a win."
)


def render(report: Report, format: Layout, width: int | None = None) -> str:
    """Return the ratings, the scores and their legend as text. Without a `width`, no row is wrapped."""
    return lay_out(_tables(report), _legend(report), format, width)


def render_head_to_head(report: Report, format: Layout, width: int | None = None) -> str:
    """Return each table's matrix of win rates as text."""
    return lay_out(_matrices(report), [] if report.ratings.empty else [_MATRIX_LEGEND], format, width)


def lay_out(tables: Iterable[TextTable], legend: list[str], format: Layout, width: int | None) -> str:
    """Return tables and their legend as text, in one of the layouts."""
    if format != "table":
        return {"md": markdown, "latex": latex}[format](tables, legend)
    paragraphs = [f"{for_terminal(table.title)}\n{align(table, width)}" for table in tables]
    if legend:
        lines = [textwrap.fill(for_terminal(line), width or 80, subsequent_indent="  ") for line in legend]
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)


def _matrices(report: Report) -> Iterator[TextTable]:
    """Yield the head-to-head tables. Their columns are numbered, since names would make them too wide."""
    pairs = report.head_to_head()
    split = [column for column in ("game", "role") if column in pairs]
    for labels, rows in pairs.groupby(split) if split else [((), pairs)]:
        if names := list(rows["entrant"].unique()):
            shares = rows.pivot(index="entrant", columns="opponent", values="win_rate").reindex(names)
            against = {str(n): cells(shares[name], "{:.0%}".format) for n, name in enumerate(names, 1)}
            title = ", ".join(map(str, ["Head to head", *labels]))
            yield TextTable(title, {"No.": list(against), "Entrant": names} | against)


def _tables(report: Report) -> Iterator[TextTable]:
    ratings = report.ratings
    split = [column for column in ("game", "role", "group") if column in ratings]
    for labels, rows in ratings.groupby(split):
        *names, group = labels
        if "disconnected" in rows["flags"].iloc[0]:
            names.append(f"group {group}")
        yield TextTable(", ".join(map(str, ["Ratings", *names])), _rating_columns(rows))
    heading = [column for column in ("game", "variant", "format", "role") if column in report.scores]
    groups = report.scores.groupby(heading)
    if groups.ngroups > _MOST_SCORE_TABLES:
        yield _score_overview(report, heading)
    for labels, rows in groups:
        title = ", ".join(map(str, filter(None, labels)))
        if groups.ngroups <= _MOST_SCORE_TABLES:
            yield TextTable(f"Scores, {title}", _score_columns(rows))
        if figures := adapter_for(str(labels[0])).figures:
            means = {column.heading: cells(rows[name], column.show) for name, column in figures.items()}
            yield TextTable(f"Means a match, {title}", {"Entrant": list(rows["entrant"])} | means)


def _score_overview(report: Report, heading: list[str]) -> TextTable:
    """Return the scores of all games in one table, with a row for each entrant in each."""
    scores = report.scores
    varying = [column for column in heading if column == "game" or scores[column].nunique() > 1]
    labels = scores[varying].apply(lambda row: ", ".join(filter(None, row)), axis=1)
    columns = _score_columns(scores)
    if (scores["survival"] == 1).all():
        del columns["Survived"]
    return TextTable("Scores", {"Game": list(labels.where(labels != labels.shift(), ""))} | columns)


def _rating_columns(rows: pd.DataFrame) -> dict[str, list[str]]:
    spans = zip(rows["best_rank"], rows["worst_rank"], strict=True)
    columns = {
        "Rank": cells(rows["rank"].astype(float), "{:.0f}".format),
        "Entrant": list(rows["entrant"]),
        "Elo": cells(rows["elo"], "{:z.0f}".format),
        "95% low": cells(rows["low"], "{:z.0f}".format),
        "high": cells(rows["high"], "{:z.0f}".format),
        "Ranks": [
            "" if pd.isna(best) else str(best) if best == worst else f"{best}-{worst}"
            for best, worst in spans
        ],
        **({"Season Elo": cells(rows["season_elo"], "{:z.0f}".format)} if _has_seasons(rows) else {}),
        "Won": cells(rows["win_rate"], "{:.0%}".format),
        "Blocks": cells(rows["blocks"], "{:,}".format),
    }
    if rows["frontier"].any():
        costs = zip(rows["frontier"], cells(rows["cost_per_match"], fine_dollars), strict=True)
        columns["A match"] = [f"* {cost}" if is_marked else cost for is_marked, cost in costs]
    return columns | ({"Flags": list(rows["flags"])} if any(rows["flags"]) else {})


def _has_seasons(rows: pd.DataFrame) -> bool:
    return "season_elo" in rows and bool(rows["season_elo"].notna().any())


def _score_columns(rows: pd.DataFrame) -> dict[str, list[str]]:
    return {
        "Entrant": list(rows["entrant"]),
        "Score": cells(rows["score"], points),
        "95% low": cells(rows["score_low"], points),
        "high": cells(rows["score_high"], points),
        "Survived": cells(rows["survival"], "{:.0%}".format),
        "Refused": cells(rows["refused_rate"], "{:.1%}".format),
        "Defaults": cells(rows["default_rate"], "{:.1%}".format),
        **({"Helped": cells(rows["help_rate"], "{:.1%}".format)} if (rows["help_rate"] > 0).any() else {}),
        "Tokens": cells(rows["tokens"], abbreviate),
        "Cost": list(map(total_dollars, rows["known_cost_usd"], rows["cost_usd"].isna())),
    }


def _legend(report: Report) -> list[str]:
    if report.ratings.empty:
        return []
    used = set(" ".join(report.ratings["flags"]).split())
    lines = [report.method, *(f"{flag}: {meaning}." for flag, meaning in FLAGS.items() if flag in used)]
    if report.ratings["frontier"].any():
        lines.append(f"An entrant with * by the cost of a match {FRONTIER_MEANING}.")
    if _has_seasons(report.ratings):
        lines.append("Season Elo is Bradley-Terry on who finished higher in each season. It sets no rank.")
    if report.ratings[["low", "high"]].isna().any(axis=None):
        lines.append("A bound is left out where the results can't support one.")
    return lines
