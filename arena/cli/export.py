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
            help=", ".join(_TABLES) + ", or one of the world's own. A wrong name lists them.",
        ),
    ],
    format: Annotated[
        Literal["csv", "jsonl", "parquet"] | None,
        typer.Option(help="By default, what the suffix of --to says, or else csv."),
    ] = None,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, not to standard output.")
    ] = None,
) -> None:
    """Write one of a run's tables."""
    from arena.tables import write_table

    write_table(folder, table, to, format)
