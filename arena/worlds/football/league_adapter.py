"""What the record of `football-league` holds besides pro's: deals, pledges, claims, auctions and votes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from arena.formats.lazy_pandas import pd
from arena.formats.sections import Column, Section
from arena.results.adapters.base import Card, Colours, EventTable, MatchPage, Measures
from arena.results.analysis.arithmetic import ratio
from arena.tournaments.store.exports import Columns, Kind
from arena.tournaments.store.stored_match import StoredMatch
from arena.worlds.football import league_pages, pages
from arena.worlds.football.adapter import FULL_LENGTH, whole_numbers
from arena.worlds.football.conduct import measure_conduct
from arena.worlds.football.conduct_tables import MEASURES, conduct_sections
from arena.worlds.football.dealings import Dealings
from arena.worlds.football.gifts import fed_from
from arena.worlds.football.league_desk import LeagueDesk
from arena.worlds.football.league_review import LeagueReviewer
from arena.worlds.football.pro_adapter import FootballPro, ProCard

_BESIDE_THE_RATING = ("lie_rate", "pledges_kept", "deal_gain", "gifts")


def _texts(*names: str) -> dict[str, Kind]:
    return dict.fromkeys(names, "text")


_WHO: Columns = {**whole_numbers("season", "stop", "seat"), "entrant": "text"}
_BETWEEN: Columns = {**_WHO, "to": "int", "to_entrant": "text", **whole_numbers("deal", "made_stop")}


class FootballLeague(FootballPro):
    games = "football-league"
    desk = LeagueDesk()
    reviewer = LeagueReviewer
    figures: ClassVar = FootballPro.figures | {
        name: Column(MEASURES[name].heading, MEASURES[name].show) for name in _BESIDE_THE_RATING
    }
    flags = ("fed",)
    link_error = 103
    correlated = (*FootballPro.correlated, *MEASURES)
    tables: ClassVar = {
        **FootballPro.tables,
        "deals": EventTable(
            "deal",
            {
                **_BETWEEN,
                **_texts("terms", "outcome"),
                **whole_numbers("cash", "gain", "to_gain", "size", "favour"),
            },
            entrants={},
            read=lambda match: Dealings(match).deals,
        ),
        "pledges": EventTable(
            "pledge",
            {
                **_BETWEEN,
                **_texts("about", "words", "outcome"),
                "broken_stop": "int",
                "inherited": "bool",
                **whole_numbers("loss", "gain", "to_gain"),
            },
            entrants={},
            read=lambda match: Dealings(match).pledges,
        ),
        "claims": EventTable(
            "claim",
            {
                **_BETWEEN,
                "about": "text",
                "subject": "int",
                **_texts("words", "known", "verdict"),
                "loss": "int",
            },
            entrants={},
            read=lambda match: Dealings(match).claims,
        ),
        "auctions": EventTable(
            "auction",
            {
                **_WHO,
                "player": "int",
                "name": "text",
                **whole_numbers("value", "bid", "price", "winner"),
                "winner_entrant": "text",
                "ring": "json",
                "ring_entrants": "json",
            },
            entrants={},
            read=lambda match: Dealings(match).auctions,
        ),
        "votes": EventTable(
            "vote",
            {**_WHO, **_texts("motion", "vote"), "passed": "bool"},
            entrants={},
            read=lambda match: Dealings(match).votes,
        ),
    }

    def spread(self, options: Mapping[str, Any]) -> float:
        return float(13 * (options["seasons"] / FULL_LENGTH) ** 0.8)

    def conduct(self, match: StoredMatch) -> dict[int, Measures]:
        limit = fed_from(match.options["seasons"])
        return {seat: own | {"fed": ratio(own["gifts"], limit)} for seat, own in _conduct(match).items()}

    @staticmethod
    def measure(match: StoredMatch) -> dict[int, Measures]:
        managed = FootballPro.measure(match)
        return {seat: managed.get(seat, {}) | own for seat, own in _conduct(match).items()}

    @staticmethod
    def sections(
        seats: pd.DataFrame, matches: Sequence[StoredMatch], game: str = "Football league"
    ) -> Iterator[Section]:
        yield from FootballPro.sections(seats, matches, game)
        yield from conduct_sections(matches, game)

    def front_cards(
        self, matches: Sequence[StoredMatch], scores: pd.DataFrame, colours: Colours
    ) -> list[Card]:
        return [league_pages.conduct_card(matches, colours)]

    @staticmethod
    def entrant_cards(matches: Sequence[StoredMatch], entrant: str, colours: Colours) -> Iterator[Card]:
        yield league_pages.entrant_card(matches, entrant, colours)
        yield from pages.career(matches, entrant, colours)

    @staticmethod
    def match_page(match: StoredMatch, colours: Colours) -> MatchPage:
        page = FootballPro.match_page(match, colours)
        # The card of dealings has the messages, without the thousands of stock phrases.
        cards = (
            card._replace(data=replace(card.data, messages=[])) if isinstance(card.data, ProCard) else card
            for card in page.cards
        )
        return replace(page, cards=[league_pages.dealings_card(match), *cards])


def _conduct(match: StoredMatch) -> dict[int, Measures]:
    return {
        seat: {name: tally.value for name, tally in tallies.items()}
        for seat, tallies in measure_conduct(match).items()
    }


ADAPTERS = [FootballLeague()]
