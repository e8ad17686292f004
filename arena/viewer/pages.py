"""Renders each of the viewer's pages on request. No run stays open between two requests."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from arena.engine.errors import BadInput, quote
from arena.formats.safe import slug
from arena.formats.wording import count, duration
from arena.ratings.settings import Settings
from arena.results.disclosure import Disclosure
from arena.results.waiting import read_waits
from arena.tournaments.code_version import release
from arena.tournaments.store.database import is_playing, shown_status
from arena.tournaments.store.live import read_live
from arena.tournaments.store.reader import Run, open_run
from arena.viewer.addresses import shown_name
from arena.viewer.asking import BadRequest
from arena.viewer.comparing import compare
from arena.viewer.front import Watch
from arena.viewer.navigation import as_live
from arena.viewer.rating import is_of_one_match
from arena.viewer.scratch import JobName, Scratch
from arena.viewer.searching import search
from arena.website.addresses import published_matches
from arena.website.contents import Contents
from arena.website.leaderboard import colours_of
from arena.website.matches import add_match
from arena.website.pages import Site

_TEMPLATES = Path(__file__).with_name("templates")
# Nothing that fits this can lead out of the site's folder.
_PLAIN_PATH = re.compile(r"([a-z]{1,20}/)?[a-z0-9][a-z0-9.-]{0,99}")
_TO_THE_OWNER = Disclosure(tracebacks=True)
_RATED_PAGES = ("index.html", "behaviour.html", "matches.html", "method.html")


class Page(NamedTuple):
    text: str
    status: HTTPStatus = HTTPStatus.OK


class _Found(NamedTuple):
    """The match at an address: its run's number, its name there, and the name that its page gives it."""

    run: int
    name: str
    shown: str


class LivePages:
    """The pages of some runs. Only one thread may ask for them."""

    def __init__(
        self, folders: Sequence[Path], scratch: Scratch, has_died: Callable[[JobName], bool]
    ) -> None:
        self._folders, self._scratch, self._has_died = folders, scratch, has_died
        self._contents = Contents({folder: {} for folder in folders}, Settings())
        self._labels = list(self._contents.labels.values())
        self._watches = [Watch(at, folder, self._labels[at]) for at, folder in enumerate(folders)]
        self._own_pages = {
            "live.html": self._live,
            "search.html": self._search,
            "compare.html": self._compare,
        }
        self._found: dict[str, _Found] = {}
        self._site = Site(
            site_title=" + ".join(self._labels),
            colours={},
            version=release(),
            templates=_TEMPLATES.as_posix(),
            labels=self._labels,
            count=count,
            duration=duration,
            link=lambda asked, **changes: f"?{urlencode({**asked, **changes})}",
            **as_live({"index": "Leaderboard"}),
        )

    def render(self, path: str, asked: Mapping[str, str]) -> Page:
        """Return the file at a path of the site, or a page that says why there is none."""
        try:
            self._refresh()
            if is_of_one_match(path):
                return self._of_a_match(path)
            if own := self._own_pages.get(path):
                with self._runs() as runs:
                    return Page(self._own(path, path, asked=dict(asked), **own(runs, asked)))
            return self._rated(path)
        except BadRequest as error:
            return self._notice(path, "That can't be shown", str(error), HTTPStatus.BAD_REQUEST)
        except BadInput as error:
            return self._notice(path, "That can't be read", str(error), HTTPStatus.SERVICE_UNAVAILABLE)

    def _refresh(self) -> None:
        """Take the title, the links and the colours from the rated pages, once there are any."""
        with self._runs() as runs:
            self._entrants = list(dict.fromkeys(name for run in runs for name in run.entrants()))
            title = " + ".join(dict.fromkeys(run.tournament()["name"] for run in runs))
        self._rating = self._scratch.report("rating")
        rated = self._rating.get("everywhere", {})
        colours = rated.get("colours", {})
        unrated = colours_of([{"entrant": name} for name in dict.fromkeys([*colours, *self._entrants])])
        self._site.everywhere.update(
            as_live(rated.get("navigation", {"index": "Leaderboard"})),
            site_title=rated.get("site_title", title),
            colours=unrated | colours,
        )

    def _live(self, runs: list[Run], asked: Mapping[str, str]) -> dict[str, Any]:
        overviews = [watch.overview(run) for watch, run in zip(self._watches, runs, strict=True)]
        return {"runs": overviews, "is_rated": "everywhere" in self._rating}

    def _search(self, runs: list[Run], asked: Mapping[str, str]) -> dict[str, Any]:
        return search(self._scratch, self._entrants, asked) | {"problem": self._problem("indexing")}

    def _compare(self, runs: list[Run], asked: Mapping[str, str]) -> dict[str, Any]:
        return compare(runs, self._labels, asked)

    def _rated(self, path: str) -> Page:
        file = self._scratch.site / path
        if "everywhere" in self._rating and _PLAIN_PATH.fullmatch(path) and file.is_file():
            return Page(file.read_bytes().decode())
        if path not in (*_RATED_PAGES, *map(self._site.entrant_page, self._entrants)):
            return self._missing(path)
        if problem := self._problem("rating"):
            return self._notice(path, "No ratings", problem)
        if self._rating.get("is_early"):
            return self._notice(path, "No ratings yet", "This page appears when a match has finished.")
        if "everywhere" in self._rating and path not in _RATED_PAGES:
            return self._notice(path, "No ratings yet", "This page appears when the entrant has been rated.")
        return self._notice(path, "One moment", "This page is being worked out, and will appear by itself.")

    def _of_a_match(self, path: str) -> Page:
        if not (found := self._find(path.split("/")[1].removesuffix(".html"))):
            return self._missing(path)
        site, folder = self._site, self._folders[found.run]
        with open_run(folder) as run:
            if not (match := run.match(found.name)):
                return self._missing(path)
            page: dict[str, Any] = {}
            if match.status != "finished":
                page = {
                    "template": f"{_TEMPLATES.as_posix()}/match_in_play.html",
                    "status": shown_status(match.status, is_playing=is_playing(folder)),
                    "waits": read_waits(run, read_live(folder), [match]),
                    "record": match.extent(),
                }
            site.renderers.clear()
            add_match(
                site, replace(match, name=found.shown), site.everywhere["colours"], _TO_THE_OWNER, **page
            )
            return Page(site.renderers[path]()) if path in site.renderers else self._missing(path)

    def _find(self, address: str) -> _Found | None:
        """Return the match that has this name in the viewer's addresses, or else in the published ones."""
        if address not in self._found:
            with self._runs() as runs:
                for number, run in enumerate(runs):
                    names = (_Found(number, name, shown_name(number, name)) for name in run.statuses())
                    self._found |= {slug(each.shown): each for each in names}
                if address not in self._found:
                    for each in published_matches(runs, self._contents):
                        self._found.setdefault(
                            slug(each.match.name), _Found(each.run, each.own_name, each.match.name)
                        )
        return self._found.get(address)

    def _problem(self, job: JobName) -> str:
        if self._has_died(job):
            return f"The process that does the {job} has died. The terminal of `arena view` may say why."
        return str(self._scratch.report(job).get("problem", ""))

    def _missing(self, path: str) -> Page:
        return self._notice(path, "No such page", f"There is no page {quote(path)}.", HTTPStatus.NOT_FOUND)

    def _notice(self, path: str, title: str, text: str, status: HTTPStatus = HTTPStatus.OK) -> Page:
        page = self._own(path, "notice.html", title=title, text=text, own_path=path, may_change=status < 400)
        return Page(page, status)

    def _own(self, path: str, template: str, **values: Any) -> str:
        return self._site.render(path, f"{_TEMPLATES.as_posix()}/{template}", **values)

    @contextmanager
    def _runs(self) -> Iterator[list[Run]]:
        with ExitStack() as stack:
            yield [stack.enter_context(open_run(folder)) for folder in self._folders]
