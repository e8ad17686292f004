"""Reads the entrants' results from a run of a suite."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from arena.engine.errors import BadInput, blaming, quote, suggest
from arena.formats.wording import count
from arena.ratings.flags import flags_of, marked_in_runs
from arena.ratings.suites.result import Result
from arena.ratings.suites.scoring import Measure
from arena.results.pooling import read_runs
from arena.results.provenance import settings_as_used
from arena.tournaments.config.kinds import OUTSIDERS
from arena.tournaments.config.suite import FRESH, HUNDRED, REFERENCES, ZERO, Suite, Task, check_name, suite_of
from arena.tournaments.config.toml_files import validate
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.rows import Spend
from arena.tournaments.store.stored_match import StoredMatch


class RunResults(NamedTuple):
    results: list[Result]
    # The entrants that have none, each with a sentence that says why.
    unscored: dict[str, str]
    notes: list[str]

    @property
    def entrants(self) -> set[str]:
        return {*(result.entrant for result in self.results), *self.unscored}


class _Deals:
    """The finished matches of a suite's run, by entrant and seed."""

    def __init__(self, run: Run) -> None:
        if not (suite := suite_of(run.tournament())):
            raise BadInput(f"{run.folder} is not a run of a suite.")
        self.suite: Suite = suite
        self.on_fresh_deals = {
            name for name, entrant in run.entrants().items() if entrant["agent"] in OUTSIDERS.values()
        }
        self.matches: dict[str, dict[int | None, StoredMatch]] = defaultdict(dict)
        for match in run.finished():
            for seat in (seat for seat in match.entrants if seat.status != "withdrawn"):
                self.matches[seat.entrant][match.seed] = match

    def left(self, entrant: str) -> int:
        """Count the deals that an entrant, or a reference beside it, has not played to their end."""
        seeds = [seed for _, own in self._seeds(entrant) for seed in own]
        return max(sum(seed not in self.matches[each] for seed in seeds) for each in (entrant, *REFERENCES))

    def measures(self, entrant: str, played_by: str | None = None) -> Iterator[Measure]:
        """Yield the measures on an entrant's deals: its own, or those of a reference in its place."""
        for task, seeds in self._seeds(entrant):
            for skill, name in task.skills.items():
                with blaming(f"the suite {self.suite.name}: task {task.name!r}, {skill}"):
                    figures = {
                        key: [self._figure(whose, task, seed, name) for seed in seeds]
                        for key, whose in (("random", ZERO), ("best", HUNDRED), ("own", played_by or entrant))
                    }
                    yield validate(Measure, {"task": task.name, "skill": skill, **figures})

    def _seeds(self, entrant: str) -> list[tuple[Task, list[int]]]:
        shift = FRESH * (entrant in self.on_fresh_deals)
        return [(task, [seed + shift for seed in seeds]) for task, seeds in self.suite.seeds()]

    def _figure(self, entrant: str, task: Task, seed: int, name: str) -> float:
        match = self.matches[entrant][seed]
        if match.void:
            if entrant in REFERENCES:
                raise BadInput(f"{match.name} broke down. {match.void}")
            # To leave it out would reward an entrant for breaking a game that it was losing.
            return self._figure(ZERO, task, seed, name)
        (seat,) = match.entrants
        known = {key: each for key, each in seat.details.items() if isinstance(each, int | float)}
        if name not in (known := known | {"score": seat.score}):
            raise BadInput(f"{task.game} gives no figure {quote(name)}. {suggest(name, known)}")
        return float(known[name])


def check_scale(folder: Path) -> None:
    """Refuse a suite in which the two references, once they have played, don't give each measure a scale."""
    with open_run(folder) as run:
        if not (deals := _Deals(run)).left(HUNDRED):
            list(deals.measures(HUNDRED))


def has_fresh_scale(folder: Path) -> bool:
    """Tell whether the references give each measure a scale on the run's fresh deals too."""
    with open_run(folder) as run:
        deals = _Deals(run)
        try:
            for entrant in deals.on_fresh_deals:
                list(deals.measures(entrant, played_by=HUNDRED))
        except BadInput:
            return False
    return True


def results_in(folder: Path) -> RunResults:
    """Return the result of each entrant that has played the whole suite."""
    with read_runs({folder: {}}, mix_rules=False) as record:
        ((run, _),) = record.runs
        deals, marked, settings = _Deals(run), marked_in_runs(record, {}), settings_as_used([run])
        with blaming(str(folder)):
            check_name(deals.suite.name, deals.suite.digest)
        marked["fresh"] = deals.on_fresh_deals
        spend, unmetered = run.spend(), run.unmetered()
        results, unscored, notes = [], {}, [*record.faults]
        for name in (name for name in run.entrants() if name not in REFERENCES):
            if left := deals.left(name):
                cause = "was withdrawn from" if name in run.withdrawn() else "has yet to play"
                unscored[name] = f"{quote(name)} has no score, since it {cause} {count(left, 'deal')}."
                continue
            own, matches = spend.get(name, Spend()), deals.matches[name]
            hashes = sorted(str(match.state_hash) for match in matches.values())
            results.append(
                Result(
                    suite=deals.suite.name,
                    suite_digest=deals.suite.digest,
                    entrant=name,
                    settings=settings[name],
                    release=run.releases()[0],
                    date=run.meta("created")[:10],
                    matches_digest=sha256(" ".join(hashes).encode()).hexdigest()[:16],
                    tokens=own.input_tokens + own.output_tokens,
                    cost_usd=None if own.unpriced_requests or name in unmetered else own.cost_usd,
                    flags=flags_of(name, marked).split(),
                    measures=list(deals.measures(name)),
                )
            )
            if voids := sum(bool(match.void) for match in matches.values()):
                notes.append(f"{quote(name)} is given random's result in {count(voids, 'void match')}.")
    return RunResults(results, unscored, notes)
