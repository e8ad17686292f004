"""`arena bench`, and how a suite's results are printed."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arena import api
from arena.cli.families import print_families
from arena.cli.playing import Address, Backend, monitored
from arena.cli.terminal import Format, print_notes, terminal_width

if TYPE_CHECKING:
    import pandas as pd

    from arena.ratings import SuiteReport

View = Literal["scores", "gaps", "deals"]


def bench(
    file: Annotated[Path, typer.Argument(help="A TOML file with `entrants`, and a budget if wanted.")],
    suite: Annotated[
        str, typer.Option(metavar="NAME", help="`quick-1`, `full-1`, or a suite file of your own.")
    ] = "quick-1",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's folder. [default: runs/NAME-SUITE]")
    ] = None,
    format: Annotated[Format, typer.Option(help="How to print the scores.")] = "table",
    backend: Backend = "ray",
    address: Address = None,
) -> None:
    """Play a suite, and give each entrant one score. The same command again resumes."""
    with monitored() as monitor:
        table = api.bench(file, suite, out, backend=backend, address=address, monitor=monitor)
    print_suite(monitor.report, format)
    if format == "table":
        print_families(Path(table.attrs["folder"]), most_tables=1)
    print_notes([f"Result of {name}: {path}" for name, path in table.attrs["files"].items()])


def print_suite(report: "SuiteReport", format: Format, view: View = "scores") -> None:
    from arena.ratings.render import lay_out
    from arena.ratings.suites.render import deal_table, gap_table, score_tables
    from arena.tables.writers import standard_output, write_data

    frames: dict[View, Callable[[], pd.DataFrame]] = {
        "scores": report.scores,
        "gaps": report.head_to_head,
        "deals": report.deals,
    }
    with standard_output() as out:
        if format == "csv" or format == "json":
            write_data(frames[view](), format, out)
        elif report.results:
            tables = (
                score_tables(report)
                if view == "scores"
                else [(gap_table if view == "gaps" else deal_table)(report)]
            )
            print(
                lay_out(tables, report.legend() if view == "scores" else [], format, terminal_width()),
                file=out,
            )
    print_notes(report.notes)
