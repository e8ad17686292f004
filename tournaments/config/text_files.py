"""A file's text, in whichever encoding its editor or spreadsheet chose."""

import codecs
from pathlib import Path

from arena.engine.errors import BadInput

LARGEST_FILE = 500_000_000

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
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

    encoding = _guess_encoding(data)
    try:
        # Old Windows tools end a file with Ctrl-Z.
        text = data.decode(encoding).lstrip("\ufeff").rstrip("\x1a")
    except UnicodeDecodeError as error:
        raise BadInput(f"{path} is not text in a known encoding. Save it as UTF-8.") from error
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


def _guess_encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        # What Excel writes as plain "CSV" in the West. A file with some UTF-8 in it is damaged instead.
        return "cp1252" if data.decode("utf-8", "ignore").isascii() else "utf-8"
    return "utf-8"
