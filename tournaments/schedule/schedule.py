"""Gives a tournament's next matches, from the results that its run holds so far."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from arena.engine.errors import BadInput, blaming
from arena.tournaments.config.names import check_distinct
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan, Wave
from arena.tournaments.schedule.secrecy import check_secrecy
from arena.tournaments.schedule.sources import source_of
from arena.tournaments.store.reader import Run, open_run

MOST_MATCHES = 1_000_000

# Given a run's folder and the seeds that it has played. The ratings decide that, from a layer above.
NextWave = Callable[[Path, Tournament, Collection[int]], Wave]


class Schedule:
    """What is left to play of a tournament, whether of deals, positions or a fork.

    Play `next_matches`, call `update`, and repeat until there are none. With `until = "settled"` each round
    is one wave of seeds, and otherwise the first round holds them all.
    """

    # The matches of the whole run, up to its cap of seeds, and those of them that have finished.
    total: int
    finished: int
    # The hosted entrants that may still have a match to play, but for guests, who need no host.
    entrants: set[str]

    def __init__(self, tournament: Tournament, folder: Path, next_wave: NextWave | None = None) -> None:
        self._tournament, self._folder, self._next_wave = tournament, folder, next_wave
        self._source = source_of(tournament)
        self._statuses: dict[str, str] = {}
        self._withdrawn: frozenset[str] = frozenset()
        self._rulebooks: dict[tuple[str, str], str] = {}
        self._begun: set[int] = set()
        self._stored_names: Collection[str] = ()
        self.waves: list[Wave] = []
        self.finished = 0
        # There may be no run yet. If there is a damaged one, opening it for writing will say so.
        with suppress(BadInput), open_run(folder) as run:
            self._read(run)
        check_field(tournament, self._stored_names)
        self._look_ahead()

    def update(self, run: Run) -> None:
        """Take in the run's results, and release the next wave if the last one is over."""
        self._read(run)
        # Only waves change which matches there are, so a plain run that has played all need not list them.
        if self.finished == self.total and not self._tournament.file.until:
            self.entrants = set()
        else:
            self._look_ahead()

    def next_matches(self) -> Iterator[MatchPlan]:
        """Yield the unfinished matches that can be played without waiting for more results."""
        return (plan for plan in self._unfinished() if plan.seed in self._released)

    def news(self) -> str:
        """Say in a sentence where a run in waves stands. For any other run this is empty."""
        if not (self._tournament.file.until and self.waves):
            return ""
        wave, cap = self.waves[-1], len(self._tournament.file.seeds)
        if wave.settled:
            return (
                f"Settled after {cap - len(wave.seeds)} of {cap} seeds: any two that are not told apart are "
                f"shown to lie within {self._tournament.file.tolerance:g} Elo."
            )
        if self.finished == self.total:
            return f"All {cap} seeds are played. If the table leaves a doubt, raise `seeds` and run again."
        resting = f" No longer in doubt: {', '.join(wave.resting)}." if wave.resting else ""
        return f"Wave {len(self.waves)}, up to {len(self._released)} of {cap} seeds.{resting}"

    def _read(self, run: Run) -> None:
        self._statuses, self._withdrawn = run.statuses(), run.withdrawn()
        self.finished = sum(status == "finished" for status in self._statuses.values())
        self._rulebooks, self._begun, self._stored_names = run.rulebooks(), run.seeds(), run.entrants()
        # Whether it is settled is asked anew, since the tolerance or the field may have changed.
        self.waves = [wave for wave in run.waves() if not wave.settled] if self._begun else []

    def _look_ahead(self) -> None:
        self._release_seeds()
        self.total, self.entrants = self.finished, set()
        for plan in self._unfinished():
            self.total += 1
            self.entrants |= plan.hosted_entrants - self._tournament.guests
            _check_size(self.total, self._tournament)

    def _release_seeds(self) -> None:
        self._released = seeds = set(self._tournament.file.seeds)
        if not (self._tournament.file.until and self._next_wave):
            return
        # A run that began without waves goes on in them.
        if before := self._begun.difference(*(wave.seeds for wave in self.waves)):
            self.waves.append(Wave(sorted(before)))
        self._released = seeds & {seed for wave in self.waves for seed in wave.seeds}
        while self._released < seeds and not any(self.next_matches()):
            self.waves.append(self._next_wave(self._folder, self._tournament, self._released))
            self._released.update(self.waves[-1].seeds)

    def _unfinished(self) -> Iterator[MatchPlan]:
        for plan in self._source.plans(self.waves):
            status = self._statuses.get(plan.name)
            deserted = all(seat.kind == "house" or seat.entrant in self._withdrawn for seat in plan.seats)
            if status != "finished" and (status or not deserted):
                rulebook = self._rulebooks.get((plan.game, plan.variant), plan.rulebook)
                yield replace(plan, withdrawn=self._withdrawn, rulebook=rulebook)


def check_field(tournament: Tournament, stored_names: Collection[str] = ()) -> None:
    """Refuse names that look alike, too many matches, and worlds whose secrets an entrant could learn."""
    with blaming(f"{tournament.path}: entrants"):
        check_distinct(tournament.entrants, stored_names)
    for matches in accumulate(source_of(tournament).fewest_matches()):
        _check_size(matches, tournament)
    with blaming(str(tournament.path)):
        check_secrecy(tournament)


def _check_size(matches: int, tournament: Tournament) -> None:
    if matches > MOST_MATCHES:
        raise BadInput(
            f"{tournament.path}: a run holds at most {MOST_MATCHES:,} matches. Lower seeds or repeats."
        )
