"""Entering a newcomer on a board."""

from functools import partial
from pathlib import Path

import pandas as pd

from arena.api.suites import play_suite
from arena.api.tournaments import play_to_the_end, ratings_of
from arena.engine.errors import BadInput, blaming, quote
from arena.experiments.bench import load_bench, load_suite
from arena.tournaments.config.names import check_distinct
from arena.tournaments.config.suite import REFERENCES
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.runtime.launch import BackendName, default_folder
from arena.tournaments.runtime.progress import Monitor
from arena.tournaments.store.reader import open_run
from arena.tournaments.stored_names import DATABASE
from arena.website.boards.entering import enter_newcomers
from arena.website.boards.file import BoardFile, add_entered_run, read_board_file
from arena.website.boards.suites import open_suite_board


def enter(
    board: str | Path,
    newcomer: str | Path,
    *,
    backend: BackendName = "ray",
    address: str | None = None,
    monitor: Monitor | None = None,
) -> pd.DataFrame:
    """Play newcomers on a board's worlds, or resume that, and add their runs to the board file.

    Args:
        board: The board file.
        newcomer: A TOML file with the newcomers in `entrants`. Its budgets hold for all their runs together.
        backend: As for `run`.
        address: As for `run`.
        monitor: As for `run`.

    Returns:
        The board's new ratings, or its scores on a suite. Its `attrs` has the `method` and the `notes`.

    Raises:
        RunIncomplete: A newcomer paused, or a match failed. The same call goes on.
    """
    monitor = monitor or Monitor()
    if (file := read_board_file(Path(board))).suite:
        return _enter_on_a_suite(Path(board), file, Path(newcomer), backend, address, monitor)
    play = partial(play_to_the_end, backend=backend, address=address, monitor=monitor)
    return ratings_of(enter_newcomers(Path(board), Path(newcomer), play, monitor.warning), monitor)


def _enter_on_a_suite(
    path: Path, file: BoardFile, newcomer: Path, backend: BackendName, address: str | None, monitor: Monitor
) -> pd.DataFrame:
    suite = load_suite(str(file.suite), path.parent)
    tournament = load_bench(newcomer, suite)
    folder = _folder_for(tournament, path.parent / default_folder(f"{tournament.file.name}-{suite.name}"))
    with open_suite_board(path, file, suite) as board:
        own = {
            name
            for run, names in board.runs.items()
            if run.resolve() == folder.resolve()
            for name in names.values()
        }
        others = board.report.results.keys() - own
    shown = [file.shown_names().get(name, name) for name in tournament.entrants]
    for name in (name for name in shown if name in others):
        raise BadInput(
            f"{newcomer}: {quote(name)} is on the board already. A changed model needs a new name."
        )
    with blaming(str(newcomer)):
        check_distinct([*others, *shown])
    play_suite(tournament, folder, backend, address, monitor)
    add_entered_run(path, folder)
    monitor.news(f"Added {folder} to {path}.")
    with open_suite_board(path, read_board_file(path), suite) as board:
        monitor.rated(board.report)
        return board.report.scores()


def _folder_for(tournament: Tournament, usual: Path) -> Path:
    """Return the folder of these newcomers' run. Earlier ones may have come in a file of the same name."""
    folder, number = usual, 1
    while (folder / DATABASE).exists():
        with open_run(folder) as run:
            theirs = set(run.have_played()) - REFERENCES.keys()
        if not theirs or theirs & tournament.entrants.keys():
            break
        number += 1
        folder = usual.with_name(f"{usual.name}-{number}")
    return folder
