"""What the record of `football-pro` holds besides: the score by term, talk, undertakings and trends."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from arena.engine.football.pro.undertakings import PROMISE
from arena.formats.lazy_pandas import pd
from arena.formats.sections import Column, Section, percentage
from arena.results.adapters.base import Card, Colours, EventTable, MatchPage, Measures, Provisional
from arena.results.analysis.arithmetic import mean
from arena.results.analysis.seats import by_entrant
from arena.tournaments.store.exports import Columns
from arena.tournaments.store.stored_match import StoredEvent, StoredMatch
from arena.website.charts import Chart, by_season
from arena.worlds.football import measures, pages, sections
from arena.worlds.football.adapter import FULL_LENGTH, Football, whole_numbers
from arena.worlds.football.desk import ProDesk
from arena.worlds.football.review import ProReviewer

_TERMS = {
    name: Column(name.title(), "{:z.1f}".format) for name in ("results", "wealth", "trust", "dismissals")
}
_DEALINGS = {
    "wishes_met": Column("Wishes met", percentage),
    "promises_kept": Column("Youth promises kept", percentage),
    "messages_sent": Column("Messages"),
}
_WHO: Columns = {**whole_numbers("season", "stop", "seat"), "entrant": "text"}


@dataclass(frozen=True)
class ProCard:
    scores: Chart | None
    trends: list[StoredEvent]
    # Those in which an entrant had a part.
    messages: list[StoredEvent]
    undertakings: list[StoredEvent]


class FootballPro(Football):
    games = "football-pro"
    reviewer = ProReviewer
    desk = ProDesk()
    provisional_figure = Column("score so far", "{:z.1f}".format)
    least_leads = False
    link_error = 309
    figures: ClassVar = _TERMS
    correlated = (*Football.correlated, *_DEALINGS)
    tables: ClassVar = {
        **Football.tables,
        "scores": EventTable("score", {**_WHO, **dict.fromkeys(("score", *_TERMS), "float")}),
        "messages": EventTable(
            "message",
            {**_WHO, "to": "int", "to_entrant": "text", "about": "text", "text": "text"},
            {"entrant": "seat", "to_entrant": "to"},
        ),
        "undertakings": EventTable("undertaking", {**_WHO, "about": "text", "words": "text", "kept": "bool"}),
        "trends": EventTable("trend", {"season": "int", "trend": "text", "phase": "text"}),
    }

    def spread(self, options: Mapping[str, Any]) -> float:
        return float(11 * (options["seasons"] / FULL_LENGTH) ** 0.85)

    def provisional(self, match: StoredMatch) -> Iterator[Provisional]:
        return (Provisional(each["season"], each["seat"], each["score"]) for each in match.events("score"))

    @staticmethod
    def measure(match: StoredMatch) -> dict[int, Measures]:
        return {
            seat: shared
            | {term: match.seats[seat].details.get(term) for term in _TERMS}
            | _dealings(match, seat)
            for seat, shared in measures.measure_managers(match).items()
        }

    @staticmethod
    def sections(
        seats: pd.DataFrame, matches: Sequence[StoredMatch], game: str = "Football pro"
    ) -> Iterator[Section]:
        yield from sections.football_sections(seats, matches, game)
        yield Section(
            "terms",
            f"{game}: the score by term",
            "The four terms add up to the score. Wishes and promises are shares of those that fell due. "
            "Messages: those sent a season, words added to an offer included.",
            by_entrant(seats, ["score", *_TERMS, *_DEALINGS]),
            shaded=True,
            columns=_TERMS | _DEALINGS,
        )

    @staticmethod
    def match_page(match: StoredMatch, colours: Colours) -> MatchPage:
        page, entrants = pages.match_page(match, colours), {seat.seat for seat in match.entrants}

        def is_entrants(seat: int, event: StoredEvent) -> bool:
            return seat in entrants and match.is_own(seat, event)

        story = ProCard(
            by_season(pages.lines(match, colours, match.events("score"), lambda row: row["score"])),
            match.events("trend"),
            [
                each
                for each in match.events("message")
                if is_entrants(each["seat"], each) or is_entrants(each["to"], each)
            ],
            [each for each in match.events("undertaking") if is_entrants(each["seat"], each)],
        )
        return replace(
            page, cards=[Card(Path(__file__).with_name("templates") / "pro.html", story), *page.cards]
        )


def _dealings(match: StoredMatch, seat: int) -> Measures:
    last = measures.seasons_in_charge(match, seat)

    def own(kind: str) -> list[StoredEvent]:
        return [event for event in match.events(kind) if event["seat"] == seat and event["season"] <= last]

    due = own("undertaking")
    return {
        "wishes_met": mean(each["kept"] for each in due if each["about"] != PROMISE),
        "promises_kept": mean(each["kept"] for each in due if each["about"] == PROMISE),
        "messages_sent": len(own("message")) / last,
    }


class FootballProRevision1(FootballPro):
    until = 1
    link_error = 102

    def spread(self, options: Mapping[str, Any]) -> float:
        return float(10 * (options["seasons"] / FULL_LENGTH) ** (2 / 3))


ADAPTERS = [FootballPro(), FootballProRevision1()]
