"""Chart geometry, in percent of the plot. templates/charts.html draws it.

A plotting library fixes a chart's size and colours when it is made. These stretch to any screen with their
text at reading size, and take their colours from the page's theme.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from arena.results.adapters.base import Card, Colours

# Beyond this many entrants a heat map or a chart of lines can't be read. The downloads hold everyone.
MOST_DRAWN = 24
_TICKS = 6
_MARGIN = 0.04


@dataclass(frozen=True)
class Axis:
    """The range and ticks of one axis. `start` may be above `end`, as for league positions."""

    start: float
    end: float
    ticks: Sequence[float]
    show: Callable[[float], str] = "{:g}".format
    logarithmic: bool = False

    def at(self, value: float) -> float:
        start, end, value = (math.log(v) if self.logarithmic else v for v in (self.start, self.end, value))
        return round(100 * (value - start) / (end - start), 2) if start != end else 50.0


class Series(NamedTuple):
    name: str
    # A CSS class.
    colour: str
    points: Sequence[tuple[float, float]]
    # For a single point: the ends of its interval.
    interval: tuple[float, float] | None = None


class Chart(NamedTuple):
    x: Axis
    y: Axis
    x_title: str
    series: Sequence[Series]
    # For each group of a chart of dots, the points that give most for their cost, cheapest first.
    frontiers: Sequence[Sequence[tuple[float, float]]] = ()


def linear_axis(values: Iterable[float]) -> Axis:
    """Return an axis a little wider than the values, with ticks at round numbers."""
    known = [value for value in values if math.isfinite(value)] or [0.0]
    margin = _MARGIN * (max(known) - min(known)) or 1
    low, high = min(known) - margin, max(known) + margin
    rough = (high - low) / _TICKS
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= rough)
    return Axis(low, high, [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)])


def log_axis(values: Sequence[float], show: Callable[[float], str]) -> Axis:
    low, high = min(values) / 2, max(values) * 2
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    factors = (1, 3) if len(powers) <= 3 else (1,)
    ticks = [factor * 10.0**power for power in powers for factor in factors]
    return Axis(low, high, [tick for tick in ticks if low <= tick <= high], show, logarithmic=True)


def counting_axis(first: int, last: int) -> Axis:
    """Return an axis of whole numbers, such as seasons."""
    low, high = sorted((first, last))
    step = next(step for step in (1, 2, 5, 10, 24, 50, 100, high) if (high - low) / step <= _TICKS)
    return Axis(first, last, sorted({low, *range(math.ceil(low / step) * step, high + 1, step)}))


def by_season(series: Sequence[Series], y: Axis | None = None, period: str = "Season") -> Chart | None:
    points = [point for each in series for point in each.points]
    if not points:
        return None
    seasons = counting_axis(1, int(max(season for season, _ in points)))
    return Chart(seasons, y or linear_axis(value for _, value in points), period, series)


def chart_card(title: str, caption: str, label: str, chart: Chart) -> Card:
    data = {"title": title, "caption": caption, "label": label, "chart": chart}
    return Card(Path(__file__).with_name("templates") / "chart_card.html", data)


def line_chart(
    title: str, caption: str, x_title: str, lines: Mapping[str, Sequence[tuple[int, float]]], colours: Colours
) -> Card:
    """Return a card with a chart that has a line for each name.

    Args:
        title: The card's heading.
        caption: A sentence that explains the chart.
        x_title: What the horizontal axis counts, such as "Year".
        lines: The points of each line, by its name. Each x is a whole number.
        colours: Each entrant's CSS class. A line with any other name is grey.
    """
    series = [Series(name, colours.get(name, "house"), points) for name, points in lines.items()]
    steps = [x for points in lines.values() for x, _ in points] or [0]
    values = linear_axis(y for each in series for _, y in each.points)
    return chart_card(
        title, caption, title, Chart(counting_axis(min(steps), max(steps)), values, x_title, series)
    )
