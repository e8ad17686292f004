"""Exporting a run to Inspect AI."""

from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from arena.engine.errors import BadInput
from arena.tournaments.event_loop import outside_event_loop


class InspectLogs(NamedTuple):
    paths: list[Path]
    notes: list[str]


def export_inspect(folder: str | Path, to: str | Path) -> InspectLogs:
    """Write a run as Inspect AI's logs: one for each entrant and game, with a sample for each seat.

    It needs the `inspect` extra.

    Args:
        folder: The run's folder.
        to: The folder for the logs. Only this run's own logs there are replaced, and only if unedited.

    Returns:
        The logs' `paths`, and `notes` that say what has no score or is left out.
    """
    if not find_spec("inspect_ai"):
        raise BadInput("Inspect's logs need Inspect AI. Run pip install 'touchline-arena[inspect]'.")
    from arena.inspect_logs.exporting import write_logs

    return InspectLogs(*outside_event_loop(lambda: write_logs(Path(folder), Path(to))))
