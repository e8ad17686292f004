"""Where a run stands, during it or after: progress, spend and failures."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from arena.results.standings import Standing, read_standings
from arena.tournaments.store.database import is_playing
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.rows import Failure, Spend


class EntrantStatus(NamedTuple):
    """What a model or a class has played and spent so far."""

    name: str
    stops: int
    lost_stops: int
    spend: Spend
    budget_usd: float | None
    withdrawn: bool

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


def read_status(folder: Path) -> RunStatus:
    """Return a run's progress, spend, failures and provisional standings."""
    with open_run(folder) as run:
        playing, tournament, size = is_playing(folder), run.tournament(), run.size()
        matches = dict(Counter(sorted(run.statuses().values())))
        if not playing and "playing" in matches:
            matches["interrupted"] = matches.pop("playing")
        if waiting := size - sum(matches.values()):
            matches["not begun"] = waiting
        share, budget = run.progress() / max(size, 1), tournament.get("budget_usd")
        return RunStatus(
            tournament["name"],
            playing,
            matches,
            share,
            budget,
            _entrants(run),
            run.failures(),
            read_standings(run),
        )


def _entrants(run: Run) -> list[EntrantStatus]:
    spend, settings, withdrawn = run.spend(), run.entrants(), run.withdrawn()
    endings = Counter((each.entrant, each.ending == "done") for each in run.endings())
    return [
        EntrantStatus(
            name,
            endings[name, True] + endings[name, False],
            endings[name, False],
            spend.get(name, Spend()),
            settings[name]["budget_usd"],
            name in withdrawn,
        )
        for name in run.hosted()
    ]
