"""Connects to the SQLite database in a run's folder, checks its format, and locks it for one writer."""

import errno
import fcntl
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

from arena.engine.errors import BadInput
from arena.tournaments.stored_names import DATABASE

FORMAT_VERSION = 4
RECOVERY = (
    f"Restore the folder from a backup, or try `sqlite3 {DATABASE} .recover`, which writes out as SQL every "
    "row that can still be read."
)
_UNFINISHED = f".{DATABASE}.new"
_APPLICATION_ID = int.from_bytes(b"TLAR")
_LOCK_TRIES, _LOCK_WAIT_SECONDS = 10, 0.05
# A write shows in its file's time before the disk has taken it, and so before readers can see it.
_SECONDS_TO_COMMIT = 30


class DiskFailure(BadInput):
    """Raised when a run's disk won't take a write. Nothing is wrong with the run itself."""

    def __init__(self, cause: object) -> None:
        super().__init__(f"the run can't be stored ({cause}). If its disk is full, free some space.")


def connect_to_read(folder: Path) -> sqlite3.Connection:
    """Open a read-only snapshot of a run, which may still be playing."""
    path = Path(folder) / DATABASE
    if not path.is_file():
        problem = f"holds no {DATABASE}" if path.parent.is_dir() else "is not a folder"
        files = " To use the result files in it, name each one." if any(path.parent.glob("*.json")) else ""
        raise BadInput(f"{folder} is not a run: it {problem}.{files}")
    _refuse_emptied(path)
    # SQLite can't make its WAL side files in a read-only folder. Nobody is writing there either.
    frozen = not os.access(folder, os.W_OK) and not path.with_name(f"{DATABASE}-wal").exists()
    with _readable(path):
        db = _connect(f"{path.resolve().as_uri()}?{'immutable=1' if frozen else 'mode=ro'}")
        db.executescript(_additions(_check_format(db, path)).replace("CREATE TABLE", "CREATE TEMP TABLE"))
        db.execute("BEGIN")
        # The snapshot dates from the first read.
        _check_format(db, path)
    return db


def connect_to_write(folder: Path) -> sqlite3.Connection:
    """Open a run for writing.

    A new or empty folder gets a new run, and an older run is brought up to this format.
    """
    path = Path(folder) / DATABASE
    check_folder(folder)
    path.parent.mkdir(parents=True, exist_ok=True)
    with _readable(path):
        if not path.exists():
            _create(path)
        db = _connect(path.resolve().as_uri())
        if additions := _additions(_check_format(db, path)):
            db.executescript(f"BEGIN; {additions} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")
    # A stored reply has been paid for, so it must outlast a power cut too.
    db.execute("PRAGMA synchronous = FULL")
    return db


def check_folder(folder: Path) -> None:
    """Refuse a place that holds anything but a run."""
    folder = Path(folder)
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file. Give --out a new or empty folder.")
    if (folder / DATABASE).exists():
        _refuse_emptied(folder / DATABASE)
    elif folder.is_dir() and any(not path.name.startswith(_UNFINISHED) for path in folder.iterdir()):
        raise BadInput(f"{folder} holds files that are not a run. Give --out a new or empty folder.")


def _create(path: Path) -> None:
    """Make an empty run.

    It takes its name only once it is whole, so that an empty database is never mistaken for a new run.
    """
    for leftover in path.parent.glob(f"{_UNFINISHED}*"):
        leftover.unlink()
    draft = path.with_name(_UNFINISHED)
    with closing(_connect(draft.resolve().as_uri())) as db:
        marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
        db.executescript(f"BEGIN; {schema()} {marks} COMMIT;")
        db.execute("PRAGMA journal_mode = WAL")
    draft.rename(path)


def _refuse_emptied(path: Path) -> None:
    """Refuse an emptied database, which SQLite would take for new, deleting its write-ahead log."""
    if path.stat().st_size <= 1:
        raise BadInput(_emptied(path))


def _emptied(path: Path) -> str:
    return (
        f"{path} is empty, as after a failed copy. Restore the folder from a backup, or delete it to play, "
        "and pay for, the whole run again."
    )


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Hold the folder against a second driver. The system frees the lock however this process ends."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFailure(error.strerror) from None
        raise BadInput(f"Can't use {folder} for a run: {error.strerror}.") from None
    try:
        # Several tries, because `is_playing` holds the lock for an instant.
        for _ in range(_LOCK_TRIES):
            if _try_lock(descriptor, fcntl.LOCK_EX):
                break
            time.sleep(_LOCK_WAIT_SECONDS)
        else:
            raise BadInput(f"Another process is playing the run in {folder}. Wait for it, or stop it first.")
        yield
    finally:
        os.close(descriptor)


def shown_status(status: str, *, is_playing: bool) -> str:
    """Return a match's status. One that is stored as playing is interrupted, if its run has no driver."""
    return "interrupted" if status == "playing" and not is_playing else status


def is_playing(folder: Path) -> bool:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        return not _try_lock(descriptor, fcntl.LOCK_SH)
    finally:
        os.close(descriptor)


def may_have_changed(folder: Path, since: float) -> bool:
    """Return whether a run's databases may have changed since this time, in seconds since 1970."""
    try:
        files = [path.stat() for pattern in ("*.sqlite", "*.sqlite-wal") for path in folder.glob(pattern)]
    except OSError:
        return True
    # A reader may itself make an empty log.
    return not files or any(file.st_size and file.st_mtime > since - _SECONDS_TO_COMMIT for file in files)


def _try_lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def schema() -> str:
    return _script("schema.sql") + _additions(1)


def _additions(version: int) -> str:
    """Return the SQL that brings this format up to date. Later formats only add tables."""
    return "".join(_script(f"format-{later}.sql") for later in range(version + 1, FORMAT_VERSION + 1))


def _script(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, uri=True, timeout=30)


@contextmanager
def disk_failures() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise DiskFailure(error) from None
        raise


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        with disk_failures():
            yield
    except sqlite3.DatabaseError as error:
        raise BadInput(f"Can't open {path} as a run: {error}. {RECOVERY}") from None


def _check_format(db: sqlite3.Connection, path: Path) -> int:
    application, version = db.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
    if application != _APPLICATION_ID:
        has_tables = db.execute("SELECT 1 FROM sqlite_master").fetchone()
        db.close()
        raise BadInput(f"{path} is a database, but not a run." if has_tables else _emptied(path))
    if version > FORMAT_VERSION:
        db.close()
        raise BadInput(
            f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade touchline-arena."
        )
    return int(version)
