"""A board of one suite's scores. No score depends on another, so such a board only lists results."""

import datetime as dt
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.engine.errors import BadInput, blaming, quote
from arena.ratings import SuiteReport
from arena.ratings.flags import FLAGS
from arena.ratings.settings import Settings
from arena.ratings.suites.reporting import add_result, read_source
from arena.ratings.suites.result import Result
from arena.results.vetting import vet
from arena.tournaments.config.names import check_distinct
from arena.tournaments.config.suite import Suite
from arena.tournaments.store.foreign import copy_foreign_run
from arena.website.boards.file import BoardFile, RunEntry
from arena.website.boards.publishing import add_badge, profile_of
from arena.website.contents import Contents, Profile
from arena.website.suites import building_suite


@dataclass
class SuiteBoard:
    file: BoardFile
    report: SuiteReport = field(default_factory=lambda: SuiteReport({}))
    profiles: dict[str, Profile] = field(default_factory=dict)
    # The folders of its runs, each with the names that its entrants are shown by.
    runs: dict[Path, dict[str, str]] = field(default_factory=dict)

    def add(self, entry: RunEntry, path: Path, suite: Suite) -> None:
        """Add the results in a run or a file."""
        found, names = read_source(path), self.file.shown_names(entry)
        for name in entry.names.keys() - found.entrants:
            raise BadInput(f"names: it has no entrant {quote(name)}.")
        self.report.notes.extend([*found.unscored.values(), *found.notes])
        for result in found.results:
            if result.suite_digest != suite.digest:
                raise BadInput(f"it is of another suite than the board's, {quote(suite.name)}.")
            name = names.get(result.entrant, result.entrant)
            flags = ["submitted" if path.is_dir() else "unverified"] if entry.source else []
            flags += ["retired"] if self.file.has_retired(name, dt.date.today()) else []
            if add_result(self.report, name, _flagged(result, flags), path) != name:
                raise BadInput(
                    f"another result is on the board as {quote(name)}. Rename this one, with this under the "
                    f"run: names = {{ {result.entrant!r} = {f'{name}-2'!r} }}"
                )
            self.profiles[name] = profile_of(self.file, name, entry.source)
        if path.is_dir():
            self.runs[path] = {name: names.get(name, name) for name in found.entrants}


def _flagged(result: Result, flags: list[str]) -> Result:
    return result.model_copy(update={"flags": [flag for flag in FLAGS if flag in (*result.flags, *flags)]})


@contextmanager
def open_suite_board(path: Path, file: BoardFile, suite: Suite) -> Iterator[SuiteBoard]:
    """Read a board's results, verify the runs of other teams, and give the board until the block ends."""
    board = SuiteBoard(file)
    with TemporaryDirectory() as copies:
        for number, entry in enumerate(file.runs):
            source = entry.folder(path)
            with blaming(f"{path}: the run {entry.path}"):
                if entry.source and source.is_dir():
                    copy_foreign_run(source, copy := Path(copies, str(number), source.resolve().name))
                    vet(source := copy)
                board.add(entry, source, suite)
        with blaming(str(path)):
            check_distinct(board.report.results)
        yield board


def publish_suite_board(
    board: SuiteBoard,
    folder: Path,
    title: str | None,
    warn: Callable[[str], None],
    *,
    seeds: bool,
    transcripts: bool,
) -> None:
    """Write a board's site. Whatever either the file or the caller withholds is withheld."""
    file, title = board.file, title or board.file.title
    for id in (id for id in file.entrants if file.shown_names()[id] not in board.profiles):
        warn(f"No run of the board has an entrant {quote(id)}, so it is left out.")
    shown = seeds and file.seeds, transcripts and file.transcripts
    runs = {run: dict[str, str]() for run in board.runs}
    contents = Contents(runs, Settings(renames=board.runs), title, *shown, profiles=board.profiles)
    with building_suite(board.report, contents, folder, warn) as site:
        for name, score, flags in board.report.scores()[["entrant", "score", "flags"]].to_numpy():
            value = f"{score:z.1f} on {board.report.suite}"
            add_badge(site, name, board.profiles[name], title, value, is_ranked="retired" not in flags)
