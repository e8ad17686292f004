"""A match's seasons, for a world that has them: charts, tables and transfers."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from arena.site.charts import Chart, Series, by_season, counting_axis
from arena.stored import Event, StoredMatch

_THOUSANDS_IN_A_MILLION = 1_000
# More lines than this, at full strength, are a tangle.
_BOLD_LINES = 4


@dataclass(frozen=True)
class League:
    # By seat.
    clubs: dict[int, str]
    positions: Chart | None
    cash: Chart | None
    # By season.
    tables: dict[int, list[Event]]
    transfers: dict[int, list[Event]]


def read_league(match: StoredMatch, colour: Mapping[str, str]) -> League | None:
    seasons = match.events("season")
    if not seasons:
        return None

    leaders = match.entrants[:_BOLD_LINES]

    def lines(value: Callable[[Event], float]) -> list[Series]:
        """The house first, so that entrants are drawn over it."""
        return [
            Series(
                seat["entrant"],
                "house"
                if seat["kind"] == "house"
                else colour[seat["entrant"]] + " quiet" * (seat not in leaders),
                [(row["season"], value(row)) for row in seasons if row["seat"] == seat["seat"]],
            )
            for seat in sorted(match.seats, key=lambda seat: (seat["kind"] != "house", -seat["score"]))
        ]

    return League(
        {row["seat"]: row["club"] for row in seasons},
        by_season(lines(lambda row: row["position"]), counting_axis(len(match.seats), 1)),
        by_season(lines(lambda row: row["cash"] / _THOUSANDS_IN_A_MILLION)),
        _by_season(sorted(seasons, key=lambda row: (row["season"], row["position"]))),
        _by_season(sorted(match.events("transfer"), key=lambda row: -row["fee"])),
    )


def career(matches: list[StoredMatch], entrant: str, colour: str) -> Chart | None:
    """An entrant's league position by season in each match, under its mean."""
    lines, by_number, clubs = [], defaultdict(list), 0
    for match in matches:
        seats = {seat["seat"] for seat in match.seats if seat["entrant"] == entrant}
        points = [
            (row["season"], row["position"])
            for row in match.events("season")
            if row["seat"] in seats and not row["out"]
        ]
        lines.append(Series(match.name, "house", points))
        clubs = max(clubs, len(match.seats))
        for season, position in points:
            by_number[season].append(position)
    mean = [(season, sum(places) / len(places)) for season, places in sorted(by_number.items())]
    return by_season([*lines, Series("mean", colour, mean)], counting_axis(clubs, 1)) if mean else None


def _by_season(events: list[Event]) -> dict[int, list[Event]]:
    grouped = defaultdict(list)
    for event in events:
        grouped[event["season"]].append(event)
    return dict(grouped)
