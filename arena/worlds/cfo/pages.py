"""The CFO world on the site: who lasted how long, and one firm's cash, closes and raises."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from arena.site.charts import Axis, Chart, Series, counting_axis, linear_axis
from arena.stored import StoredMatch

_MILLION = 1_000_000


@dataclass(frozen=True)
class Firm:
    details: dict[str, Any]
    cash: Chart
    size: Chart
    # The months in which the books were closed.
    closes: list[int]
    raises: list[dict[str, Any]]


def survival_curves(matches: list[StoredMatch], colours: Mapping[str, str]) -> Chart | None:
    """Kaplan-Meier curves, so that matches of different lengths can share one."""
    lives = defaultdict(list)
    for seat in (match.seats[0] for match in matches if match.game == "cfo"):
        if seat["status"] != "withdrawn":
            lives[seat["entrant"]].append(
                (json.loads(seat["details"])["months"], seat["status"] == "insolvent")
            )
    if not lives:
        return None
    curves = [Series(name, colour, _steps(lives[name])) for name, colour in colours.items() if name in lives]
    longest = max(months for each in lives.values() for months, _ in each)
    return Chart(counting_axis(0, longest), Axis(0, 100, range(0, 101, 25), "{:g}%".format), "Month", curves)


def _steps(lives: list[tuple[int, bool]]) -> list[tuple[float, float]]:
    points = [(0.0, 100.0)]
    for month in sorted({months for months, _ in lives}):
        at_risk = sum(months >= month for months, _ in lives)
        before = points[-1][1]
        points += [(month, before), (month, before * (1 - lives.count((month, True)) / at_risk))]
    return points


def read_firm(match: StoredMatch, colours: Mapping[str, str]) -> Firm | None:
    if match.game != "cfo":
        return None
    months, seat = match.events("month"), match.seats[0]

    def chart(**colour_of: str) -> Chart:
        lines = [
            Series(name, colour, [(row["month"], row[name] / _MILLION) for row in months])
            for name, colour in colour_of.items()
        ]
        values = [0, *(value for line in lines for _, value in line.points)]
        return Chart(counting_axis(0, len(months)), linear_axis(values), "Month", lines)

    return Firm(
        json.loads(seat["details"]),
        chart(cash=colours[seat["entrant"]]),
        chart(loans="c11", debt="c7"),
        [row["month"] for row in months if row["action"] == "close"],
        match.events("funding"),
    )
