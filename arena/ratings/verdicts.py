"""A gate's verdicts, whether on Elo ratings or on a suite's scores."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from arena.ratings.estimate import ROUNDING

PASSED, FAILED, INCONCLUSIVE = "passed", "failed", "inconclusive"
DEFAULTING = "It is defaulting: over a fifth of its stops fell to the default."
# The results of an entrant with one of these flags are no evidence for it or against it. Each has its remedy.
NO_EVIDENCE = {
    "cached": "Play it again without reply_cache.",
    "substituted": "Serve the model that it names, or set `served_as`.",
}
_COLUMNS = ["entrant", "against", "gap", "low", "high", "passed", "verdict", "more_seeds", "reason"]


class Judgement(NamedTuple):
    entrant: str
    against: str
    gap: float
    low: float
    high: float
    verdict: str
    reason: str
    more_seeds: int | None = None


def verdict_on(low: float, high: float, tolerance: float) -> str:
    """Return the verdict on a lead with this interval."""
    if low >= -tolerance - ROUNDING:
        return PASSED
    return FAILED if high < -tolerance - ROUNDING else INCONCLUSIVE


def verdict_table(judgements: Iterable[Judgement], unit: str) -> pd.DataFrame:
    """Return the table that `gate` gives. `unit` is what its gaps are in."""
    table = pd.DataFrame(list(judgements), columns=list(Judgement._fields))
    table = table.assign(passed=table["verdict"] == PASSED).astype({"more_seeds": "Int64"})[_COLUMNS]
    table.attrs.update(unit=unit)
    return table
