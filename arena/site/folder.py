"""Puts a finished site in its folder, without harming any file that publishing didn't write."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import file_digest
from pathlib import Path
from tempfile import mkdtemp

from arena.engine import BadInput

# Lists each file written, with its digest. Only a file that still matches is ours to replace or delete.
MANIFEST = ".arena-site.json"


@contextmanager
def staged(site: Path, warn: Callable[[str], None]) -> Iterator[Path]:
    """A scratch folder to build in. If the build succeeds, its files take their places in `site`."""
    try:
        site.mkdir(parents=True, exist_ok=True)
        stage = Path(mkdtemp(prefix=".arena-staging-", dir=site))
        try:
            yield stage
            for name in _install(stage, site):
                warn(
                    f"{site / name} is no longer part of the site, but was edited, so it is kept. It may "
                    "show seeds or transcripts that are now withheld. Delete it, or move it away."
                )
        finally:
            shutil.rmtree(stage)
    except OSError as error:
        raise BadInput(f"Can't write the site to {site}: {error.strerror}.") from None


def _install(stage: Path, site: Path) -> list[str]:
    """Returns the old files that had to stay."""
    new = {path.relative_to(stage).as_posix(): [_digest(path)] for path in stage.rglob("*") if path.is_file()}
    old = _read_manifest(site)
    for name, digests in new.items():
        path = site / name
        blocked = any(parent.is_file() for parent in path.parents) or not _is_inside(site, name)
        if blocked or (path.exists() and not _matches(path, digests + old.get(name, []))):
            raise BadInput(
                f"{path} is in the way, and is not as publishing left it. "
                "Move it, or give --site another folder."
            )
    # Both versions are claimed first, so that a publish that is cut short can be run again.
    _write_manifest(stage, site, {name: old.get(name, []) + new.get(name, []) for name in old | new})
    for name in new:
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (stage / name).replace(site / name)
    for name in old.keys() - new.keys():
        if _is_inside(site, name) and _matches(site / name, old[name]):
            (site / name).unlink()
            with suppress(OSError):
                for parent in list(Path(name).parents)[:-1]:
                    (site / parent).rmdir()
    # They stay on the list, so that each publish warns of them.
    kept = {
        name: old[name]
        for name in old.keys() - new.keys()
        if _is_inside(site, name) and (site / name).is_file()
    }
    _write_manifest(stage, site, new | kept)
    return sorted(kept)


def _read_manifest(site: Path) -> dict[str, list[str]]:
    path = site / MANIFEST
    if not path.exists():
        return {}
    try:
        return {name: list(digests) for name, digests in json.loads(path.read_bytes()).items()}
    except (ValueError, TypeError, AttributeError):
        raise BadInput(
            f"{path} is damaged, so the old site can't be told from other files. Use a new folder."
        ) from None


def _write_manifest(stage: Path, site: Path, files: dict[str, list[str]]) -> None:
    (stage / MANIFEST).write_text(json.dumps(files, indent=0, sort_keys=True), encoding="utf-8")
    (stage / MANIFEST).replace(site / MANIFEST)


def _is_inside(site: Path, name: str) -> bool:
    """False for a name that leads elsewhere, by `..` or through a link."""
    return not Path(name).is_absolute() and (site / name).resolve() == site.resolve() / name


def _matches(path: Path, digests: list[str]) -> bool:
    return path.is_file() and _digest(path) in digests


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
