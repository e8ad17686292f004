"""How far a run has got, who hears of that, and the error for a run that stops short."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_log = logging.getLogger("arena")


@dataclass
class RunProgress:
    """Where a run stands."""

    total: int
    finished: int
    # In matches: those finished, and the shares played of those in flight.
    played: float = 0.0
    spent_usd: float = 0.0
    # Requests whose cost is unknown, and so not in that sum.
    unpriced_requests: int = 0
    # Nor is whatever these entrants have spent, who made no request through the run.
    unmetered: list[str] = field(default_factory=list)
    # Why each paused entrant is paused.
    paused: dict[str, str] = field(default_factory=dict)
    # Why the run as a whole is paused, if it is.
    halted: str = ""
    # The matches that raised an error.
    failed: list[str] = field(default_factory=list)
    # At the pace of this sitting, once that is known.
    seconds_left: float | None = None

    @property
    def has_stopped_short(self) -> bool:
        return bool(self.paused or self.halted or self.failed)


class RunIncomplete(Exception):
    """A run paused, or had a match fail. What was played is stored, and the same call resumes it.

    Attributes:
        folder: The run's folder.
        paused: The reason for each pause, by entrant. A pause of the whole run is under the empty name.
        failed: The names of the matches that failed.
        progress: All of that, with the counts of matches and the spend.
    """

    def __init__(self, folder: Path, progress: RunProgress) -> None:
        self.folder, self.progress, self.failed = folder, progress, progress.failed
        self.paused = progress.paused | ({"": progress.halted} if progress.halted else {})
        sentences = [f"{progress.finished} of {progress.total} matches finished."] if progress.total else []
        sentences += [f"{entrant or 'the run'} is paused: {why}" for entrant, why in self.paused.items()]
        super().__init__(" ".join([*sentences, *(f"{match} failed." for match in self.failed)]))


class Monitor:
    """Hears how a long call is going. Subclass it to show progress in a way of your own.

    This one sends warnings and news to the logger `arena`, and ignores the rest.
    """

    def begin(self, name: str, folder: Path, budget_usd: float | None) -> None:
        """Hear that a run, or a stage of a study, is about to be played."""

    def update(self, progress: RunProgress) -> None:
        """Hear where the run stands, a few times a second.

        `progress` has the `total` and the `finished` matches, those `played` counting parts, and `spent_usd`.
        """

    def end(self, progress: RunProgress) -> None:
        """Hear that the run has finished, paused or had a match fail. Ctrl-C raises without calling this."""

    def rated(self, report: Any) -> None:
        """Hear the ratings that the call is about to return, as a whole `arena.ratings.Report`."""

    def step(self, stage: str, done: int, total: int) -> None:
        """Hear how far a stage of a review has got."""

    def desk(self, entrant: str, address: str) -> None:
        """Hear the address at which a person can play a match that is about to begin. It is their secret."""
        self.warning(f"{entrant} plays at {address}")

    def news(self, text: str) -> None:
        """Hear something that the user may like to know."""
        _log.info(text)

    def warning(self, text: str) -> None:
        """Hear of something that is probably wrong."""
        _log.warning(text)
