"""Decides what a program sees, and says so to bubblewrap.

It gets the system's programs and libraries, its interpreters, its mounts and its own folder. It gets no
network but a loopback of its own, no other process, and none of the run's environment.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from arena.agents.outside.program_files import Program
from arena.engine.errors import BadInput

# The same at every start, so that a prompt which quotes them finds its stored reply when a run resumes.
FOLDER, _HOME = "/seat", "/home/seat"
_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
_SETTINGS = ("alternatives", "group", "hosts", "ld.so.cache", "nsswitch.conf", "passwd", "ssl/certs")
_SYSTEM = [
    *(Path(root, part) for root in ("/usr", "/usr/local", "/") for part in _PARTS),
    *(Path("/etc", name) for name in _SETTINGS),
]
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
# Without its capabilities, a program that root starts can't undo the mounts.
_APART = "--unshare-all --unshare-user --cap-drop ALL --new-session --die-with-parent --hostname seat"
_OWN = f"--proc /proc --dev /dev --tmpfs /tmp --tmpfs {_HOME}"
_OR_TRUST_IT = "If you trust the program, give the entrant sandbox = false, which flags it."


class Sandbox:
    """The surroundings of one program on this machine."""

    def __init__(self, program: Program) -> None:
        bins = [path / ".bin" for path in program.mounts.values() if path.name == "node_modules"]
        # Our own folder comes first, so that `python` is the one with the run's packages.
        first = [*map(str, bins), str(Path(sys.executable).parent)]
        self._whole_path = os.pathsep.join([*first, os.environ.get("PATH", os.defpath)])
        found = (shutil.which(name, path=self._whole_path) for name in (program.command[0], "node"))
        executables = [Path(sys.executable), *(Path(each) for each in found if each and each[0] == "/")]
        folders = [*first, *(str(each.parent) for each in executables), *_SYSTEM_PATH]
        self._path = os.pathsep.join(dict.fromkeys(folders))
        needs = [part for each in executables for part in _installation(each)]
        self._visible = _outermost([*_SYSTEM, *needs, *map(_plain, program.mounts.values())])
        self._mounts = program.mounts
        self._is_on = program.is_sandboxed

    def check(self) -> None:
        """Refuse to go on unless a sandbox can be made here, with all the program's mounts."""
        for path in (path for path in self._mounts.values() if not path.exists()):
            raise BadInput(f"mounts: there is no {path} on this machine.")
        if not self._is_on:
            return
        if not shutil.which("bwrap"):
            raise BadInput(
                "A program runs in a sandbox, which needs Linux and bubblewrap (apt install bubblewrap). "
                f"{_OR_TRUST_IT}"
            )
        tried = subprocess.run(
            [*self._bubblewrap(), "--", sys.executable, "-IS", "-c", ""], capture_output=True
        )
        if tried.returncode:
            cause = tried.stderr.decode(errors="replace").strip()
            raise BadInput(f"No sandbox can be made here ({cause}). Allow user namespaces. {_OR_TRUST_IT}")

    def check_hidden(self, secret: Path, what: str) -> None:
        """Refuse a program that could read this folder, or any part of it."""
        for path in self._visible if self._is_on else ():
            if secret.resolve().is_relative_to(path.resolve()):
                raise BadInput(f"it could read {what}, which is in {path}. Move one, or narrow its `mounts`.")

    def wrap(self, command: Iterable[str], folder: Path) -> list[str]:
        """Return what runs a command in the sandbox, with this folder as its own."""
        own = ["--bind", str(folder), FOLDER, "--chdir", FOLDER, "--"]
        return [*self._bubblewrap(), *own, *command] if self._is_on else list(command)

    def environment(self) -> dict[str, str]:
        if not self._is_on:
            return {**os.environ, "PATH": self._whole_path}
        return {"PATH": self._path, "HOME": _HOME, "TMPDIR": "/tmp", "LANG": "C.UTF-8"}

    def _bubblewrap(self) -> list[str]:
        words = [shutil.which("bwrap") or "bwrap", *_APART.split(), *_OWN.split()]
        for path in self._visible:
            # An interpreter finds its library by following the links to itself.
            is_link = path.is_symlink() and path.is_file() and _is_within(path.resolve(), self._visible)
            words += ["--symlink", str(path.resolve())] if is_link else ["--ro-bind", str(path)]
            words.append(str(path))
        return words


def _installation(executable: Path) -> Iterator[Path]:
    """Yield an executable and what it is installed with, but no folder that may hold settings or keys."""
    for path in dict.fromkeys([executable, executable.resolve()]):
        packages = [folder for folder in path.parents if folder.name == "node_modules"]
        yield packages[-1] if packages else path
        if path.parent.name == "bin":
            yield from (path.parents[1] / name for name in ("lib", "lib64"))
        if (settings := path.parent.parent / "pyvenv.cfg").exists():
            yield from (settings, path.parent)
    # The commands of a virtual environment may pass through several links on the way to their interpreter.
    while executable.is_symlink():
        yield (executable := _plain(executable.parent / executable.readlink()))


def _plain(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _outermost(paths: Iterable[Path]) -> list[Path]:
    """Return those of the paths that exist and lie within no other."""
    kept: list[Path] = []
    for path in sorted(set(filter(Path.exists, paths))):
        if not _is_within(path, kept):
            kept.append(path)
    return kept


def _is_within(path: Path, folders: Iterable[Path]) -> bool:
    return any(map(path.is_relative_to, folders))
