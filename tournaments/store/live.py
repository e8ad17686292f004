"""What a playing run waits for. It is no part of the record, so it is a file that the driver rewrites."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.agents.waits import Cause
from arena.tournaments.store.database import is_playing
from arena.tournaments.stored_names import LIVE, RAISE_THE_BUDGET


class SeatWait(NamedTuple):
    """A seat that has yet to end a stop. `since` is in seconds since 1970."""

    stop: int
    seat: int
    cause: Cause
    since: float
    detail: str = ""


# By the match's name.
Waits = dict[str, list[SeatWait]]


class Live(NamedTuple):
    # When this driver began to play.
    began_at: float
    written_at: float
    seconds_left: float | None
    waits: Waits


def cause_of_pause(reason: str) -> Cause:
    return "budget" if RAISE_THE_BUDGET in reason else "pause"


def write_live(folder: Path, live: Live) -> None:
    """Replace the file in one step. A failure is ignored, since no run should stop for want of it."""
    draft = folder / f"{LIVE}.new"
    with suppress(OSError):
        draft.write_text(json.dumps(live))
        draft.replace(folder / LIVE)


def read_live(folder: Path) -> Live | None:
    """Return what the run's driver last wrote, or None unless that driver still holds the folder."""
    # In this order, since a new driver removes an old one's file as it takes the folder.
    if is_playing(folder):
        with suppress(OSError, ValueError, TypeError, AttributeError):
            began_at, written_at, seconds_left, waits = json.loads((folder / LIVE).read_bytes())
            by_match = {name: [SeatWait(*each) for each in own] for name, own in waits.items()}
            return Live(began_at, written_at, seconds_left, by_match)
    return None


def remove_live(folder: Path) -> None:
    with suppress(OSError):
        for name in (LIVE, f"{LIVE}.new"):
            (folder / name).unlink(missing_ok=True)
