"""The regression gate on a suite's scores."""

from collections.abc import Iterator, Sequence
from math import nan
from pathlib import Path

from arena.engine.errors import BadInput, blaming, quote, suggest
from arena.ratings.flags import FLAGS
from arena.ratings.sources import Source
from arena.ratings.suites.reporting import SuiteReport, check_comparable, suite_report
from arena.ratings.suites.result import Result
from arena.ratings.suites.scoring import Figure
from arena.ratings.verdicts import (
    DEFAULTING,
    FAILED,
    INCONCLUSIVE,
    NO_EVIDENCE,
    PASSED,
    Judgement,
    verdict_on,
)
from arena.results.pooling import Renames

# In points of the score.
TOLERANCE = 10.0


def judge_results(
    sources: Sequence[Source],
    entrants: Sequence[str],
    anchor: str | None,
    baseline: Path | None,
    tolerance: float,
    renames: Renames,
) -> Iterator[Judgement]:
    """Judge each entrant against the anchor among the sources, and against its own result in the baseline."""
    report = suite_report(*sources, renames=renames)
    for name in entrants if anchor is not None else ():
        if name == anchor:
            raise BadInput(f"--gate: {quote(name)} can't be held to itself.")
        yield _judge(name, _find(report, name), str(anchor), _find(report, str(anchor)), tolerance)
    if baseline is not None:
        earlier = suite_report(baseline, renames=renames)
        for name in entrants:
            own = _find(report, name)
            with blaming(f"--baseline {baseline}"):
                before = _find(earlier, name)
            if isinstance(own, Result) and isinstance(before, Result):
                check_comparable(own, before, baseline)
            yield _judge(name, own, f"{name} (baseline)", before, tolerance)


def _find(report: SuiteReport, name: str) -> Result | str:
    """Return an entrant's result, or why it has none yet."""
    if name not in (known := report.unscored | report.results):
        raise BadInput(f"--gate: there is no entrant {quote(name)}. {suggest(name, known)}")
    return known[name]


def _judge(name: str, own: Result | str, against: str, other: Result | str, tolerance: float) -> Judgement:
    if isinstance(own, str) or isinstance(other, str):
        why = own if isinstance(own, str) else str(other)
        return Judgement(name, against, nan, nan, nan, INCONCLUSIVE, why)
    gap = own.lead_over(other)
    return Judgement(name, against, *gap, *(_by_flags(own, other) or _by_interval(gap, tolerance)))


def _by_flags(own: Result, other: Result) -> tuple[str, str] | None:
    # A reference's cached replies are what it once said, which is all that a reference need be.
    for result, flag in ((own, "cached"), (own, "substituted"), (other, "substituted")):
        if flag in result.flags:
            return INCONCLUSIVE, f"{quote(result.entrant)} {FLAGS[flag]}. {NO_EVIDENCE[flag]}"
    return (FAILED, DEFAULTING) if "defaulting" in own.flags else None


def _by_interval(gap: Figure, tolerance: float) -> tuple[str, str]:
    verdict = verdict_on(gap.low, gap.high, tolerance)
    reasons = {
        PASSED: f"It is shown to be no more than {tolerance:g} points worse.",
        FAILED: f"It is shown to be more than {tolerance:g} points worse.",
        INCONCLUSIVE: "The suite has too few deals to decide. Play a larger one, or widen --tolerance.",
    }
    return verdict, reasons[verdict]
