"""`arena run`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import FrameType
from typing import Annotated, Literal

import typer

from arena.cli.exit_status import FAILED, PAUSED
from arena.cli.rate import print_ratings


def run(
    tournament: Annotated[str, typer.Argument(help="A TOML file, or a preset such as `demo`.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's folder. [default: runs/NAME]")
    ] = None,
    backend: Annotated[
        Literal["ray", "local"], typer.Option(help="`local` plays in this one process, with the same hashes.")
    ] = "ray",
    address: Annotated[str | None, typer.Option(metavar="ADDR", help="Join this Ray cluster.")] = None,
) -> None:
    """Play a tournament and print its ratings. The same command again resumes."""
    from arena.cli.progress import ProgressDisplay
    from arena.tournaments.launch import Display, default_folder, play_tournament
    from arena.tournaments.tournament import load_tournament

    # Whatever agents print is not data.
    with redirect_stdout(sys.stderr), _sigterm_as_ctrl_c():
        loaded = load_tournament(tournament)
        folder = out or default_folder(loaded)
        display = ProgressDisplay(loaded.file.name, loaded.file.budget_usd)
        try:
            with display:
                standing = play_tournament(
                    loaded, folder, backend, address, Display(display.update, display.say)
                )
        except KeyboardInterrupt:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            display.say(f"Interrupted. The same command resumes the run in {folder}.")
            raise typer.Exit(PAUSED) from None

    display.say(f"{standing.finished} of {standing.total} matches finished, stored in {folder}.")
    # When the run as a whole is paused its disk may be full, and then the store can't even be read.
    if standing.finished and "" not in standing.paused:
        print_ratings([folder])
    if standing.failed:
        display.say(f"Failed: {', '.join(standing.failed)}. The same command tries them again.")
        raise typer.Exit(FAILED)
    if standing.paused:
        for entrant, reason in standing.paused.items():
            display.say(f"Paused {entrant or 'the run'}: {reason}")
        display.say("Nothing was forfeited. The same command resumes the run.")
        raise typer.Exit(PAUSED)


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    """SIGTERM is how a scheduler or a service manager asks a job to stop."""

    def interrupt(_: int, frame: FrameType | None) -> None:
        # asyncio's handler ends the run in good order. A background job has none, since it ignores Ctrl-C.
        handler = signal.getsignal(signal.SIGINT)
        (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)

    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
