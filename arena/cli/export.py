"""`arena export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

_TABLES = ("matches", "results", "events", "calls", "model_calls", "memory", "transcripts", "behaviour")


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")],
    table: Annotated[
        str,
        typer.Argument(
            metavar="TABLE",
            help=", ".join(_TABLES) + ", or one of the world's own. A wrong name lists them. "
            "Or inspect, for Inspect AI's logs.",
        ),
    ],
    format: Annotated[
        Literal["csv", "jsonl", "parquet"] | None,
        typer.Option(help="By default, what the suffix of --to says, or else csv."),
    ] = None,
    to: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH", help="Write to this file, not to standard output. For inspect, a folder."
        ),
    ] = None,
) -> None:
    """Write one of a run's tables, or the whole run as Inspect AI's logs."""
    if table == "inspect":
        _export_inspect(folder, format, to)
        return
    from arena.tables import write_table

    write_table(folder, table, to, format)


def _export_inspect(folder: Path, format: str | None, to: Path | None) -> None:
    from arena import BadInput, export_inspect
    from arena.cli.terminal import print_notes
    from arena.formats.safe import for_terminal

    if format:
        raise BadInput("Inspect's logs have a format of their own. Leave out --format.")
    if to is None:
        raise BadInput("Name a folder for Inspect's logs, as in --to logs.")
    logs = export_inspect(folder, to)
    for path in logs.paths:
        print(for_terminal(str(path)))
    print_notes(logs.notes)
