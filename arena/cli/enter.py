"""`arena enter`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.playing import Address, Backend, halt, play_with_progress, sigterm_as_ctrl_c
from arena.cli.terminal import terminal_width
from arena.text.safe import for_terminal


def enter(
    board: Annotated[Path, typer.Argument(help="The board file.")],
    file: Annotated[Path, typer.Argument(help="A TOML file with the newcomer in `entrants`.")],
    backend: Backend = "ray",
    address: Address = None,
) -> None:
    """Play a newcomer on a board's worlds, and add its run. The same command again resumes."""
    from arena.boards.entering import current_table, plan_entries
    from arena.boards.file import add_entered_run
    from arena.ratings.render import render

    def say(text: str) -> None:
        print(for_terminal(text), file=sys.stderr)

    # A user's file may print as it is imported.
    with redirect_stdout(sys.stderr), sigterm_as_ctrl_c():
        entries = plan_entries(board, file, say)
    for tournament, folder in entries:
        halt(*play_with_progress(tournament, folder, backend, address))
        add_entered_run(board, folder)
        say(f"Added {folder} to {board}.")
    print(render(current_table(board), "table", terminal_width()))
