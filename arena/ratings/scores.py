"""The table beside the ratings: each world's own score, conduct and cost."""

import json

import numpy as np
import pandas as pd

from arena.ratings.intervals import critical_t

_FIGURES = [
    *("matches", "score", "score_low", "score_high"),
    *("survival", "refused_rate", "default_rate", "tokens", "cost_usd", "help_rate", "known_cost_usd"),
]
# Means that are reported beside the score, where a run has the CFO world.
CFO_FIGURES = [
    *("founders_value", "failure_month", "closed_share", "passed_share", "raising_share"),
    *("tool_calls", "runway_when_raising"),
]
# A score won alone against the house doesn't compare with one won against rivals.
_TABLE = ["game", "variant", "format"]
_STOPS_PER_LOSS_ALLOWED = 5


def score_table(seats: pd.DataFrame, *, by_role: bool = False) -> pd.DataFrame:
    heading = [*_TABLE, "role"] if by_role else _TABLE
    row = [*heading, "entrant"]
    if seats.empty:
        return pd.DataFrame(columns=[*row, *_FIGURES])
    counted = seats["status"] != "withdrawn"
    seats = seats.assign(
        score=seats["score"].astype(float).where(counted),
        survived=(seats["status"] == "completed").astype(float).where(counted),
    )
    rows = seats.groupby(row)
    sums = rows[
        [
            "calls",
            "refused_calls",
            "stops",
            "defaulted_stops",
            "tokens",
            "cost_usd",
            "unpriced_calls",
            "helped_stops",
        ]
    ].sum()

    # Blocks are the evidence here too, so the mean and its interval are over the blocks' means.
    blocks = seats.groupby([*row, "block"])["score"].mean().groupby(row)
    score, error = blocks.mean(), blocks.sem()
    # Blocks that all agree, or a single one, say nothing of the spread.
    margin = error.where(error > 0) * critical_t(np.asarray(blocks.count(), dtype=float))

    table = pd.DataFrame(
        {
            "matches": rows["match"].nunique(),
            "score": score,
            "score_low": score - margin,
            "score_high": score + margin,
            "survival": rows["survived"].mean(),
            "refused_rate": sums["refused_calls"] / sums["calls"].replace(0, np.nan),
            "default_rate": sums["defaulted_stops"] / sums["stops"].replace(0, np.nan),
            "tokens": sums["tokens"],
            "cost_usd": sums["cost_usd"].astype(float).where(sums["unpriced_calls"] == 0),
            "help_rate": sums["helped_stops"] / sums["stops"].replace(0, np.nan),
            "known_cost_usd": sums["cost_usd"].astype(float),
        }
    )
    if seats["cfo_details"].notna().any():
        table = table.join(cfo_figures(seats[counted]).join(seats[row]).groupby(row).mean())
    table = table.reset_index()
    order = [*heading, "score", "entrant"]
    return table.sort_values(order, ascending=[name != "score" for name in order], ignore_index=True)


def defaulting(seats: pd.DataFrame) -> set[str]:
    """The entrants whose results in these seats are largely the default's, and not their own play."""
    if seats.empty:
        return set()
    sums = seats.groupby("entrant")[["defaulted_stops", "stops"]].sum()
    return set(sums.index[sums["defaulted_stops"] * _STOPS_PER_LOSS_ALLOWED > sums["stops"]])


def cfo_figures(seats: pd.DataFrame) -> pd.DataFrame:
    """A row for each seat that played the CFO world."""
    details = seats["cfo_details"].dropna()
    return pd.DataFrame(list(map(json.loads, details)), details.index, columns=CFO_FIGURES, dtype=float)
