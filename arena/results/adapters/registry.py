"""Finds adapters as games are found: in this package's own modules, and through entry points."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from math import inf
from pathlib import Path
from typing import Any

from arena.engine import Game
from arena.engine.errors import BadInput, quote, suggest
from arena.engine.registry import installed_game, modules_in, plugged_in
from arena.results.adapters.base import COMMON_BASES, Adapter
from arena.tournaments.store.stored_match import StoredMatch

_DEFAULT = Adapter()


@cache
def all_adapters() -> list[Adapter]:
    """Return every installed adapter.

    Each `worlds/*/*adapter.py` lists instances as `ADAPTERS`. An `arena.adapters` entry point names one.
    """
    modules = [name for name in modules_in("arena.worlds", depth=2) if name.endswith("adapter")]
    return list(plugged_in(Adapter, modules, "ADAPTERS", "arena.adapters").values())


def adapter_for(game: str, revision: float = inf) -> Adapter:
    """Return a game's adapter. The revision is for figures that were measured under one, such as `spread`."""
    # The last, so that a package's own comes before one of ours for a whole family of games.
    fitting = [each for each in reversed(all_adapters()) if each.covers(game) and revision <= each.until]
    return min(fitting, key=lambda each: each.until, default=_DEFAULT)


def adapter_of(match: StoredMatch) -> Adapter:
    if (adapter := adapter_for(match.game)) is not _DEFAULT or installed_game(match.game):
        return adapter
    return next((adapter for adapter in all_adapters() if adapter.recognises(match)), _DEFAULT)


def by_adapter(matches: Iterable[StoredMatch]) -> dict[Adapter, list[StoredMatch]]:
    grouped = defaultdict(list)
    for match in matches:
        grouped[adapter_of(match)].append(match)
    return dict(grouped)


def read_files(game: Game, options: dict[str, Any], folder: Path) -> dict[str, Any]:
    return adapter_for(game.name, game.rules_version).read_files(options, folder) if options else options


def check_basis(basis: str | None) -> None:
    known = [*COMMON_BASES, *dict.fromkeys(name for adapter in all_adapters() for name in adapter.bases)]
    if basis is not None and basis not in known:
        raise BadInput(f"There is no basis {quote(basis)}. {suggest(str(basis), known)}")
