"""A file's text, in whichever encoding its editor or spreadsheet chose."""

from collections.abc import Callable
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any

import chardet

from arena.engine.errors import BadInput

LARGEST_FILE = 500_000_000

# What editors and spreadsheets save. A guess among all code pages would garble short files.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive. Save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook. Save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed. Unpack it first",
    b"PAR1": "a Parquet file. Save it as CSV",
    b"SQLite format 3": "a database. To rate a run, name its folder",
}


def read_text(path: Path, largest: int = LARGEST_FILE) -> str:
    return decode(read_bytes(path, largest), path)


def decode(data: bytes, path: Path) -> str:
    for signature, advice in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise BadInput(f"{path} is {advice}.")

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    try:
        # Old Windows tools end a file with Ctrl-Z.
        text = TextIOWrapper(BytesIO(data), encoding or "utf-8").read().lstrip("\ufeff").rstrip("\x1a")
    except UnicodeError:
        raise BadInput(f"{path} is not text in a known encoding. Save it as UTF-8.") from None
    if not text or text.isspace():
        raise BadInput(f"{path} is empty.")
    return text


def read_bytes(path: Path, largest: int, opener: Callable[[Path, str], Any] = open) -> bytes:
    try:
        check_bytes(path.stat().st_size, path, largest)
        with opener(path, "rb") as file:
            # A pipe has no size to check beforehand.
            data: bytes = file.read(largest + 1)
    except OSError as error:
        raise BadInput(f"{path} can't be read: {error.strerror or error}.") from error
    check_bytes(len(data), path, largest)
    return data


def check_bytes(size: int, path: Path, largest: int) -> None:
    if size > largest:
        raise BadInput(f"{path} is over {largest // 10**6} MB. Keep only what is needed.")
