"""The `arena` command. Each subcommand imports what it needs when it runs, to keep `--help` quick."""

import atexit
import errno
import gc
import io
import os
import sys
from typing import Annotated, NoReturn

import typer

from arena.cli.analyze import analyze
from arena.cli.bench import bench
from arena.cli.check import check
from arena.cli.enter import enter
from arena.cli.exit_status import BAD_INPUT, FAILED
from arena.cli.export import export
from arena.cli.fork import fork
from arena.cli.games import games
from arena.cli.guests import mcp, play
from arena.cli.plan import plan
from arena.cli.presets import presets
from arena.cli.publish import publish
from arena.cli.rate import rate
from arena.cli.review import review
from arena.cli.run import run
from arena.cli.show import show
from arena.cli.spartan import spartan
from arena.cli.status import status
from arena.cli.verify import verify
from arena.cli.view import view
from arena.cli.withdraw import withdraw
from arena.formats.safe import for_terminal

# At Python's default of 700, a command spends a sixth of its time searching fresh imports for garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
# These skip the collections at exit, which take as long again. An agent may rely on those to close a file.
_WITHOUT_AGENTS = {"status", "show", "verify", "rate", "analyze", "export", "publish", "games", "presets"}

app = typer.Typer(
    help="Touchline Arena: open tournaments for LLM agents.",
    epilog="Exit status: 0 done; 1 failed; 2 bad input; 3 paused, resumable; 4 a gate is undecided.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Rich tracebacks can show local variables, and those can hold keys.
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from arena.tournaments.code_version import release

        print(release())
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Print the version, and its code's digest."),
    ] = False,
) -> None:
    """Take the options that come before a command."""


for command in (
    run,
    bench,
    check,
    plan,
    status,
    view,
    show,
    withdraw,
    verify,
    rate,
    analyze,
    review,
    fork,
    spartan,
    export,
    publish,
    enter,
    play,
    mcp,
    games,
    presets,
):
    app.command()(command)


def main() -> None:
    """Run the command that the arguments name."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if _WITHOUT_AGENTS.intersection(sys.argv[1:2]):
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that an ASCII locale can't show is spelt out.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run_command()
    except SystemExit as end:
        if "ray" in sys.modules and isinstance(end.code, int):
            from arena.tournaments.runtime.ray.start import exit_if_abandoned

            exit_if_abandoned(end.code)
        raise


def _run_command() -> None:
    try:
        try:
            app(prog_name="arena")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as with `| head`.
        _drop_output()
        sys.exit(FAILED)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        _drop_output()
        _refuse(f"Can't write {error.filename or 'the output'}: {error.strerror}. It is incomplete.")
    except ValueError as error:
        from arena.engine import BadInput

        if not isinstance(error, BadInput):
            raise
        _refuse(str(error))


def _drop_output() -> None:
    """Discard what is left to print. Python would meet the same error again when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _refuse(cause: str) -> NoReturn:
    print(f"arena: {for_terminal(cause, keep_lines=True)}", file=sys.stderr)
    sys.exit(BAD_INPUT)
