"""How football's record is read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any, ClassVar

from arena.engine.football.events import LedgerEvent
from arena.formats.lazy_pandas import pd
from arena.formats.sections import Column
from arena.results.adapters.base import MARGIN, SEASONS, Adapter, EventTable, Provisional, Results
from arena.results.adapters.reviewer import Reviewer
from arena.tournaments.store.exports import Kind
from arena.tournaments.store.stored_match import StoredMatch
from arena.worlds.football import measures, pages, sections
from arena.worlds.football.desk import FootballDesk
from arena.worlds.football.review import FootballReviewer

FULL_LENGTH = 20
_ACCOUNTS = [name for name in LedgerEvent.__annotations__ if name != "kind"]


def whole_numbers(*names: str) -> dict[str, Kind]:
    return dict.fromkeys(names, "int")


class Football(Adapter):
    games = "football"
    bases: ClassVar = {SEASONS: "league positions", "fixtures": "fixtures"}
    # Managers are told to maximise the score, of which league positions are only a part.
    default_basis = MARGIN
    method_note = "In a shared football world, the gaps in score count, unless another basis is named above."
    provisional_figure = Column("mean league position so far", "{:.1f}".format)
    least_leads = True
    link_error = 107
    correlated = sections.CORRELATED
    tables: ClassVar = {
        "seasons": EventTable(
            "season",
            {
                **whole_numbers("season", "seat"),
                "entrant": "text",
                **whole_numbers("position", "points", "cash", "net_worth", "squad_value"),
                "price_index": "float",
                "out": "bool",
                "out_day": "int",
                "revived": "bool",
            },
        ),
        "fixtures": EventTable(
            "fixture",
            {
                **whole_numbers("season", "home", "away", "home_goals", "away_goals", "round"),
                "home_entrant": "text",
                "away_entrant": "text",
            },
            {"home_entrant": "home", "away_entrant": "away"},
        ),
        "transfers": EventTable(
            "transfer",
            {
                **whole_numbers("season", "stop", "day", "player"),
                **dict.fromkeys(("name", "origin", "destination", "seller_entrant", "buyer_entrant"), "text"),
                **whole_numbers("seller", "buyer", "fee", "value", "age", "instalments"),
            },
            {"seller_entrant": "seller", "buyer_entrant": "buyer"},
        ),
        "ledger": EventTable(
            "ledger",
            {**whole_numbers("season", "seat"), "entrant": "text", **whole_numbers(*_ACCOUNTS)},
        ),
    }
    reviewer: ClassVar[type[Reviewer]] = FootballReviewer
    seat_script = Path(__file__).with_name("static") / "desk.js"
    desk = FootballDesk()

    measure = staticmethod(measures.measure_managers)
    sections = staticmethod(sections.football_sections)
    entrant_cards = staticmethod(pages.career)
    behaviour_cards = staticmethod(pages.curves)
    match_page = staticmethod(pages.match_page)
    ending = staticmethod(pages.ending)

    def compare(self, results: Results, basis: str) -> pd.DataFrame | None:
        # Imported here, since the ratings load SciPy.
        from arena.worlds.football.comparisons import compare

        return compare(results, basis)

    def spread(self, options: Mapping[str, Any]) -> float:
        return float(20 * (options["seasons"] / FULL_LENGTH) ** (1 / 3))

    def advice(self, options: Mapping[str, Any]) -> Iterator[str]:
        lead = "over the first ten seasons of twenty in classic football, a manager who never invests leads"
        if options["seasons"] < FULL_LENGTH:
            yield f"Short matches reward other play: {lead}. These last {options['seasons']}."
        else:
            yield f"To save money, cut seeds and not seasons. Short matches reward other play: {lead}."

    def provisional(self, match: StoredMatch) -> Iterator[Provisional]:
        """Yield each club's mean position so far. A club that is out counts as below the last."""
        places = defaultdict(list)
        for event in match.events("season"):
            places[event["seat"]].append(len(match.seats) + 1 if event["out"] else event["position"])
            yield Provisional(event["season"], event["seat"], fmean(places[event["seat"]]))

    def season_starts(self, match: StoredMatch) -> list[int]:
        """Return the later preseason stops, which are all the checkpoints but the first and last."""
        return match.checkpoint_stops()[1 : match.options["seasons"]]

    def season_ends(self, match: StoredMatch) -> list[int]:
        return sorted({event["stop"] for event in match.events("season")}) or [match.stops]


ADAPTERS = [Football()]
