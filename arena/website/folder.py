"""Puts a finished site in its folder, without harming any file that publishing didn't write."""

import fcntl
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import file_digest
from pathlib import Path
from posixpath import dirname
from tempfile import mkdtemp

from arena.engine import BadInput

# Lists each file written, with its digest. Only a file that still matches is ours to replace or delete.
MANIFEST = ".arena-site.json"
_STAGE = ".arena-staging-"
_MOST_BYTES_ON_PAGES = 10**9


@contextmanager
def staged(site: Path, warn: Callable[[str], None], *, withholds: bool = False) -> Iterator[Path]:
    """Give a scratch folder to build in. If the build succeeds, its files take their places in `site`.

    A site that `withholds` anything is not written while an edited page of the old one remains.
    """
    try:
        with _alone_in(site):
            # A publish that was killed leaves its scratch folder, with all that it was to show.
            for leftover in site.glob(f"{_STAGE}*"):
                shutil.rmtree(leftover)
            scratch = Path(mkdtemp(prefix=_STAGE, dir=site))
            try:
                (scratch / ".gitignore").write_text("*\n")
                (stage := scratch / "site").mkdir()
                yield stage
                if (size := sum(path.stat().st_size for path in stage.rglob("*"))) > _MOST_BYTES_ON_PAGES:
                    warn(
                        f"The site is {size / 1e9:.1f} GB, and GitHub Pages takes at most 1 GB. "
                        "--no-transcripts makes it far smaller."
                    )
                for name in _install(stage, site, withholds=withholds):
                    warn(f"{site / name} is no longer part of the site, but was edited, so it is kept.")
            finally:
                shutil.rmtree(scratch)
    except OSError as error:
        raise BadInput(f"Can't write the site to {site}: {error.strerror}.") from None


@contextmanager
def _alone_in(site: Path) -> Iterator[None]:
    """Wait for any other publish to this folder to end."""
    site.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(site, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _install(stage: Path, site: Path, *, withholds: bool) -> list[str]:
    """Move the new files in and delete the old. Returns the old files that had to stay."""
    new = {path.relative_to(stage).as_posix(): [_digest(path)] for path in stage.rglob("*") if path.is_file()}
    old = _read_manifest(site)
    folders = {dirname(name): site / dirname(name) for name in new}
    barred = {
        name
        for name, path in folders.items()
        if any(each.is_file() for each in (path, *path.parents)) or not _is_inside(site, name)
    }
    for name, digests in new.items():
        path = site / name
        blocked = dirname(name) in barred or path.is_symlink()
        if blocked or (path.exists() and not _matches(path, digests + old.get(name, []))):
            raise BadInput(
                f"{path} is in the way, and is not as publishing left it. "
                "Move it, or give --site another folder."
            )
    stale = sorted(
        name for name in old.keys() - new.keys() if _is_inside(site, name) and (site / name).is_file()
    )
    kept = {name: old[name] for name in stale if not _matches(site / name, old[name])}
    if kept and withholds:
        raise BadInput(
            f"{site / min(kept)} is no longer part of the site, and may show what is now withheld. It was "
            "edited, so publishing won't delete it. Delete it, or move it away, and publish again."
        )
    # Both versions are claimed first, so that a publish that is cut short can be run again.
    _write_manifest(stage, site, {name: old.get(name, []) + new.get(name, []) for name in old | new})
    for path in folders.values():
        path.mkdir(parents=True, exist_ok=True)
    for name in new:
        (stage / name).replace(site / name)
    for name in set(stale) - kept.keys():
        (site / name).unlink()
    # A folder's name may spell out a seed.
    for name in (name for name in old.keys() - new.keys() if _is_inside(site, name)):
        for parent in list(Path(name).parents)[:-1]:
            with suppress(OSError):
                (site / parent).rmdir()
    # Edited files stay on the list, so that each publish warns of them.
    _write_manifest(stage, site, new | kept)
    return list(kept)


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
    """Return whether a name stays within the site, and leads nowhere else by `..` or a link."""
    return not Path(name).is_absolute() and (site / name).resolve() == site.resolve() / name


def _matches(path: Path, digests: list[str]) -> bool:
    return path.is_file() and _digest(path) in digests


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
