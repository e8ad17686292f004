"""Gives back the tournament that a stored run played."""

from pathlib import Path
from typing import Any

from arena.engine.errors import BadInput, quote
from arena.engine.registry import find_game, installed_game
from arena.tournaments.config.file import Entrant, TournamentFile
from arena.tournaments.config.toml_files import validate
from arena.tournaments.config.tournament import Tournament, with_house
from arena.tournaments.store.reader import Run

# The keys that decide which matches there are, and how they are rated and paid for.
_KEYS = ("name", "format", "challengers", "house", "seeds", "repeats", "basis", "budget_usd")


def tournament_of(run: Run) -> Tournament:
    """Return a run's games, options, deals and entrants, without importing anything that it names.

    That is enough to list its matches. To play any, first call `hosting` on it.
    """
    stored, games = run.tournament(), {}
    variants: dict[str, dict[str, Any]] = {}
    for row in run.games():
        if not installed_game(row.name):
            raise BadInput(f"the game {quote(row.name)} is not installed.")
        games[row.name] = with_house(find_game(row.name, row.revision), stored.get("house"))
        variants.setdefault(row.name, {})[row.variant] = row.options
    keys = {key: stored[key] for key in _KEYS if key in stored}
    entrants = list(map(_as_written, run.entrants().values()))
    file = validate(TournamentFile, keys | {"games": list(games), "entrants": entrants})
    beside = run.folder / run.meta("beside") if run.meta("beside") else Path()
    return Tournament(beside / run.folder.name, file, games, variants, run.anchors(), deals=run.deals())


def _as_written(entrant: dict[str, Any]) -> dict[str, Any]:
    """Return a stored entrant's keys, less the defaults and the digests that the run added."""
    defaults = Entrant.model_construct(name="").model_dump(mode="json")
    return {
        key: value
        for key, value in entrant.items()
        if key in Entrant.model_fields and value != defaults.get(key)
    }
