"""Finds games: in this package's own modules, and through the `arena.games` entry points of others."""

from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import walk_packages
from typing import Any, TypeVar

from arena.engine.catalogue import Catalogue
from arena.engine.errors import BadInput, quote, suggest
from arena.engine.world import Game

T = TypeVar("T")


def all_games() -> dict[str, Game]:
    """Any module under engine/ may list games as `GAMES`. An entry point names one `Game`."""
    return dict(_installed())


def find_games(pattern: str) -> list[Game]:
    """The games that a name or a pattern such as `social/*` stands for.

    A later edition must be asked for, as in `*-pro`, so that a new one adds nothing to a paused run's bill.
    So must a catalogue, by its prefix.
    """
    names = [name for name, game in _installed().items() if game.edition in pattern]
    matched = [name for name in names if fnmatchcase(name, pattern)]
    if not matched and (catalogue := catalogue_of(pattern)):
        matched = [name for name in catalogue.offered if fnmatchcase(name, pattern)]
    return list(map(find_game, matched or [pattern]))


def find_game(name: str) -> Game:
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


def installed_game(name: str) -> Game | None:
    """For a stored run, which can be read without its game."""
    with suppress(BadInput):
        return find_game(name)
    return None


def catalogue_of(name: str) -> Catalogue | None:
    point = catalogues().get(name.partition("/")[0])
    return point and point.load()


@cache
def catalogues() -> dict[str, Any]:
    """Their entry points, by prefix."""
    return {point.name: point for point in entry_points(group="arena.catalogues")}


@cache
def _from_catalogue(catalogue: Catalogue, name: str) -> Game:
    if name in catalogue.left_out:
        raise BadInput(f"{name} is not offered. {catalogue.left_out[name]}")
    if name not in catalogue.offered:
        raise BadInput(f"There is no game {quote(name)}. {suggest(name, catalogue.offered)}")
    return catalogue.game(name)


def plugged_in(kind: type[T], package: str, listing: str, group: str) -> dict[str, T]:
    """By where each was found: those that the package's modules list, and then those of entry points."""
    found: dict[str, T] = {}
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        listed = getattr(import_module(module.name), listing, ())
        found |= {f"{module.name}:{at}": each for at, each in enumerate(listed)}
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
def _installed() -> dict[str, Game]:
    games: dict[str, Game] = {}
    for place, game in plugged_in(Game, "arena.engine", "GAMES", "arena.games").items():
        if games.setdefault(game.name, game) is not game:
            raise BadInput(f"The entry point {place} names a game {game.name!r}, and that name is taken.")
    return dict(sorted(games.items()))
