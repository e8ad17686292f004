"""The sections of an analysis: titled tables, which the terminal and the site both show."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from arena.formats.lazy_pandas import pd
from arena.formats.markup import latex
from arena.formats.safe import for_terminal
from arena.formats.tables import TextTable, abbreviate, align, dollars, points

_MOST_ROWS_PRINTED, _USUAL_WIDTH = 60, 110
# The endings of the columns that say how well a measure is known. They are shown within its cell.
EVIDENCE = ("_count", "_low", "_high")
EVIDENCE_LEGEND = "After each mean: how far its 95% interval reaches, and the seeds that it rests on."
percentage, whole = "{:z.0%}".format, "{:.0f}".format


def figure(value: float) -> str:
    return f"{value:z.2f}" if abs(value) < 10 else points(value)


class Column(NamedTuple):
    """A column's heading, and how its figures are written."""

    heading: str
    show: Callable[[float], str] = figure


_USUAL_COLUMNS = {
    **{
        name: Column(name.capitalize(), whole)
        for name in ("seeds", "seats", "entrants", "round", "stop", "seat", "season")
    },
    "tokens": Column("Tokens", abbreviate),
    "cost_usd": Column("Cost", dollars),
    "low": Column("95% low"),
    "high": Column("high"),
}


@dataclass(frozen=True)
class Section:
    """One table of an analysis, with its title, its legend and how it is shown."""

    name: str
    title: str
    legend: str
    table: pd.DataFrame
    # Whether the terminal shows it unasked. Long tables are for --table, and for charts.
    printed: bool = True
    # Whether the site shades each column of figures from its least to its greatest.
    shaded: bool = False
    # Whether the site leaves it out, since a chart shows it.
    charted: bool = False
    # Whether it quotes players, and so is withheld with the transcripts.
    quotes: bool = False
    # How columns are headed and shown, where their names and plain figures won't do.
    columns: Mapping[str, Column] = field(default_factory=dict)
    # The columns that are only in the data, so that the table fits a terminal.
    hidden: tuple[str, ...] = ()

    @cached_property
    def names(self) -> list[str]:
        """The columns to show."""
        within = {f"{name}{end}" for name in self.table if f"{name}_count" in self.table for end in EVIDENCE}
        return [str(name) for name in self.table if name not in within and name not in self.hidden]

    @cached_property
    def figures(self) -> list[str]:
        return [str(column) for column in self.table[self.names].select_dtypes("number")]

    @property
    def is_absent(self) -> bool:
        return self.table.empty or (self.shaded and bool(self.table[self.figures].isna().all(axis=None)))

    @property
    def has_evidence(self) -> bool:
        return len(self.names) + len(self.hidden) < len(self.table.columns)

    def heading(self, name: str) -> str:
        return self._column(name).heading

    def show(self, name: str, value: Any) -> str:
        return value if isinstance(value, str) else "-" if pd.isna(value) else self._column(name).show(value)

    def evidence(self, name: str, row: Mapping[Any, Any]) -> str:
        """Return a mean's margin of error and its seeds, as in "±0.4 (12)", or "" for any other figure."""
        if not (count := row.get(f"{name}_count")):
            return ""
        high = row[f"{name}_high"]
        return ("" if pd.isna(high) else f"±{self.show(name, high - row[name])} ") + f"({count:,})"

    def texts(self, rows: pd.DataFrame) -> dict[str, list[str]]:
        """Return the cells of each column that is shown."""
        records = rows.to_dict("records")
        return {
            name: [f"{self.show(name, row[name])} {self.evidence(name, row)}".rstrip() for row in records]
            for name in self.names
        }

    def _column(self, name: str) -> Column:
        # A game's or a playbook's name stays as it is.
        plain = name if "/" in name or " " in name else name.replace("_", " ").capitalize()
        return self.columns.get(name) or _USUAL_COLUMNS.get(name) or Column(plain)


def as_text(sections: list[Section], width: int | None = None) -> str:
    """Return the sections for a terminal, with long tables cut short."""
    paragraphs = []
    for section in sections:
        rows = section.table.head(_MOST_ROWS_PRINTED)
        body = "Absent." if section.is_absent else "\n".join(_blocks(rows, section, width))
        if (more := len(section.table) - len(rows)) and not section.is_absent:
            body += f"\nand {more:,} more, in --table {section.name}"
        legend = textwrap.fill(
            for_terminal(section.legend), width or _USUAL_WIDTH, initial_indent="  ", subsequent_indent="  "
        )
        paragraphs.append(f"{for_terminal(section.title)}\n{body}\n{legend}")
    if any(section.has_evidence for section in sections):
        paragraphs.append(EVIDENCE_LEGEND)
    return "\n\n".join(paragraphs)


def as_latex(sections: list[Section]) -> str:
    floats = []
    for section in (section for section in sections if not section.is_absent):
        columns = {section.heading(name): cells for name, cells in section.texts(section.table).items()}
        labels = tuple(section.heading(name) for name in section.names if name not in section.figures)
        legend = [section.legend, EVIDENCE_LEGEND] if section.has_evidence else [section.legend]
        floats.append(latex([TextTable(section.title, columns, labels)], legend))
    return "\n\n".join(floats)


def _blocks(rows: pd.DataFrame, section: Section, width: int | None) -> Iterator[str]:
    """Yield the table as text. A matrix that is too wide comes in several blocks, with the same labels."""
    texts = section.texts(rows)
    labels = [name for name in texts if name not in section.figures]
    room = (width or _USUAL_WIDTH) - sum(max(map(len, texts[name])) + 2 for name in labels)
    blocks: list[list[str]] = [[]]
    used = 0
    for name in section.figures:
        needed = max(map(len, [section.heading(name), *texts[name]])) + 2
        if section.shaded and blocks[-1] and used + needed > room:
            blocks, used = [*blocks, []], 0
        blocks[-1].append(name)
        used += needed
    for block in blocks:
        columns = {
            section.heading(name): cells for name, cells in texts.items() if name in labels or name in block
        }
        yield align(TextTable("", columns, tuple(map(section.heading, labels))), width)
