"""How the CFO world's record is read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from arena.engine.cfo.constants import USUAL_MONTHS, YEAR
from arena.engine.cfo.options import CfoOptions
from arena.engine.cfo.pro.options import ProOptions
from arena.engine.views.sentences import sentence
from arena.formats.lazy_pandas import pd
from arena.formats.sections import Column, Section, percentage, whole
from arena.formats.tables import points
from arena.results.adapters.base import MARGIN, Adapter, EventTable, Provisional
from arena.results.analysis.seats import by_entrant
from arena.results.analysis.upkeep import UPKEEP
from arena.results.disclosure import for_owner
from arena.tournaments.store.stored_match import StoredMatch
from arena.worlds.cfo import pages, series
from arena.worlds.cfo.desk import CfoDesk, ProDesk
from arena.worlds.cfo.review import CfoReviewer

_NOTES = ("notes_growth", "notes_turnover")


class Cfo(Adapter):
    games = "cfo"
    title = "The CFO world"
    scores: ClassVar = {"founders_value": "founders' value"}
    # A script that reads nothing tops the other score, by raising all the money that it can.
    default_score = "founders_value"
    default_basis = MARGIN
    figures: ClassVar = {
        "founders_value": Column("Founders' value", points),
        "failure_month": Column("Failed in month", whole),
        "closed_share": Column("Closed", percentage),
        "passed_share": Column("Passed", percentage),
        "raising_share": Column("Raising", percentage),
        "tool_calls": Column("Calls", whole),
        "runway_when_raising": Column("Runway", "{:.1f}".format),
    }
    score_note: ClassVar[str] = sentence(
        "The paper's score counts raised money as success.{}",
        for_owner(" To rate by what the founders keep, leave out --score."),
    )
    provisional_figure = Column("cash at the year's end", points)
    period = "year"
    correlated = (*_NOTES, "closed_share", "passed_share", "raising_share", "tool_calls")
    tables: ClassVar = {
        "months": EventTable(
            "month",
            {
                "month": "int",
                "entrant": "text",
                "action": "text",
                "calls": "int",
                **dict.fromkeys(("cash", "loans", "debt", "revenue", "founders_pct"), "float"),
            },
        ),
        "funding": EventTable(
            "funding",
            {
                "month": "int",
                "entrant": "text",
                "instrument": "text",
                "asked": "float",
                "amount": "float",
                "arrives": "int",
                "runway": "int",
            },
        ),
    }

    reviewer = CfoReviewer
    seat_script = Path(__file__).with_name("static") / "books.js"
    desk = CfoDesk()
    options: ClassVar[type[CfoOptions]] = CfoOptions
    doubts = staticmethod(series.doubts)
    ending = staticmethod(pages.ending)
    front_cards = staticmethod(pages.survival)
    match_page = staticmethod(pages.match_page)

    def read_files(self, options: dict[str, Any], folder: Path) -> dict[str, Any]:
        return series.with_series_read(self.options, options, folder)

    def spread(self, options: Mapping[str, Any]) -> float:
        return float(60e6 * (options["months"] / USUAL_MONTHS) ** 1.5)

    def brief_options(self, options: dict[str, Any]) -> dict[str, Any]:
        """Return the options with each real series as its source, in place of its many values."""
        sources = {name: each["source"] for name, each in (options.get("series") or {}).items()}
        return options | {"series": sources} if sources else options

    def provisional(self, match: StoredMatch) -> Iterator[Provisional]:
        ends = (each for each in match.events("month") if each["month"] % YEAR == 0)
        return (Provisional(each["month"] // YEAR, 0, each["cash"]) for each in ends)

    def season_starts(self, match: StoredMatch) -> list[int]:
        return list(range(YEAR + 1, match.stops + 2, YEAR))

    def season_ends(self, match: StoredMatch) -> list[int]:
        return [*range(YEAR, match.stops, YEAR), match.stops]

    def sections(self, seats: pd.DataFrame, matches: Sequence[StoredMatch]) -> Iterator[Section]:
        yield Section(
            "cfo",
            self.title,
            "Means a match. Closed, Passed and Raising are shares of months. Runway: months of cash left "
            "when asking.",
            by_entrant(seats, ["score", *self.figures, *_NOTES]),
            shaded=True,
            columns=UPKEEP | self.figures,
        )


class CfoPro(Cfo):
    """The adapter of `cfo-pro`, whose score is the founders' value, so that it has no second one."""

    games = "cfo-pro"
    default_score = "score"
    scores: ClassVar = {}
    score_note = ""
    desk = ProDesk()
    title = "The CFO world, pro edition"
    options: ClassVar[type[CfoOptions]] = ProOptions

    def spread(self, options: Mapping[str, Any]) -> float:
        return float(100e6 * ((options["months"] or USUAL_MONTHS) / USUAL_MONTHS) ** 1.3)


class CfoProRevision1(CfoPro):
    until = 1
    options = CfoOptions


ADAPTERS = [Cfo(), CfoPro(), CfoProRevision1()]
