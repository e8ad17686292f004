"""`arena review`."""

import textwrap
from collections.abc import Iterator, Mapping
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from arena import api
from arena.cli.playing import Address, Backend, monitored
from arena.cli.terminal import print_notes, terminal_width
from arena.formats.safe import for_terminal

if TYPE_CHECKING:
    import pandas as pd

_EXAMPLES_OF_A_CLEAR_HABIT, _LONGEST_QUOTE = 3, 160


def review(
    folder: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")],
    match: Annotated[
        str | None, typer.Argument(metavar="[MATCH]", help="A match's name, or enough of its start.")
    ] = None,
    seat: Annotated[str | None, typer.Option(metavar="S", help="A seat's number or entrant.")] = None,
    entrant: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="With no MATCH, find this entrant's habits over the run."),
    ] = None,
    format: Annotated[
        Literal["table", "json", "csv"], typer.Option(help="`json` and `csv` give the stops, or the habits.")
    ] = "table",
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write this table of the review, whole, as data.")
    ] = None,
    backend: Backend = "ray",
    address: Address = None,
) -> None:
    """Find the stops that cost a seat most, or the habits that cost an entrant most. Needs no model."""
    from arena.formats.sections import as_text
    from arena.tables.writers import standard_output, write_data

    with monitored("begins the review again") as monitor:
        found = api.review(
            folder, match, seat, entrant=entrant, backend=backend, address=address, monitor=monitor
        )
    main = found["habits" if match is None else "stops"]
    verdict, *details = _habits(main, found["examples"]) if match is None else _stops(main)
    if table is not None or format != "table":
        chosen = main if table is None else found.require(table, "review")
        with standard_output() as out:
            write_data(chosen, "json" if format == "json" else "csv", out)
        print_notes([verdict, main.attrs["method"]])
        return
    with standard_output() as out:
        print(
            "\n\n".join(filter(None, [for_terminal(found.title), as_text(found.sections, terminal_width())])),
            end="\n\n",
            file=out,
        )
        for line in (verdict, *details, "", *main.attrs["method"].splitlines()):
            print(
                textwrap.fill(for_terminal(line), terminal_width() or 110, subsequent_indent="    "), file=out
            )


def _habits(habits: "pd.DataFrame", examples: "pd.DataFrame") -> Iterator[str]:
    clear = list(dict.fromkeys(habits.loc[habits["clear"], "habit"]))
    yield (
        f"It clearly loses by {', '.join(clear)}." if clear else "No one habit is shown to cost it anything."
    )
    yield from (f"{game}: {sentence}" for game, sentence in habits.attrs["in_all"].items())
    for row in habits.to_dict("records"):
        where = f" in {row['game']}" if habits["game"].nunique() > 1 else ""
        yield ""
        verdict = "a clear habit" if row["clear"] else "not clear"
        if not row["clear"] and (row["low"] or 0) > 0:
            verdict += ", since one of so many kinds may look this bad by chance"
        yield f"{row['habit'].capitalize()}{where}: {_loss(row)}, {verdict}"
        yield f"  Tools: {row['tools'].replace(' ', ', ')}"
        yield f"  {row['difference']}"
        own = examples[(examples["game"] == row["game"]) & (examples["habit"] == row["habit"])]
        for each in own.head(_EXAMPLES_OF_A_CLEAR_HABIT if row["clear"] else 1).to_dict("records"):
            done, reference = (textwrap.shorten(each[key], _LONGEST_QUOTE) for key in ("done", "reference"))
            yield f"  In {each['match']}, at stop {each['stop']}, only it did: {done}"
            yield f"    Only the reference would: {reference}"


def _loss(row: Mapping[Any, Any]) -> str:
    from arena.formats.tables import points

    interval = "no interval" if isnan(row["low"] or 0) else f"{points(row['low'])} to {points(row['high'])}"
    return f"lost {points(row['points_lost'])} ({interval})"


def _stops(stops: "pd.DataFrame") -> Iterator[str]:
    from arena.formats.wording import count

    blunders = int(stops["clear"].sum())
    yield f"The costliest stops: {count(blunders, 'clear blunder') if blunders else 'no clear blunder'}."
    for row in stops.to_dict("records"):
        yield ""
        verdict = "a blunder" if row["clear"] else "no clear blunder"
        yield f"Stop {row['stop']}, {row['label']}: {_loss(row)}, {verdict}"
        yield f"  Only the seat did: {row['done']}"
        yield f"  Only the reference would: {row['reference']}"
