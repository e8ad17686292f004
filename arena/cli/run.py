"""`arena run`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from arena import api
from arena.cli.families import print_families
from arena.cli.playing import Address, Backend, monitored
from arena.cli.rate import print_ratings, print_report


def run(
    tournament: Annotated[str, typer.Argument(help="A TOML file, or a preset such as `demo`.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's folder. [default: runs/NAME]")
    ] = None,
    backend: Backend = "ray",
    address: Address = None,
) -> None:
    """Play a tournament and print its ratings. The same command again resumes."""
    data = sys.stdout
    with monitored() as monitor:
        try:
            ratings = api.run(tournament, out, backend=backend, address=address, monitor=monitor)
        except api.RunIncomplete as incomplete:
            # When the run as a whole is paused its disk may be full, and then the store can't even be read.
            if incomplete.progress.finished and not incomplete.progress.halted:
                with redirect_stdout(data):
                    print_ratings([incomplete.folder])
                    print_families(incomplete.folder)
            raise
    print_report(monitor.report, "table")
    print_families(Path(ratings.attrs["folder"]))
