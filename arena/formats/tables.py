"""Writes figures as text, and lays out columns of them for a terminal."""

from __future__ import annotations

import io
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.formats.lazy_pandas import pd
from arena.formats.safe import for_terminal

MISSING = "-"
UNKNOWN_COST = "unknown"
_GUTTER, _ANY_WIDTH = 2, 100_000
TEXT_COLUMNS = ("Game", "Entrant", "Flags")
_NARROWEST_TEXT_COLUMN = 12


@dataclass(frozen=True)
class TextTable:
    """A table whose cells are already text."""

    title: str
    # Cells by heading.
    columns: dict[str, list[str]]
    # The headings of the columns that hold words, which are set left and may wrap.
    texts: tuple[str, ...] = TEXT_COLUMNS


def cells(values: pd.Series[Any], show: Callable[[Any], str], missing: str = MISSING) -> list[str]:
    return [missing if pd.isna(value) else show(value) for value in values]


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Return a frame's rows as dictionaries, with None for whatever is missing."""
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return [{str(name): value for name, value in row.items()} for row in rows]


def abbreviate(number: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size:
            return f"{number / size:.1f}{suffix}"
    return f"{number:.0f}"


def points(score: float) -> str:
    """Write a score. A small one, such as a win rate, gets another digit, and a large one is abbreviated."""
    if abs(score) >= 100_000:
        return f"-{abbreviate(-score)}" if score < 0 else abbreviate(score)
    return f"{score:z.{2 if abs(score) < 1 else 1}f}"


def dollars(amount: float) -> str:
    return "<$0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


def fine_dollars(amount: float) -> str:
    """Write a cost with at least two significant digits, so that fractions of a cent can be compared."""
    places = 1 - math.floor(math.log10(amount)) if amount > 0 else 2
    return f"${amount:,.{max(places, 2)}f}"


def total_dollars(known: float, unpriced: int) -> str:
    """Write a sum of costs, as a lower bound if `unpriced` of them are unknown."""
    if not unpriced:
        return dollars(known)
    # Rounded down, so that it stays true.
    cents = math.floor(round(known * 100, 6))
    return f"at least {dollars(cents / 100)}" if cents else UNKNOWN_COST


def align(table: TextTable, width: int | None = None) -> str:
    """Lay a table out within the width, if it can fit. Text wraps inside its column, and is never cut."""
    grid, least = Table(box=None, pad_edge=False), 0
    for heading, texts in table.columns.items():
        is_text = heading in table.texts
        widest = max(cell_len(for_terminal(text)) for text in (heading, *texts))
        least += _GUTTER + (min(widest, _NARROWEST_TEXT_COLUMN) if is_text else widest)
        grid.add_column(
            Text(for_terminal(heading)),
            justify="left" if is_text else "right",
            no_wrap=not is_text,
            overflow="fold",
        )
    for row in zip(*table.columns.values(), strict=True):
        grid.add_row(*(Text(for_terminal(cell)) for cell in row))
    out = io.StringIO()
    Console(
        file=out, width=max(width or _ANY_WIDTH, least - _GUTTER), color_system=None, force_jupyter=False
    ).print(grid)
    return "\n".join(line.rstrip() for line in out.getvalue().splitlines())
