"""Columns of figures for a terminal."""

import math
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from rich.cells import cell_len, chop_cells

from arena.text.safe import for_terminal

_MISSING = "-"
UNKNOWN_COST = "unknown"
_GUTTER = "  "
TEXT_COLUMNS = ("Game", "Entrant", "Flags")
_NARROWEST_TEXT_COLUMN = 12


@dataclass(frozen=True)
class TextTable:
    title: str
    # Cells by heading.
    columns: dict[str, list[str]]
    # The headings of the columns that hold words, which are set left and may wrap.
    texts: tuple[str, ...] = TEXT_COLUMNS


def cells(values: "pd.Series[Any]", show: Callable[[Any], str], missing: str = _MISSING) -> list[str]:
    return [missing if pd.isna(value) else show(value) for value in values]


def abbreviate(number: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size:
            return f"{number / size:.1f}{suffix}"
    return f"{number:.0f}"


def points(score: float) -> str:
    """Small scores, such as win rates, get another digit, and sums of money are cut short."""
    if abs(score) >= 100_000:
        return "-" * (score < 0) + abbreviate(abs(score))
    return f"{score:z.{2 if abs(score) < 1 else 1}f}"


def dollars(amount: float) -> str:
    return "<$0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


def total_dollars(known: float, unpriced: int) -> str:
    """A sum of costs, of which `unpriced` many are unknown and left out."""
    if not unpriced:
        return dollars(known)
    # Rounded down, so that it stays true.
    cents = math.floor(round(known * 100, 6))
    return f"at least {dollars(cents / 100)}" if cents else UNKNOWN_COST


def align(table: TextTable, width: int | None = None) -> str:
    """Columns that fit the width if they can. Text wraps inside its column; nothing is cut short."""
    columns = {heading: [heading, *map(for_terminal, texts)] for heading, texts in table.columns.items()}
    widths = {heading: max(map(cell_len, texts)) for heading, texts in columns.items()}
    for heading in reversed(table.texts):
        if width and heading in widths:
            excess = sum(widths.values()) + len(_GUTTER) * (len(widths) - 1) - width
            widths[heading] = min(widths[heading], max(widths[heading] - excess, _NARROWEST_TEXT_COLUMN))

    lines = []
    for row in zip(*columns.values(), strict=True):
        wrapped = {heading: _wrap(cell, widths[heading]) for heading, cell in zip(columns, row, strict=True)}
        for line in range(max(map(len, wrapped.values()))):
            padded = [
                _pad(parts[line] if line < len(parts) else "", widths[heading], heading in table.texts)
                for heading, parts in wrapped.items()
            ]
            lines.append(_GUTTER.join(padded).rstrip())
    return "\n".join(lines)


def _wrap(cell: str, width: int) -> list[str]:
    # textwrap breaks between words, and chop_cells knows that some characters are two columns wide.
    return [part for line in textwrap.wrap(cell, width) for part in chop_cells(line, width)]


def _pad(cell: str, width: int, left_aligned: bool) -> str:
    padding = " " * (width - cell_len(cell))
    return cell + padding if left_aligned else padding + cell
