"""How football's record is read."""

from pathlib import Path
from typing import ClassVar

from arena.adapters.base import Adapter, EventTable
from arena.tournaments.store.exports import Kind
from arena.tournaments.store.stored_match import StoredMatch
from arena.worlds.football import comparisons, measures, pages, sections


def whole_numbers(*names: str) -> dict[str, Kind]:
    return dict.fromkeys(names, "int")


class Football(Adapter):
    games = "football"
    bases: ClassVar = {"seasons": "league positions", "fixtures": "fixtures"}
    method_note = (
        "In a shared football world, every two compare each season, by league position unless another basis "
        "is named above."
    )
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
    }
    seat_script = Path(__file__).with_name("static") / "desk.js"

    compare = staticmethod(comparisons.compare)
    measure = staticmethod(measures.measure_managers)
    sections = staticmethod(sections.football_sections)
    entrant_cards = staticmethod(pages.career)
    behaviour_cards = staticmethod(pages.curves)
    match_page = staticmethod(pages.match_page)

    def season_ends(self, match: StoredMatch) -> list[int]:
        return sorted({event["stop"] for event in match.events("season")}) or [match.stops]


ADAPTERS = [Football()]
