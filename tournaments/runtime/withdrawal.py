"""Hands a retired entrant's seats to the house. The next `arena run` records each handover."""

from pathlib import Path

from arena.engine.errors import BadInput, quote, suggest
from arena.tournaments.store.reader import open_run
from arena.tournaments.store.writer import write_run


def withdraw(folder: str | Path, entrant: str) -> int:
    """Withdraw a model or a class from a run. Returns how many of its matches are part-played."""
    with open_run(Path(folder)) as stored:
        if entrant not in (hosted := stored.hosted()):
            raise BadInput(
                f"{folder} has no model or class called {quote(entrant)}. {suggest(entrant, hosted)}"
            )
    with write_run(Path(folder)) as run:
        run.withdraw(entrant)
        return sum(match.status != "finished" for match in run.matches_of(entrant))
