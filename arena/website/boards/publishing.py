"""A board's site: the usual pages, with its history, its badges and a file for other programs."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from arena.engine.errors import quote
from arena.formats.safe import slug
from arena.formats.tables import records
from arena.ratings import Report
from arena.ratings.flags import UNRANKED
from arena.ratings.settings import Split
from arena.website.boards.board import Board, BoardRun, open_board
from arena.website.boards.file import BoardFile, EntrantEntry
from arena.website.boards.history import Day, read_history
from arena.website.boards.table import Tables
from arena.website.building import building
from arena.website.contents import Contents, Profile
from arena.website.downloads import add_download
from arena.website.leaderboard import Row, make_leaderboard
from arena.website.pages import Site

# Of board.json. Keys may be added under one number, but none is removed or changes its meaning.
JSON_FORMAT = 1
_FIGURES = ("rank", "elo", "low", "high", "best_rank", "worst_rank", "group", "season_elo")
_LONGEST_LABEL = 40
# A name that can be a file's as it stands, such as openai/GPT-5.4.
_PLAIN_PATH = re.compile(r"(?!.*\.svg/)\w[\w.+@ -]*(?:(?<![. ])/\w[\w.+@ -]*)*", re.ASCII)


def publish_board(
    path: Path,
    folder: Path | None,
    title: str | None,
    warn: Callable[[str], None],
    *,
    seeds: bool,
    transcripts: bool,
) -> Path:
    """Write a board's site, and return its front page.

    Whatever either the file or the caller withholds is withheld.
    """
    with open_board(path) as board:
        file, days, profiles = board.file, read_history(board), _profiles(board)
        for id in (id for id in file.entrants if board.shown(id) not in profiles):
            warn(f"{path}: no run has an entrant {quote(id)}, so it is left out.")
        secret = [run for run in board.runs if run.entry.secret and not run.is_retired]
        contents = Contents(
            {run.folder: _provenance(run) for run in board.runs},
            board.settings,
            title or file.title,
            seeds and file.seeds,
            transcripts and file.transcripts,
            frozenset(deal for run in secret for deal in run.worlds.deals.values()),
            profiles,
            partial(_table_today, board, days[-1]),
        )
        folder = folder or path.parent / Path(file.site).expanduser()
        with building(contents, folder, warn) as site:
            _add_history(site, days)
            _add_entrants(site, title or file.title, profiles, days[-1])
            _add_json(site, contents, days)
    return folder / "index.html"


def _table_today(board: Board, today: Day, by: Split | None, where: Mapping[str, str]) -> Report:
    return Tables(board, by, where).on(today.date) if by or where else today.table


def _profiles(board: Board) -> dict[str, Profile]:
    profiles: dict[str, Profile] = {}
    for run in board.runs:
        for name in run.entrants - profiles.keys():
            profiles[name] = profile_of(board.file, name, None if name in run.anchors else run.entry.source)
    return profiles


def profile_of(file: BoardFile, name: str, source: str | None) -> Profile:
    """Return what a board file says of the entrant that it shows under this name."""
    id = next((id for id in file.entrants if file.shown_names()[id] == name), name)
    entry = file.entrants.get(id, EntrantEntry())
    released, retired = (date.isoformat() if date else None for date in (entry.released, entry.retired))
    return Profile(id, entry.maker, entry.link, released, tuple(entry.former_names), retired, source)


def _provenance(run: BoardRun) -> dict[str, str]:
    source = run.entry.source
    return {
        "Source": f"{source}. Every match was replayed here, the anchors' moves included" if source else "",
        "On the board since": str(run.date),
        "Seeds retired": str(run.entry.retired) if run.is_retired else "",
    }


def _add_history(site: Site, days: list[Day]) -> None:
    site.add_page("history.html", "history.html", days=days)
    for day in days:
        ratings = day.table.ratings
        site.add_page(
            f"history/{day.date}.html",
            "day.html",
            day=day,
            board=make_leaderboard("", ratings, ratings[["entrant"]]),
        )


def _add_entrants(site: Site, title: str, profiles: dict[str, Profile], today: Day) -> None:
    rows = {row["entrant"]: row for row in records(today.table.ratings)}
    for name, profile in profiles.items():
        row = rows.get(name)
        value = (
            "not rated"
            if row is None
            else f"{row['elo']:z.0f} Elo, " + (f"#{row['rank']}" if row["rank"] else _why_unranked(row))
        )
        add_badge(site, name, profile, title, value, is_ranked=bool(row and row["rank"]))


def add_badge(site: Site, name: str, profile: Profile, title: str, value: str, *, is_ranked: bool) -> None:
    """Add an entrant's badge, and keep the links to its former names' pages and badges working."""
    for id in (profile.id, *profile.former_names):
        for file in {slug(id), *([id] if _PLAIN_PATH.fullmatch(id) else [])}:
            label = title[:_LONGEST_LABEL]
            site.add_page(f"badges/{file}.svg", "badge.svg", label=label, value=value, is_ranked=is_ranked)
        if id != profile.id:
            site.add_redirect(f"entrants/{slug(id)}.html", site.entrant_page(name), name)


def _why_unranked(row: Row) -> str:
    return max(UNRANKED.intersection(row["flags"].split()))


def _add_json(site: Site, contents: Contents, days: list[Day]) -> None:
    def figures(row: Row) -> dict[str, Any]:
        rounded = {key: None if row.get(key) is None else round(row[key], 1) for key in _FIGURES}
        return {"id": contents.profiles[row["entrant"]].id, **rounded, "flags": row.get("flags", "").split()}

    def described(row: Row) -> dict[str, Any]:
        name = row["entrant"]
        links = {"page": site.entrant_page(name), "badge": f"badges/{site.entrant_id(name)}.svg"}
        return {**asdict(contents.profiles[name]), "name": name, **figures(row), **links}

    table = days[-1].table
    unrated = sorted(contents.profiles.keys() - set(table.ratings["entrant"]))
    data = {
        "format": JSON_FORMAT,
        "title": contents.title,
        "updated": str(days[-1].date),
        "anchor": contents.profiles[str(table.anchor)].id,
        "method": table.method,
        "entrants": [
            described(row) for row in [*records(table.ratings), *({"entrant": each} for each in unrated)]
        ],
        "history": [
            {"date": str(day.date), "entrants": list(map(figures, records(day.table.ratings)))}
            for day in days
        ],
    }
    add_download(site, "data/board.json", lambda: json.dumps(data, indent=1, allow_nan=False) + "\n")
