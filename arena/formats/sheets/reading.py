"""Reads a file with the reader that its suffix names: CSV, JSON, JSON Lines, Parquet or Excel."""

from __future__ import annotations

import csv
import gzip
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from sys import intern
from typing import Any, TextIO
from zipfile import BadZipFile, ZipFile

import numpy as np

from arena.engine.errors import BadInput
from arena.formats.lazy_pandas import pd
from arena.formats.sheets.json_rows import read_json, read_json_lines
from arena.formats.sheets.sheet import NoHeader, Sheet, SheetSpec, column_name
from arena.tournaments.config.text_files import check_bytes, decode, read_bytes

# Each row's number in the file, and its cells. An empty row is added at the end, which an open quote would
# swallow along with the rest of the file.
Rows = Iterator[tuple[int, list[str]]]

_MOST_ROWS_BEFORE_HEADER = 50


def read_sheet(path: Path, spec: SheetSpec) -> Sheet:
    """Read the chosen columns of a file, which may be gzipped. A pipe, having no suffix, is read as CSV."""
    name = path.name.lower()
    if not (reader := _READERS.get(Path(name.removesuffix(".gz")).suffix or ".csv")):
        raise BadInput(f"{path}: a table's name must end in one of {', '.join(_READERS)}. Save it as one.")
    data = read_bytes(path, spec.most_bytes)
    if name.endswith(".gz"):
        try:
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(spec.most_bytes + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise BadInput(f"{path} can't be read: {error}.") from None
        check_bytes(len(data), path, spec.most_bytes)
    if not data or data.isspace():
        raise BadInput(f"{path} is empty.")
    return reader(path, data, spec)


def read_frame(path: Path, frame: pd.DataFrame, spec: SheetSpec) -> Sheet:
    """Read the chosen columns of a frame, which messages call `path`. Its rows count from 1."""
    spec.check_rows(len(frame), path)
    header = [column_name(str(name)) for name in frame.columns]
    if not (chosen := spec.columns_in(header, str(path))):
        raise NoHeader(str(path), header)
    cells = pd.DataFrame({name: _as_text(frame.iloc[:, at]) for name, at in chosen.items()}, dtype=object)
    return Sheet(path, cells.set_axis(range(1, len(frame) + 1)), set(header), "row", stores_numbers=True)


def _as_text(column: pd.Series[Any]) -> list[str]:
    """Return a column's cells as text. A gap makes floats of whole numbers, so 3.0 is written as 3."""
    cells = column.astype(object).where(column.notna(), "")
    return [str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell) for cell in cells]


def _read_parquet(path: Path, data: bytes, spec: SheetSpec) -> Sheet:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise BadInput(f"{path} needs pyarrow. Install it with: pip install pyarrow") from None
    try:
        file = pq.ParquetFile(BytesIO(data))
        spec.check_rows(file.metadata.num_rows, path)
        names = file.schema_arrow.names
        header = list(map(column_name, names))
        if not (chosen := spec.columns_in(header, str(path))):
            raise NoHeader(str(path), header)
        # Only what is needed, since the other columns may hold whole conversations.
        frame = file.read([names[at] for at in chosen.values()]).to_pandas(ignore_metadata=True)
    except (pa.ArrowException, OSError) as error:
        raise BadInput(f"{path} is a damaged Parquet file: {error}") from None
    return replace(read_frame(path, frame, spec), header=set(header))


def _read_excel(path: Path, data: bytes, spec: SheetSpec) -> Sheet:
    try:
        check_bytes(sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()), path, spec.most_bytes)
        book = pd.read_excel(BytesIO(data), None, header=None, dtype=str, na_filter=False, engine="openpyxl")
    except BadInput:
        raise
    except (BadZipFile, KeyError, ValueError, SyntaxError):
        raise BadInput(f"{path} is no workbook that can be read. Save it as CSV.") from None
    # A line break in a workbook's cell only wraps its text.
    grids = (sheet.fillna("").replace(r"[\r\n]+", " ", regex=True) for sheet in book.values())
    sheets: Iterable[Rows] = (enumerate([*grid.to_numpy().tolist(), []], 1) for grid in grids)
    return replace(_first_table(path, sheets, spec, "row"), stores_numbers=True)


def _read_csv(path: Path, data: bytes, spec: SheetSpec) -> Sheet:
    # A cell may hold a model's whole answer.
    csv.field_size_limit(max(csv.field_size_limit(), len(data)))
    text = decode(data, path)
    # The separator is the one that splits a line into the columns wanted. csv.Sniffer only guesses, and is
    # misled by a title or by decimal commas.
    return _first_table(path, (_csv_rows(text, separator) for separator in ",;\t|"), spec, "line")


def _csv_rows(text: TextIO, separator: str) -> Rows:
    text.seek(0)
    reader = csv.reader(chain(text, ["\n"]), delimiter=separator, skipinitialspace=True)
    line = 1
    for row in reader:
        yield line, row
        line = reader.line_num + 1


def _first_table(path: Path, candidates: Iterable[Rows], spec: SheetSpec, unit: str) -> Sheet:
    """Read the first candidate that has the header wanted near its top, where a title may precede it."""
    nearest: list[str] = []
    for rows in candidates:
        for number, cells in islice(rows, _MOST_ROWS_BEFORE_HEADER):
            header = list(map(column_name, cells))
            if chosen := spec.columns_in(header, f"{path}, {unit} {number}"):
                # A spreadsheet pads its header, which must not hide a line of text that is too wide.
                named = max(at for at, cell in enumerate(cells, 1) if cell.strip())
                width = named if unit == "line" else len(header)
                return Sheet(path, _read_body(path, rows, width, chosen, spec), set(header), unit)
            nearest = max(nearest, [name for name in header if name], key=len)
    raise NoHeader(str(path), nearest)


def _read_body(path: Path, rows: Rows, width: int, chosen: dict[str, int], spec: SheetSpec) -> pd.DataFrame:
    """Return the chosen columns of the rows under a header, indexed by the rows' numbers."""
    pick, numbers, cells, row = itemgetter(*chosen.values()), [], list[str](), list[str]()
    for number, row in islice(rows, spec.most_rows + 2):
        if len(row) > width and "".join(row[width:]).strip():
            raise BadInput(
                f"{path}, line {number}: {len(row)} cells under a header of {width}. "
                "Put quotes around a cell that holds the separator, or give the last column a heading."
            )
        numbers.append(number)
        # Millions of rows repeat a few names, which then take memory only once.
        cells += map(intern, pick(row if len(row) >= width else row + [""] * width))
    spec.check_rows(len(numbers) - 1, path)
    if row:
        raise BadInput(f"{path}, line {numbers[-1]}: a quote is left open.")
    return pd.DataFrame(np.array(cells, object).reshape(-1, len(chosen)), numbers, list(chosen), object)[:-1]


_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), _read_csv),
    ".json": read_json,
    **dict.fromkeys((".jsonl", ".ndjson"), read_json_lines),
    ".parquet": _read_parquet,
    ".xlsx": _read_excel,
}
