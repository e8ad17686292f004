"""Ratings on the Elo scale, from runs and from comparison files.

The path of a result: `pairing` or `files` turns it into `comparisons`, which `groups` splits by who is
connected. Each group gets an `estimate`, by `wins` (Bradley-Terry) or by `margins`, with errors from the
`jackknife`. `table` and `reporting` show the estimates, and `settling` and `gating` decide on them.
`suites` scores entrants on a fixed scale, without comparing them.
"""

from arena.ratings.reporting import Report, rate, report
from arena.ratings.suites.reporting import SuiteReport, suite_report

__all__ = ["Report", "SuiteReport", "rate", "report", "suite_report"]
