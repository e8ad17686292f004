"""A page for each match, the lists that lead to them, and the index by which a reader finds two rivals'."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

from arena.formats.safe import for_terminal, slug
from arena.formats.tables import points
from arena.results.adapters.base import Colours, MatchPage
from arena.results.adapters.registry import adapter_of
from arena.results.disclosure import Disclosure
from arena.tournaments.store.stored_match import StoredMatch
from arena.website.pages import Site
from arena.website.reviews import review_cards
from arena.website.transcripts import add_transcripts

MATCHES_A_PAGE = 200


def add_matches(site: Site, matches: list[StoredMatch], colours: Colours, disclosure: Disclosure) -> None:
    """Add each match's page and transcripts, the lists of matches, and their index."""
    for match in matches:
        add_match(site, match, colours, disclosure)
    later = range(2, ceil(len(matches) / MATCHES_A_PAGE) + 1)
    names = ["matches.html", *(f"matches-{number}.html" for number in later)]
    for at, name in enumerate(names):
        first = at * MATCHES_A_PAGE
        shown = matches[first : first + MATCHES_A_PAGE]
        site.add_page(
            name, "matches.html", matches=shown, first=first, total=len(matches), names=names, current=name
        )
    site.add_script("matches/index.js", partial(_index, site, matches))


def add_match(
    site: Site,
    match: StoredMatch,
    colours: Colours,
    disclosure: Disclosure,
    template: str = "match.html",
    **values: Any,
) -> None:
    """Add one match's page and transcripts. An unfinished match needs a `template` that shows no result."""
    is_told = disclosure.shows_transcript(match)
    watchable = add_transcripts(site, match, tracebacks=disclosure.tracebacks) if is_told else None
    path = f"matches/{slug(match.name)}.html"
    render = partial(site.render, path, template, **values)
    site.renderers[path] = partial(_match_page, render, match, watchable, colours, disclosure)


def _match_page(
    render: Callable[..., str],
    match: StoredMatch,
    watchable: list[int] | None,
    colours: Colours,
    disclosure: Disclosure,
) -> str:
    adapter, is_secret = adapter_of(match), not disclosure.shows_play(match)
    is_over, is_told = match.status == "finished", disclosure.shows_transcript(match)
    page = adapter.match_page(match, colours) if is_over else MatchPage()
    numbers = [f"seat {seat.seat}" for seat in match.seats]
    return render(
        match=match,
        page=replace(page, cards=()) if is_secret else page,
        is_secret=is_secret,
        is_told=is_told,
        reviews=[] if is_secret else list(review_cards(match, colours, transcripts=bool(watchable))),
        seat_names=adapter.aliases(match) or page.seat_labels or numbers,
        endings={
            seat.seat: adapter.ending(match, seat.seat)
            for seat in match.entrants
            if is_over and not is_secret
        },
        watchable=watchable,
        transcript=list(adapter.transcript(match)) if is_told else [],
    )


def _index(site: Site, matches: list[StoredMatch]) -> object:
    """Return the index of all matches.

    A solo match has the number of its world, since two entrants that each played it are compared.
    """
    worlds: dict[tuple[str, str, int], int] = {}
    index = []
    for match in matches:
        world = worlds.setdefault((match.game, match.variant, match.deal_seed), len(worlds))
        seats = [
            (
                site.entrant_id(seat.entrant),
                seat.seat,
                seat.status if seat.own_score is None else points(seat.score),
            )
            for seat in match.entrants
        ]
        index.append(
            {
                "name": for_terminal(match.name),
                "page": slug(match.name),
                "game": f"{match.game} {match.variant}",
                "world": world if match.format == "solo" else None,
                "seats": seats,
            }
        )
    return index
