"""A program's working folder, which is packed after each stop and laid out anew for each start."""

import os
import stat
import tempfile
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path, PurePath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from arena.agents.errors import Failed
from arena.agents.outside.program_files import Program

MOST_BYTES, MOST_ENTRIES = 5_000_000, 1_000
_MODE_SHIFT = 16


@contextmanager
def laid_out(program: Program, packed: str) -> Iterator[Path]:
    """Yield a new folder with what the program left there, its own files, and links to its mounts."""
    with tempfile.TemporaryDirectory(prefix="arena-seat-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        if packed:
            with ZipFile(BytesIO(b64decode(packed))) as archive:
                for entry in archive.infolist():
                    Path(archive.extract(entry, folder)).chmod(entry.external_attr >> _MODE_SHIFT & 0o700)
        for relative, file in program.files.items():
            (path := folder / relative).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.body)
            path.chmod(0o700 if file.is_executable else 0o600)
        for relative, target in program.mounts.items():
            if not relative.startswith(("/", "~", "..")) and not (path := folder / relative).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.symlink_to(target)
        yield folder


def pack(program: Program, folder: Path) -> str:
    """Return the files and folders that the program has made, as text that is the same if they are."""
    room, buffer = MOST_BYTES, BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, descriptor in _entries(folder):
            if name in program.files:
                continue
            mode = os.fstat(descriptor).st_mode
            body = os.read(descriptor, room + 1) if stat.S_ISREG(mode) else b""
            room -= len(body) + len(name)
            if room < 0 or len(archive.filelist) >= MOST_ENTRIES:
                raise Failed(
                    f"Its folder may keep {MOST_BYTES // 10**6} MB in {MOST_ENTRIES:,} files, and it left "
                    "more. So the folder was put back as it was. Write what needn't last to $TMPDIR."
                )
            if stat.S_ISREG(mode) or stat.S_ISDIR(mode):
                entry = ZipInfo(f"{name}/" if stat.S_ISDIR(mode) else name)
                entry.external_attr = (mode | (0o700 if stat.S_ISDIR(mode) else 0o600)) << _MODE_SHIFT
                archive.writestr(entry, body, ZIP_DEFLATED)
    return b64encode(buffer.getvalue()).decode() if archive.filelist else ""


def _entries(folder: Path) -> Iterator[tuple[str, int]]:
    """Yield each entry's relative path and an open descriptor.

    No link is followed, even one that is made meanwhile, since this process can read what the program can't.
    """
    for parent, folders, files, parent_descriptor in os.fwalk(folder):
        folders[:] = sorted(name for name in folders if name != "__pycache__" and name.isprintable())
        for name in (*folders, *sorted(filter(str.isprintable, files))):
            with suppress(OSError):
                descriptor = os.open(
                    name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent_descriptor
                )
                try:
                    yield PurePath(parent, name).relative_to(folder).as_posix(), descriptor
                finally:
                    os.close(descriptor)
