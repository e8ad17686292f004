"""Builds the whole site from one or more runs."""

import shlex
import shutil
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from importlib.metadata import version
from math import ceil
from os import PathLike
from pathlib import Path

from arena.adapters.registry import adapter_for, adapter_of, by_adapter
from arena.analysis.report import analyse
from arena.engine import BadInput
from arena.ratings import Report, report
from arena.ratings.comparisons import has_margins
from arena.site import analysis, leaderboard
from arena.site.downloads import DOWNLOADS, write_downloads
from arena.site.facts import RunFacts, read_matches, read_run
from arena.site.folder import staged
from arena.site.leaderboard import Board, Cell, records
from arena.site.pages import Pages
from arena.site.reviews import review_cards
from arena.site.transcripts import write_transcripts
from arena.text.safe import slug
from arena.tournaments.store.labels import describe_labels
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.stored_match import StoredMatch

_MATCHES_A_PAGE = 200
_NAVIGATION = {"index": "Leaderboard", "behaviour": "Behaviour", "matches": "Matches", "method": "Method"}


def publish(
    *runs: str | PathLike[str],
    site: str | PathLike[str],
    title: str | None = None,
    seeds: bool = True,
    transcripts: bool = True,
    prior: float = 1.0,
    anchor: str | None = None,
    basis: str | None = None,
    score: str = "score",
    mix_rules: bool = False,
) -> Path:
    """Write the site, and return its front page. `seeds` and `transcripts` say whether to include those."""
    folders = list(dict.fromkeys(map(Path, runs)))
    with ExitStack() as stack:
        # Opened before rating: of a run that is still playing, every match shown is then among those rated.
        opened = [stack.enter_context(open_run(folder)) for folder in folders]
        rate = partial(
            report, *folders, prior=prior, anchor=anchor, basis=basis, score=score, mix_rules=mix_rules
        )
        overall = rate()
        matches = list(read_matches(opened, show_seeds=seeds))
        if not matches:
            raise BadInput("No match has finished yet, so there is nothing to publish.")
        facts = [read_run(run, show_seeds=seeds) for run in opened]
        board = leaderboard.front_board(overall)
        colours = leaderboard.colours(board)

        stage = stack.enter_context(staged(Path(site)))
        pages = Pages(
            stage,
            site_title=title or " + ".join(dict.fromkeys(run.name for run in facts)),
            navigation=_NAVIGATION,
            colours=colours,
            shows_help=bool((overall.scores["help_rate"] > 0).any()),
            settings={name: shown for run in facts for name, shown in run.entrants.items()},
            version=version("touchline-arena"),
        )
        roles = {seat.role for match in matches for seat in match.seats}
        grid = (
            {}
            if board.has_scores and len(roles) == 1
            else _write_games(pages, rate(by="game"), rate(by="role"), facts, matches)
        )
        _write_front(pages, overall, board, grid, colours, matches, folders)
        _write_entrants(pages, overall, board, colours, matches)
        _write_behaviour(pages, opened, matches, colours, transcripts=transcripts)
        _write_matches(pages, matches, colours, stage / "transcripts" if transcripts else None)
        options = (
            f" --prior {prior:g}"
            + f" --basis {basis}" * (basis is not None)
            + f" --score {score}" * (score != "score")
            + " --mix-rules" * mix_rules
        )
        _write_method(pages, overall, facts, options + (f" --anchor {shlex.quote(anchor)}" if anchor else ""))
        write_downloads(overall, matches, stage / "data")
        shutil.copytree(Path(__file__).with_name("static"), stage / "static")
        # Keeps GitHub Pages from putting the files through Jekyll.
        (stage / ".nojekyll").touch()
    return Path(site) / "index.html"


def _write_front(
    pages: Pages,
    overall: Report,
    board: Board,
    grid: dict[str, dict[str, Cell]],
    colours: dict[str, str],
    matches: list[StoredMatch],
    folders: list[Path],
) -> None:
    notes, scores = overall.notes, overall.scores
    for folder in folders:
        # A note may name a run's folder, whose place on its owner's disk is private.
        if len(folder.parts) > 1:
            notes = [note.replace(str(folder), folder.name) for note in notes]
    pages.write(
        "index.html",
        "index.html",
        board=board,
        grid=grid,
        method=overall.method,
        notes=notes,
        matches=matches,
        cost_chart=leaderboard.rating_against_cost(board, colours),
        season_chart=leaderboard.rating_by_season(overall.by_season(), colours),
        meetings={(row["entrant"], row["opponent"]): row for row in records(overall.head_to_head())},
        cards=[
            card
            for adapter, own in by_adapter(matches).items()
            for card in adapter.front_cards(
                own, scores[scores["game"].isin({match.game for match in own})], colours
            )
        ],
        drawn=list(colours)[: leaderboard.MOST_DRAWN],
    )


def _write_games(
    pages: Pages, per_game: Report, per_role: Report, runs: list[RunFacts], matches: list[StoredMatch]
) -> dict[str, dict[str, Cell]]:
    """A page for each game. Gives back the heat map that leads to them."""
    grid = leaderboard.game_grid(per_game)
    for game in grid:
        pages.write(
            f"games/{slug(game)}.html",
            "game.html",
            game=game,
            boards=leaderboard.game_boards(game, per_game, per_role),
            rulebooks={row.variant: row.rulebook for run in runs for row in run.games if row.name == game},
            matches=[match for match in matches if match.game == game][:_MATCHES_A_PAGE],
        )
    return grid


def _write_entrants(
    pages: Pages, overall: Report, board: Board, colours: dict[str, str], matches: list[StoredMatch]
) -> None:
    played = defaultdict(list)
    for match in matches:
        for name in {seat.entrant for seat in match.entrants}:
            played[name].append(match)
    meetings = overall.head_to_head().sort_values("win_rate")
    for row in board.rows:
        name = row["entrant"]
        shown = played[name][:_MATCHES_A_PAGE]
        pages.write(
            f"entrants/{slug(name)}.html",
            "entrant.html",
            row=row,
            field=len(board.rows),
            scores=records(overall.scores[overall.scores["entrant"] == name]),
            meetings=records(meetings[meetings["entrant"] == name]),
            matches=shown,
            cards=[
                card
                for adapter, own in by_adapter(shown).items()
                for card in adapter.entrant_cards(own, name, colours)
            ],
        )


def _write_behaviour(
    pages: Pages, runs: list[Run], matches: list[StoredMatch], colours: dict[str, str], *, transcripts: bool
) -> None:
    parts = [
        (
            analysis.panels([section for section in sections if transcripts or not section.quotes]),
            adapter.behaviour_cards(sections, colours),
        )
        for adapter, sections in analyse(runs, matches)
    ]
    notes = [note for run in runs for note in describe_labels(run.folder)]
    pages.write("behaviour.html", "behaviour.html", parts_of_page=parts, notes=notes)


def _write_matches(
    pages: Pages, matches: list[StoredMatch], colours: dict[str, str], transcripts: Path | None
) -> None:
    for match in matches:
        adapter = adapter_of(match)
        watchable = None if transcripts is None else write_transcripts(match, transcripts / slug(match.name))
        pages.write(
            f"matches/{slug(match.name)}.html",
            "match.html",
            match=match,
            page=adapter.match_page(match, colours),
            reviews=list(review_cards(match, colours, transcripts=bool(watchable))),
            aliases=adapter.aliases(match),
            watchable=watchable,
            transcript=list(adapter.transcript(match)) if transcripts else [],
        )
    names = [
        "matches.html",
        *(f"matches-{n}.html" for n in range(2, ceil(len(matches) / _MATCHES_A_PAGE) + 1)),
    ]
    for at, name in enumerate(names):
        shown = matches[at * _MATCHES_A_PAGE : (at + 1) * _MATCHES_A_PAGE]
        pages.write(name, "matches.html", matches=shown, names=names, current=name)


def _write_method(pages: Pages, overall: Report, runs: list[RunFacts], rate_options: str) -> None:
    folders = [shlex.quote(run.folder_name) for run in runs]
    commands = [
        *(f"arena verify {folder}" for folder in folders),
        f"arena rate {' '.join(folders)}{rate_options}",
    ]
    notes = dict.fromkeys(adapter_for(game.name).method_note for run in runs for game in run.games)
    pages.write(
        "method.html",
        "method.html",
        world_notes=list(notes),
        by_margin=has_margins(overall.comparisons),
        method=overall.method,
        runs=runs,
        commands=commands,
        downloads=DOWNLOADS,
    )
