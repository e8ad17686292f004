"""Bradley-Terry ratings on the Elo scale, from runs and from comparison files.

The path of a result: `pairing` or `files` turns it into `comparisons`. Wins go through `folds`, `fit`,
`intervals` and `ranks`, and score gaps through `margins` and `variances`. Either way ends in `verdicts`,
which `table` and `report` show, and on which `settling` and `gating` decide.
"""

from arena.ratings.report import Report, rate, report

__all__ = ["Report", "rate", "report"]
