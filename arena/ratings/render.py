"""A report as text for people: plain columns for a terminal, or Markdown."""

import textwrap
from collections.abc import Iterator

import pandas as pd

from arena.ratings.report import Report
from arena.ratings.table import FLAGS
from arena.safe_text import for_markdown, for_terminal
from arena.text_tables import TEXT_COLUMNS, TextTable, abbreviate, align, cells, dollars


def as_text(report: Report, width: int | None = None) -> str:
    """Without a width, no row is wrapped, however long an entrant's name."""
    paragraphs = [f"{for_terminal(table.title)}\n{align(table, width)}" for table in _tables(report)]
    if legend := _legend(report):
        lines = [textwrap.fill(for_terminal(line), width or 80, subsequent_indent="  ") for line in legend]
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)


def as_markdown(report: Report) -> str:
    paragraphs = []
    for table in _tables(report):
        rule = [":--" if heading in TEXT_COLUMNS else "--:" for heading in table.columns]
        body = [map(for_markdown, row) for row in zip(*table.columns.values(), strict=True)]
        rows = [f"| {' | '.join(row)} |" for row in [list(table.columns), rule, *body]]
        paragraphs += [f"### {for_markdown(table.title)}", "\n".join(rows)]
    if legend := _legend(report):
        paragraphs.append("\n".join(f"- {for_markdown(line)}" for line in legend))
    return "\n\n".join(paragraphs)


def _tables(report: Report) -> Iterator[TextTable]:
    ratings = report.ratings
    split = [column for column in ("game", "role", "group") if column in ratings]
    for labels, rows in ratings.groupby(split):
        *names, group = labels
        if "disconnected" in rows["flags"].iloc[0]:
            names.append(f"group {group}")
        yield TextTable(", ".join(map(str, ["Ratings", *names])), _rating_columns(rows))
    for (game, form), rows in report.scores.groupby(["game", "format"]):
        yield TextTable(f"Scores, {game}, {form}", _score_columns(rows))


def _rating_columns(rows: pd.DataFrame) -> dict[str, list[str]]:
    spans = zip(rows["best_rank"], rows["worst_rank"], strict=True)
    columns = {
        "Rank": cells(rows["rank"], str),
        "Entrant": list(rows["entrant"]),
        "Elo": cells(rows["elo"], "{:z.0f}".format),
        "95% low": cells(rows["low"], "{:z.0f}".format),
        "high": cells(rows["high"], "{:z.0f}".format),
        "Ranks": [str(best) if best == worst else f"{best}-{worst}" for best, worst in spans],
        "Won": cells(rows["win_rate"], "{:.0%}".format),
        "Blocks": cells(rows["blocks"], "{:,}".format),
    }
    return columns | ({"Flags": list(rows["flags"])} if any(rows["flags"]) else {})


def _score_columns(rows: pd.DataFrame) -> dict[str, list[str]]:
    return {
        "Entrant": list(rows["entrant"]),
        "Score": cells(rows["score"], "{:z.1f}".format),
        "+/-": cells(rows["score_high"] - rows["score"], "{:.1f}".format),
        "Survived": cells(rows["survival"], "{:.0%}".format),
        "Refused": cells(rows["refused_rate"], "{:.1%}".format),
        "Defaults": cells(rows["default_rate"], "{:.1%}".format),
        "Tokens": cells(rows["tokens"], abbreviate),
        "Cost": cells(rows["cost_usd"], dollars),
    }


def _legend(report: Report) -> list[str]:
    if report.ratings.empty:
        return []
    used = set(" ".join(report.ratings["flags"]).split())
    lines = [report.method, *(f"{flag}: {meaning}." for flag, meaning in FLAGS.items() if flag in used)]
    if report.ratings[["low", "high"]].isna().any(axis=None):
        lines.append("A bound is left out where the results can't support one.")
    return lines
