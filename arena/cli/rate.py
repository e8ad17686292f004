"""`arena rate`. pandas and the statistics are imported on use, to keep `arena --help` quick."""

import json
import shutil
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TextIO

import typer

from arena.safe_text import for_terminal

if TYPE_CHECKING:
    import pandas as pd

    from arena.ratings import Report

Format = Literal["table", "csv", "json", "md"]

# Far finer than any interval, and coarse enough to hide the last bits, which differ between machines.
_DECIMALS = 4


def rate(
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE...", help="Run folders or comparison files.")
    ],
    format: Annotated[Format, typer.Option(help="How to print the ratings.")] = "table",
    prior: Annotated[
        float,
        typer.Option(metavar="N", help="Virtual drawn games per entrant. 0 is plain maximum likelihood."),
    ] = 1.0,
    anchor: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put this entrant at 1000, instead of the mean.")
    ] = None,
    by: Annotated[Literal["game", "role"] | None, typer.Option(help="A table for each game or role.")] = None,
    basis: Annotated[
        Literal["seasons", "fixtures", "score"],
        typer.Option(help="What decides a shared football world: league positions, fixtures or final score."),
    ] = "seasons",
    mix_rules: Annotated[
        bool, typer.Option("--mix-rules", help="Pool runs whose rules versions or options differ.")
    ] = False,
    scores: Annotated[
        bool, typer.Option("--scores", help="Print only the table of scores and costs.")
    ] = False,
) -> None:
    """Rate entrants from runs or comparison files: Elo with 95% intervals."""
    from arena.engine.errors import BadInput
    from arena.ratings import report

    if scores and not any(source.is_dir() for source in sources):
        raise BadInput("--scores needs a run folder: comparison files hold no scores.")
    result = report(*sources, prior=prior, anchor=anchor, by=by, basis=basis, mix_rules=mix_rules)
    _print(result, format, only_scores=scores)


def print_ratings(sources: Sequence[Path]) -> None:
    """Print what `arena rate` prints by default."""
    from arena.ratings import report

    _print(report(*sources), "table")


def _print(report: "Report", format: Format, *, only_scores: bool = False) -> None:
    from arena.ratings.render import as_markdown, as_text
    from arena.tables.writers import standard_output

    if only_scores:
        report = replace(report, ratings=report.ratings.iloc[:0])
    # A pipe gets whole rows, so that each entrant stays on one line.
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    notes = report.notes
    with standard_output() as out:
        if format in ("csv", "json"):
            _write_data(report.scores if only_scores else report.ratings, format, out)
            notes = notes if report.ratings.empty else [report.method, *notes]
        elif text := as_markdown(report) if format == "md" else as_text(report, width):
            print(text, file=out)
    for note in map(for_terminal, notes):
        wrapped = textwrap.fill(note, width, subsequent_indent="  ") if width else note
        print(wrapped, file=sys.stderr)


def _write_data(table: "pd.DataFrame", format: Format, out: TextIO) -> None:
    from arena.tables.writers import write_csv

    records = table.round(_DECIMALS).astype(object).where(table.notna(), None).to_dict("records")
    if format == "json":
        print(json.dumps(records, indent=2, allow_nan=False), file=out)
    else:
        write_csv(table.columns, [list(record.values()) for record in records], out)
