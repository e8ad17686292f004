"""Finds games: in this package's own modules, and through the `arena.games` entry points of others."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pkgutil import walk_packages

import arena.engine
from arena.engine.errors import BadInput, quote, suggest
from arena.engine.world import Game


def all_games() -> dict[str, Game]:
    """Any module under engine/ may list games as `GAMES`. An entry point names one `Game`."""
    return dict(_installed())


def find_games(pattern: str) -> list[Game]:
    """The games that a name or a pattern such as `social/*` stands for."""
    return [game for name, game in _installed().items() if fnmatchcase(name, pattern)] or [find_game(pattern)]


def find_game(name: str) -> Game:
    games = _installed()
    if name not in games:
        in_suites = [known for known in games if known.endswith(f"/{name}")]
        advice = f"Did you mean {' or '.join(map(repr, in_suites))}?" if in_suites else suggest(name, games)
        raise BadInput(f"There is no game {quote(name)}. {advice}")
    return games[name]


@cache
def _installed() -> dict[str, Game]:
    games = {game.name: game for game in _built_in()}
    for point in entry_points(group="arena.games"):
        game = _load(point)
        if games.setdefault(game.name, game) is not game:
            raise BadInput(
                f"The entry point {point.value} names a game {game.name!r}, and that name is taken."
            )
    return dict(sorted(games.items()))


def _built_in() -> Iterator[Game]:
    for module in walk_packages(arena.engine.__path__, "arena.engine."):
        yield from getattr(import_module(module.name), "GAMES", ())


def _load(point: EntryPoint) -> Game:
    try:
        game = point.load()
    except Exception as error:
        raise BadInput(
            f"The installed game {point.value} won't load: {type(error).__name__}: {error}"
        ) from None
    if not isinstance(game, Game):
        raise BadInput(f"The entry point {point.value} is in the group arena.games, but is not a Game.")
    return game
