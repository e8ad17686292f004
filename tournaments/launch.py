"""From a tournament and a folder to a played run. Doing it again resumes."""

import asyncio
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from arena.engine import BadInput
from arena.tournaments.driver import Backend, Driver, Standing
from arena.tournaments.extension import check_extension
from arena.tournaments.local_backend import local_backend
from arena.tournaments.plan import MatchPlan
from arena.tournaments.ray_start import ray_session
from arena.tournaments.recorder import Recorder, store_tournament
from arena.tournaments.schedule import schedule
from arena.tournaments.store import check_folder, create_run, open_run, sole_writer
from arena.tournaments.tournament import Tournament

BackendName = Literal["ray", "local"]

MOST_MATCHES = 1_000_000


@dataclass(frozen=True)
class Display:
    """Where a run's news goes. `progress` is called a few times a second."""

    progress: Callable[[Standing], None] = lambda standing: None
    warning: Callable[[str], None] = lambda text: None


def default_folder(tournament: Tournament) -> Path:
    return Path("runs") / (re.sub(r"[^\w.-]+", "-", tournament.file.name).strip(".-") or "run")


def play_tournament(
    tournament: Tournament, folder: Path, backend: BackendName, address: str | None, display: Display
) -> Standing:
    """Raises `BadInput` before anything is played. A pause or a failed match shows in the result."""
    if address and backend != "ray":
        raise BadInput("--address names a Ray cluster, so it can't go with --backend local.")
    check_folder(folder)
    finished = _finished_matches(folder)
    standing, needed = _survey(tournament, finished)
    if address is None:
        # On a cluster the keys need only be where the entrants run, and each host checks its own.
        tournament.check_models(needed)
    entrants = [tournament.hosted[name] for name in sorted(needed)]
    at_once = min(tournament.file.concurrent_matches, standing.total - standing.finished)

    async def play(db: sqlite3.Connection, runtime: AbstractAsyncContextManager[Backend]) -> None:
        async with runtime as started:
            driver = Driver(Recorder(db, tournament, display.warning), started, standing)
            await driver.play(_unfinished(tournament, finished), at_once, display.progress)

    with ExitStack() as stack:
        stack.enter_context(sole_writer(folder))
        db = stack.enter_context(closing(create_run(folder)))
        check_extension(db, tournament, folder)
        store_tournament(db, tournament)
        if at_once and backend == "local":
            asyncio.run(play(db, local_backend(entrants)))
        elif at_once:
            requests = {spec.name: tournament.resources[spec.name] for spec in entrants}
            wants_gpus = any(request.num_gpus for request in requests.values())
            stack.enter_context(ray_session(address, wants_gpus=wants_gpus))
            from arena.tournaments.ray_backend import ray_backend

            asyncio.run(play(db, ray_backend(entrants, requests, at_once)))
    return standing


def _finished_matches(folder: Path) -> set[str]:
    try:
        with closing(open_run(folder)) as db:
            return {name for (name,) in db.execute("SELECT name FROM matches WHERE status = 'finished'")}
    except BadInput:
        # No run yet. If there is a damaged one, opening it for writing will say so.
        return set()


def _survey(tournament: Tournament, finished: set[str]) -> tuple[Standing, set[str]]:
    """Count the matches, and name the hosted entrants that still have one to play."""
    standing, needed = Standing(total=0, finished=0), set()
    file = tournament.file
    if len(file.seeds) * file.repeats * len(tournament.games) > MOST_MATCHES:
        raise BadInput(
            f"{tournament.path}: a run holds at most {MOST_MATCHES:,} matches. Lower seeds or repeats."
        )
    for plan in schedule(tournament):
        standing.total += 1
        if plan.name in finished:
            standing.finished += 1
        else:
            needed |= plan.hosted_entrants
    return standing, needed


def _unfinished(tournament: Tournament, finished: set[str]) -> Iterator[MatchPlan]:
    return (plan for plan in schedule(tournament) if plan.name not in finished)
