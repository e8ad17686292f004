"""The table beside the ratings: each world's own score, conduct and cost."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from arena.adapters.base import Adapter
from arena.adapters.registry import adapter_for
from arena.ratings.intervals import critical_t
from arena.tournaments.store.rows import Spend

_FIGURES = [
    *("matches", "score", "score_low", "score_high"),
    *("survival", "refused_rate", "default_rate", "tokens", "cost_usd", "help_rate", "known_cost_usd"),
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
        is_hosted=(seats["kind"] == "hosted") & (seats["stops"] > 0),
        survived=(seats["status"] == "completed").astype(float).where(counted),
    )
    rows = seats.groupby(row)
    sums = rows[["calls", "refused_calls", "stops", "defaulted_stops", *Spend._fields]].sum()
    # A class that has asked us for nothing may have paid a provider itself.
    unmetered = rows["is_hosted"].any() & (sums["requests"] == 0)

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
            "tokens": sums["input_tokens"] + sums["output_tokens"],
            "cost_usd": sums["cost_usd"].astype(float).where((sums["unpriced_requests"] == 0) & ~unmetered),
            "help_rate": sums["helped_stops"] / sums["stops"].replace(0, np.nan),
            "known_cost_usd": sums["cost_usd"].astype(float),
        }
    )
    if not (figures := details(seats, lambda adapter: adapter.figures)).empty:
        table = table.join(figures.where(counted).join(seats[row]).groupby(row).mean())
    table = table.reset_index()
    order = [*heading, "score", "entrant"]
    return table.sort_values(order, ascending=[name != "score" for name in order], ignore_index=True)


def defaulting(seats: pd.DataFrame) -> set[str]:
    """The entrants whose results in these seats are largely the default's, and not their own play."""
    if seats.empty:
        return set()
    sums = seats.groupby("entrant")[["defaulted_stops", "stops"]].sum()
    return set(sums.index[sums["defaulted_stops"] * _STOPS_PER_LOSS_ALLOWED > sums["stops"]])


def details(seats: pd.DataFrame, names_in: Callable[[Adapter], Iterable[str]]) -> pd.DataFrame:
    """A row for each seat whose adapter names any details of its outcome, and a column for each of those."""
    parts = [
        pd.DataFrame(list(own), own.index, columns=names, dtype=float)
        for game, own in seats.groupby("game")["details"]
        if (names := list(names_in(adapter_for(str(game)))))
    ]
    return pd.concat(parts) if parts else pd.DataFrame()
