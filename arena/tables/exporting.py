"""Takes a table from a run to a frame, a file or standard output."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Literal, TextIO, cast, get_args

from arena.engine.errors import BadInput, quote, suggest
from arena.formats.lazy_pandas import pd
from arena.tables import writers
from arena.tables.definitions import find_table
from arena.tables.shapes import write_shapes_first
from arena.tournaments.store.reader import open_run
from arena.tournaments.stored_names import DATABASE

Format = Literal["csv", "jsonl", "parquet"]
Location = str | os.PathLike[str]

_FORMAT_BY_SUFFIX: dict[str, Format] = {".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet"}
_DATABASE_FILES = [DATABASE + suffix for suffix in ("", "-wal", "-shm", "-journal")]
_DTYPES = {"int": "Int64", "float": "float64", "bool": "boolean"}


def export(folder: Location, table: str) -> pd.DataFrame:
    """Return one of a run's tables as a frame.

    JSON cells, such as `arguments` and `messages`, are dictionaries and lists.

    Args:
        folder: The run's folder.
        table: The table's name, such as "results", or GAME:NAME where two worlds use one name.
    """
    with open_run(Path(folder)) as run:
        source = find_table(run, table)
        rows = [writers.parse_json_cells(source.columns, row) for row in source.rows(run)]
    frame = pd.DataFrame(rows, columns=list(source.columns))
    return frame.astype({name: _DTYPES[kind] for name, kind in source.columns.items() if kind in _DTYPES})


def write_table(
    folder: Location, table: str, to: Location | None = None, format: Format | None = None
) -> None:
    """Write one of a run's tables a row at a time, so that it need not fit in memory.

    Args:
        folder: The run's folder.
        table: The table's name, as for `export`.
        to: The file to write. By default the table goes to standard output.
        format: "csv", "jsonl" or "parquet". By default the file's suffix decides, and else it is CSV.
    """
    if format is None:
        format = _FORMAT_BY_SUFFIX.get(Path(to or "").suffix.lower(), "csv")
    if format not in get_args(Format):
        raise BadInput(f"There is no format {quote(format)}. {suggest(format, get_args(Format))}")
    if format == "parquet" and to is None and sys.stdout.isatty():
        raise BadInput("Parquet is not text. Name a file for it with --to.")

    destination = writers.standard_output() if to is None else _replacing(Path(to), Path(folder))
    # The stack is left last, so the run is closed by the time that a pipe gets its rows.
    with ExitStack() as stack, open_run(Path(folder)) as run:
        source = find_table(run, table)
        file = stack.enter_context(destination)
        if not file.seekable():
            file = stack.enter_context(_spooled(file))
        if format == "csv":
            writers.write_csv(source.columns, source.rows(run), file)
        elif format == "jsonl" and table == "transcripts":
            write_shapes_first(source.columns, source.rows(run), file)
        elif format == "jsonl":
            writers.write_jsonl(source.columns, source.rows(run), file)
        else:
            writers.write_parquet(source.columns, source.rows(run), file.buffer)


@contextmanager
def _spooled(pipe: TextIO) -> Iterator[TextIO]:
    """Give a temporary file, and copy it to the pipe at the end.

    A pipe's reader may stall, and a run's write-ahead log grows while a snapshot of it is open.
    """
    with TemporaryFile("w+", encoding="utf-8", newline="") as spool:
        yield spool
        spool.seek(0)
        copyfileobj(cast(IO[bytes], spool.buffer), cast(IO[bytes], pipe.buffer))


@contextmanager
def _replacing(path: Path, run: Path) -> Iterator[TextIO]:
    """Give a file that replaces `path` once it is whole, so that a failed export destroys nothing."""
    target = path.resolve()
    if target.name.lower() in _DATABASE_FILES or (path.exists() and path.samefile(run / DATABASE)):
        raise BadInput(f"{path} is part of a run's database. Give --to another file.")
    partial = target.parent / f".arena-export-{os.getpid()}"
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device is written to, not replaced. A folder fails here.
            with path.open("w", encoding="utf-8") as file:
                yield file
        else:
            try:
                with partial.open("w", encoding="utf-8") as file:
                    yield file
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"Can't write {path}: {error.strerror}.") from error
