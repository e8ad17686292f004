"""Puts finished logs in their folder, without harming any file that an export didn't write."""

import os
from collections.abc import Iterable
from hashlib import file_digest
from pathlib import Path
from shutil import copyfile

from arena.engine.errors import BadInput

# Holds the digests of each log as it was written. Inspect's tools edit logs in place, and an edit is kept.
_RECORDS = ".arena-export"


def check_free(paths: Iterable[Path]) -> None:
    """Refuse a log's place if anything is there but what an export left."""
    for path in paths:
        if path.is_symlink() or (path.exists() and not _is_as_written(path)):
            raise BadInput(
                f"{path} is in the way, and is not as an export left it. "
                "Move it, or give --to another folder."
            )


def install(log: Path, path: Path) -> None:
    """Copy a log to its place, which holds either the old log or the new at every moment."""
    record = _record_of(path)
    record.parent.mkdir(exist_ok=True)
    partial = record.with_name(f"partial-{os.getpid()}")
    try:
        copyfile(log, partial)
        check_free([path])
        # The old digest stays too, so that an export that is cut short here can be run again.
        with record.open("a", encoding="ascii") as file:
            print(_digest(partial), file=file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _is_as_written(path: Path) -> bool:
    record = _record_of(path)
    return path.is_file() and record.is_file() and _digest(path).encode() in record.read_bytes().split()


def _record_of(path: Path) -> Path:
    return path.parent / _RECORDS / f"{path.stem}.sha256"


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
