"""Publishing runs, or a board, as a static site."""

from os import PathLike
from pathlib import Path
from types import MappingProxyType

from arena.engine.errors import BadInput
from arena.experiments.bench import load_suite
from arena.ratings.settings import Settings
from arena.ratings.suites.reporting import are_of_a_suite, check_no_elo_settings, suite_report
from arena.results.pooling import Renames
from arena.tournaments.runtime.progress import Monitor
from arena.website.boards.file import read_board_file
from arena.website.boards.publishing import publish_board
from arena.website.boards.suites import open_suite_board, publish_suite_board
from arena.website.building import building
from arena.website.contents import Contents
from arena.website.suites import building_suite


def publish(
    *runs: str | PathLike[str],
    site: str | PathLike[str] | None = None,
    title: str | None = None,
    seeds: bool = True,
    transcripts: bool = True,
    prior: float = 1.0,
    anchor: str | None = None,
    basis: str | None = None,
    score: str | None = None,
    mix_rules: bool = False,
    renames: Renames = MappingProxyType({}),
    monitor: Monitor | None = None,
) -> Path:
    """Write a static site that works from disk or from any web host, and return its front page.

    Args:
        *runs: The folders of runs that are to be rated together, a suite's results, or one board file.
        site: The site's folder. A board file may name its own.
        title: The site's title. By default it is the tournament's name.
        seeds: Whether to show seeds and state hashes.
        transcripts: Whether to include what each seat saw, thought and did.
        prior: As for `rate`. A board file sets this and the next five itself.
        anchor: As for `rate`.
        basis: As for `rate`.
        score: As for `rate`.
        mix_rules: As for `rate`.
        renames: As for `rate`.
        monitor: As for `run`.
    """
    settings = Settings(prior, anchor, None, basis, score, mix_rules, dict(renames))
    paths, folder = [Path(run) for run in runs], None if site is None else Path(site)
    warn = (monitor or Monitor()).warning
    if any(path.suffix.lower() == ".toml" and not path.is_dir() for path in paths):
        if len(paths) > 1 or settings != Settings():
            raise BadInput(
                "A board file lists its runs and how they are rated. Give it alone, and set the rest in it."
            )
        if not (file := read_board_file(paths[0])).suite:
            return publish_board(paths[0], folder, title, warn, seeds=seeds, transcripts=transcripts)
        folder = folder or paths[0].parent / Path(file.site).expanduser()
        with open_suite_board(paths[0], file, load_suite(file.suite, paths[0].parent)) as board:
            publish_suite_board(board, folder, title, warn, seeds=seeds, transcripts=transcripts)
        return folder / "index.html"
    if folder is None:
        raise BadInput("Say where to write the site, with --site FOLDER, or `site=` in Python.")
    if are_of_a_suite(paths):
        check_no_elo_settings(settings)
        report = suite_report(*paths, renames=renames)
        with_matches = {path: dict[str, str]() for path in paths if path.is_dir()}
        contents = Contents(with_matches, Settings(renames=report.names), title, seeds, transcripts)
        with building_suite(report, contents, folder, warn):
            return folder / "index.html"
    with building(Contents({path: {} for path in paths}, settings, title, seeds, transcripts), folder, warn):
        return folder / "index.html"
