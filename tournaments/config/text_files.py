"""A file's text, in whichever encoding its editor or spreadsheet chose."""

from io import BytesIO, TextIOWrapper
from pathlib import Path

import chardet

from arena.engine.errors import BadInput

LARGEST_FILE = 500_000_000

# What editors and spreadsheets save. A guess among all code pages would garble short files.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive. Save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the sheet as CSV",
    b"\x1f\x8b": "compressed. Unpack it first",
    b"PAR1": "a Parquet file. Save it as CSV",
    b"SQLite format 3": "a database. To rate a run, name its folder",
}


def read_text(path: Path, largest: int = LARGEST_FILE) -> str:
    data = _read_bytes(path, largest)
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


def _read_bytes(path: Path, largest: int) -> bytes:
    try:
        if path.stat().st_size <= largest:
            with path.open("rb") as file:
                # A pipe has no size to check beforehand.
                data = file.read(largest + 1)
            if len(data) <= largest:
                return data
    except OSError as error:
        raise BadInput(f"{path} can't be read: {error.strerror}.") from error
    raise BadInput(f"{path} is over {largest // 10**6} MB. Keep only what is needed.")
