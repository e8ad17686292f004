"""`arena verify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.exit_status import FAILED
from arena.formats.safe import for_terminal


def verify(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")]) -> None:
    """Replay each match from its log, with no model, and compare hashes and results."""
    from arena.tournaments.referee.verify import verify_run

    verified = []
    for row in verify_run(folder):
        extent = f"{row.stops} stops" + ("" if row.status == "finished" else " so far, unfinished")
        line = f"ok      {row.match}: {extent}" if row.verified else f"FAILED  {row.match}: {row.problem}"
        print(for_terminal(line), flush=True)
        verified.append(row.verified)
    print(f"{sum(verified)} of {len(verified)} matches verified.", file=sys.stderr)
    if not verified or not all(verified):
        raise typer.Exit(FAILED)
