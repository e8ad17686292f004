"""Builds the whole site from one or more runs."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from functools import partial
from pathlib import Path

from arena.engine import BadInput
from arena.formats.safe import slug
from arena.formats.tables import records
from arena.ratings import Report
from arena.ratings.comparisons import has_margins
from arena.results.adapters.registry import adapter_for, by_adapter
from arena.results.analysis.summary import analyse
from arena.results.disclosure import for_readers
from arena.results.provenance import settings_as_used
from arena.tournaments.code_version import release
from arena.tournaments.store.labels import describe_labels
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.stored_match import StoredMatch
from arena.website import analysis, leaderboard
from arena.website.addresses import published_matches
from arena.website.charts import MOST_DRAWN
from arena.website.contents import Contents
from arena.website.downloads import DOWNLOADS, add_downloads
from arena.website.facts import RunFacts, read_run
from arena.website.folder import staged
from arena.website.games import Grid, add_games
from arena.website.habits import habit_cards
from arena.website.leaderboard import Leaderboard, Row
from arena.website.matches import MATCHES_A_PAGE, add_matches
from arena.website.pages import Site


@contextmanager
def building(contents: Contents, folder: Path, warn: Callable[[str], None]) -> Iterator[Site]:
    """Give the caller a site to add more files to, and then publish it in a folder."""
    with open_site(contents) as site:
        yield site
        with staged(folder, warn, withholds=contents.disclosure.withholds_anything) as stage:
            site.write(stage)


@contextmanager
def open_site(contents: Contents) -> Iterator[Site]:
    """Open and rate the runs, and give their site. Its files can be rendered until the block ends."""
    folders, settings = list(contents.runs), contents.settings
    with ExitStack() as stack:
        # Opened before rating: of a run that is still playing, every match shown is then among those rated.
        opened = [stack.enter_context(open_run(each, settings.names_in(each))) for each in folders]
        overall, published = contents.rate(), list(published_matches(opened, contents))
        matches = [each.match for each in published]
        if not matches:
            raise BadInput("No match has finished yet, so there is nothing to publish.")
        # A void match has a page and is listed, so that readers can see what broke it.
        counted = [match for match in matches if not match.void]
        facts = [read_run(run, contents) for run in opened]
        board = leaderboard.front_leaderboard(overall, counted)
        colours = leaderboard.colours_of(board.rows)

        sections = ["index", *(["history"] if contents.board_table else []), "behaviour", "matches", "method"]
        site = Site(
            contents.profiles,
            site_title=contents.title or " + ".join(dict.fromkeys(run.name for run in facts)),
            navigation={name: "Leaderboard" if name == "index" else name.title() for name in sections},
            colours=colours,
            today=str(date.today()),
            shows_help=bool((overall.scores["help_rate"] > 0).any()),
            settings=settings_as_used(opened),
            version=release(),
        )
        roles = {seat.role for match in counted for seat in match.seats}
        grid = {} if board.has_scores and len(roles) == 1 else add_games(site, contents, facts, counted)
        _add_front(site, overall, board, grid, colours, matches, contents)
        _add_entrants(site, overall, board, colours, matches, contents)
        add_matches(site, matches, colours, contents.disclosure)
        for match, former, *_ in (each for each in published if each.former_name and contents.board_table):
            site.add_redirect(
                f"matches/{slug(str(former))}.html", f"matches/{slug(match.name)}.html", match.name
            )
        _add_method(site, overall, facts, contents)
        add_downloads(site, overall, matches)
        site.add_static_files()
        # Last, and only when it is rendered, since the analyses take longer than all the rest.
        site.renderers["behaviour.html"] = partial(_behaviour_page, site, opened, counted, colours, contents)
        yield site


def _add_front(
    site: Site,
    overall: Report,
    board: Leaderboard,
    grid: Grid,
    colours: dict[str, str],
    matches: list[StoredMatch],
    contents: Contents,
) -> None:
    notes, scores = list(map(for_readers, overall.notes)), overall.scores
    # The longest first, since one run's path may be a part of another's.
    for folder in sorted(contents.runs, key=lambda folder: -len(str(folder))):
        if len(folder.parts) > 1:
            notes = [note.replace(str(folder), contents.labels[folder]) for note in notes]
    site.add_page(
        "index.html",
        "index.html",
        board=board,
        grid=grid,
        method=overall.method,
        notes=notes,
        matches=matches,
        cost_chart=leaderboard.rating_against_cost(board, colours),
        # A board's ratings are not those of all its seasons pooled.
        season_chart=None
        if contents.board_table
        else leaderboard.rating_by_season(overall.by_season(), colours),
        meetings={(row["entrant"], row["opponent"]): row for row in _meetings(overall, matches)},
        cards=[
            card
            for adapter, own in by_adapter(_for_cards(matches, contents)).items()
            for card in adapter.front_cards(
                own, scores[scores["game"].isin({match.game for match in own})], colours
            )
        ],
        drawn=list(colours)[:MOST_DRAWN],
    )


def _add_entrants(
    site: Site,
    overall: Report,
    board: Leaderboard,
    colours: dict[str, str],
    matches: list[StoredMatch],
    contents: Contents,
) -> None:
    played = defaultdict(list)
    for match in matches:
        for name in {seat.entrant for seat in match.entrants}:
            played[name].append(match)
    meetings = defaultdict(list)
    for meeting in sorted(_meetings(overall, matches), key=lambda each: each["win_rate"]):
        meetings[meeting["entrant"]].append(meeting)
    for row in board.rows:
        name = row["entrant"]
        shown = played[name][:MATCHES_A_PAGE]
        site.add_page(
            site.entrant_page(name),
            "entrant.html",
            row=row,
            field=sum(other["group"] == row["group"] and other["rank"] is not None for other in board.rows),
            scores=records(overall.scores[overall.scores["entrant"] == name]),
            meetings=meetings[name],
            matches=shown,
            cards=[
                card
                for adapter, own in by_adapter(_for_cards(shown, contents)).items()
                for card in adapter.entrant_cards(own, name, colours)
            ],
            habits=list(
                habit_cards(name, _for_cards(played[name], contents), transcripts=contents.transcripts)
            ),
        )


def _meetings(overall: Report, matches: list[StoredMatch]) -> list[Row]:
    """Return the head-to-head rows of those who shared a match, or each played a world alone.

    Ratings by earnings also compare two entrants that have only met the same rivals.
    """
    venues = defaultdict(set)
    for number, match in enumerate(matches):
        for seat in match.entrants:
            world = match.game, match.variant, match.deal_seed
            venues[seat.entrant].add(world if match.format == "solo" else number)
    rows = records(overall.head_to_head())
    return [row for row in rows if not venues[row["entrant"]].isdisjoint(venues[row["opponent"]])]


def _behaviour_page(
    site: Site, runs: list[Run], matches: list[StoredMatch], colours: dict[str, str], contents: Contents
) -> str:
    parts = []
    for adapter, sections in analyse(runs, matches):
        shown = [section for section in sections if contents.disclosure.shows_section(section)]
        cards = (
            list(adapter.behaviour_cards(sections, colours))
            if contents.disclosure.shows_play_in_general
            else []
        )
        parts.append((list(analysis.panels(shown, matches)), cards))
    notes = [note for run in runs for note in describe_labels(run.folder)]
    return site.render("behaviour.html", "behaviour.html", parts_of_page=parts, notes=notes)


def _for_cards(matches: list[StoredMatch], contents: Contents) -> list[StoredMatch]:
    """Return the matches that an adapter may draw on: those that count, and are not secret."""
    return [match for match in matches if not match.void and contents.disclosure.shows_play(match)]


def _rate_command(contents: Contents) -> str:
    settings, words = contents.settings, list(contents.labels.values())
    for option in ("basis", "score", "anchor"):
        words += [f"--{option}", value] if (value := getattr(settings, option)) else []
    for folder in contents.runs:
        for old, new in settings.names_in(folder).items():
            words += ["--rename", f"{contents.labels[folder]}:{old}={new}"]
    words += ["--mix-rules"] if settings.mix_rules else []
    return shlex.join(["arena", "rate", *words, "--prior", f"{settings.prior:g}"])


def _add_method(site: Site, overall: Report, runs: list[RunFacts], contents: Contents) -> None:
    folders = [shlex.quote(run.folder_name) for run in runs]
    commands = [
        *(f"arena verify {folder}" for folder in folders),
        "arena publish board.toml" if contents.board_table else _rate_command(contents),
    ]
    notes = dict.fromkeys(adapter_for(game.name).method_note for run in runs for game in run.games)
    site.add_page(
        "method.html",
        "method.html",
        world_notes=list(notes),
        by_margin=has_margins(overall.comparisons),
        method=overall.method,
        runs=runs,
        commands=commands,
        downloads=DOWNLOADS,
    )
