"""Finds the files that a program is made of, and the installed things that it needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arena.agents.source_files import digest_of_files, own_files
from arena.engine.errors import BadInput, quote, suggest

MOST_BYTES, MOST_FILES = 50_000_000, 1_000
_PACKAGES, _MANIFEST = "node_modules", "package.json"


class File(NamedTuple):
    body: bytes
    is_executable: bool = False


@dataclass(frozen=True)
class Program:
    """A command, with all that it takes to start it on any node."""

    command: tuple[str, ...]
    # By relative path. They are put in its working folder.
    files: dict[str, File] = field(repr=False)
    # Installed files and folders that it may read, by the path that it knows them by.
    mounts: dict[str, Path]
    is_sandboxed: bool
    is_persistent: bool

    @property
    def digest(self) -> str:
        return digest_of_files({name: file.body for name, file in self.files.items()})


class Home:
    """The folder of a tournament file. Nothing of the runs in it goes with a program."""

    def __init__(self, folder: Path, run_file: str) -> None:
        self._folder = folder.resolve()
        # A folder that holds a file of this name is a run.
        self._run_file = run_file

    def command(self, words: Sequence[str]) -> tuple[list[str], list[Path]]:
        """Return a command as it is run in the working folder, and the files that it names."""
        command, named = list(words), []
        if "/" in words[0]:
            command[0] = str(self._folder / Path(words[0]).expanduser())
        for at, word in enumerate(words):
            value = word.partition("=")[2] if word.startswith("-") else word
            # Beyond the program and its script, a full path is a place and not a part of the program.
            path = self._own_file(value) if at < 2 or not value.startswith("/") else None
            if path and not (at == 0 and self._is_installed(path)):
                named.append(path)
                if at == 0 or value.startswith("/"):
                    command[at] = word.replace(value, f"./{path.relative_to(self._folder)}")
        return command, named

    def files(self, named: Sequence[Path], listed: Sequence[str]) -> dict[str, File]:
        """Read the files that a command names, those that its scripts in Python import, and those listed."""
        paths = dict.fromkeys(named)
        for path in (path for name in listed for path in self._listed(name)):
            paths[path] = None
            if len(paths) > MOST_FILES:
                raise BadInput(
                    f"files: a program has at most {MOST_FILES:,}. Install the rest, for `mounts`."
                )
        if (self._folder / _PACKAGES).is_dir() and (manifest := self._own_file(_MANIFEST)):
            paths[manifest] = None
        if (size := sum(path.stat().st_size for path in paths)) > MOST_BYTES:
            raise BadInput(
                f"its files come to {size:,} bytes, and the limit is {MOST_BYTES:,}. Install the large ones "
                "on each node, and list them in `mounts`."
            )
        for script in (path for path in named if path.suffix == ".py"):
            paths |= dict.fromkeys(script.parent / name for name in own_files([script], script.parent))
        return {
            path.relative_to(self._folder).as_posix(): File(
                path.read_bytes(), bool(path.stat().st_mode & 0o100)
            )
            for path in paths
        }

    def mounts(self, listed: Sequence[str]) -> dict[str, Path]:
        """Return the listed paths, and `node_modules` if it is there."""
        packages = [_PACKAGES] if (self._folder / _PACKAGES).is_dir() else []
        return {name: self._folder / Path(name).expanduser() for name in (*listed, *packages)}

    def _own_file(self, name: str) -> Path | None:
        path = self._folder / name
        try:
            is_inside = ".." not in path.parts and path.is_relative_to(self._folder) and path.is_file()
        except OSError:
            # It is too long for a file's name, as a prompt is.
            return None
        return path if is_inside and not self._is_private(path) else None

    def _is_private(self, path: Path) -> bool:
        folders = (folder for folder in path.parents if folder.is_relative_to(self._folder))
        return any((folder / self._run_file).exists() for folder in folders)

    def _is_installed(self, path: Path) -> bool:
        """Tell whether an executable needs the files around it, as one in a virtual environment does."""
        return path.is_symlink() or _PACKAGES in path.parts or (path.parent.parent / "pyvenv.cfg").exists()

    def _listed(self, name: str) -> Iterator[Path]:
        path = self._folder / name
        if ".." in path.parts or self._folder not in path.parents:
            raise BadInput(f"files: {quote(name)} must be a file or a folder inside the tournament's folder.")
        if not path.exists():
            beside = [each.name for each in self._folder.iterdir()]
            raise BadInput(f"files: there is no {quote(name)} in {self._folder}. {suggest(name, beside)}")
        if self._is_private(path / "any"):
            raise BadInput(f"files: {quote(name)} is part of a run, which holds the world's secrets.")
        for each in path.rglob("*") if path.is_dir() else [path]:
            parts = each.relative_to(path).parts
            is_clutter = any(part.startswith(".") or part in ("__pycache__", _PACKAGES) for part in parts)
            if not is_clutter and each.is_file() and not self._is_private(each):
                yield each
