"""The frame behind an analysis: a row for each entrant's seat, and a column for each measure."""

from collections.abc import Iterable, Sequence

import pandas as pd

from arena.analysis.measuring import measure_match
from arena.stored import StoredMatch

# Scores compare only within one of these.
CONDITION = ["game", "variant", "format"]
FACTS = [*CONDITION, "block", "talks", "entrant", "score"]


def read_seats(matches: Iterable[StoredMatch]) -> pd.DataFrame:
    rows = []
    blocks: dict[tuple[str, int], int] = {}
    for match in matches:
        talk = match.options.get("talk")
        shared = [match.game, match.variant, match.format, blocks.setdefault(match.block, len(blocks))]
        for seat, measures in measure_match(match).items():
            result = match.seats[seat]
            score = None if result["status"] == "withdrawn" else result["score"]
            facts = [*shared, talk in (True, "free"), result["entrant"], score]
            rows.append(dict(zip(FACTS, facts, strict=True)) | measures)
    return pd.DataFrame(rows, columns=None if rows else FACTS).astype({"score": float})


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
