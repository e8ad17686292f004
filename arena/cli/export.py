"""`arena export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")],
    table: Annotated[
        str,
        typer.Argument(
            metavar="TABLE",
            help="matches, results, seasons, fixtures, months, funding, calls, model_calls, messages, "
            "memory, transcripts "
            "or behaviour.",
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
