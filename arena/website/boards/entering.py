"""The runs that put a newcomer on a board: the board's own worlds, with only anchors for rivals."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from arena.engine.errors import BadInput, blaming, quote
from arena.formats.safe import slug
from arena.formats.wording import count
from arena.ratings import Report
from arena.tournaments.config.entrants import with_playbook
from arena.tournaments.config.file import Entrant, TournamentFile
from arena.tournaments.config.identity import differences
from arena.tournaments.config.names import check_distinct
from arena.tournaments.config.toml_files import read_toml, validate
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.schedule.stored import tournament_of
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.stored_names import DATABASE
from arena.website.boards.board import Board, BoardRun, open_board
from arena.website.boards.file import add_entered_run
from arena.website.boards.table import Tables

# The keys of a newcomer's file that count. The board decides the rest.
_OWN_KEYS = ("entrants", "budget_usd", "reply_cache", "concurrent_matches")


class Entry(NamedTuple):
    tournament: Tournament
    folder: Path


def enter_newcomers(
    board_file: Path, path: Path, play: Callable[[Tournament, Path], None], say: Callable[[str], None]
) -> Report:
    """Play each newcomer in a file on the worlds that it lacks, and return the board's new ratings.

    `play` plays a run to its end, or raises. The file's budgets hold for all its newcomers' runs together.
    """
    entries, played = _plan_entries(board_file, path, say)
    for tournament, folder in entries:
        others = {each.resolve() for each in (*played, *(entry.folder for entry in entries))} - {
            folder.resolve()
        }
        play(replace(tournament, spent_elsewhere=_spent_in(others)), folder)
        add_entered_run(board_file, folder)
        say(f"Added {folder} to {board_file}.")
    with open_board(board_file) as board:
        table = _latest_table(board)
    return replace(table, scores=table.scores[:0])


def _latest_table(board: Board) -> Report:
    return Tables(board).on(max(dt.date.today(), *(run.date for run in board.runs)))


def _spent_in(folders: set[Path]) -> dict[str, float]:
    spent: dict[str, float] = defaultdict(float)
    for folder in (each for each in folders if (each / DATABASE).exists()):
        with open_run(folder) as run:
            for name, spend in run.spend().items():
                spent[name] += spend.cost_usd
    return spent


def _plan_entries(board_file: Path, path: Path, say: Callable[[str], None]) -> tuple[list[Entry], list[Path]]:
    """Return the runs that the file's newcomers have yet to play, and the folders of those that they have."""
    with blaming(str(path)):
        table = read_toml(path)
        if "runs" in table:
            raise BadInput("this is a board file. Name the board first, and then the newcomer's file.")
        own = {key: value for key, value in table.items() if key in _OWN_KEYS}
        # It lets a program play worlds that have no salt.
        own |= {"salt": False} if table.get("salt") is False else {}
        file = validate(TournamentFile, table | {"name": "newcomer", "games": ["*"]})
    if ignored := sorted(table.keys() - {"name", *own}):
        say(f"{path}: the board decides {', '.join(ignored)}, so this file's are not used.")
    entries, played = [], []
    with open_board(board_file) as board:
        worlds = list(_worlds(board))
        if not worlds:
            raise BadInput(
                f"{board_file} has no worlds for newcomers: its own runs are retired, or are self-play, "
                "forks or from positions."
            )
        # A board that has no table must say so before anything is paid for.
        _latest_table(board)
        for entrant in file.entrants:
            if board.file.has_retired(entrant.name, dt.date.today()):
                say(f"{entrant.name} is retired from the board, so it plays nothing.")
                continue
            with blaming(f"{path}: entrant {entrant.name!r}"):
                planned = list(_entries(board, worlds, entrant, own, path))
            if not planned:
                say(f"{entrant.name} is on the board already.")
            entries += planned
            name = board.shown(entrant.name)
            played += [run.folder for run in board.runs if run.entry.entered and name in run.entrants]
    return entries, played


def _worlds(board: Board) -> Iterator[BoardRun]:
    """Yield the runs whose worlds a newcomer plays, less any that an earlier one of them includes."""
    taken: list[BoardRun] = []
    for each in (run for run in board.runs if run.is_founding and not run.is_retired):
        with open_run(each.folder) as run:
            if (
                any(match.timeline for match in run.matches())
                or run.tournament().get("format") == "self-play"
            ):
                continue
        if each.unplayed_matches:
            raise BadInput(
                f"{board.path}: the run {each.entry.path} has {count(each.unplayed_matches, 'match')} "
                "still to play, and a newcomer must play all its worlds. Finish it first."
            )
        if not any(earlier.covers(each) for earlier in taken):
            taken.append(each)
            yield each


def _entries(
    board: Board, worlds: list[BoardRun], entrant: Entrant, own: dict[str, Any], path: Path
) -> Iterator[Entry]:
    name = board.shown(entrant.name)
    earlier = [run for run in board.runs if name in run.entrants]
    if not earlier:
        names = sorted({each for run in board.runs for each in run.entrants})
        check_distinct([*names, name], names)
    for world in worlds:
        folder, called = _place(board, world, entrant.name, earlier)
        with open_run(world.folder, world.entry.names) as run:
            newcomer = with_playbook(entrant.model_copy(update={"name": called}), path.parent)
            tournament = _on_the_worlds_of(run, world.worlds.deals, newcomer, own, path)
        _check_same_entrant(board, earlier, tournament, called)
        if not any(not run.entry.entered or run.covers(world) for run in earlier):
            yield Entry(tournament, folder)


def _place(board: Board, world: BoardRun, name: str, own: list[BoardRun]) -> tuple[Path, str]:
    """Return the newcomer's run on these worlds, and its name there, which may be a former one."""
    for run in own:
        is_first_part = list(world.worlds.deals)[: len(run.worlds.deals)] == list(run.worlds.deals)
        shown = board.file.shown_names(run.entry)
        if run.entry.entered and world.worlds.include(run.worlds) and is_first_part:
            return run.folder, next(
                each for each in run.set_ups if shown.get(each, each) == board.shown(name)
            )
    folder = world.folder.resolve()
    namesakes = [run for run in board.runs if run.folder.resolve().name.casefold() == folder.name.casefold()]
    number = f"-{namesakes.index(world) + 1}" if namesakes[0] is not world else ""
    return board.path.parent / "runs" / f"{slug(name)}-on-{folder.name}{number}", name


def _on_the_worlds_of(
    run: Run, deals: dict[int, int], newcomer: Entrant, own: dict[str, Any], path: Path
) -> Tournament:
    """Return the tournament in which a newcomer plays a run's worlds, alone or against its anchors."""
    with blaming(str(run.folder)):
        stored = tournament_of(run)
    for row in run.games():
        if difference := row.difference_from(stored.games[row.name]):
            raise BadInput(f"{run.folder}, {row.name}: {difference}.")
    keys = {"budget_usd": None} | own | {"name": newcomer.name, "seeds": list(deals), "entrants": [newcomer]}
    if stored.file.format != "solo":
        if not stored.anchors:
            raise BadInput(f"{run.folder} has no anchor, so nothing would link a newcomer to it.")
        anchors = [stored.entrants[name] for name in stored.anchors if name != newcomer.name]
        keys |= {"format": "gauntlet", "challengers": [newcomer.name], "entrants": [newcomer, *anchors]}
    # The run knows its deals, so its salt is not needed.
    return replace(stored, path=path, deals=deals).changed(**keys).hosting([newcomer.name], path.parent)


def _check_same_entrant(board: Board, earlier: list[BoardRun], tournament: Tournament, name: str) -> None:
    own = next(each for each in tournament.to_json()["entrants"] if each["name"] == name)
    for each in earlier:
        with open_run(each.folder, board.file.shown_names(each.entry)) as run:
            theirs = run.entrants()[board.shown(name)]
        if each.entry.source or differences(own, theirs):
            raise BadInput(
                f"{each.entry.path} has another entrant called {quote(name)}. Give this one its own name."
            )
