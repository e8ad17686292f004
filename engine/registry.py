"""Finds games: in this package's own modules, and through the `arena.games` entry points of others."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import iter_modules
from typing import Any, TypeVar

from arena.engine.catalogue import Catalogue
from arena.engine.errors import BadInput, quote, suggest
from arena.engine.world import Game

T = TypeVar("T")


def all_games() -> dict[str, Game]:
    """Return the newest revision of each game, apart from the catalogues'.

    Any module under engine/ may list games or earlier revisions as `GAMES`. An entry point names one `Game`.
    """
    return {name: revisions[max(revisions)] for name, revisions in _installed().items()}


def newest_game(name: str) -> Game | None:
    """Return the game that `all_games` has under this name, if any."""
    revisions = _installed().get(name)
    return revisions[max(revisions)] if revisions else None


def find_games(pattern: str, revisions: Mapping[str, int] = {}) -> list[Game]:
    """Return the games that a name or a pattern such as `social/*` stands for, each in the revision given.

    A later edition must be asked for, as in `*-pro`, so that a new one adds nothing to a paused run's bill.
    So must a catalogue, by its prefix.
    """
    editions = {"", *re.findall(r"\w+", pattern)}
    names = [name for name, game in all_games().items() if game.edition in editions]
    matched = [name for name in names if fnmatchcase(name, pattern)]
    if not matched and (catalogue := catalogue_of(pattern)):
        playable = sorted({*catalogue.offered, *(catalogue.left_out.keys() & revisions)})
        matched = [name for name in playable if fnmatchcase(name, pattern)]
    return [find_game(name, revisions.get(name)) for name in matched or [pattern]]


def find_game(name: str, revision: int | None = None) -> Game:
    """Return one revision of a game: by default the newest."""
    if revision is None and (catalogue := catalogue_of(name)) and name in catalogue.left_out:
        raise BadInput(f"{name} is not offered. {catalogue.left_out[name]}")
    revisions = revisions_of(name)
    if revision is not None and revision not in revisions:
        known = ", ".join(map(str, sorted(revisions)))
        raise BadInput(f"{name} has no revision {revision} in this release, which has: {known}.")
    return revisions[max(revisions) if revision is None else revision]


def revisions_of(name: str) -> Mapping[int, Game]:
    """Return a game's revisions by number. There is at least one."""
    games = _installed()
    if name in games:
        return games[name]
    if catalogue := catalogue_of(name):
        return _from_catalogue(catalogue, name)
    in_suites = [known for known in games if known.endswith(f"/{name}")] or [
        known
        for point in catalogues().values()
        for known in point.load().offered
        if known.partition("/")[2] == name.rpartition("/")[2]
    ]
    advice = f"Did you mean {' or '.join(map(repr, in_suites))}?" if in_suites else suggest(name, games)
    raise BadInput(f"There is no game {quote(name)}. {advice}")


def installed_game(name: str, revision: int | None = None) -> Game | None:
    """Return a stored run's game, or None, since a run can be read without it.

    If this release lacks the revision, it is the newest, against which the run can say how it differs.
    """
    with suppress(BadInput):
        revisions = revisions_of(name)
        return revisions.get(revision or 0, revisions[max(revisions)])
    return None


def plays_like(name: str, revision: int) -> int:
    """Return the newest revision that differs from this one in words alone. It loads no library."""
    if catalogue := catalogue_of(name):
        return catalogue.plays_like(name, revision)
    revisions = _installed().get(name, {})
    while revision in revisions and revisions[revision].only_words_differ:
        revision += 1
    return revision


def scoring_fault(name: str, revision: int, options: Mapping[str, Any]) -> str:
    """Return how a catalogue's game is known to score wrongly, if it is. It loads no library."""
    catalogue = catalogue_of(name)
    return catalogue.scoring_fault(name, revision, options) if catalogue else ""


def catalogue_of(name: str) -> Catalogue | None:
    point = catalogues().get(name.partition("/")[0])
    return point and point.load()


@cache
def catalogues() -> dict[str, Any]:
    """Return the catalogues' entry points, by prefix."""
    return {point.name: point for point in entry_points(group="arena.catalogues")}


@cache
def _from_catalogue(catalogue: Catalogue, name: str) -> dict[int, Game]:
    games = [*catalogue.earlier(name), *([catalogue.game(name)] if name in catalogue.offered else ())]
    if not games and name in catalogue.left_out:
        raise BadInput(f"{name} is not offered. {catalogue.left_out[name]}")
    if not games:
        raise BadInput(f"There is no game {quote(name)}. {suggest(name, catalogue.offered)}")
    return {game.rules_version: game for game in games}


def modules_in(package: str, depth: int = 9) -> Iterator[str]:
    """Yield the names of a package's modules, down to so many levels below it."""
    for module in iter_modules(import_module(package).__path__, f"{package}."):
        yield module.name
        if module.ispkg and depth > 1:
            yield from modules_in(module.name, depth - 1)


def plugged_in(kind: type[T], modules: Iterable[str], listing: str, group: str) -> dict[str, T]:
    """Return what these modules list, and then what entry points name, by where each was found."""
    found: dict[str, T] = {}
    for module in modules:
        listed = getattr(import_module(module), listing, ())
        found |= {f"{module}:{at}": each for at, each in enumerate(listed)}
    for point in entry_points(group=group):
        what = kind.__name__
        try:
            found[point.value] = point.load()
        except Exception as error:
            raise BadInput(
                f"The installed {what.lower()} {point.value} won't load: {type(error).__name__}: {error}"
            ) from None
        if not isinstance(found[point.value], kind):
            raise BadInput(
                f"The entry point {point.value} is in the group {group}, but is no instance of {what}."
            )
    return found


@cache
def _installed() -> dict[str, dict[int, Game]]:
    games: dict[str, dict[int, Game]] = {}
    owners: dict[str, str] = {}
    for place, game in plugged_in(Game, modules_in("arena.engine"), "GAMES", "arena.games").items():
        # Or another package could replace a game, by giving its own a higher number.
        package = re.split("[.:]", place)[0]
        is_taken = owners.setdefault(game.name, package) != package
        if games.setdefault(game.name, {}).setdefault(game.rules_version, game) is not game or is_taken:
            raise BadInput(f"The entry point {place} names a game {game.name!r}, and that name is taken.")
    return dict(sorted(games.items()))
