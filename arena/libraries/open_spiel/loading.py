"""Loads a game under its options, which are OpenSpiel's own parameters."""

import re
from functools import cache
from typing import Any

import pyspiel
from pydantic import create_model, model_validator

from arena.engine import Options

TEAM_GAMES = ("bridge", "euchre", "spades", "tiny_bridge_4p")
# The seats are fixed, chance is ours, and a world reads no file.
_NOT_OFFERED = re.compile(r"players|seed|file|path")


@cache
def load(name: str, options: Options) -> Any:
    """Only what was changed is passed on, since some games refuse their own defaults in combination."""
    return pyspiel.load_game(name, options.model_dump(exclude_defaults=True))


def is_open(game: Any) -> bool:
    """Whether every player sees all that has happened."""
    return bool(game.get_type().information == pyspiel.GameType.Information.PERFECT_INFORMATION)


def options_for(name: str) -> type[Options]:
    usual = pyspiel.load_game(name)

    def check(options: Options) -> Options:
        try:
            game = load(name, options)
            game.new_initial_state()
        except (pyspiel.SpielError, IndexError, ValueError) as error:
            raise ValueError(f"OpenSpiel refuses these options: {error}") from None
        if _kind(game) != _kind(usual):
            raise ValueError("these options would change the seats, or what players may see")
        return options

    defaults = usual.get_type().parameter_specification | usual.get_parameters()
    fields: dict[str, Any] = {
        key: (type(value), value)
        for key, value in sorted(defaults.items())
        if isinstance(value, int | float | str) and not _NOT_OFFERED.search(key)
    }
    validators: dict[str, Any] = {"check": model_validator(mode="after")(check)}
    model: type[Options] = create_model("Parameters", __base__=Options, __validators__=validators, **fields)
    return model


def _kind(game: Any) -> object:
    kind = game.get_type()
    return game.num_players(), kind.information, kind.dynamics, kind.chance_mode
