"""Writes the site's pages that need ratings, as `arena publish` would, whenever a match has ended."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from arena.engine.errors import BadInput
from arena.tournaments.store.reader import open_run
from arena.tournaments.stored_names import DATABASE
from arena.viewer.navigation import as_live
from arena.viewer.scratch import Scratch

if TYPE_CHECKING:
    from arena.website.pages import Site

_APART = " `arena view` takes no rating options, so view these runs one at a time to see their ratings."


class Rater:
    def __init__(self, scratch: Scratch, folders: Sequence[Path]) -> None:
        self._scratch, self._folders = scratch, folders
        self._rated: object = None

    def step(self) -> bool:
        """Write the pages anew if what they come from has changed. It has then always caught up."""
        # Forgotten meanwhile, so that the pages come back after a run could not be read.
        rated, self._rated, statuses = self._rated, None, []
        for folder in self._folders:
            with open_run(folder) as run:
                statuses.append(run.statuses())
        # A judge's labels and the reviews are in databases of their own.
        beside = (path for folder in self._folders for path in folder.glob("*.sqlite"))
        sources = statuses, {path: path.stat().st_mtime for path in beside if path.name != DATABASE}
        if not any("finished" in each.values() for each in statuses):
            self._scratch.write_report("rating", is_early=True)
        elif sources != rated:
            try:
                self._write_site()
            except BadInput as error:
                self._scratch.write_report("rating", problem=f"{error}{_APART if self._folders[1:] else ''}")
        self._rated = sources
        return True

    def _write_site(self) -> None:
        with self._open_site() as site:
            shared = {name: site.everywhere[name] for name in ("site_title", "colours", "navigation")}
            site.everywhere.update(as_live(shared["navigation"]))
            for path, render in site.renderers.items():
                if not (path.startswith("static/") or is_of_one_match(path)):
                    self._scratch.write(self._scratch.site / path, render())
                # The leaderboard comes first, and needn't wait for the analyses.
                if path == "index.html":
                    self._scratch.write_report("rating", everywhere=shared)

    def _open_site(self) -> AbstractContextManager["Site"]:
        # Imported only now, since they load pandas and SciPy, and the indexer has no use for those.
        from arena.ratings.settings import Settings
        from arena.ratings.suites.reporting import are_of_a_suite, suite_report
        from arena.website.building import open_site
        from arena.website.contents import Contents
        from arena.website.suites import open_suite_site

        runs = {folder: dict[str, str]() for folder in self._folders}
        if not are_of_a_suite(self._folders):
            return open_site(Contents(runs, Settings()))
        report = suite_report(*self._folders)
        return open_suite_site(report, Contents(runs, Settings(renames=report.names)))


def is_of_one_match(path: str) -> bool:
    """Return whether a path is of a match's page or transcripts, which the server renders on request."""
    return path.startswith("transcripts/") or (path.startswith("matches/") and path.endswith(".html"))
