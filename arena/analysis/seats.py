"""Means over a frame of seats, which has a row for each entrant's seat and a column for each measure."""

from collections.abc import Sequence

import pandas as pd

# Scores compare only within one of these.
CONDITION = ["game", "variant", "format"]
FACTS = [*CONDITION, "block", "talks", "entrant", "score"]


def by_entrant(seats: pd.DataFrame, measures: Sequence[str], *more: str) -> pd.DataFrame:
    """Means, with each game counting the same, and with a column for a measure that nobody has."""
    if "score" in measures and seats.groupby(CONDITION).ngroups > 1:
        played = [
            ", ".join(filter(None, each)) for each in zip(seats["variant"], seats["format"], strict=True)
        ]
        seats, more = seats.assign(played=played), ("played",)
    labels = [*more, "entrant"]
    values = seats.reindex(columns=list(measures)).astype(float)
    per_game = values.groupby([seats[label] for label in dict.fromkeys([*labels, "game"])]).mean()
    means = per_game.groupby(labels).mean().reset_index()
    if "score" not in measures:
        return means
    return means.sort_values([*more, "score"], ascending=[True] * len(more) + [False], ignore_index=True)


def by_block(seats: pd.DataFrame, measure: str) -> dict[object, float]:
    return dict(seats.groupby("block")[measure].mean().dropna().items()) if measure in seats else {}
