"""Playing a tournament, and withdrawing an entrant from it.

The ratings are imported only when they are needed, so that pandas and SciPy don't delay the first request.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from arena.engine.errors import BadInput, quote, suggest
from arena.experiments.loading import load_tournament
from arena.tournaments.config.file import TournamentFile
from arena.tournaments.config.tournament import Tournament, TournamentSource
from arena.tournaments.event_loop import outside_event_loop
from arena.tournaments.plan import Wave
from arena.tournaments.runtime.launch import BackendName, default_folder, play_tournament
from arena.tournaments.runtime.progress import Monitor, RunIncomplete
from arena.tournaments.store.reader import open_run
from arena.tournaments.store.writer import write_run

if TYPE_CHECKING:
    from asyncio import Event

    import pandas as pd

    from arena.ratings import Report
    from arena.tournaments.runtime.guest_seat import GuestSeat


def run(
    tournament: TournamentSource,
    out: str | Path | None = None,
    *,
    backend: BackendName = "ray",
    address: str | None = None,
    monitor: Monitor | None = None,
) -> pd.DataFrame:
    """Play a tournament, or resume it, and return its ratings.

    Args:
        tournament: A TOML file, the name of a preset, or a dictionary with a file's keys.
        out: The run's folder. By default it is `runs/NAME`.
        backend: "ray" plays on Ray. "local" plays in this one process, and gives the same hashes.
        address: The Ray cluster to join. By default one is started on this machine.
        monitor: A `Monitor`, which hears of progress, news and warnings. By default the last two go to
            the logger `arena`.

    Returns:
        The table that `rate` gives. Its `attrs` also has the run's `folder`.

    Raises:
        BadInput: The tournament is not valid, or the folder holds a different one. Nothing was played.
        RunIncomplete: An entrant paused, or a match failed. The same call resumes the run.
    """

    def folder_of(file: TournamentFile) -> Path:
        return default_folder(file.name) if out is None else Path(out)

    loaded = load_tournament(tournament, folder_of)
    folder, monitor = folder_of(loaded.file), monitor or Monitor()
    play_to_the_end(loaded, folder, backend, address, monitor)
    from arena.ratings import report

    ratings = ratings_of(report(folder), monitor)
    ratings.attrs.update(folder=str(folder))
    return ratings


def withdraw(folder: str | Path, entrant: str) -> int:
    """Withdraw a model or a class from a run. When the run is resumed, the house takes its seats.

    Args:
        folder: The run's folder.
        entrant: The name of the entrant that can play no more.

    Returns:
        How many of its matches are part-played.
    """
    with open_run(Path(folder)) as stored:
        if entrant not in (hosted := stored.hosted()):
            raise BadInput(
                f"{folder} has no model or class called {quote(entrant)}. {suggest(entrant, hosted)}"
            )
    with write_run(Path(folder)) as writer:
        writer.withdraw(entrant)
        return sum(match.status != "finished" for match in writer.matches_of(entrant))


def play_to_the_end(
    tournament: Tournament, folder: Path, backend: BackendName, address: str | None, monitor: Monitor
) -> None:
    """Play all that is left of a tournament, or raise `RunIncomplete`."""
    monitor.begin(tournament.file.name, folder, tournament.file.budget_usd)
    attend = partial(_open_desk, tournament, monitor)
    play = partial(play_tournament, tournament, folder, backend, address, monitor, _next_wave, attend)
    progress = outside_event_loop(play)
    monitor.end(progress)
    if progress.has_stopped_short:
        raise RunIncomplete(folder, progress)


async def _open_desk(tournament: Tournament, monitor: Monitor, guest: GuestSeat, is_played: Event) -> None:
    from arena.play.desks import seat_in_tournament

    await seat_in_tournament(guest, tournament.entrants[guest.name].listening, monitor.desk)


def _next_wave(folder: Path, tournament: Tournament, played: Collection[int]) -> Wave:
    from arena.ratings.settling import next_wave

    return next_wave(folder, tournament, played)


def ratings_of(result: Report, monitor: Monitor) -> pd.DataFrame:
    """Show a report to the monitor, and return its ratings as `rate` would."""
    from arena.ratings.reporting import annotated_ratings

    monitor.rated(result)
    return annotated_ratings(result)
