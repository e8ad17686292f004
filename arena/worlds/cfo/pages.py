"""The CFO world on the site: who lasted how long, and one firm's cash, closes and raises."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.formats.lazy_pandas import pd
from arena.formats.tables import abbreviate, records
from arena.results.adapters.base import Card, Colours, MatchPage
from arena.tournaments.store.stored_match import StoredEvent, StoredMatch
from arena.website.charts import Axis, Chart, Series, counting_axis, linear_axis

_MILLION = 1_000_000
_TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class FirmCard:
    cash: Chart
    size: Chart
    # The months in which the books were closed.
    closes: list[int]
    raises: list[dict[str, Any]]


def survival(matches: Sequence[StoredMatch], scores: pd.DataFrame, colours: Colours) -> Iterator[Card]:
    """Yield a card of Kaplan-Meier survival curves, which matches of different lengths can share."""
    lives = defaultdict(list)
    for seat in (match.seats[0] for match in matches):
        if seat.status != "withdrawn":
            lives[seat.entrant].append((seat.details["months"], seat.status == "insolvent"))
    if not lives:
        return
    curves = [Series(name, colour, _steps(lives[name])) for name, colour in colours.items() if name in lives]
    longest = max(months for each in lives.values() for months, _ in each)
    chart = Chart(counting_axis(0, longest), Axis(0, 100, range(0, 101, 25), "{:g}%".format), "Month", curves)
    yield Card(_TEMPLATES / "survival.html", {"chart": chart, "rows": records(scores)})


def _steps(lives: list[tuple[int, bool]]) -> list[tuple[float, float]]:
    points = [(0.0, 100.0)]
    for month in sorted({months for months, _ in lives}):
        at_risk = sum(months >= month for months, _ in lives)
        before = points[-1][1]
        points += [(month, before), (month, before * (1 - lives.count((month, True)) / at_risk))]
    return points


def match_page(match: StoredMatch, colours: Colours) -> MatchPage:
    months, raises = (
        [row for row in match.events(kind) if match.is_own(0, row)] for kind in ("month", "funding")
    )
    seat = match.seats[0]
    if not months:
        return MatchPage()

    def chart(**colour_of: str) -> Chart:
        lines = [
            Series(name, colour, [(row["month"], row[name] / _MILLION) for row in months])
            for name, colour in colour_of.items()
        ]
        values = [0, *(value for line in lines for _, value in line.points)]
        return Chart(counting_axis(0, len(months)), linear_axis(values), "Month", lines)

    firm = FirmCard(
        chart(cash=colours[seat.entrant]),
        chart(loans="c11", debt="c7"),
        [row["month"] for row in months if row["action"] == "close"],
        raises,
    )
    stats = {"Founders' value": f"${abbreviate(seat.details['founders_value'])}"}
    return MatchPage([Card(_TEMPLATES / "firm.html", firm)], {} if match.withdrawals else stats)


def ending(match: StoredMatch, seat: int) -> str:
    if match.seats[seat].status != "insolvent":
        return ""
    *earlier, last = match.events("month")
    told = f"In month {last['month']} cash fell to -${abbreviate(-last['cash'])}"
    if earlier:
        before = earlier[-1]
        told += f", from ${abbreviate(before['cash'])}"
        if (repaid := before["debt"] - last["debt"]) > 0:
            told += f", as ${abbreviate(repaid)} of debt fell due"
        elif (lent := last["loans"] - before["loans"]) > (before["cash"] - last["cash"]) / 2:
            told += f", as its loans grew by ${abbreviate(lent)}"
        else:
            told += ", as costs and loans that went bad took more than came in"
    return f"{told}. {_last_request(match.events('funding'), last['month'])}"


def _last_request(requests: list[StoredEvent], failed_in: int) -> str:
    if not requests:
        return "It never asked for money."
    last = requests[-1]
    asked = f"Its last request, for {last['instrument']} in month {last['month']},"
    if last["amount"] is None:
        return f"{asked} was declined."
    if last["arrives"] > failed_in:
        return f"{asked} was approved, but the money was not due until month {last['arrives']}."
    return f"{asked} brought ${abbreviate(last['amount'])}."
