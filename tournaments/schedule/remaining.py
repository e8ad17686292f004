"""What is left to play of a tournament, given what its folder already holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.engine import BadInput
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan, Wording
from arena.tournaments.schedule.matches import schedule
from arena.tournaments.store.reader import open_run

MOST_MATCHES = 1_000_000


class Workload:
    def __init__(self, tournament: Tournament, folder: Path | None) -> None:
        self._tournament = tournament
        self._statuses: dict[str, str] = {}
        self._withdrawn: frozenset[str] = frozenset()
        self._wordings: dict[tuple[str, str], Wording] = {}
        if folder:
            # There may be no run yet. If there is a damaged one, opening it for writing will say so.
            with suppress(BadInput), open_run(folder) as run:
                self._statuses, self._withdrawn = run.statuses(), run.withdrawn()
                self._wordings = run.wordings()
        self.finished = sum(status == "finished" for status in self._statuses.values())
        self.total = self.finished
        # The hosted entrants that still have a match to play.
        self.entrants: set[str] = set()
        file = tournament.file
        _check_size(len(file.seeds) * file.repeats * len(tournament.games), tournament)
        for plan in self.plans():
            self.total += 1
            self.entrants |= plan.hosted_entrants
            _check_size(self.total, tournament)

    def plans(self) -> Iterator[MatchPlan]:
        for plan in schedule(self._tournament):
            status = self._statuses.get(plan.name)
            deserted = all(seat.kind == "house" or seat.entrant in self._withdrawn for seat in plan.seats)
            if status != "finished" and (status or not deserted):
                wording = self._wordings.get((plan.game, plan.variant))
                yield replace(plan, withdrawn=self._withdrawn, wording=wording)


def _check_size(matches: int, tournament: Tournament) -> None:
    if matches > MOST_MATCHES:
        raise BadInput(
            f"{tournament.path}: a run holds at most {MOST_MATCHES:,} matches. Lower seeds or repeats."
        )
