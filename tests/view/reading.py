"""Reads the viewer's pages without its server, and does its jobs only when a test asks."""

import html
import re
from pathlib import Path
from tempfile import mkdtemp

from arena.tournaments.store.search_index import create_index
from arena.viewer.indexing import Indexer
from arena.viewer.pages import LivePages
from arena.viewer.rating import Rater
from arena.viewer.scratch import Scratch


class Viewer:
    def __init__(self, tmp_path, *folders):
        scratch = Scratch(Path(mkdtemp(dir=tmp_path)))
        create_index(scratch.index)
        self.indexer, self.rater = Indexer(scratch, folders), Rater(scratch, folders)
        self._pages = LivePages(folders, scratch, lambda job: False)

    def index(self):
        while not self.indexer.step():
            pass
        return self

    def get(self, path, status=200, **asked):
        page = self._pages.render(path, {name: str(value) for name, value in asked.items()})
        assert page.status == status, text_of(page.text)
        return page.text

    def text(self, path, status=200, **asked):
        return text_of(self.get(path, status, **asked))

    def hits(self, **asked):
        """Return each hit's address and its text."""
        items = re.findall(r"<li>(.*?)</li>", self.get("search.html", **asked), re.DOTALL)
        return [(links_in(item, "matches/")[0], text_of(item)) for item in items]


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page.rpartition("<main>")[2])).split())


def links_in(page, start=""):
    return [html.unescape(link) for link in re.findall(rf'href="({re.escape(start)}[^"]*)"', page)]
