"""Plays one guest's match among the house, as `arena play` and `arena mcp` do."""

import asyncio
from pathlib import Path

from arena.agents.errors import Paused
from arena.tournaments.runtime.guest_seat import GuestSeat
from arena.tournaments.runtime.guests import Attend
from arena.tournaments.runtime.launch import play_tournament
from arena.tournaments.runtime.progress import Monitor
from arena.tournaments.schedule.guests import Invitation, admit
from arena.tournaments.store.database import check_folder
from arena.tournaments.store.writer import write_run


def play_invited(invitation: Invitation, folder: Path, attend: Attend, monitor: Monitor) -> None:
    """Enter a guest in a run, and play until `attend` returns. Raises `Paused` if the run stops short.

    Bad input is refused before anything is written.
    """
    invitation.tournament(None, invitation.seed or 0)
    check_folder(folder)
    with write_run(folder) as run:
        tournament = admit(run, invitation)
        own = tournament.starts[0]
        was_over = run.statuses().get(own.name) == "finished"
    progress = play_tournament(tournament, folder, "local", None, monitor, attend=attend)
    if progress.has_stopped_short:
        raise Paused(progress.halted or f"a match has failed. `arena status {folder}` says why.")
    if was_over:
        with write_run(folder) as run:
            asyncio.run(_look_back(GuestSeat(run, own, invitation.name.strip()), attend))


async def _look_back(guest: GuestSeat, attend: Attend) -> None:
    guest.leave()
    (is_played := asyncio.Event()).set()
    await attend(guest, is_played)
