"""`arena review`."""

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arena import api
from arena.cli.playing import Address, Backend, monitored
from arena.cli.terminal import print_notes, terminal_width
from arena.formats.safe import for_terminal

if TYPE_CHECKING:
    import pandas as pd


def review(
    folder: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")],
    match: Annotated[str, typer.Argument(metavar="MATCH", help="A match's name, or enough of its start.")],
    seat: Annotated[str | None, typer.Option(metavar="S", help="A seat's number or entrant.")] = None,
    format: Annotated[
        Literal["table", "json", "csv"], typer.Option(help="`json` and `csv` give the costliest stops.")
    ] = "table",
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write this table of the account, whole, as data.")
    ] = None,
    backend: Backend = "ray",
    address: Address = None,
) -> None:
    """Account for a seat's score, and find the stops that cost it most. Needs no model."""
    from arena.formats.sections import as_text
    from arena.tables.writers import standard_output, write_data

    with monitored("begins the review again") as monitor:
        found = api.review(folder, match, seat, backend=backend, address=address, monitor=monitor)
    stops = found["stops"]
    if table is not None or format != "table":
        chosen = stops if table is None else found.require(table, "review")
        with standard_output() as out:
            write_data(chosen, "json" if format == "json" else "csv", out)
        print_notes([_verdict(stops), stops.attrs["method"]])
        return
    with standard_output() as out:
        print(f"{for_terminal(found.title)}\n\n{as_text(found.sections, terminal_width())}\n", file=out)
        for line in _stops(stops):
            print(
                textwrap.fill(for_terminal(line), terminal_width() or 110, subsequent_indent="    "), file=out
            )


def _verdict(stops: "pd.DataFrame") -> str:
    from arena.formats.wording import count

    blunders = int(stops["clear"].sum())
    return f"The costliest stops: {count(blunders, 'clear blunder') if blunders else 'no clear blunder'}."


def _stops(stops: "pd.DataFrame") -> Iterator[str]:
    from arena.formats.tables import points

    yield _verdict(stops)
    for row in stops.to_dict("records"):
        lost, low, high = (points(row[name]) for name in ("points_lost", "low", "high"))
        yield ""
        verdict = "a blunder" if row["clear"] else "no clear blunder"
        yield f"Stop {row['stop']}, {row['label']}: lost {lost} ({low} to {high}), {verdict}"
        yield f"  Only the seat did: {row['done']}"
        yield f"  Only the reference would: {row['reference']}"
    yield ""
    yield stops.attrs["method"]
