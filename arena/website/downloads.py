"""The site's figures as files."""

from collections.abc import Callable
from functools import partial
from io import StringIO
from typing import Literal

import pandas as pd

from arena.ratings import Report
from arena.ratings.render import render
from arena.tables.writers import write_data
from arena.tournaments.store.stored_match import StoredMatch
from arena.website.pages import Site

_RESULT_COLUMNS = ("seat", "entrant", "role", "score", "status", "stops", "refused_calls", "defaulted_stops")
DOWNLOADS = {
    "ratings": "Ratings",
    "scores": "Scores, conduct and cost",
    "head-to-head": "Head to head",
    "results": "Every seat's result",
}


def add_downloads(site: Site, report: Report, matches: list[StoredMatch]) -> None:
    """Add each table as CSV and as JSON, and the ratings as Markdown."""
    tables = report.ratings, report.scores, report.head_to_head(), _results(matches)
    for name, table in zip(DOWNLOADS, tables, strict=True):
        add_table(site, name, table)
    add_download(site, "data/ratings.md", lambda: render(report, "md") + "\n")


def add_table(site: Site, name: str, table: pd.DataFrame) -> None:
    site.renderers[f"data/{name}.csv"] = partial(_as_text, table, "csv")
    add_download(site, f"data/{name}.json", partial(_as_text, table, "json"))


def add_download(site: Site, path: str, text: Callable[[], str]) -> None:
    """Add a file, and a copy for site.js to save, since from disk a browser would show it instead."""
    site.renderers[path] = text
    site.add_script(f"{path}.js", text)


def _as_text(table: pd.DataFrame, format: Literal["csv", "json"]) -> str:
    file = StringIO(newline="")
    write_data(table, format, file)
    return file.getvalue()


def _results(matches: list[StoredMatch]) -> pd.DataFrame:
    return pd.DataFrame(
        [
            (
                match.name,
                match.game,
                match.seed,
                *(getattr(seat, "own_score" if c == "score" else c) for c in _RESULT_COLUMNS),
            )
            for match in matches
            for seat in match.seats
        ],
        columns=["match", "game", "seed", *_RESULT_COLUMNS],
    )
