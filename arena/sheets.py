"""Named columns of text from a CSV, TSV or JSON file, however it was saved."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import pandas as pd

from arena.engine.errors import BadInput, quote
from arena.tournaments.config.text_files import LARGEST_FILE, read_text

_DELIMITERS = ",;\t|"
_MOST_LINES_BEFORE_HEADER = 50
_COUNTED_FROM_BYTES = 10_000_000
# Numbers stay as written, since they may be names: 3.10 is not 3.1.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)

# Given a header's column names, the two or more to read; or none if this is not the header.
Chooser = Callable[[list[str]], list[str]]
# Given the number of rows read so far and the file's name, it raises if they are too many.
SizeCheck = Callable[[int, str], None]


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
    if path.is_file() and _COUNTED_FROM_BYTES < path.stat().st_size <= largest:
        for rows in accumulate(_rows_by_chunk(path)):
            check_size(rows - _MOST_LINES_BEFORE_HEADER, str(path))
    text = read_text(path, largest)
    if re.match(r"\s*\[\s*[{\]]", text):
        items = dict(enumerate(_parse_json(path, text), 1))
        check_size(len(items), str(path))
        return _read_objects(path, "item", items, choose)
    # Past the first line too, so that a stray title above JSON is blamed for what it is.
    if re.search(r'\A\s*\{|^\{"[^"]', text[:1000], re.MULTILINE):
        lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
        check_size(len(lines), str(path))
        return _read_objects(
            path, "line", {at: _parse_json(path, line, at) for at, line in lines.items()}, choose
        )
    return _read_delimited(path, text, choose, check_size)


def _rows_by_chunk(path: Path) -> Iterator[int]:
    """Reading a table takes many times its size in memory, so a large one is counted first."""
    with path.open("rb") as file:
        is_json, is_quoted = file.peek().lstrip(b"\xef\xbb\xbf \r\n")[:1] in b"[{", False
        while chunk := file.read(2**20):
            parts = chunk.split(b'"')
            bare = b"-".join(parts[is_quoted::2])
            yield len(re.findall(rb"\}\s*,?\s*\{", chunk) if is_json else re.findall(rb"[^\r\n][\r\n]", bare))
            is_quoted ^= len(parts) % 2 == 0


def _chosen(place: str, header: list[str], choose: Chooser) -> dict[str, int]:
    """The columns to read, each with its place in the header."""
    for column in (chosen := choose(header)):
        if header.count(column) > 1:
            raise BadInput(f"{place}: there are two columns named {column!r}.")
    return {column: header.index(column) for column in chosen}


def _read_delimited(path: Path, text: str, choose: Chooser, check_size: SizeCheck) -> Sheet:
    nearest: list[str] = []
    for number, line in zip(
        range(1, _MOST_LINES_BEFORE_HEADER + 1), re.finditer(r".*\n?", text), strict=False
    ):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[0][: csv.field_size_limit()]], delimiter=delimiter), [])
            header = [column_name(cell) for cell in cells]
            if chosen := _chosen(f"{path}, line {number}", header, choose):
                rows = _rows_under(path, number, len(header), text[line.end() :], delimiter)
                check_size(len(rows), str(path))
                return Sheet(path, pd.DataFrame({name: rows[at] for name, at in chosen.items()}), set(header))
            nearest = max(nearest, [name for name in header if name], key=len)
    raise NoHeader(str(path), nearest)


def _rows_under(path: Path, header_line: int, width: int, body: str, delimiter: str) -> pd.DataFrame:
    """Indexed by line."""
    # A first row of the header's width sets the width. Empty cells at the end of a row are no excess.
    blanks = rf"(?<![{delimiter} ])(?: *[{delimiter}])+ *$"
    data = ("-" + delimiter * (width - 1) + "\n" + re.sub(blanks, "", body, flags=re.MULTILINE)).encode()

    def read(data: bytes, rows: int | None = None) -> tuple[pd.DataFrame, int]:
        """And the line that follows."""
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=delimiter,
            header=None,
            nrows=rows,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
        # A quoted cell can span lines.
        spans = pd.Series(1, frame.index)
        if data.count(b"\n", 0, -1) >= len(frame):
            spans += frame.map(lambda cell: str(cell).count("\n")).sum(axis=1)
        return frame.set_axis(header_line + spans.cumsum() - spans).iloc[1:], header_line + spans.sum()

    try:
        return read(data)[0]
    except pd.errors.ParserError as error:
        if "EOF inside string" in str(error):
            # An open quote runs to the end. Whoever reads that cell can say what is wrong with it.
            return _rows_under(path, header_line, width, f'{body}"', delimiter)
        if not (wide := re.search(r"in line (\d+), saw (\d+)", str(error))):
            raise BadInput(f"{path} can't be read as a table: {error}") from None
        raise BadInput(
            f"{path}, line {read(data, int(wide[1]) - 1)[1]}: {wide[2]} cells under a header of {width}. "
            f"Put quotes around a cell that holds {delimiter!r}."
        ) from None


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


def _read_objects(path: Path, unit: str, items: dict[int, Any], choose: Chooser) -> Sheet:
    """Objects may differ in their keys, so each set of keys is a header."""
    headers: dict[Sequence[str], dict[str, str]] = {}
    rows = []
    for number, item in items.items():
        if not isinstance(item, dict):
            raise BadInput(f"{path}, {unit} {number}: expected an object, not {quote(item)}.")
        if (keys := tuple(item)) not in headers:
            place, header = f"{path}, {unit} {number}", [column_name(key) for key in keys]
            headers[keys] = {name: keys[at] for name, at in _chosen(place, header, choose).items()}
            if not headers[keys]:
                raise NoHeader(place, header)
        rows.append({name: item[key] for name, key in headers[keys].items()})
    if not rows:
        raise BadInput(f"{path} is empty.")
    # A null, or a key that some objects lack, is an empty cell.
    cells = pd.DataFrame(rows, list(items), dtype=object).fillna("")
    sheet = Sheet(path, cells, {column_name(key) for keys in headers for key in keys}, unit)
    for column, values in cells.items():
        if pd.api.types.infer_dtype(values) != "string":
            row, value = next((row, value) for row, value in values.items() if not isinstance(value, str))
            raise sheet.error(row, f"{column} must be text or a number, not {quote(value)}.")
    return sheet
