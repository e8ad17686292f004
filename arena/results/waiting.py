"""Whom a run's unfinished matches wait for, since when, and why."""

import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from arena.formats.wording import duration
from arena.tournaments.config.kinds import HARNESS, PERSON, PROGRAM, SERVICE
from arena.tournaments.store.database import is_playing
from arena.tournaments.store.live import Live, SeatWait, cause_of_pause
from arena.tournaments.store.reader import Run
from arena.tournaments.store.stored_match import StoredMatch

_CAUSES = {
    "reply": "a reply",
    "rate limit": "a rate limit",
    "outage": "an outage",
    "budget": "a budget",
    "pause": "a pause",
}
# What a seat waits for when nothing holds it up, by its entrant's `agent`. A plain model has none.
_PLAYERS: dict[str | None, str] = {kind: kind.strip("()") for kind in (PERSON, HARNESS, PROGRAM, SERVICE)}
_PLAYERS[None] = _CAUSES["reply"]
_OF_A_CLASS = "its own code"


class Wait(NamedTuple):
    """One thing that holds a match up. A pause of the whole run has no seat, and an empty entrant."""

    match: str
    stop: int
    seat: int | None
    entrant: str
    # Such as "a reply", "a rate limit", "an outage", "a budget" or "a person".
    why: str
    # In seconds since 1970.
    since: float
    detail: str

    @property
    def lasted(self) -> str:
        return duration(time.time() - self.since)

    @property
    def began(self) -> str:
        """The local time at which it began, with the date unless that is today's."""
        then = datetime.fromtimestamp(self.since)
        return f"{then:%H:%M:%S}" if then.date() == datetime.now().date() else f"{then:%Y-%m-%d %H:%M}"

    def __str__(self) -> str:
        return f"{self.why}, for {self.lasted} (since {self.began}). {self.detail}".rstrip()


def read_waits(run: Run, live: Live | None, matches: list[StoredMatch] | None = None) -> list[Wait]:
    """Return what holds up these matches, or else all of the run's, the longest wait first."""
    agents = {name: entrant.get("agent") for name, entrant in run.entrants().items()}
    pauses, waits = _pauses_in_force(run, live), list[Wait]()
    for match in run.unfinished() if matches is None else matches:
        if match.status == "paused":
            waits += _paused(match, pauses)
        elif match.status == "playing" and live:
            waits += _playing(match, live.waits.get(match.name, []), agents)
    return sorted(waits, key=lambda wait: wait.since)


def by_match(waits: Iterable[Wait]) -> dict[str, list[Wait]]:
    grouped: dict[str, list[Wait]] = {}
    for wait in waits:
        grouped.setdefault(wait.match, []).append(wait)
    return grouped


def _pauses_in_force(run: Run, live: Live | None) -> dict[str, tuple[float, str]]:
    """Return the pauses, less those from before the run was resumed. Their matches only await their turn."""
    if live is None:
        return {} if is_playing(run.folder) else run.pauses()
    # A pause's time is stored in whole seconds.
    return {name: pause for name, pause in run.pauses().items() if pause[0] >= int(live.began_at)}


def _playing(match: StoredMatch, seats: list[SeatWait], agents: dict[str, str | None]) -> Iterator[Wait]:
    for stop, seat, cause, since, detail in seats:
        # The driver hears of a wait a little later than it stores a stop.
        if stop > match.stops and not match.turns(seat=seat, stop=stop):
            entrant = match.seats[seat].entrant
            why = _CAUSES.get(cause) or _PLAYERS.get(agents.get(entrant), _OF_A_CLASS)
            yield Wait(match.name, stop, seat, entrant, why, since, detail)


def _paused(match: StoredMatch, pauses: dict[str, tuple[float, str]]) -> Iterator[Wait]:
    """Yield the latest pause of the run or of the match's entrants, first of those yet to end its stop."""
    stop = match.stops + 1
    done = {turn.seat for turn in match.turns(stop=stop)}
    seats = {row.entrant: row.seat for row in sorted(match.seats, key=lambda row: row.seat not in done)}
    if paused := pauses.keys() & {"", *seats}:
        entrant = max(paused, key=lambda name: (seats.get(name) not in done, pauses[name], name))
        since, reason = pauses[entrant]
        yield Wait(
            match.name, stop, seats.get(entrant), entrant, _CAUSES[cause_of_pause(reason)], since, reason
        )
