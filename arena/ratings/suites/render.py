"""A suite's tables as text."""

from collections.abc import Callable

import pandas as pd

from arena.formats.tables import UNKNOWN_COST, TextTable, abbreviate, cells, dollars, points
from arena.ratings.suites.reporting import SuiteReport


def score_tables(report: SuiteReport) -> list[TextTable]:
    """Return the table of scores, and that of the profiles."""
    table = report.scores()
    names = list(table["entrant"])
    scores = {
        "Entrant": names,
        "Score": cells(table["score"], "{:z.1f}".format),
        "95% interval": _ranges(table["low"], table["high"], "{:z.1f}".format),
        "Tokens": cells(table["tokens"].mask(table["tokens"] == 0), abbreviate),
        "Cost": cells(table["cost_usd"], dollars, UNKNOWN_COST),
    }
    if table["frontier"].any():
        scores["Best for its cost"] = ["yes" if marked else "" for marked in table["frontier"]]
    if table["flags"].any():
        scores["Flags"] = list(table["flags"])
    profiles = {"Entrant": names}
    for skill in report.skills:
        ranges = _ranges(table[f"{skill}_low"], table[f"{skill}_high"], "{:z.0f}".format)
        profiles[skill] = [f"{value:z.0f} ({ends})" for value, ends in zip(table[skill], ranges, strict=True)]
    return [TextTable(report.suite, scores), TextTable("Profile", profiles)]


def gap_table(report: SuiteReport) -> TextTable:
    """Return each pair once, with the leader first."""
    gaps, places = report.head_to_head(), {name: at for at, name in enumerate(report.scores()["entrant"])}
    gaps = gaps[gaps["entrant"].map(places) < gaps["opponent"].map(places)]
    columns = {
        "Entrant": list(gaps["entrant"]),
        "Opponent": list(gaps["opponent"]),
        "Lead": cells(gaps["gap"], "{:+z.1f}".format),
        "95% interval": _ranges(gaps["low"], gaps["high"], "{:+z.1f}".format),
    }
    return TextTable("Leads, paired where the deals are the same", columns, ("Entrant", "Opponent"))


def deal_table(report: SuiteReport) -> TextTable:
    """Return a row for each deal, with a column for each entrant."""
    deals = report.deals()
    first = deals[deals["entrant"] == deals["entrant"].iloc[0]]
    columns = {"Task": list(first["task"]), "Skill": list(first["skill"]), "Deal": cells(first["deal"], str)}
    columns |= {"(random)": cells(first["random"], points), "(best)": cells(first["best"], points)}
    for name in report.results:
        own = deals.loc[deals["entrant"] == name, "own"]
        # A trailing space keeps an entrant that is called Task from taking that column's place.
        columns[f"{name} " if name in columns else name] = cells(own, points)
    return TextTable("Deal by deal, in each game's own units", columns, ("Task", "Skill"))


def _ranges(lows: "pd.Series[float]", highs: "pd.Series[float]", show: Callable[[float], str]) -> list[str]:
    return [f"{show(low)} to {show(high)}" for low, high in zip(lows, highs, strict=True)]
