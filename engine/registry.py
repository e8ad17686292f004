"""Finds games: in this package's own modules, and through the `arena.games` entry points of others."""

from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import walk_packages
from typing import TypeVar

from arena.engine.errors import BadInput, quote, suggest
from arena.engine.world import Game

T = TypeVar("T")


def all_games() -> dict[str, Game]:
    """Any module under engine/ may list games as `GAMES`. An entry point names one `Game`."""
    return dict(_installed())


def find_games(pattern: str) -> list[Game]:
    """The games that a name or a pattern such as `social/*` stands for.

    A later edition must be asked for, as in `*-pro`, so that a new one adds nothing to a paused run's bill.
    """
    games = [game for game in _installed().values() if game.edition in pattern]
    return [game for game in games if fnmatchcase(game.name, pattern)] or [find_game(pattern)]


def find_game(name: str) -> Game:
    games = _installed()
    if name not in games:
        in_suites = [known for known in games if known.endswith(f"/{name}")]
        advice = f"Did you mean {' or '.join(map(repr, in_suites))}?" if in_suites else suggest(name, games)
        raise BadInput(f"There is no game {quote(name)}. {advice}")
    return games[name]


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
