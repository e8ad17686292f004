"""Writes rows as CSV, JSON, JSON Lines or Parquet."""

import csv
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, Literal, TextIO

from arena.engine.errors import BadInput
from arena.formats.lazy_pandas import pd
from arena.formats.safe import for_spreadsheet
from arena.formats.tables import records
from arena.tournaments.store.exports import Columns, Row

# Far finer than any interval, and coarse enough to hide the last bits, which differ between machines.
_DECIMALS = 4
# A Parquet row group is held in memory, and one transcript can outweigh a thousand fixtures.
_GROUP_ROWS = 50_000
_GROUP_CHARACTERS = 32_000_000


def write_csv(columns: Iterable[str], rows: Iterable[Row], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(
        [for_spreadsheet(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )


def write_data(table: "pd.DataFrame", format: Literal["csv", "json"], out: TextIO) -> None:
    """Write a table as CSV or JSON. A missing figure is an empty cell in one, and null in the other."""
    rows = records(table.round(_DECIMALS))
    if format == "json":
        print(json.dumps(rows, indent=2, allow_nan=False), file=out)
    else:
        write_csv(table.columns, [list(row.values()) for row in rows], out)


def write_jsonl(columns: Columns, rows: Iterable[Row], file: TextIO) -> None:
    for row in rows:
        print(json.dumps(dict(zip(columns, parse_json_cells(columns, row), strict=True))), file=file)


def parse_json_cells(columns: Columns, row: Row) -> list[object]:
    cells = zip(columns.values(), row, strict=True)
    return [json.loads(cell) if kind == "json" and isinstance(cell, str) else cell for kind, cell in cells]


def write_parquet(columns: Columns, rows: Iterable[Row], file: BinaryIO) -> None:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError as error:
        raise BadInput("Parquet needs pyarrow. Install it with: pip install pyarrow") from error

    types = {
        "text": pa.string(),
        "json": pa.string(),
        "int": pa.int64(),
        "float": pa.float64(),
        "bool": pa.bool_(),
    }
    schema = pa.schema([(name, types[kind]) for name, kind in columns.items()])
    with pq.ParquetWriter(file, schema) as writer:
        for group in _row_groups(rows):
            writer.write_table(pa.table(list(zip(*group, strict=True)), schema=schema))


def _row_groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group: list[Row] = []
    characters = 0
    for row in rows:
        group.append(row)
        characters += sum(len(cell) for cell in row if isinstance(cell, str))
        if len(group) == _GROUP_ROWS or characters > _GROUP_CHARACTERS:
            yield group
            group, characters = [], 0
    if group:
        yield group


@contextmanager
def standard_output() -> Iterator[TextIO]:
    """Give standard output in UTF-8. A reader that stops early, such as `head`, is no error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        yield sys.stdout
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits, and would report the same error then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
