"""Reads rows from JSON Lines, from a JSON list, or from a JSON object that holds one list, or columns."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena.engine.errors import BadInput, quote
from arena.formats.lazy_pandas import pd
from arena.formats.sheets.sheet import NoHeader, Sheet, SheetSpec, column_name
from arena.formats.wording import listing
from arena.tournaments.config.text_files import decode

# Numbers stay as written, since they may be names: 3.10 is not 3.1. pandas' reader would convert them.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)

# Each row's number in the file, and what it holds.
Items = Iterator[tuple[int, Any]]


class _Layout(NamedTuple):
    """The chosen cells of the objects that have one set of keys."""

    columns: list[str]
    pick: Callable[[dict[str, Any]], tuple[Any, ...]]
    numbers: list[int]
    # Row after row.
    cells: list[Any]


def read_json_lines(path: Path, data: bytes, spec: SheetSpec) -> Sheet:
    """Read a file that has a row on each line, as an object or a list."""
    return _read_rows(path, "line", _parse_lines(path, decode(data, path)), spec)


def read_json(path: Path, data: bytes, spec: SheetSpec) -> Sheet:
    """Read a file that holds a list of rows, an object with such a list, or an object of columns."""
    text = decode(data, path).read()
    try:
        document, end = _DECODER.raw_decode(text, len(text) - len(text.lstrip()))
    except (json.JSONDecodeError, RecursionError) as error:
        raise _invalid(path, getattr(error, "lineno", 1), error) from None
    # Hugging Face's datasets, among others, save JSON Lines under this suffix.
    if text[end:].strip():
        return _read_rows(path, "line", _parse_lines(path, text.split("\n")), spec)
    if isinstance(document, dict):
        is_columns = spec.choose(list(map(column_name, document)))
        document = _rows_of_columns(document) if is_columns else _list_in(path, document, spec)
    rows = document if isinstance(document, list) else [document]
    return _read_rows(path, "item", enumerate(rows, 1), spec)


def _parse_lines(path: Path, lines: Iterable[str]) -> Items:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield number, _DECODER.decode(line)
        except (json.JSONDecodeError, RecursionError) as error:
            raise _invalid(path, number, error) from None


def _invalid(path: Path, line: int, error: Exception) -> BadInput:
    cause = error.msg if isinstance(error, json.JSONDecodeError) else "nested too deeply"
    advice = "Write one object on each line, or one array of objects in a .json file."
    return BadInput(f"{path}, line {line}: not valid JSON ({cause}). {advice}")


def _rows_of_columns(document: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of an object of columns, as pandas saves a frame. Any other object is one row."""
    if not all(isinstance(column, dict) for column in document.values()):
        return [document]
    labels = dict.fromkeys(label for column in document.values() for label in column)
    return [{name: column.get(label) for name, column in document.items()} for label in labels]


def _list_in(path: Path, document: dict[str, Any], spec: SheetSpec) -> list[Any]:
    """Find the list of rows in an object: the only one whose rows have the columns, or else the only one."""
    lists = {
        key: rows
        for key, rows in document.items()
        if isinstance(rows, list) and rows and isinstance(rows[0], dict | list)
    }
    fitting = [
        key for key, rows in lists.items() if spec.choose([column_name(str(name)) for name in rows[0]])
    ]
    if len(keys := fitting or list(lists)) > 1:
        raise BadInput(
            f"{path} holds several lists of rows: {listing(keys)}. Save each in a file of its own."
        )
    if not keys:
        raise NoHeader(str(path), list(map(column_name, document)))
    return lists[keys[0]]


def _as_objects(path: Path, given: Items, spec: SheetSpec) -> Iterable[tuple[int, Any]]:
    """Name the cells of rows that are lists: by the first row if it is a header, and else from 1 up."""
    if (opening := next(given, None)) is None:
        return ()
    if not isinstance(first := opening[1], list):
        return chain([opening], given)
    items = dict([opening, *given])
    if not all(isinstance(item, list) for item in items.values()):
        return items.items()
    header = list(map(str, first))
    if spec.choose(list(map(column_name, header))):
        del items[min(items)]
    elif not spec.choose(header := [str(number) for number in range(1, len(first) + 1)]):
        raise BadInput(
            f"{path}: its rows are lists such as {quote(first)}, which don't say which column won. Name "
            "the columns by number, as in --column winner=1 --column loser=2, or begin with a row of names."
        )
    for number, item in items.items():
        if len(item) != len(header):
            raise BadInput(f"{path}, row {number}: {len(item)} cells, where the first row has {len(header)}.")
    return ((number, dict(zip(header, item, strict=True))) for number, item in items.items())


def _layout(keys: Sequence[str], place: str, spec: SheetSpec) -> _Layout:
    header = list(map(column_name, keys))
    if not (chosen := spec.columns_in(header, place)):
        raise NoHeader(place, header)
    return _Layout(list(chosen), itemgetter(*(keys[at] for at in chosen.values())), [], [])


def _read_rows(path: Path, unit: str, items: Items, spec: SheetSpec) -> Sheet:
    """Gather the chosen keys of each object. Objects may differ, so each set of keys is a header."""
    layouts: dict[Sequence[str], _Layout] = {}
    for number, item in _as_objects(path, islice(items, spec.most_rows + 2), spec):
        if not isinstance(item, dict):
            raise BadInput(f"{path}, {unit} {number}: expected an object, not {quote(item)}.")
        if (layout := layouts.get(keys := tuple(item))) is None:
            layout = layouts[keys] = _layout(keys, f"{path}, {unit} {number}", spec)
        layout.numbers.append(number)
        layout.cells.extend(layout.pick(item))
    if not layouts:
        raise BadInput(f"{path} is empty.")
    spec.check_rows(sum(len(layout.numbers) for layout in layouts.values()), path)
    parts = [
        pd.DataFrame(np.fromiter(cells, object).reshape(-1, len(columns)), numbers, columns, object)
        for columns, _, numbers, cells in layouts.values()
    ]
    # A null, or a key that some objects lack, is an empty cell.
    cells = pd.concat(parts).sort_index().fillna("")
    sheet = Sheet(
        path, cells, {column_name(key) for keys in layouts for key in keys}, unit, stores_numbers=True
    )
    for column, values in cells.items():
        if pd.api.types.infer_dtype(values) == "string":
            continue
        for row, value in values.items():
            if isinstance(value, list | dict) and column not in spec.labels:
                raise sheet.error(row, f"{column} must be text or a number, not {quote(value)}.")
        cells[column] = values.astype(str)
    return sheet
