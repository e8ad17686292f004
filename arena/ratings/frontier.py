"""The entrants that give most for their cost."""

import numpy as np
import pandas as pd

FRONTIER_MEANING = "gives most for its cost: no entrant with a known cost is both rated as high and cheaper"
_ROUNDING = 1e-9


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
    # Equal sums differ in their last digits, by the order in which they were added up.
    as_good = (value > value[:, None]) | np.isclose(value, value[:, None], rtol=_ROUNDING)
    as_cheap = (cost < cost[:, None]) | np.isclose(cost, cost[:, None], rtol=_ROUNDING, atol=0)
    no_worse = as_good & as_cheap
    beaten = (no_worse & ~no_worse.T & priced).any(axis=1)
    return pd.Series(priced & ~beaten & (priced.sum() > 1), index=values.index, name="frontier")
