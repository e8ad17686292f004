"""An analysis as the site shows it: shaded tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from arena.formats.sections import Section
from arena.formats.tables import records
from arena.results.adapters.registry import adapter_of
from arena.tournaments.store.stored_match import StoredMatch

_MOST_ROWS = 500


class Cell(NamedTuple):
    column: str
    text: str
    # These are None for words, and for a figure that is absent.
    value: float | None
    # From 0, the column's least, to 1.
    shade: float | None
    evidence: str


class Panel(NamedTuple):
    section: Section
    # Each column's heading, and whether it holds figures.
    headings: list[tuple[str, bool]]
    rows: list[tuple[dict[str, Any], list[Cell]]]


def panels(sections: Sequence[Section], matches: Sequence[StoredMatch] = ()) -> Iterator[Panel]:
    by_name = {match.name: match for match in matches}
    for section in (_with_aliases(each, by_name) for each in sections):
        if not section.charted:
            table, figures = section.table, section.figures
            least, span = table[figures].min(), table[figures].max() - table[figures].min()
            shades = (table[figures] - least) / span.where((span > 0) & section.shaded)
            rows = [
                (
                    row,
                    [
                        Cell(
                            n,
                            section.show(n, v),
                            v if n in figures else None,
                            shade.get(n),
                            section.evidence(n, row),
                        )
                        for n, v in ((name, row[name]) for name in section.names)
                    ],
                )
                for row, shade in zip(records(table.head(_MOST_ROWS)), records(shades), strict=False)
            ]
            yield Panel(section, [(section.heading(name), name in figures) for name in section.names], rows)


def _with_aliases(section: Section, matches: dict[str, StoredMatch]) -> Section:
    """Return the section with each seat called what its match's page calls it."""
    if not {"match", "seat"} <= set(section.table):
        return section
    places = zip(map(matches.get, section.table["match"]), section.table["seat"], strict=True)
    seats = [
        aliases[seat] if match and (aliases := adapter_of(match).aliases(match)) else seat
        for match, seat in places
    ]
    return replace(section, table=section.table.assign(seat=seats))
