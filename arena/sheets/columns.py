"""Named columns of text from a CSV, TSV or JSON file, however it was saved."""

import csv
import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import compress, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from arena.engine.errors import BadInput, quote
from arena.tournaments.config.text_files import LARGEST_FILE, read_text

_DELIMITERS = ",;\t|"
_MOST_LINES_BEFORE_HEADER = 50
# Small enough that a batch's rows are freed before the garbage collector sets about them.
_BATCH_ROWS = 200
_BATCH_OF_LINES = re.compile(r".{1,16000}[^\n]*\n?", re.DOTALL)

# Given a header's column names, the two or more to read; or none if this is not the header.
Chooser = Callable[[list[str]], list[str]]
# Given the number of rows read so far and the file's name, it raises if they are too many.
SizeCheck = Callable[[int, str], None]
_Rows = Iterator[tuple[int, list[str]]]
# Parsed JSON values, after the line or item number of each.
_Batch = tuple[Sequence[int], Sequence[Any]]


@dataclass(frozen=True)
class Sheet:
    path: Path
    # The cells as written. The index is each row's line in the file, or its place in a JSON array.
    cells: pd.DataFrame
    # The names of all the file's columns, read or not.
    header: set[str]
    unit: str = "line"

    def error(self, row: object, problem: str) -> BadInput:
        return BadInput(f"{self.path}, {self.unit} {row}: {problem}")


class NoHeader(Exception):
    """No row names the columns wanted. `nearest` is the row most like a header."""

    def __init__(self, place: str, nearest: list[str]) -> None:
        self.place = place
        self.nearest = nearest


@lru_cache(maxsize=1024)
def column_name(cell: str) -> str:
    """`Model A`, `model-a` and `modelA` are all `model_a`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell))
    return "_".join(words).lower()


def read_sheet(path: Path, choose: Chooser, check_size: SizeCheck, largest: int = LARGEST_FILE) -> Sheet:
    """The format is told from the content, since files are often misnamed."""
    text = read_text(path, largest)
    if re.match(r"\s*\[\s*[{\]]", text):
        items = _parse_json(path, text)
        return _read_objects(path, "item", [(range(1, len(items) + 1), items)], choose, check_size)
    # Past the first line too, so that a stray title above JSON is blamed for what it is.
    if re.search(r'\A\s*\{|^\{"[^"]', text[:1000], re.MULTILINE):
        return _read_objects(path, "line", _parse_json_lines(path, text), choose, check_size)
    return _read_delimited(path, text, choose, check_size)


class _Columns:
    """Gathers the chosen columns of rows that share a header. `keys` index a row's cells."""

    def __init__(self, place: str, header: list[str], keys: Sequence[str | int], chosen: list[str]) -> None:
        for column in chosen:
            if header.count(column) > 1:
                raise BadInput(f"{place}: there are two columns named {column!r}.")
        self._picks = {column: itemgetter(keys[header.index(column)]) for column in chosen}
        self._cells: dict[str, list[object]] = {column: [] for column in chosen}
        self.numbers: list[int] = []

    def add(self, numbers: Sequence[int], rows: Sequence[Any]) -> None:
        self.numbers += numbers
        for column, pick in self._picks.items():
            values = list(map(pick, rows))
            # One copy of each name, not one for each row. What isn't text is refused later, by its row.
            with suppress(TypeError):
                values = list(map(sys.intern, values))
            self._cells[column] += values

    def frame(self) -> pd.DataFrame:
        cells = {column: np.fromiter(values, object) for column, values in self._cells.items()}
        return pd.DataFrame(cells, np.array(self.numbers, dtype=int), dtype=object)


def _read_delimited(path: Path, text: str, choose: Chooser, check_size: SizeCheck) -> Sheet:
    file = io.StringIO(text, newline="")
    nearest: list[str] = []
    for number, line in enumerate(islice(file, _MOST_LINES_BEFORE_HEADER), 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter), [])
            header = [column_name(cell) for cell in cells]
            if chosen := choose(header):
                columns = _Columns(f"{path}, line {number}", header, range(len(header)), chosen)
                rows = _rows_under(len(header), path, file, delimiter, number)
                while batch := dict(islice(rows, _BATCH_ROWS)):
                    columns.add(list(batch), list(batch.values()))
                    check_size(len(columns.numbers), str(path))
                return Sheet(path, columns.frame(), set(header))
            nearest = max(nearest, [name for name in header if name], key=len)
    raise NoHeader(str(path), nearest)


def _rows_under(width: int, path: Path, file: io.StringIO, delimiter: str, header_line: int) -> _Rows:
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
    line = header_line + 1
    try:
        for cells in reader:
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    raise BadInput(
                        f"{path}, line {line}: {len(cells)} cells under a header of {width}. "
                        f"Put quotes around a cell that holds {delimiter!r}."
                    )
                cells += [""] * width
            yield line, cells
            # A quoted cell can span lines, so a row starts where the one before it ended.
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"{path}, line {line}: {error}. Is a quote left open?") from error


# Numbers stay as written, since they may be names: 3.10 is not 3.1.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)


def _parse_json(path: Path, text: str, line: int | None = None) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise BadInput(
            f"{path}, line {line or error.lineno}: not valid JSON ({error.msg}). "
            "Write one object on each line, or one array of objects."
        ) from error
    except RecursionError as error:
        raise BadInput(f"{path}, line {line or 1}: the JSON is nested too deeply.") from error


def _parse_json_lines(path: Path, text: str) -> Iterator[_Batch]:
    """Lines are parsed many at once, as an array, which is several times faster than one by one."""
    start = 1
    for batch in _BATCH_OF_LINES.finditer(text.replace("\r\n", "\n").replace("\r", "\n")):
        lines = list(map(str.strip, batch[0].removesuffix("\n").split("\n")))
        numbers = list(compress(range(start, start + len(lines)), lines))
        start += len(lines)
        filled = list(filter(None, lines))
        try:
            values = _DECODER.decode("[" + ",\n".join(filled) + "]")
        except (json.JSONDecodeError, RecursionError):
            values = []
        if len(values) != len(filled):
            # One line at a time, to name the one at fault.
            values = list(map(partial(_parse_json, path), filled, numbers))
        yield numbers, values


def _read_objects(
    path: Path, unit: str, batches: Iterable[_Batch], choose: Chooser, check_size: SizeCheck
) -> Sheet:
    """Objects may differ in their keys, so each set of keys is a header, and its objects a part."""
    parts: dict[tuple[str, ...], _Columns] = {}
    seen = 0
    for numbers, items in batches:
        seen += len(items)
        check_size(seen, str(path))
        if set(map(type, items)) - {dict}:
            place = next(place for place, item in enumerate(items) if not isinstance(item, dict))
            raise BadInput(f"{path}, {unit} {numbers[place]}: expected an object, not {quote(items[place])}.")
        end = 0
        for keys, alike in groupby(map(tuple, items)):
            start, end = end, end + len(list(alike))
            if keys not in parts:
                parts[keys] = _columns_under(keys, choose, f"{path}, {unit} {numbers[start]}")
            parts[keys].add(numbers[start:end], items[start:end])
    if not parts:
        raise BadInput(f"{path} is empty.")

    cells = pd.concat([part.frame() for part in parts.values()]).sort_index()
    for column in cells:
        # A null, or a key that some objects lack, is an empty cell.
        if pd.api.types.infer_dtype(cells[column], skipna=False) != "string":
            cells[column] = cells[column].fillna("")
    sheet = Sheet(path, cells, {column_name(key) for keys in parts for key in keys}, unit)
    for column, values in cells.items():
        if pd.api.types.infer_dtype(values) != "string":
            row, value = next((row, value) for row, value in values.items() if not isinstance(value, str))
            raise sheet.error(row, f"{column} must be text or a number, not {quote(value)}.")
    return sheet


def _columns_under(keys: tuple[str, ...], choose: Chooser, place: str) -> _Columns:
    header = [column_name(key) for key in keys]
    if chosen := choose(header):
        return _Columns(place, header, keys, chosen)
    raise NoHeader(place, header)
