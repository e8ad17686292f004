"""A board file with its runs opened, and those of other teams verified."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from arena.engine.errors import BadInput, blaming, quote, suggest
from arena.ratings.reporting import Reports
from arena.ratings.settings import Settings
from arena.ratings.suites.reporting import are_of_a_suite
from arena.results.disclosure import differences_in_public
from arena.results.vetting import vet
from arena.tournaments.config.names import check_distinct
from arena.tournaments.store.foreign import copy_foreign_run
from arena.tournaments.store.reader import open_run
from arena.website.boards.file import BoardFile, RunEntry, read_board_file
from arena.website.boards.worlds import Worlds


@dataclass(frozen=True, eq=False)
class BoardRun:
    """One run of a board, with its entry in the file and what was read from it."""

    entry: RunEntry
    # For another team's run, the verified copy.
    folder: Path
    date: dt.date
    # As they are shown.
    entrants: frozenset[str]
    anchors: dict[str, str]
    worlds: Worlds
    begun: str
    unplayed_matches: int
    # By their names in the run, as it stores them.
    set_ups: dict[str, dict[str, Any]]

    @property
    def is_retired(self) -> bool:
        return self.entry.retired is not None and self.entry.retired <= dt.date.today()

    @property
    def is_founding(self) -> bool:
        """Whether it is the board's own, and sets worlds for newcomers."""
        return not (self.entry.entered or self.entry.source)

    def covers(self, other: "BoardRun") -> bool:
        """Tell whether it has played all the other's worlds to their end."""
        return self.worlds.include(other.worlds) and not self.unplayed_matches


@dataclass(frozen=True)
class Board:
    path: Path
    file: BoardFile
    # In the file's order.
    runs: list[BoardRun]

    def shown(self, name: str) -> str:
        return self.file.shown_names().get(name, name)

    @property
    def settings(self) -> Settings:
        file = self.file
        renames = {run.folder: file.shown_names(run.entry) for run in self.runs}
        rules = file.basis, file.score, file.mix_rules
        return Settings(file.prior, self.shown(file.anchor), None, *rules, renames, fixed_unit=True)

    @cached_property
    def reports(self) -> Reports:
        """The maker of its reports, which all its tables share."""
        return Reports(self.settings)


@contextmanager
def open_board(path: Path) -> Iterator[Board]:
    """Read a board file, open and check its runs, and give the board until the block ends."""
    file = read_board_file(path)
    with TemporaryDirectory() as copies:
        runs: dict[Path, BoardRun] = {}
        for number, entry in enumerate(file.runs):
            folder = entry.folder(path)
            with blaming(
                f"{path}: the run {entry.path}" + (f", from {entry.source}" if entry.source else "")
            ):
                if folder.resolve() in runs:
                    raise BadInput("it is listed twice.")
                copy = Path(copies, str(number), folder.resolve().name)
                runs[folder.resolve()] = _read_run(file, entry, folder, copy)
        board = Board(path, file, list(runs.values()))
        with blaming(str(path)):
            _check_anchor(board)
            check_distinct(
                sorted({name for run in board.runs for name in run.entrants}), file.shown_names().values()
            )
            for run in board.runs:
                with blaming(f"the run {run.entry.path}"):
                    _check_among_others(run, board.runs)
        yield board


def _read_run(file: BoardFile, entry: RunEntry, folder: Path, copy: Path) -> BoardRun:
    if entry.source:
        copy_foreign_run(folder, copy)
        vet(folder := copy)
    if are_of_a_suite([folder]):
        raise BadInput("it is of a suite, so it belongs on a board that has the key `suite`.")
    with open_run(folder, file.shown_names(entry)) as run:
        entrants = run.entrants()
        if len(entrants) < len(run.tournament()["entrants"]):
            raise BadInput("two of its entrants have one name on this board.")
        if not run.deals():
            raise BadInput("none of its matches has finished.")
        date = entry.date or dt.date.fromisoformat(run.meta("created")[:10])
        set_ups = {each["name"]: each for each in run.tournament()["entrants"]}
        for name in entry.names.keys() - set_ups.keys():
            raise BadInput(f"names: it has no entrant {quote(name)}. {suggest(name, set_ups)}")
        played = Worlds.of(run), run.meta("created"), run.unplayed()
        return BoardRun(entry, folder, date, frozenset(entrants), run.anchors(), *played, set_ups)


def _check_anchor(board: Board) -> None:
    anchors = {name for run in board.runs if run.is_founding for name in run.anchors}
    if board.shown(board.file.anchor) not in anchors:
        advice = suggest(board.file.anchor, anchors) if anchors else 'Play one, such as agent = "heuristic".'
        raise BadInput(
            f"anchor: {quote(board.file.anchor)} is not a scripted entrant of the board's own runs, and "
            f"only a script stays the same for years. {advice}"
        )


def _check_among_others(run: BoardRun, runs: list[BoardRun]) -> None:
    for other in runs:
        for name in sorted(run.entrants & other.entrants):
            if run.anchors.get(name) != other.anchors.get(name):
                raise BadInput(f"its {quote(name)} is not the one that {other.entry.path} has.")
            if name not in run.anchors and run.entry.source not in (None, other.entry.source):
                raise BadInput(
                    f"{quote(name)} is on the board already, from {other.entry.path}. Another team's entrant "
                    "needs a name of its own."
                )
        for name in sorted(
            run.set_ups.keys() & other.set_ups.keys() - run.entry.names.keys() - other.entry.names.keys()
        ):
            if differences := differences_in_public(run.set_ups[name], other.set_ups[name]):
                raise BadInput(
                    f"its {quote(name)} is not the same agent as in {other.entry.path}: {differences}. "
                    f"Rename it, with this under the run: names = {{ {name!r} = {f'{name}-old'!r} }}"
                )
    founders = [each for each in runs if each is not run and each.is_founding]
    earlier = [each for each in founders if (each.date, runs.index(each)) < (run.date, runs.index(run))]
    is_one_newcomer = len(run.entrants - run.anchors.keys()) == 1
    is_unsaid = is_one_newcomer and "entered" not in run.entry.model_fields_set
    if is_unsaid and any(each.worlds.were_just(run.worlds, run.begun) for each in earlier):
        raise BadInput(
            "it adds one entrant on the worlds of an earlier run. Say `entered = true` to place that "
            "entrant without moving the others, or `entered = false` to rate all together."
        )
    if run.entry.source:
        _check_submitted(run, founders)


def _check_submitted(run: BoardRun, founders: list[BoardRun]) -> None:
    """Refuse another team's run unless it played what the board set, so that it could pick nothing."""
    played = [each for each in founders if each.worlds.were_just(run.worlds, run.begun)]
    if not played:
        raise BadInput(
            "it did not play all the worlds of one of the board's own runs, and only those: the same games, "
            "options and seeds. A team that picks its seeds can pick lucky ones. Have it use `arena enter`."
        )
    for name in sorted(run.anchors.keys() - {name for each in founders for name in each.anchors}):
        raise BadInput(
            f"its {quote(name)} is our own script {quote(run.anchors[name])}, and no anchor of the board."
        )
    if run.worlds.has_rivals and not any(each.anchors == run.anchors for each in played):
        raise BadInput("it did not meet all the anchors of the run whose worlds it played.")
