"""`arena enter`."""

from pathlib import Path
from typing import Annotated

import typer

from arena import api
from arena.cli.bench import print_suite
from arena.cli.playing import Address, Backend, monitored
from arena.cli.terminal import terminal_width


def enter(
    board: Annotated[Path, typer.Argument(help="The board file.")],
    file: Annotated[Path, typer.Argument(help="A TOML file with the newcomer in `entrants`.")],
    backend: Backend = "ray",
    address: Address = None,
) -> None:
    """Play a newcomer on a board's worlds, and add its run. The same command again resumes."""
    from arena.ratings import SuiteReport
    from arena.ratings.render import render

    with monitored() as monitor:
        api.enter(board, file, backend=backend, address=address, monitor=monitor)
    if isinstance(monitor.report, SuiteReport):
        print_suite(monitor.report, "table")
    else:
        print(render(monitor.report, "table", terminal_width()))
