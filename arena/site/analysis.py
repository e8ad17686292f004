"""An analysis as the site shows it: shaded tables, and curves by season."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from arena.site.charts import Chart, Series, by_season, counting_axis
from arena.site.leaderboard import MOST_DRAWN, records
from arena.text.sections import Section, heading, show

_MOST_ROWS = 500


class Cell(NamedTuple):
    column: str
    text: str
    # These are None for words, and for a figure that is absent.
    value: float | None
    # From 0, the column's least, to 1.
    shade: float | None


class Panel(NamedTuple):
    section: Section
    # Each column's heading, and whether it holds figures.
    headings: list[tuple[str, bool]]
    rows: list[tuple[dict[str, Any], list[Cell]]]


def panels(sections: Sequence[Section]) -> Iterator[Panel]:
    for section in sections:
        if section.name != "seasons":
            table, figures = section.table, section.figures
            least, span = table[figures].min(), table[figures].max() - table[figures].min()
            shades = (table[figures] - least) / span.where((span > 0) & section.shaded)
            rows = [
                (
                    row,
                    [Cell(n, show(n, v), v if n in figures else None, shade.get(n)) for n, v in row.items()],
                )
                for row, shade in zip(records(table.head(_MOST_ROWS)), records(shades), strict=False)
            ]
            yield Panel(section, [(heading(str(name)), name in figures) for name in table], rows)


def curves(sections: Sequence[Section], colours: Mapping[str, str]) -> dict[str, Chart | None]:
    seasons = next((section.table for section in sections if section.name == "seasons"), pd.DataFrame())
    if seasons.empty:
        return {}

    def lines(measure: str) -> list[Series]:
        known = seasons.dropna(subset=measure)
        own = {name: known[known["entrant"] == name] for name in list(colours)[:MOST_DRAWN]}
        return [
            Series(name, colours[name], list(zip(rows["season"], rows[measure], strict=True)))
            for name, rows in own.items()
            if len(rows)
        ]

    lowest = max(16, int(seasons["position"].max() + 0.99))
    return {
        "position": by_season(lines("position"), counting_axis(lowest, 1)),
        "cash": by_season(lines("cash")),
    }
