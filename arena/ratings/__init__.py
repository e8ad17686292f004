"""Bradley-Terry ratings on the Elo scale, from runs and from comparison files.

The path of a result: `runs` and `pairing`, or `files`, turn it into `comparisons`; `folds` adds
those up by block; `fit`, `intervals` and `ranks` do the statistics; `table` and `report` gather them.
"""

from arena.ratings.report import Report, rate, report

__all__ = ["Report", "rate", "report"]
