"""Plays a tournament into a run's folder, on either backend. Doing it again resumes."""

import re
import sys
from collections.abc import Collection, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    ExitStack,
    contextmanager,
    redirect_stderr,
    redirect_stdout,
)
from dataclasses import replace
from importlib.metadata import entry_points
from pathlib import Path
from typing import Literal, get_args

from arena.agents.errors import Paused
from arena.agents.printing import BlankingStream
from arena.engine.errors import BadInput, quote, suggest
from arena.tournaments.config.resources import Resources
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.event_loop import run_async
from arena.tournaments.runtime.driver import Driver
from arena.tournaments.runtime.guests import Attend, WithGuests, receiving, turn_away
from arena.tournaments.runtime.local_backend import local_backend
from arena.tournaments.runtime.match_runner import Backend
from arena.tournaments.runtime.progress import Monitor, RunProgress
from arena.tournaments.runtime.ray.start import ray_session
from arena.tournaments.runtime.recorder import Recorder
from arena.tournaments.runtime.reply_cache import open_reply_cache
from arena.tournaments.schedule.changes import check_changes
from arena.tournaments.schedule.salts import with_salt
from arena.tournaments.schedule.schedule import NextWave, Schedule
from arena.tournaments.store.database import DiskFailure, check_folder, disk_failures
from arena.tournaments.store.writer import RunWriter, write_run

BackendName = Literal["ray", "local"]


def default_folder(name: str) -> Path:
    """Return the folder for a run of this name, where the user gives none."""
    return Path("runs") / (re.sub(r"[^\w.-]+", "-", name).strip(".-") or "run")


def check_backend(backend: BackendName, address: str | None) -> None:
    """Refuse an unknown backend, and an address where there is no cluster to join."""
    if backend not in (known := get_args(BackendName)):
        raise BadInput(f"There is no backend {quote(backend)}. {suggest(str(backend), known)}")
    if address and backend != "ray":
        raise BadInput("--address names a Ray cluster, so it can't go with --backend local.")


def play_tournament(
    tournament: Tournament,
    folder: Path,
    backend: BackendName,
    address: str | None,
    monitor: Monitor,
    next_wave: NextWave | None = None,
    attend: Attend = turn_away,
) -> RunProgress:
    """Play what is left of a tournament, and return how far it got. A pause or a failed match shows there.

    Args:
        tournament: What to play.
        folder: The run's folder, which is new or holds earlier matches of the same tournament.
        backend: Whether to play on Ray, or in this process.
        address: The Ray cluster to join, or None to start one here.
        monitor: Hears of progress and warnings.
        next_wave: Decides each wave of a run that stops when it is settled.
        attend: Serves each seat of a person or an outside harness.

    Raises:
        BadInput: Before anything is played, if the tournament can't be played in this folder.
    """
    check_backend(backend, address)
    check_folder(folder)
    tournament = with_salt(tournament, folder)
    tournament.check_hidden(folder)
    schedule = Schedule(tournament, folder, next_wave)
    progress = RunProgress(schedule.total, schedule.finished)
    if address is None:
        # On a cluster the keys need only be where the entrants run, and each host checks its own.
        tournament.check_models(schedule.entrants)
    at_once = min(tournament.file.concurrent_matches, progress.total - progress.finished)

    async def play(runtime: AbstractAsyncContextManager[Backend]) -> None:
        async with receiving(attend) as receive, runtime as started:
            recorder = Recorder(run, tournament, cache, monitor.warning)
            driver = Driver(recorder, WithGuests(started, run, tournament, receive), progress)
            while schedule.finished < schedule.total:
                await driver.play(schedule.next_matches(), at_once, monitor.update)
                progress.unmetered = [] if run.commits.failure else run.unmetered()
                if progress.has_stopped_short:
                    return
                schedule.update(run)
                progress.total = schedule.total
                _store_waves(run, schedule, monitor)

    with ExitStack() as stack:
        cache = stack.enter_context(open_reply_cache(tournament, monitor.warning))
        try:
            run = stack.enter_context(write_run(folder))
            with disk_failures():
                check_changes(run, tournament)
                run.store_tournament(tournament, schedule.total)
            _store_waves(run, schedule, monitor)
            if at_once:
                for advice in tournament.advice():
                    monitor.warning(advice)
                runtime = _runtime(tournament, schedule.entrants, backend, address, at_once, monitor)
                run_async(play(stack.enter_context(runtime)))
        except (DiskFailure, Paused) as cause:
            progress.halted = str(cause)
    return progress


@contextmanager
def _runtime(
    tournament: Tournament,
    names: Collection[str],
    backend: BackendName,
    address: str | None,
    at_once: int,
    monitor: Monitor,
) -> Iterator[AbstractAsyncContextManager[Backend]]:
    """Make this process ready for a backend, and yield what starts it with these entrants."""
    secrets = _secret_variables(tournament)
    entrants = [replace(tournament.hosted[name], other_secrets=secrets) for name in sorted(names)]
    requests = {name: tournament.resources[name] for name in sorted(names)}
    if backend == "local":
        if not (crowded := [spec.name for spec in entrants if spec.needs_own_process]):
            with (
                BlankingStream(sys.stdout, secrets) as output,
                BlankingStream(sys.stderr, secrets) as errors,
                redirect_stdout(output),
                redirect_stderr(errors),
            ):
                yield local_backend(entrants)
            return
        requests = dict.fromkeys(requests, Resources())
        monitor.news(
            f"Other code in this process may have modules of the same names as {crowded[0]!r}, "
            "so each entrant gets a process of its own, on Ray."
        )
    wants_gpus = any(request.num_gpus for request in requests.values())
    runs_users_code = any(spec.runs_users_code for spec in entrants) or bool(
        entry_points(group="arena.games")
    )
    with ray_session(address, wants_gpus=wants_gpus, shows_output=runs_users_code):
        from arena.tournaments.runtime.ray.backend import ray_backend

        yield ray_backend(entrants, requests, tournament.games, at_once, monitor.news)


def _store_waves(run: RunWriter, schedule: Schedule, monitor: Monitor) -> None:
    if not (schedule.waves or run.waves()):
        return
    left = sum(1 for _ in schedule.next_matches())
    with disk_failures():
        run.store_waves(schedule.waves, schedule.finished + left, schedule.total)
    if news := schedule.news():
        monitor.news(news)


def _secret_variables(tournament: Tournament) -> tuple[str, ...]:
    keys = {name for spec in tournament.hosted.values() for name in spec.secret_variables}
    return tuple(filter(None, [*sorted(keys), tournament.file.salt_env]))
