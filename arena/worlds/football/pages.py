"""Football on the site: charts by season, tables and transfers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.engine.football.constants import INSOLVENCY_DAYS
from arena.formats.lazy_pandas import pd
from arena.formats.sections import Section
from arena.results.adapters.base import Card, Colours, MatchPage
from arena.tournaments.store.stored_match import StoredEvent, StoredMatch
from arena.website.charts import MOST_DRAWN, Chart, Series, by_season, chart_card, counting_axis

_THOUSANDS_IN_A_MILLION = 1_000
# More lines than this, at full strength, are a tangle.
_BOLD_LINES = 4
CAUSES = {
    "sacked": "the board's confidence ran out",
    "insolvent": f"the club had been deep in debt for {INSOLVENCY_DAYS} days",
}
_TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class LeagueCard:
    positions: Chart | None
    cash: Chart | None
    # By season.
    tables: dict[int, list[StoredEvent]]
    transfers: dict[int, list[StoredEvent]]
    # By seat, the last season that is its entrant's.
    last_seasons: dict[int, int]


def match_page(match: StoredMatch, colours: Colours) -> MatchPage:
    seasons = match.events("season")
    if not seasons:
        return MatchPage()

    league = LeagueCard(
        by_season(
            lines(match, colours, seasons, lambda row: row["position"]), counting_axis(len(match.seats), 1)
        ),
        by_season(lines(match, colours, seasons, lambda row: row["cash"] / _THOUSANDS_IN_A_MILLION)),
        _by_season(sorted(seasons, key=lambda row: (row["season"], row["position"]))),
        _by_season(sorted(match.events("transfer"), key=lambda row: -row["fee"])),
        last_seasons(match),
    )
    clubs = {row["seat"]: row["club"] for row in seasons}
    card = Card(_TEMPLATES / "league.html", league)
    return MatchPage(
        [card], {"Seasons": len(league.tables)}, "Club", [clubs[seat.seat] for seat in match.seats]
    )


def last_seasons(match: StoredMatch) -> dict[int, int]:
    """Return each seat's last season: that before its withdrawal, or that in which it went out."""
    last, gone = dict.fromkeys(range(len(match.seats)), 0), set()
    for row in match.events("season"):
        seat = row["seat"]
        if seat not in gone and match.is_own(seat, row):
            last[seat] = row["season"]
        if row["out"] and match.seats[seat].kind != "house":
            gone.add(seat)
    return last


def ending(match: StoredMatch, seat: int) -> str:
    if match.seats[seat].status not in CAUSES:
        return ""
    ends = [each for each in match.events("dismissal") if each["seat"] == seat]
    return f"In season {ends[-1]['season']} {CAUSES[ends[-1]['status']]}." if ends else ""


def lines(
    match: StoredMatch, colours: Colours, events: list[StoredEvent], value: Callable[[StoredEvent], float]
) -> list[Series]:
    """Return a line for each seat, for as long as it was in charge. Entrants are drawn over the house."""
    leaders, last = match.entrants[:_BOLD_LINES], last_seasons(match)
    return [
        Series(
            seat.entrant,
            "house"
            if seat.kind == "house"
            else colours[seat.entrant] + ("" if seat in leaders else " quiet"),
            [
                (row["season"], value(row))
                for row in events
                if row["seat"] == seat.seat and row["season"] <= last[seat.seat]
            ],
        )
        for seat in sorted(match.seats, key=lambda seat: (seat.kind != "house", -seat.score))
    ]


def career(matches: Sequence[StoredMatch], entrant: str, colours: Colours) -> Iterator[Card]:
    """Yield a chart of an entrant's league position by season in each match, under its mean."""
    each_match, by_number, clubs = [], defaultdict(list), 0
    for match in matches:
        seats = {seat.seat for seat in match.seats if seat.entrant == entrant}
        points = [
            (row["season"], row["position"])
            for row in match.events("season")
            if row["seat"] in seats and not row["out"] and match.is_own(row["seat"], row)
        ]
        each_match.append(Series(match.name, "house", points))
        clubs = max(clubs, len(match.seats))
        for season, position in points:
            by_number[season].append(position)
    mean = [(season, sum(places) / len(places)) for season, places in sorted(by_number.items())]
    if mean and (
        chart := by_season([*each_match, Series("mean", colours[entrant], mean)], counting_axis(clubs, 1))
    ):
        caption = "Each match in grey, for as long as it was in charge."
        yield chart_card("Position by season", caption, "League position by season", chart)


def curves(sections: Sequence[Section], colours: Colours) -> Iterator[Card]:
    seasons = next((section.table for section in sections if section.charted), pd.DataFrame())
    if seasons.empty:
        return

    def means(measure: str) -> list[Series]:
        known = seasons.dropna(subset=measure)
        own = {name: known[known["entrant"] == name] for name in list(colours)[:MOST_DRAWN]}
        return [
            Series(name, colours[name], list(zip(rows["season"], rows[measure], strict=True)))
            for name, rows in own.items()
            if len(rows)
        ]

    lowest = max(16, int(seasons["position"].max() + 0.99))
    if cash := by_season(means("cash")):
        position = by_season(means("position"), counting_axis(lowest, 1))
        yield Card(_TEMPLATES / "curves.html", {"position": position, "cash": cash})


def _by_season(events: list[StoredEvent]) -> dict[int, list[StoredEvent]]:
    grouped = defaultdict(list)
    for event in events:
        grouped[event["season"]].append(event)
    return dict(grouped)
