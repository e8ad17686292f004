"""The finished matches of one run, or of several as if they were one, for ratings and analyses."""

from __future__ import annotations

import json
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena.agents.models.usage import TRUNCATION_WARNING
from arena.engine.errors import BadInput, quote
from arena.engine.registry import plays_like, scoring_fault
from arena.formats.lazy_pandas import pd
from arena.formats.wording import count, unlike
from arena.results.disclosure import differences_in_public
from arena.results.provenance import substitutions
from arena.tournaments.config.identity import identity
from arena.tournaments.config.kinds import GUEST_AGENTS, OUTSIDERS
from arena.tournaments.plan import can_be_guessed
from arena.tournaments.store.database import is_playing, shown_status
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.rows import SeatRow, Spend, Void
from arena.tournaments.store.stored_match import StoredMatch

_MATCH_FACTS = [
    "match",
    "game",
    "variant",
    "format",
    "deal_seed",
    "repeat",
    "state_hash",
    "block",
    "start",
    "rated_against",
    "revision",
]
# A game, and the label of one of its sets of options.
Variant = tuple[str, str]
# By source, the entrants to be given another name.
Renames = Mapping[Any, Mapping[str, str]]


def names_in(renames: Renames, source: Path) -> dict[str, str]:
    """Return the new names of a source's entrants, however its path is spelt."""
    own = (names for path, names in renames.items() if Path(path).resolve() == source.resolve())
    return {old: new for names in own for old, new in names.items()}


@dataclass
class Record:
    """The matches that count, numbered across runs, and as a rule without the house's seats."""

    seats: pd.DataFrame
    # By flag, the entrants that their settings mark out.
    marked: dict[str, set[str]]
    notes: list[str]
    # Each run, with the numbers that its matches have here.
    runs: list[tuple[Run, dict[int, int]]]
    # Everyone whom the runs have entered, with a finished match or not.
    entrants: set[str]
    # A warning for each game that is known to have been scored wrongly.
    faults: list[str]
    # How many finished matches are left out as void.
    voids: int

    def matches(self) -> list[StoredMatch]:
        return [match for run, numbers in self.runs for match in run.finished() if match.id in numbers]

    def events(self, game: str, kind: str, *fields: str) -> pd.DataFrame:
        frames = (
            (pd.DataFrame(run.event_fields(game, kind, fields), columns=["match", *fields]), numbers)
            for run, numbers in self.runs
        )
        return _stack([_renumber(*each) for each in frames])


@contextmanager
def read_runs(
    names: Mapping[Path, Mapping[str, str]],
    *,
    mix_rules: bool,
    whole_waves: bool = True,
    with_house: bool = False,
) -> Iterator[Record]:
    """Open these runs and pool them. `names` has each folder, with any entrants that are to be renamed.

    Two different agents under one name are refused, unless `names` gives one of them that name.
    Bounds hold under the looks that a run in waves has planned, so `whole_waves` allows no look in between.
    """
    pool = _Pool(mix_rules, whole_waves, with_house)
    with ExitStack() as stack:
        for folder, renamed in names.items():
            run = stack.enter_context(open_run(folder, renamed))
            if len(run.entrants()) < len(run.tournament().get("entrants", ())):
                raise BadInput(f"{folder}: renaming would give two of its entrants one name.")
            pool.add(run, set(renamed.values()))
        yield pool.record()


@dataclass
class _Pool:
    """Gathers runs one at a time, and checks that they may be rated together."""

    mix_rules: bool
    whole_waves: bool
    with_house: bool
    seats: list[pd.DataFrame] = field(default_factory=list)
    runs: list[tuple[Run, dict[int, int]]] = field(default_factory=list)
    # By game: where it was first seen, and its rules there.
    rules: dict[str, tuple[Path, list[dict[str, Any]]]] = field(default_factory=dict)
    # For each run, its entrants that go by their own names.
    entrants: list[dict[str, dict[str, Any]]] = field(default_factory=list)
    fingerprints: set[tuple[object, ...]] = field(default_factory=set)
    marked: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    unfinished: Counter[str] = field(default_factory=Counter)
    repeated: int = 0
    faults: set[str] = field(default_factory=set)
    # The void matches, by their game and by why they are.
    voids: Counter[tuple[str, Void]] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def add(self, run: Run, renamed: set[str]) -> None:
        if unfinished := [status for status in run.statuses().values() if status != "finished"]:
            playing = is_playing(run.folder)
            self.unfinished.update(shown_status(status, is_playing=playing) for status in unfinished)
        self._mark_entrants(run)
        self.entrants.append({name: each for name, each in run.entrants().items() if name not in renamed})
        finished = list(run.finished())
        self.faults.update(_faults(finished))
        self.voids.update((match.game, match.void) for match in finished if match.void)
        matches = [match for match in finished if not match.void]
        if self.whole_waves and (seeds := run.seeds_of_open_wave()):
            kept = [match for match in matches if match.seed not in seeds]
            if early := len(matches) - len(kept):
                self.notes.append(
                    f"Left out {count(early, 'finished match')} of a wave that is not yet over."
                )
            matches = kept
        seats = _read_seats(run, matches, self.with_house)
        seats["run"] = len(self.runs)
        played = list(zip(seats["game"], seats["variant"], strict=True))
        seats["rules"] = list(map(self._check_rules(run, set(played)).get, played))
        numbers = self._number_new_matches(seats)
        self.seats.append(_renumber(seats, numbers))
        self.runs.append((run, numbers))

    def record(self) -> Record:
        notes = list(self.notes)
        if self.unfinished:
            states = ", ".join(f"{number} {status}" for status, number in sorted(self.unfinished.items()))
            notes.append(f"Left out {count(self.unfinished.total(), 'unfinished match')} ({states}).")
        if self.repeated:
            notes.append(f"Left out {count(self.repeated, 'match')} that an earlier run also holds.")
        for (game, void), number in sorted(self.voids.items()):
            self.marked["voided"].update(void.movers)
            notes.append(f"Left out {count(number, 'void match')} of {game}. {void}")
        seats = _stack(self.seats)
        deals = seats["game"] + " " + seats["deal_seed"].astype(str) if len(seats) else seats["game"]
        echoes = set(seats.loc[(seats["start"] != "") & deals.isin(deals[seats["start"] == ""]), "match"])
        if echoes:
            notes.append(f"Left out {count(len(echoes), 'fork')}, as no fresh evidence beside the original.")
        runs = [
            (run, {own: n for own, n in numbers.items() if n not in echoes}) for run, numbers in self.runs
        ]
        seats = seats[~seats["match"].isin(echoes)]
        self._check_names(seats)
        for name, sentence in substitutions([run for run, _ in runs]):
            self.marked["substituted"].add(name)
            notes.append(sentence)
        entrants = {*seats["entrant"], *(name for run, _ in runs for name in run.entrants())}
        return Record(
            seats, dict(self.marked), notes, runs, entrants, sorted(self.faults), self.voids.total()
        )

    def _mark_entrants(self, run: Run) -> None:
        self.marked["truncated"] |= run.warned(TRUNCATION_WARNING)
        for name, own in ((name, identity(entrant)) for name, entrant in run.entrants().items()):
            if own["instructions"] or own["playbook"]:
                self.marked["instructions"].add(name)
            for kind in (kind for kind, agent in (GUEST_AGENTS | OUTSIDERS).items() if own["agent"] == agent):
                self.marked[kind].add(name)
            if not own["sandbox"]:
                self.marked["unsandboxed"].add(name)
        if outsiders := set().union(*(self.marked.get(kind, ()) for kind in OUTSIDERS)):
            guessable = (match for match in run.finished() if can_be_guessed(match.seed, match.deal_seed))
            self.marked["unsalted"] |= outsiders & {
                seat.entrant for match in guessable for seat in match.seats
            }

    def _check_names(self, seats: pd.DataFrame) -> None:
        """Refuse two different agents that have results under one name."""
        first_seen: dict[str, tuple[Path, dict[str, Any]]] = {}
        for number, name in seats[["run", "entrant"]].drop_duplicates().itertuples(index=False):
            if entrant := self.entrants[number].get(name):
                folder = self.runs[number][0].folder
                first_folder, first = first_seen.setdefault(name, (folder, entrant))
                if differences := differences_in_public(first, entrant):
                    option = shlex.quote(f"{first_folder}:{name}={name}-old")
                    raise BadInput(
                        f"{quote(name)} is not the same agent in {first_folder} and {folder}: {differences}. "
                        f"Give one another name, as in --rename {option}, or in Python with `renames`."
                    )

    def _check_rules(self, run: Run, played: set[Variant]) -> dict[Variant, str]:
        """Return each played game's revision and options, as text that is equal when they play alike."""
        folder, described = run.folder, {}
        house = run.tournament().get("house")
        for game, variant, revision, options, *_, library in run.games():
            if (game, variant) not in played:
                continue
            rules = {"rules revision": plays_like(game, revision)} | options
            rules |= {name: given for name, given in (("library", library), ("house", house)) if given}
            described[game, variant] = json.dumps(rules, sort_keys=True)
            first_folder, known = self.rules.setdefault(game, (folder, []))
            if first_folder == folder:
                known.append(rules)
            elif rules not in known:
                first = known[0]
                clash = f"{first_folder} and {folder} played {game} differently: {unlike(first, rules)}."
                if not self.mix_rules:
                    raise BadInput(f"{clash} Take them apart, or pool them anyway with --mix-rules.")
                self.notes.append(clash)
        return described

    def _number_new_matches(self, seats: pd.DataFrame) -> dict[int, int]:
        """Give each of a run's matches a number in the pool, unless an earlier run holds it too."""
        lineups: dict[int, list[object]] = {}
        facts = [
            "match",
            "game",
            "rules",
            "format",
            "deal_seed",
            "repeat",
            "start",
            "state_hash",
            "seat",
            "entrant",
        ]
        for match, *seat in seats[facts].itertuples(index=False):
            lineups.setdefault(match, []).extend(seat)
        new = [match for match, lineup in lineups.items() if tuple(lineup) not in self.fingerprints]
        self.fingerprints.update(tuple(lineup) for lineup in lineups.values())
        self.repeated += len(lineups) - len(new)
        taken = sum(earlier["match"].nunique() for earlier in self.seats)
        return {match: number for number, match in enumerate(new, taken)}


def _faults(matches: list[StoredMatch]) -> Iterator[str]:
    for match in {(match.game, match.variant): match for match in matches}.values():
        if fault := scoring_fault(match.game, match.revision, match.options):
            yield f"{match.game} has a known scoring fault, so don't rely on its results. {fault}"


def _read_seats(run: Run, matches: list[StoredMatch], with_house: bool) -> pd.DataFrame:
    spend = run.spend_by_seat()
    rows = [
        (
            *(
                match.id,
                match.game,
                match.variant,
                match.format,
                match.deal_seed,
                match.repeat,
                match.state_hash,
            ),
            *(*block_and_start(match), match.rules.rated_against, match.revision),
            *seat._replace(role=seat.role or "player"),
            *spend.get((match.id, seat.seat), Spend()),
        )
        for match in matches
        for seat in match.seats
        if seat.kind != "house" or (with_house and match.format == "round-robin")
    ]
    return pd.DataFrame(rows, columns=[*_MATCH_FACTS, *SeatRow._fields, *Spend._fields])


def block_and_start(match: StoredMatch) -> tuple[str, str]:
    """Return a match's block of evidence, and a label for where it began if that was not the deal.

    Forks of one deal are one block. Each seed of a position is a block, as a deal's is.
    """
    deal = f"{match.game} {match.deal_seed}"
    if not (timeline := match.timeline):
        return deal, ""
    entry = timeline.handovers[timeline.entry]
    start = f"{match.variant} {entry.stop} {entry.seasons} {entry.reseed}"
    return deal if timeline.seat is None else f"{deal} {start}", start


def _renumber(frame: pd.DataFrame, numbers: dict[int, int]) -> pd.DataFrame:
    kept = frame[frame["match"].isin(numbers)]
    return kept.assign(match=kept["match"].map(numbers))


def _stack(parts: list[pd.DataFrame]) -> pd.DataFrame:
    # An empty part has no column types, and would take away those of the others.
    return pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
