"""Finds games: in this package's own folders, and through the `arena.games` entry points of others."""

from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import iter_modules

import arena.engine
from arena.engine.errors import BadInput, quote, suggest
from arena.engine.world import Game


@cache
def all_games() -> dict[str, Game]:
    """Every folder under engine/ lists its games as `GAMES`. An entry point names one `Game`."""
    games: list[Game] = []
    for module in iter_modules(arena.engine.__path__, "arena.engine."):
        if module.ispkg:
            games += import_module(module.name).GAMES
    games += [point.load() for point in entry_points(group="arena.games")]
    return {game.name: game for game in sorted(games, key=lambda game: game.name)}


def find_games(pattern: str) -> list[Game]:
    """The games that a name or a pattern such as `social/*` stands for."""
    return [game for name, game in all_games().items() if fnmatchcase(name, pattern)] or [find_game(pattern)]


def find_game(name: str) -> Game:
    if name not in all_games():
        raise BadInput(f"There is no game {quote(name)}. {suggest(name, all_games())}")
    return all_games()[name]
