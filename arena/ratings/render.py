"""A report as text for people: plain columns for a terminal, or Markdown."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd
from rich.cells import cell_len, chop_cells

from arena.ratings.report import Report
from arena.ratings.table import FLAGS
from arena.safe_text import for_markdown, for_terminal

_MISSING = "-"
_GUTTER = "  "
_TEXT_COLUMNS = ("Entrant", "Flags")
_NARROWEST_TEXT_COLUMN = 12


@dataclass(frozen=True)
class _Table:
    title: str
    # Cells by heading.
    columns: dict[str, list[str]]


def as_text(report: Report, width: int | None = None) -> str:
    """Without a width, no row is wrapped, however long an entrant's name."""
    paragraphs = [f"{for_terminal(table.title)}\n{_align(table, width)}" for table in _tables(report)]
    if legend := _legend(report):
        lines = [textwrap.fill(for_terminal(line), width or 80, subsequent_indent="  ") for line in legend]
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)


def as_markdown(report: Report) -> str:
    paragraphs = []
    for table in _tables(report):
        rule = [":--" if heading in _TEXT_COLUMNS else "--:" for heading in table.columns]
        body = [map(for_markdown, cells) for cells in zip(*table.columns.values(), strict=True)]
        rows = [f"| {' | '.join(cells)} |" for cells in [list(table.columns), rule, *body]]
        paragraphs += [f"### {for_markdown(table.title)}", "\n".join(rows)]
    if legend := _legend(report):
        paragraphs.append("\n".join(f"- {for_markdown(line)}" for line in legend))
    return "\n\n".join(paragraphs)


def _tables(report: Report) -> Iterator[_Table]:
    ratings = report.ratings
    split = [column for column in ("game", "role", "group") if column in ratings]
    for labels, rows in ratings.groupby(split):
        *names, group = labels
        if "disconnected" in rows["flags"].iloc[0]:
            names.append(f"group {group}")
        yield _Table(", ".join(map(str, ["Ratings", *names])), _rating_columns(rows))
    for (game, form), rows in report.scores.groupby(["game", "format"]):
        yield _Table(f"Scores, {game}, {form}", _score_columns(rows))


def _rating_columns(rows: pd.DataFrame) -> dict[str, list[str]]:
    spans = zip(rows["best_rank"], rows["worst_rank"], strict=True)
    columns = {
        "Rank": _cells(rows["rank"], str),
        "Entrant": list(rows["entrant"]),
        "Elo": _cells(rows["elo"], "{:z.0f}".format),
        "95% low": _cells(rows["low"], "{:z.0f}".format),
        "high": _cells(rows["high"], "{:z.0f}".format),
        "Ranks": [str(best) if best == worst else f"{best}-{worst}" for best, worst in spans],
        "Won": _cells(rows["win_rate"], "{:.0%}".format),
        "Blocks": _cells(rows["blocks"], "{:,}".format),
    }
    return columns | ({"Flags": list(rows["flags"])} if any(rows["flags"]) else {})


def _score_columns(rows: pd.DataFrame) -> dict[str, list[str]]:
    return {
        "Entrant": list(rows["entrant"]),
        "Score": _cells(rows["score"], "{:z.1f}".format),
        "+/-": _cells(rows["score_high"] - rows["score"], "{:.1f}".format),
        "Survived": _cells(rows["survival"], "{:.0%}".format),
        "Refused": _cells(rows["refused_rate"], "{:.1%}".format),
        "Defaults": _cells(rows["default_rate"], "{:.1%}".format),
        "Tokens": _cells(rows["tokens"], _abbreviate),
        "Cost": _cells(rows["cost_usd"], _dollars),
    }


def _cells(values: "pd.Series[Any]", show: Callable[[Any], str]) -> list[str]:
    return [_MISSING if pd.isna(value) else show(value) for value in values]


def _abbreviate(number: int) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size:
            return f"{number / size:.1f}{suffix}"
    return str(number)


def _dollars(amount: float) -> str:
    return "<$0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


def _legend(report: Report) -> list[str]:
    if report.ratings.empty:
        return []
    used = set(" ".join(report.ratings["flags"]).split())
    lines = [report.method, *(f"{flag}: {meaning}." for flag, meaning in FLAGS.items() if flag in used)]
    if report.ratings[["low", "high"]].isna().any(axis=None):
        lines.append("A bound is left out where the results can't support one.")
    return lines


def _align(table: _Table, width: int | None) -> str:
    """Columns that fit the width if they can. Text wraps inside its column; nothing is cut short."""
    columns = {heading: [heading, *map(for_terminal, cells)] for heading, cells in table.columns.items()}
    widths = {heading: max(map(cell_len, cells)) for heading, cells in columns.items()}
    for heading in reversed(_TEXT_COLUMNS):
        if width and heading in widths:
            excess = sum(widths.values()) + len(_GUTTER) * (len(widths) - 1) - width
            widths[heading] = min(widths[heading], max(widths[heading] - excess, _NARROWEST_TEXT_COLUMN))

    lines = []
    for row in zip(*columns.values(), strict=True):
        wrapped = {heading: _wrap(cell, widths[heading]) for heading, cell in zip(columns, row, strict=True)}
        for line in range(max(map(len, wrapped.values()))):
            cells = [
                _pad(parts[line] if line < len(parts) else "", widths[heading], heading in _TEXT_COLUMNS)
                for heading, parts in wrapped.items()
            ]
            lines.append(_GUTTER.join(cells).rstrip())
    return "\n".join(lines)


def _wrap(cell: str, width: int) -> list[str]:
    # textwrap breaks between words, and chop_cells knows that some characters are two columns wide.
    return [part for line in textwrap.wrap(cell, width) for part in chop_cells(line, width)]


def _pad(cell: str, width: int, left_aligned: bool) -> str:
    padding = " " * (width - cell_len(cell))
    return cell + padding if left_aligned else padding + cell
