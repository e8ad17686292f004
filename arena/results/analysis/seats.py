"""Means over a frame of seats, which has a row for each entrant's seat and a column for each measure."""

from __future__ import annotations

from collections.abc import Sequence

from arena.formats.lazy_pandas import pd
from arena.formats.sections import EVIDENCE
from arena.results.analysis.arithmetic import FEWEST_ALIKE

# Scores compare only within one of these.
CONDITION = ["game", "variant", "format"]
FACTS = [*CONDITION, "block", "talks", "entrant", "score"]


def by_entrant(seats: pd.DataFrame, measures: Sequence[str], *more: str) -> pd.DataFrame:
    """Return each entrant's mean of some measures, with each game counting the same.

    After the means come each measure's `_count` of blocks, and the `_low` and `_high` of its 95% interval.

    Args:
        seats: A row for each entrant's seat, as `Adapter.sections` is given.
        measures: The columns to average. One that nobody has gives an empty column.
        *more: Other columns to group by, such as "game".
    """
    if "score" in measures and seats.groupby(CONDITION).ngroups > 1:
        played = [
            ", ".join(filter(None, each)) for each in zip(seats["variant"], seats["format"], strict=True)
        ]
        seats, more = seats.assign(played=played), ("played",)
    labels = [*more, "entrant"]
    values = seats.reindex(columns=list(measures)).astype(float)
    per_game = values.groupby([seats[label] for label in dict.fromkeys([*labels, "game"])]).mean()
    means = per_game.groupby(labels).mean()
    means = means.join(_evidence(values, seats, labels, means)).reset_index()
    if "score" not in measures:
        return means
    return means.sort_values([*more, "score"], ascending=[True] * len(more) + [False], ignore_index=True)


def _evidence(
    values: pd.DataFrame, seats: pd.DataFrame, labels: list[str], means: pd.DataFrame
) -> pd.DataFrame:
    """Return each mean's count of blocks and its interval.

    The seats of one block are not independent, so the error comes from how far the blocks disagree.
    """
    # Imported here, so that an export doesn't wait for SciPy.
    from scipy.special import stdtrit

    keys = list(dict.fromkeys([*labels, "game"]))
    blocks = values.groupby([seats[key] for key in (*keys, "block")])
    sums, sizes = blocks.sum(), blocks.count()
    in_game = sizes.groupby(keys).transform("sum")
    centres = sums[[]].join(means)
    pulls = (sums - sizes * centres.to_numpy()) / in_game.where(in_game > 0)
    counts = (sizes > 0).groupby(labels).sum()
    games = (sizes.groupby(keys).sum() > 0).groupby(labels).sum()
    freedom = (counts - 1).where(counts > 1)
    errors = ((pulls**2).groupby(labels).sum() * counts / freedom) ** 0.5 / games
    # A few blocks that all agree may just have missed the exception.
    radii = errors.where((errors > 1e-9) | (counts >= FEWEST_ALIKE)) * stdtrit(freedom, 0.975)
    parts = dict(zip(EVIDENCE, (counts, means - radii, means + radii), strict=True))
    return pd.DataFrame(
        {f"{name}{end}": part[name] for name in means for end, part in parts.items()}, means.index
    )


def by_block(seats: pd.DataFrame, measure: str) -> dict[object, float]:
    """Return a measure's mean in each block of evidence that has it."""
    return dict(seats.groupby("block")[measure].mean().dropna().items()) if measure in seats else {}
