"""A tournament's `[options]` tables, resolved into the sets of options under which each game is played."""

import json
from collections.abc import Mapping
from fnmatch import fnmatchcase
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, get_origin

from arena.engine import Game
from arena.engine.cfo.options import CfoOptions
from arena.engine.errors import BadInput, suggest
from arena.tournaments.config.toml_files import validate

# A game's options with the defaults filled in, by a label such as "talk=true". A lone set has the label "".
Variants = dict[str, dict[str, Any]]

MOST_VARIANTS = 16


def resolve_options(
    tables: Mapping[str, dict[str, Any]], games: Mapping[str, Game], folder: Path
) -> dict[str, Variants]:
    """A table for a pattern sets each key in the games that have it. A game's own table overrides that."""
    given: dict[str, dict[str, Any]] = {name: {} for name in games}
    for pattern in sorted(tables, key=games.__contains__):
        matched = [game for name, game in games.items() if fnmatchcase(name, pattern)]
        if not matched:
            raise BadInput(
                f"options.{pattern}: this tournament plays no such game. {suggest(pattern, games)}"
            )
        for key, value in tables[pattern].items():
            takers = [game for game in matched if key in game.options.model_fields]
            if not takers:
                known = {name for game in matched for name in game.options.model_fields}
                raise BadInput(f"options.{pattern}.{key}: no such key. {suggest(key, known)}")
            for game in takers:
                given[game.name][key] = value
    return {name: _variants(game, given[name], folder) for name, game in games.items()}


def _variants(game: Game, table: dict[str, Any], folder: Path) -> Variants:
    """A list, for an option that takes one value, asks for the game to be played with each."""
    fields, within = game.options.model_fields, f"options.{game.name}."
    lists = {
        key: values
        for key, values in sorted(table.items())
        if isinstance(values, list) and get_origin(fields[key].annotation) is not list
    }
    if not 0 < prod(map(len, lists.values())) <= MOST_VARIANTS:
        raise BadInput(
            f"{within}{min(lists)}: lists of values must make from 1 to {MOST_VARIANTS} sets of options."
        )
    variants = {}
    for values in product(*lists.values()):
        chosen = table | dict(zip(lists, values, strict=True))
        if game.options is CfoOptions and "series" in chosen:
            # Imported here, since it brings pandas with it.
            from arena.worlds.cfo.series import with_series_read

            chosen = with_series_read(chosen, folder)
        options = validate(game.options, chosen, within).model_dump(mode="json")
        variants[",".join(f"{key}={_label(options[key])}" for key in lists)] = options
    return variants


def _label(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
