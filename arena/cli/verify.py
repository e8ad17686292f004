"""`arena verify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.exit_status import FAILED
from arena.formats.safe import for_terminal


def verify(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")],
    result: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A suite's result file to check against the run."),
    ] = None,
) -> None:
    """Replay each match from its log, with no model, and compare hashes and results."""
    from arena.api.runs import verifications

    rows = []
    for row in verifications(folder, result or []):
        extent = f"{row.stops} stops" + ("" if row.status == "finished" else " so far, unfinished")
        found = "it is the run's result" if row.status == "result" else extent
        line = f"ok      {row.match}: {found}" if row.verified else f"FAILED  {row.match}: {row.problem}"
        print(for_terminal(line), flush=True)
        rows.append(row)
    matches = [row.verified for row in rows if row.status != "result"]
    print(f"{sum(matches)} of {len(matches)} matches verified.", file=sys.stderr)
    if not rows or not all(row.verified for row in rows):
        raise typer.Exit(FAILED)
