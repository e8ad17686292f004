"""The entrants that give most for their cost."""

import pandas as pd

FRONTIER_MEANING = "gives most for its cost: no entrant with a known cost is both rated as high and cheaper"


def on_frontier(values: pd.Series, costs: pd.Series) -> pd.Series:
    """Return whether each entrant is on the Pareto frontier of value against cost.

    An entrant is on it unless another is at least as good and as cheap, and better in one of the two.
    Those with no value, or with an unknown or zero cost, are left out: they are never on it, and push
    nobody off it. Nothing is marked unless two or more are left.

    Args:
        values: Each entrant's rating or score. More is better.
        costs: Each entrant's cost, under the same index.
    """
    value = values.to_numpy(dtype=float, na_value=float("nan"))
    aligned = costs if costs.index.equals(values.index) else costs.reindex(values.index)
    cost = aligned.to_numpy(dtype=float, na_value=float("nan"))
    priced = pd.notna(value) & (cost > 0)
    no_worse = (value >= value[:, None]) & (cost <= cost[:, None])
    differs = (value != value[:, None]) | (cost != cost[:, None])
    beaten = (no_worse & differs & priced).any(axis=1)
    return pd.Series(priced & ~beaten & (priced.sum() > 1), index=values.index, name="frontier")
