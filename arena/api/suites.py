"""Playing a suite.

The scores are imported only when they are needed, so that pandas and SciPy load after the file is checked.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from arena.api.tournaments import play_to_the_end
from arena.engine.errors import BadInput
from arena.experiments.bench import load_bench, load_suite, references_alone
from arena.formats.wording import listing
from arena.tournaments.config.suite import DEFAULT_SUITE, REFERENCES
from arena.tournaments.config.tournament import Tournament, TournamentSource
from arena.tournaments.event_loop import outside_event_loop
from arena.tournaments.runtime.launch import BackendName, check_backend, default_folder
from arena.tournaments.runtime.progress import Monitor, RunIncomplete
from arena.tournaments.schedule.changes import check_changes
from arena.tournaments.schedule.salts import salt_of, with_salt
from arena.tournaments.store.database import check_folder
from arena.tournaments.store.reader import open_run
from arena.tournaments.store.writer import write_run
from arena.tournaments.stored_names import DATABASE

if TYPE_CHECKING:
    import pandas as pd

    from arena.ratings import SuiteReport

_MOST_DRAWS = 8


def bench(
    entrants: TournamentSource,
    suite: str | Path = DEFAULT_SUITE,
    out: str | Path | None = None,
    *,
    backend: BackendName = "ray",
    address: str | None = None,
    monitor: Monitor | None = None,
) -> pd.DataFrame:
    """Play a suite, or resume it, and return each entrant's score. Random play is 0, and the best script 100.

    Args:
        entrants: A TOML file or a dictionary, with `entrants` and, if wanted, `budget_usd`.
        suite: The name of a shipped suite, or a suite file.
        out: The run's folder. By default it is `runs/NAME-SUITE`.
        backend: As for `run`.
        address: As for `run`.
        monitor: As for `run`. It hears the estimated cost, as news, before anything is played.

    Returns:
        A row for each entrant, best first, with its `score` from `low` to `high`, the same three for each
        skill, its `tokens`, `cost_usd` and `flags`. Its `attrs` has the `suite`, the `notes`, the run's
        `folder`, and each entrant's result file in `files`.

    Raises:
        BadInput: The file or the suite is not valid, or the folder holds another run.
        RunIncomplete: An entrant paused, or a match failed. The same call resumes the run.
    """
    check_backend(backend, address)
    tournament, monitor = load_bench(entrants, loaded := load_suite(suite)), monitor or Monitor()
    folder = default_folder(f"{tournament.file.name}-{loaded.name}") if out is None else Path(out)
    report, files = play_suite(tournament, folder, backend, address, monitor)
    monitor.rated(report)
    table = report.scores()
    table.attrs.update(folder=str(folder), files={name: str(path) for name, path in files.items()})
    return table


def play_suite(
    tournament: Tournament, folder: Path, backend: BackendName, address: str | None, monitor: Monitor
) -> tuple[SuiteReport, dict[str, Path]]:
    """Say the cost, play what is left, and write the result files. Return the results and their files."""
    from arena.ratings.suites.runs import check_scale

    tournament = with_salt(tournament, folder)
    played = _have_played(tournament, folder)
    if new := [name for name in tournament.hosted if name not in played]:
        # On a cluster the keys and the weights may be only on its nodes.
        outside_event_loop(lambda: _say_cost(tournament, new, folder, monitor, offline=address is not None))
    if tournament.outsiders and not salt_of(folder):
        tournament = _with_usable_salt(tournament, backend, address, monitor)
    if played <= REFERENCES.keys():
        # They go first, so that a task with no scale is refused before it is paid for.
        monitor.news("The two references play first, to set the scale.")
        play_to_the_end(references_alone(tournament), folder, backend, address, monitor)
        check_scale(folder)
        monitor.news("The entrants play next.")
    try:
        play_to_the_end(tournament, folder, backend, address, monitor)
    except RunIncomplete:
        # Those that have finished need not wait for the one that paused.
        with suppress(BadInput):
            _write_results(folder)
        raise
    return _write_results(folder)


def _with_usable_salt(
    tournament: Tournament, backend: BackendName, address: str | None, monitor: Monitor
) -> Tournament:
    """Draw salts until the fresh deals of every task make a scale. A run can't change its salt later."""
    from arena.ratings.suites.runs import check_scale, has_fresh_scale

    monitor.news("Trying the references on fresh deals.")
    for _ in range(_MOST_DRAWS):
        tournament = with_salt(replace(tournament, salt=None), None)
        with TemporaryDirectory(prefix="arena-draw-") as folder:
            play_to_the_end(references_alone(tournament), Path(folder), backend, address, Monitor())
            check_scale(Path(folder))
            if has_fresh_scale(Path(folder)):
                return tournament
        monitor.news("By chance, the fresh deals of a task make no scale. Drawing them again.")
    raise BadInput(
        f"In {_MOST_DRAWS} draws of fresh deals, `random` always matched the best anchor on some task. "
        "Give the tasks more deals."
    )


def _have_played(tournament: Tournament, folder: Path) -> set[str]:
    """Return who has played in the folder's run. Refuse what can be refused before a trial is paid for."""
    from arena.ratings.suites.runs import check_scale

    check_folder(folder)
    tournament.check_hidden(folder)
    if not (folder / DATABASE).exists():
        return set()
    with open_run(folder) as run:
        check_changes(run, tournament)
        played = set(run.have_played())
    # Anyone else has played only after the scale was checked.
    if played == REFERENCES.keys():
        check_scale(folder)
    return played


def _say_cost(
    tournament: Tournament, new: list[str], folder: Path, monitor: Monitor, *, offline: bool
) -> None:
    """Say what the `new` entrants will cost. Unless `offline`, try them first, at the run's expense."""
    from arena.experiments.estimates.check import check_tournament, cost_in_words

    newcomers = replace(tournament, waiting=frozenset(tournament.entrants.keys() - set(new)))
    if offline:
        found = check_tournament(newcomers, offline=True)
    else:
        tournament.check_models(new)
        monitor.news(f"Trying {listing(new)}, for the estimate.")
        with write_run(folder) as run:
            found = check_tournament(newcomers, offline=False, run=run)
    monitor.news(cost_in_words(found.entrants))
    for row in found.entrants[found.entrants["ok"].eq(False)].to_dict("records"):
        monitor.warning(f"{row['entrant']} failed its trial: {row['trial']}")
    for warning in found.warnings:
        if warning not in tournament.advice():
            monitor.warning(warning)


def _write_results(folder: Path) -> tuple[SuiteReport, dict[str, Path]]:
    from arena.ratings import suite_report

    report = suite_report(folder)
    return report, {name: result.write(folder) for name, result in report.results.items()}
