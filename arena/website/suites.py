"""The site of a suite's results: their scores, their profiles side by side, and each entrant's deals."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from statistics import fmean

from arena.engine import BadInput
from arena.formats.tables import records
from arena.ratings import SuiteReport
from arena.ratings.suites.scoring import HIGHEST, LOWEST
from arena.results.disclosure import for_readers
from arena.tournaments.code_version import release
from arena.tournaments.store.reader import open_run
from arena.website.addresses import published_matches
from arena.website.charts import MOST_DRAWN, linear_axis
from arena.website.contents import Contents
from arena.website.downloads import add_download, add_table
from arena.website.folder import staged
from arena.website.leaderboard import Row, colours_of
from arena.website.matches import add_matches
from arena.website.pages import Site


@contextmanager
def building_suite(
    report: SuiteReport, contents: Contents, folder: Path, warn: Callable[[str], None]
) -> Iterator[Site]:
    """Give the caller a suite's site to add more files to, and then publish it in a folder."""
    with open_suite_site(report, contents) as site:
        yield site
        with staged(folder, warn, withholds=contents.disclosure.withholds_anything) as stage:
            site.write(stage)


@contextmanager
def open_suite_site(report: SuiteReport, contents: Contents) -> Iterator[Site]:
    """Give the site of a suite's results. Its files can be rendered until the block ends.

    The runs of `contents` are those of the results that came with theirs, and give the pages of matches.
    """
    if not report.results:
        raise BadInput(
            " ".join(["No entrant has finished the suite, so there is nothing to publish.", *report.notes])
        )
    rows = records(report.scores())
    colours = colours_of(rows)
    with ExitStack() as stack:
        runs = [
            stack.enter_context(open_run(each, contents.settings.names_in(each))) for each in contents.runs
        ]
        matches = [each.match for each in published_matches(runs, contents)]
        site = Site(
            contents.profiles,
            site_title=contents.title or report.suite,
            navigation={"index": "Leaderboard"} | ({"matches": "Matches"} if matches else {}),
            colours=colours,
            today=str(date.today()),
            version=release(),
            report=report,
            limits=(LOWEST, HIGHEST),
        )
        _add_front(site, report, rows)
        played = {seat.entrant for match in matches for seat in match.entrants}
        for row in rows:
            _add_entrant(site, report, row, list(colours)[:MOST_DRAWN], has_matches=row["entrant"] in played)
        if matches:
            # The references have matches, but no pages of their own.
            add_matches(site, matches, dict.fromkeys(played, "c11") | colours, contents.disclosure)
        site.add_static_files()
        yield site


def _add_front(site: Site, report: SuiteReport, rows: list[Row]) -> None:
    ends = [row[f"{skill}_{end}"] for row in rows for skill in report.skills for end in ("low", "high")]
    site.add_page(
        "index.html",
        "suite.html",
        rows=rows,
        drawn=rows[:MOST_DRAWN],
        axis=linear_axis([0, 100, *(row[end] for row in rows for end in ("low", "high"))]),
        # One for all skills, so that their panels compare.
        skill_axis=linear_axis([0, 100, *ends]),
        notes=list(map(for_readers, report.notes)),
    )
    add_table(site, "scores", report.scores())
    add_table(site, "deals", report.deals())


def _add_entrant(site: Site, report: SuiteReport, row: Row, rivals: list[str], *, has_matches: bool) -> None:
    name = row["entrant"]
    result, file = report.results[name], f"results/{site.entrant_id(name)}.json"
    tasks = [
        {"measure": each, **result.figure(each.skill, each.task)._asdict()}
        | {key: fmean(getattr(each, key)) for key in ("own", "random", "best")}
        for each in result.measures
    ]
    site.add_page(
        site.entrant_page(name),
        "suite_entrant.html",
        row=row,
        result=result,
        file=file,
        tasks=tasks,
        axis=linear_axis([0, 100, *(task[end] for task in tasks for end in ("low", "high"))]),
        gaps=[(other, report.lead(name, other)) for other in rivals if other != name],
        has_matches=has_matches,
    )
    add_download(site, file, result.to_text)
