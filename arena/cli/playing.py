"""What the long commands share: their options, progress, Ctrl-C, and how they end unfinished."""

import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from types import FrameType
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

import typer

from arena import api
from arena.cli.exit_status import FAILED, PAUSED

if TYPE_CHECKING:
    from arena.cli.monitor import TerminalMonitor
    from arena.tournaments.runtime.progress import Monitor, RunProgress

Backend = Annotated[
    Literal["ray", "local"], typer.Option(help="`local` plays in this one process, with the same hashes.")
]
Address = Annotated[str | None, typer.Option(metavar="ADDR", help="Join this Ray cluster.")]


@contextmanager
def monitored(again: str = "resumes the run") -> Iterator["TerminalMonitor"]:
    """Show a call's progress, and exit with the right status if it is interrupted or stops short.

    `again` says what the same command would then do.
    """
    from arena.cli.monitor import TerminalMonitor

    monitor = TerminalMonitor()
    try:
        # Whatever agents print is not data.
        with redirect_stdout(sys.stderr), sigterm_as_ctrl_c(), closing(monitor):
            yield monitor
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        place = f" in {monitor.folder}" if monitor.folder else ""
        monitor.news(f"Interrupted. The same command {again}{place}.")
        raise typer.Exit(PAUSED) from None
    except api.RunIncomplete as incomplete:
        _exit_unfinished(incomplete.progress, monitor, again)


def _exit_unfinished(progress: "RunProgress", monitor: "Monitor", again: str) -> NoReturn:
    if progress.failed:
        monitor.warning(f"Failed: {', '.join(progress.failed)}. The same command tries them again.")
        raise typer.Exit(FAILED)
    for entrant, reason in progress.paused.items():
        monitor.warning(f"Paused {entrant}: {reason}")
    if progress.halted:
        monitor.warning(
            f"Paused the run: {progress.halted}" if progress.total else f"Paused: {progress.halted}"
        )
    monitor.news(f"Nothing was forfeited. The same command {again}.")
    raise typer.Exit(PAUSED)


@contextmanager
def sigterm_as_ctrl_c() -> Iterator[None]:
    """Treat SIGTERM as Ctrl-C, since that is how a scheduler or a service manager asks a job to stop."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        # asyncio's handler ends the run in good order. A background job has none, since it ignores Ctrl-C.
        handler = signal.getsignal(signal.SIGINT)
        (handler if callable(handler) else signal.default_int_handler)(number, frame)

    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
