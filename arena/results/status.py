"""Where a run stands, during it or after: progress, spend, failures and what it waits for."""

import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from arena.formats.wording import duration
from arena.results.standings import Standing, read_standings
from arena.results.waiting import Wait, read_waits
from arena.tournaments.store.database import is_playing, shown_status
from arena.tournaments.store.live import Live, read_live
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.rows import Failure, Latency, Spend

# A driver writes every second, unless something blocks it.
_SECONDS_OF_SILENCE = 10


class EntrantStatus(NamedTuple):
    """What a model or a class has played and spent so far."""

    name: str
    stops: int
    lost_stops: int
    spend: Spend
    budget_usd: float | None
    withdrawn: bool
    latency: Latency | None
    trials_usd: float

    @property
    def cost_usd(self) -> float:
        """All that has been charged to its budget."""
        return self.spend.cost_usd + self.trials_usd

    @property
    def unknown_costs(self) -> int:
        """The number of its requests that have no price, or 1 if it has played with none on record."""
        return 1 if self.stops and not self.spend.requests else self.spend.unpriced_requests


@dataclass(frozen=True)
class RunStatus:
    name: str
    playing: bool
    # How many matches are finished, playing, interrupted, paused, failed or not begun.
    matches: dict[str, int]
    share_played: float
    budget_usd: float | None
    entrants: list[EntrantStatus]
    failures: list[Failure]
    standings: list[Standing]
    waits: list[Wait]
    seconds_left: float | None
    # When the driver last said what it waits for, if it is playing.
    heard_at: float | None
    # What it cost to try the entrants before a suite, even those that the run doesn't list yet.
    trials_usd: float

    @property
    def state(self) -> str:
        return "playing" if self.playing else "finished" if set(self.matches) == {"finished"} else "stopped"

    @property
    def spent_usd(self) -> float:
        """All that is known to have been spent, trials included."""
        return sum(row.spend.cost_usd for row in self.entrants) + self.trials_usd

    @property
    def silence(self) -> str:
        """A warning if the driver has said nothing for a while, or else an empty string."""
        if self.heard_at is None or (seconds := time.time() - self.heard_at) < _SECONDS_OF_SILENCE:
            return ""
        return (
            f"The driver has said nothing for {duration(seconds)}, so these waits may be over. It is busy or "
            "suspended, or with --backend local an agent is blocking it."
        )


def read_status(folder: Path, sums: RunStatus | None = None) -> RunStatus:
    """Return a run's progress, spend, failures, provisional standings and waits.

    What is added up over the whole record is taken from `sums`, if that is given.
    """
    with open_run(folder) as run:
        playing, tournament, size = is_playing(folder), run.tournament(), run.size()
        statuses = sorted(run.statuses().values())
        matches = dict(Counter(shown_status(each, is_playing=playing) for each in statuses))
        if waiting := size - sum(matches.values()):
            matches["not begun"] = waiting
        share, budget = run.progress() / max(size, 1), tournament.get("budget_usd")
        waits = read_waits(run, live := read_live(folder))
        return RunStatus(
            tournament["name"],
            playing,
            matches,
            share,
            budget,
            sums.entrants if sums else _entrants(run),
            sums.failures if sums else run.failures(),
            sums.standings if sums else read_standings(run),
            waits,
            _seconds_left(live, waits),
            live.written_at if live else None,
            run.spent_on_trials().total(),
        )


def _seconds_left(live: Live | None, waits: list[Wait]) -> float | None:
    """Return the driver's estimate, unless one wait has already outlasted it, and so shown it to be wrong."""
    left = live.seconds_left if live else None
    return left if left and all(time.time() - wait.since < left for wait in waits) else None


def _entrants(run: Run) -> list[EntrantStatus]:
    spend, settings, withdrawn = run.spend(), run.entrants(), run.withdrawn()
    latencies, trials = run.latencies(), run.spent_on_trials()
    endings = Counter((each.entrant, each.ending == "done") for each in run.endings())
    return [
        EntrantStatus(
            name,
            endings[name, True] + endings[name, False],
            endings[name, False],
            spend.get(name, Spend()),
            settings[name]["budget_usd"],
            name in withdrawn,
            latencies.get(name),
            trials[name],
        )
        for name in run.hosted()
    ]
