"""An analysis is a list of titled tables, which the terminal and the site both show."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from arena.text.safe import for_terminal
from arena.text.tables import TextTable, abbreviate, align, dollars, points

_PERCENTAGES = {"idle_cash", "overpayment", "overpayment_trend", "notes_turnover", "unjudged"}
_WHOLE = {"seeds", "seats", "entrants", "round", "stop", "seat", "season", "failure_month", "tool_calls"}
_HEADINGS = {
    "endgame_investment": "Endgame",
    "renewal_lead_months": "Renewal",
    "bids_per_signing": "Bids",
    "bids_per_signing_trend": "Bids trend",
    "overpayment": "Overpaid",
    "overpayment_trend": "Overpaid trend",
    "notes_growth": "Notes+",
    "notes_turnover": "Turnover",
    "score_per_million_tokens": "Per Mtok",
    "score_per_dollar": "Per $",
    "decision_consistency": "Consistency",
    "development_profit": "Development",
    "repeated_mistakes": "Repeats",
    "repeated_refusals": "Same refusal",
    "endgame_defection": "Endgame",
    "joint_payoff_share": "Joint payoff",
    "runway_when_raising": "Runway",
    "founders_value": "Founders' value",
    "view_consistency": "Consistency",
    "cost_usd": "Cost",
    "low": "95% low",
    "high": "high",
    "placebo_low": "95% low ",
    "placebo_high": "high ",
}
_MOST_ROWS_PRINTED, _USUAL_WIDTH = 60, 110


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    legend: str
    table: pd.DataFrame
    # Whether the terminal shows it unasked. Long tables are for --table, and for charts.
    printed: bool = True
    # Whether the site shades each column of figures from its least to its greatest.
    shaded: bool = False

    @property
    def figures(self) -> list[str]:
        return [str(column) for column in self.table.select_dtypes("number")]

    @property
    def is_absent(self) -> bool:
        return self.table.empty or (self.shaded and bool(self.table[self.figures].isna().all(axis=None)))


def heading(column: str) -> str:
    if "/" in column or " " in column:
        return column
    plain = column.removeprefix("reasoned_").removeprefix("act_").removesuffix("_share")
    return _HEADINGS.get(column) or plain.replace("_", " ").capitalize()


def show(column: str, value: Any) -> str:
    if isinstance(value, str) or pd.isna(value):
        return value if isinstance(value, str) else "-"
    if column in _PERCENTAGES or column.endswith(("ed_share", "ing_share")):
        return f"{value:z.0%}"
    if column in _WHOLE:
        return f"{value:.0f}"
    return {"cost_usd": dollars, "tokens": abbreviate}.get(column, _figure)(value)


def as_text(sections: list[Section], width: int | None = None) -> str:
    paragraphs = []
    for section in sections:
        rows = section.table.head(_MOST_ROWS_PRINTED)
        body = "Absent." if section.is_absent else "\n".join(_blocks(rows, section, width))
        if (more := len(section.table) - len(rows)) and not section.is_absent:
            body += f"\nand {more:,} more, in --table {section.name}"
        legend = textwrap.fill(
            for_terminal(section.legend), width or _USUAL_WIDTH, initial_indent="  ", subsequent_indent="  "
        )
        paragraphs.append(f"{for_terminal(section.title)}\n{body}\n{legend}")
    return "\n\n".join(paragraphs)


def _blocks(rows: pd.DataFrame, section: Section, width: int | None) -> Iterator[str]:
    """A matrix that is too wide goes on below, under the same labels."""
    texts = {str(name): [show(str(name), value) for value in rows[name]] for name in rows}
    labels = [name for name in texts if name not in section.figures]
    room = (width or _USUAL_WIDTH) - sum(max(map(len, texts[name])) + 2 for name in labels)
    blocks: list[list[str]] = [[]]
    used = 0
    for name in section.figures:
        needed = max(map(len, [heading(name), *texts[name]])) + 2
        if section.shaded and blocks[-1] and used + needed > room:
            blocks, used = [*blocks, []], 0
        blocks[-1].append(name)
        used += needed
    for block in blocks:
        columns = {heading(name): cells for name, cells in texts.items() if name in labels or name in block}
        yield align(TextTable("", columns, tuple(map(heading, labels))), width)


def _figure(value: float) -> str:
    return f"{value:z.2f}" if abs(value) < 10 else points(value)
