"""Finds, without running them, the files in a user's folder that a file imports."""

import ast
import re
import sys
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path

_NAME = re.compile(r"(?:\.?/)?(\w+(?:[./-]\w+)*)/?", re.ASCII)


def own_files(
    entries: list[Path], home: Path, within: str | None = None, *, by_text: bool = False
) -> dict[str, bytes]:
    """Read these files, and those in `home` or its package `within` that they import, directly or not.

    With `by_text`, follow text too: a module's name for `importlib`, or a folder's for `sys.path`.
    """
    files: dict[str, bytes] = {}
    waiting, roots = list(entries), [home]
    while waiting:
        path = waiting.pop()
        if (name := path.relative_to(home).as_posix()) in files:
            continue
        files[name] = source = path.read_bytes()
        nodes = _nodes(source)
        modules = list(_imports(nodes, name.split("/")[:-1]))
        if by_text and b"import_module" in source:
            modules += _names_in_text(nodes)
        if by_text and b"sys.path" in source:
            roots += filter(Path.is_dir, (home / text for text in _names_in_text(nodes)))
        for module in (each for each in modules if within in (None, each.partition(".")[0])):
            waiting += [file for root in roots for file in files_of(module, root)]
    return files


def _nodes(source: bytes) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(source)))
    except SyntaxError:
        return []


def _imports(nodes: list[ast.AST], package: list[str]) -> Iterator[str]:
    """Yield the modules that a file's statements import, those inside functions too."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else []
            yield from (".".join([*base, *filter(None, [node.module]), alias.name]) for alias in node.names)


def _names_in_text(nodes: list[ast.AST]) -> list[str]:
    """Return a file's strings that could name a module, or a folder beneath its own."""
    texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return [found[1] for text in texts if (found := _NAME.fullmatch(text[:200]))]


def files_of(dotted_name: str, home: Path) -> list[Path]:
    """Return the files in `home` that importing this name runs. Ours are left out, being installed anyway."""
    parts = dotted_name.split(".")
    if parts[0] == "arena" or parts[0] in sys.stdlib_module_names:
        return []
    stems = [home.joinpath(*parts[: count + 1]) for count in range(len(parts))]
    return [path for stem in stems for path in (stem / "__init__.py", Path(f"{stem}.py")) if path.is_file()]


def digest_of_files(files: Mapping[str, bytes]) -> str:
    """Digest some files. A checkout with other line endings is the same code."""
    named = sorted((name, body.replace(b"\r\n", b"\n")) for name, body in files.items())
    return sha256(repr(named).encode()).hexdigest()
