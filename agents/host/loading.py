"""Finds a user's agent or memory class, and packs its files for machines that lack them."""

import atexit
import inspect
import shutil
import sys
import tempfile
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from socket import gethostname
from types import ModuleType
from typing import Any, Generic, TypeVar

from arena.agents.host.class_objects import code_digest, ray_options, unwrapped
from arena.agents.host.class_uses import excuse_changes, uses_of
from arena.agents.host.fingerprints import is_installed
from arena.agents.host.importing import import_from, needs_own_process
from arena.agents.redaction import blank_keys
from arena.agents.source_files import digest_of_files, files_of, own_files
from arena.engine.errors import BadInput, quote, suggest

T = TypeVar("T")

MOST_SHIPPED_BYTES = 5_000_000


@dataclass(frozen=True)
class ClassSource(Generic[T]):
    """Says where a class is, and loads it. `module` is a file in `home`, or an importable module's name."""

    base: type[T]
    module: str
    class_name: str
    home: Path | None = None
    # The Python files under `home` that the class is made of, by relative path.
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    # A class that has no file, as in a notebook. It travels pickled.
    given: Any = field(default=None, repr=False)
    # By name, a digest of each thing that it uses and `digest` leaves out: a notebook's global, its installed
    # package, or one of the `files` that no import statement leads straight to.
    uses: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def is_built_in(self) -> bool:
        return self.module.startswith("arena.")

    @property
    def digest(self) -> str | None:
        """A digest of the class's files, or of its body if it has none."""
        if self.given is not None:
            return code_digest(unwrapped(self.given))
        imported = {name: body for name, body in self.files.items() if name not in self.uses}
        return digest_of_files(imported) if imported else None

    @property
    def needs_own_process(self) -> bool:
        """Whether its modules' names may mean other code in this process."""
        return self.home is not None and needs_own_process(self.home, self.module, self.files)

    def load(self) -> type[T]:
        loaded: type[T] = unwrapped(self._as_written())
        return loaded

    def ray_options(self) -> dict[str, Any]:
        return ray_options(self._as_written())

    def check_installed(self) -> None:
        """Refuse an installed class whose package is other code here than where it was found."""
        if self.given is None and self.uses and not self.files and _installed_code(self.module) != self.uses:
            raise BadInput(
                f"On {gethostname()}, {self.module} is other code than the driver's. Install the same."
            )

    def excuse_play(self) -> None:
        """Note what playing in this process has changed, so that it doesn't pass for an edit of the class."""
        if self.given is not None:
            excuse_changes(unwrapped(self.given), self.uses)

    def _as_written(self) -> Any:
        names = (
            _names_in(_import(self.module, self._folder(), self.files), self.class_name)
            if self.given is None
            else {self.class_name: self.given}
        )
        return _class_in(names, self.module, self.class_name, self.base)

    def _folder(self) -> Path | None:
        """Return the class's own folder if it is at hand, with any data files, or else an unpacked copy."""
        home = self.home
        if home is None or all(_holds(home / name, body) for name, body in self.files.items()):
            return home
        return _unpack(tuple(self.files.items()))


def find_class(
    base: type[T], reference: str, beside: Path, objects: Mapping[str, Any] = {}
) -> ClassSource[T]:
    """Import `file.py:Class` or `package.module:Class`, looking in the folder `beside` first.

    `objects` are the classes that the caller holds already, by reference.
    """
    module, _, class_name = reference.rpartition(":")
    if reference in objects:
        given = _class_in({class_name: objects[reference]}, module, class_name, base)
        loaded = sys.modules.get(module)
        if module == "__main__" or getattr(loaded, class_name, None) is not given:
            return ClassSource(base, module, class_name, given=given, uses=uses_of(unwrapped(given)))
        if (root := _root_of(loaded)) and not is_installed(root):
            beside = root
    home = beside.resolve()
    if module.endswith(".py"):
        path = home / Path(module.replace("\\", "/")).expanduser()
        if not path.is_file():
            siblings = [sibling.name for sibling in path.parent.glob("*.py")]
            raise BadInput(
                f"There is no file {path}. {suggest(path.name, siblings) if siblings else ''}".strip()
            )
        home, module = path.resolve().parent, path.resolve().name
        _check_size(path.stat().st_size, module)
    entries = [home / module] if module.endswith(".py") else files_of(module, home)
    files, imported = own_files(entries, home, by_text=True), own_files(entries, home)
    _check_size(sum(map(len, files.values())), module)
    names = _names_in(_import(module, home if files else None, files), class_name)
    _class_in(names, module, class_name, base)
    if files:
        uses = {name: digest_of_files({name: body}) for name, body in files.items() if name not in imported}
        return ClassSource(base, module, class_name, home, files, uses=uses)
    return ClassSource(base, module, class_name, uses=_installed_code(module))


def _installed_code(module: str) -> dict[str, str]:
    """Digest the files of an installed module's own package that it imports. Ours have no digest."""
    package, root = module.partition(".")[0], _root_of(_import(module, None, {}))
    files = own_files(files_of(module, root), root, package) if root else {}
    return {f"the package {package}": digest_of_files(files)} if files else {}


def _root_of(module: ModuleType | None) -> Path | None:
    """Return the folder from which a module was imported, if it has a file."""
    if module is None or not (file := getattr(module, "__file__", None)):
        return None
    return Path(file).parents[module.__name__.count(".") + (Path(file).name == "__init__.py")]


@cache
def _unpack(files: tuple[tuple[str, bytes], ...]) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="arena-agent-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name, body in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(body)
    return folder


def _import(module: str, folder: Path | None, files: Mapping[str, bytes]) -> ModuleType:
    try:
        return import_from(folder, module, files) if folder else import_module(module)
    except (Exception, SystemExit) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith(str(folder))]
        place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        raise BadInput(blank_keys(f"{module} won't import{place}: {type(error).__name__}: {error}")) from None


def _names_in(module: ModuleType, wanted: str) -> dict[str, Any]:
    """Return a module's names, with the one wanted even if the module loads it only on first use."""
    return vars(module) | ({wanted: getattr(module, wanted)} if hasattr(module, wanted) else {})


def _class_in(names: Mapping[str, Any], module: str, class_name: str, base: type[T]) -> Any:
    """Return the named class as the module holds it, even if `@ray.remote` wraps it, or raise `BadInput`."""
    classes = {
        name: item
        for name, item in zip(names, map(unwrapped, names.values()), strict=True)
        if inspect.isclass(item) and issubclass(item, base)
    }
    if class_name not in classes:
        if class_name in names:
            raise BadInput(f"{class_name} in {module} is not a subclass of arena.agents.{base.__name__}.")
        own = [name for name, item in classes.items() if not item.__module__.startswith("arena.")]
        raise BadInput(f"{module} has no class {quote(class_name)}. {suggest(class_name, own)}")
    for name, method in inspect.getmembers(base, inspect.iscoroutinefunction):
        override = getattr(classes[class_name], name)
        if getattr(override, "__isabstractmethod__", False) or not inspect.iscoroutinefunction(override):
            arguments = ", ".join(inspect.signature(method).parameters)
            raise BadInput(f"{class_name} in {module} must define `async def {name}({arguments})`.")
    return names[class_name]


def _holds(path: Path, body: bytes) -> bool:
    return path.is_file() and path.read_bytes() == body


def _check_size(size: int, module: str) -> None:
    if size > MOST_SHIPPED_BYTES:
        raise BadInput(
            f"{module} and the files it imports come to {size:,} bytes; the limit is {MOST_SHIPPED_BYTES:,}. "
            "Install it as a package instead."
        )
