"""A table of text as it was read from a file, and how its columns are named and chosen."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from arena.engine.errors import BadInput
from arena.formats.lazy_pandas import pd


@dataclass(frozen=True)
class SheetSpec:
    """Which columns to read from a file, and how large the file may be."""

    # Given a row's cells as column names, it returns the two or more to read, or none if this is no header.
    choose: Callable[[list[str]], list[str]]
    most_rows: int
    most_bytes: int
    # These columns only tell rows apart, so in JSON they may hold lists and objects too.
    labels: Collection[str] = ()

    def columns_in(self, header: list[str], place: str) -> dict[str, int]:
        """Return the columns to read, each with its position in the header."""
        for column in (chosen := self.choose(header)):
            if header.count(column) > 1:
                raise BadInput(f"{place}: there are two columns named {column!r}.")
        return {column: header.index(column) for column in chosen}

    def check_rows(self, rows: int, path: Path) -> None:
        if rows > self.most_rows:
            raise BadInput(f"{path} has more than {self.most_rows:,} rows.")


@dataclass(frozen=True)
class Sheet:
    """The chosen columns of a file, as text."""

    path: Path
    # The cells as written. The index is each row's line in the file, or its place in a JSON array.
    cells: pd.DataFrame
    # The names of all the file's columns, read or not.
    header: set[str]
    # What messages call a row.
    unit: str = "line"
    # Whether the format keeps numbers as numbers, so that a point in one can only be a decimal point.
    stores_numbers: bool = False

    def error(self, row: object, problem: str) -> BadInput:
        """Return an error that names the file and the row."""
        return BadInput(f"{self.path}, {self.unit} {row}: {problem}")


class NoHeader(Exception):
    """No row names the columns wanted. `nearest` is the row most like a header."""

    def __init__(self, place: str, nearest: list[str]) -> None:
        self.place = place
        self.nearest = nearest


@lru_cache(maxsize=1024)
def column_name(cell: str) -> str:
    """Return a heading in snake case: `Model A`, `model-a` and `modelA` are all `model_a`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell))
    return "_".join(words).lower()
