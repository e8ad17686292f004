"""The regression gate, which judges whether an entrant is no worse than a reference or its earlier self."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil, isfinite, isnan, nan
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from arena.engine.errors import BadInput, blaming, quote, suggest
from arena.formats.wording import count
from arena.ratings.comparisons import join
from arena.ratings.estimate import Estimate
from arena.ratings.fit import ELO_PER_LOGIT
from arena.ratings.flags import FLAGS
from arena.ratings.groups import estimate_groups
from arena.ratings.reporting import FittedTable, Report, make_report
from arena.ratings.settings import Settings
from arena.ratings.sources import Source, paths_among
from arena.ratings.suites import gating as on_suites
from arena.ratings.suites.reporting import are_of_a_suite, check_no_elo_settings
from arena.ratings.verdicts import (
    DEFAULTING,
    FAILED,
    INCONCLUSIVE,
    NO_EVIDENCE,
    PASSED,
    Judgement,
    verdict_on,
    verdict_table,
)
from arena.tournaments.config.identity import differences
from arena.tournaments.store.reader import open_run

# In Elo.
TOLERANCE = 100.0

# An entrant or a reference with one of these is not measured on all that the other is.
_INCOMPLETE = {"partial": "Play the other games, or add --by game.", "withdrawn": "Play it again."}


class _Verdict(NamedTuple):
    verdict: str
    reason: str
    more_seeds: int | None = None


class _Pair:
    """An entrant and its reference in one table. Gaps are in Elo, and NaN where the results give none."""

    def __init__(self, result: Report, table: FittedTable | None, name: str, reference: str) -> None:
        self.name, self.reference = name, reference
        self.against = ", ".join([reference, *(table.labels.values() if table else ())])
        # The games in which it is known only who outscored whom, so that spite would pass for strength.
        self.outscored = (
            set(table.comparisons["game"]) & (result.outscored - result.earned) if table else set()
        )
        self.marked = table.marked if table else result.marked
        self.games = table.comparisons["game"].nunique() if table else 1
        together = (
            group for group in (table.groups if table else ()) if {name, reference} <= {*group.entrants}
        )
        self.group: Estimate | None = next(together, None)
        self.places = [self.group.entrants.index(each) for each in (name, reference)] if self.group else []
        self.gap = float(self.group.gaps[*self.places] * ELO_PER_LOGIT) if self.group else nan

    def interval(self, growth: float = 1) -> tuple[float, float]:
        below, above = (
            self.group.gap_reach(self.places[0], self.places[1], growth) if self.group else (nan, nan)
        )
        return self.gap - below * ELO_PER_LOGIT, self.gap + above * ELO_PER_LOGIT


def gate(
    *sources: Source,
    entrants: Sequence[str],
    anchor: str | None = None,
    baseline: str | PathLike[str] | None = None,
    tolerance: float | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Judge whether each of `entrants` is no worse than a reference, than its own earlier results, or both.

    Args:
        *sources: The run folders, comparison files, frames or suites' results that hold the results to judge.
        entrants: The names of the entrants to judge.
        anchor: The entrant to hold them to.
        baseline: An earlier run, comparison file or result. Each entrant is held to its own results there.
        tolerance: How many Elo points worse an entrant may be and still pass. The default is 100. On a
            suite it is in points of the score, as the gaps then are, and the default is 10.
        **settings: Any other parameters of `rate`, such as `prior`, `by` or `basis`.

    Returns:
        A row for each entrant and each reference, with the `gap` in Elo, its interval from `low` to `high`,
        and a `verdict` with its `reason`. The verdict is "passed" if the entrant is shown to be at most
        `tolerance` worse, and "failed" if it is shown to be worse than that or is defaulting. Otherwise it is
        "inconclusive", and `more_seeds` forecasts how many more would decide.

    Raises:
        BadInput: Neither `anchor` nor `baseline` is given, a name is unknown, or a source can't be read.
    """
    is_suite = are_of_a_suite([*sources, *([] if baseline is None else [baseline])])
    if tolerance is None:
        tolerance = on_suites.TOLERANCE if is_suite else TOLERANCE
    if not (isfinite(tolerance) and tolerance >= 0):
        unit = "points" if is_suite else "Elo points"
        raise BadInput(f"--tolerance is a number of {unit}, 0 or more, not {tolerance:g}.")
    entrants = [entrants] if isinstance(entrants, str) else entrants
    if not entrants or (anchor is None and baseline is None):
        raise BadInput(
            "--gate needs an entrant, and something to hold it to: --anchor NAME, --baseline RUN, or both."
        )
    if baseline is not None and Path(baseline).resolve() in {path.resolve() for path in paths_among(sources)}:
        raise BadInput(f"--baseline {baseline} is also among the sources.")
    chosen, earlier = Settings.from_options(**settings), None if baseline is None else Path(baseline)
    if is_suite:
        check_no_elo_settings(chosen)
        judged = on_suites.judge_results(sources, entrants, anchor, earlier, tolerance, chosen.renames)
        return verdict_table(judged, "points")
    return verdict_table(_judge_ratings(sources, entrants, anchor, earlier, tolerance, chosen), "Elo")


def _judge_ratings(
    sources: Sequence[Source],
    entrants: Sequence[str],
    anchor: str | None,
    baseline: Path | None,
    tolerance: float,
    chosen: Settings,
) -> Iterator[Judgement]:
    judged: list[tuple[_Pair, str]] = []
    if anchor is not None:
        result, unfinished = make_report(sources, chosen), _unfinished(sources)
        judged += [(pair, unfinished) for name in entrants for pair in _against(result, name, anchor)]
    if baseline is not None:
        with blaming(f"--baseline {baseline}"):
            result = make_report([*sources, baseline], _set_apart(baseline, sources, entrants, chosen))
            unfinished = _unfinished([*sources, baseline])
            for name in entrants:
                judged += [(pair, unfinished) for pair in _against_earlier(result, name)]
    for pair, unfinished in judged:
        verdict = _Verdict(INCONCLUSIVE, unfinished) if unfinished else _judge(pair, tolerance)
        low, high = pair.interval()
        yield Judgement(pair.name, pair.against, pair.gap, low, high, *verdict)


def _judge(pair: _Pair, tolerance: float) -> _Verdict:
    """Judge a pair by its flags, or if none decides, by the interval of its gap."""

    def flagged(remedies: dict[str, str], *names: str) -> _Verdict | None:
        for flag, remedy in remedies.items():
            for name in (name for name in names if name in pair.marked.get(flag, ())):
                return _Verdict(INCONCLUSIVE, f"{quote(name)} {FLAGS[flag]}. {remedy}")
        return None

    # A reference's cached replies are what it once said, which is all that a reference need be.
    misnamed = flagged({"substituted": NO_EVIDENCE["substituted"]}, pair.reference)
    if verdict := flagged(NO_EVIDENCE, pair.name) or misnamed:
        return verdict
    if pair.name in pair.marked.get("defaulting", ()):
        return _Verdict(FAILED, DEFAULTING)
    if verdict := flagged(_INCOMPLETE, pair.name, pair.reference):
        return verdict
    if pair.outscored and pair.reference == _earlier(pair.name):
        return _Verdict(INCONCLUSIVE, "What two versions earn compares only on the same seeds. Play those.")
    return _by_interval(pair, tolerance)


def _by_interval(pair: _Pair, tolerance: float) -> _Verdict:
    def verdict(growth: float = 1) -> str:
        return verdict_on(*pair.interval(growth), tolerance)

    if verdict() == PASSED:
        return _Verdict(PASSED, f"It is shown to be no more than {tolerance:g} Elo worse.")
    if verdict() == FAILED:
        return _Verdict(FAILED, f"It is shown to be more than {tolerance:g} Elo worse.")
    if not (group := pair.group):
        return _Verdict(
            INCONCLUSIVE, "No result links the two. Play the same games, with the same seeds or anchors."
        )
    one, other = pair.places
    blocks = group.blocks_to_add(one, other, lambda growth: verdict(growth) != INCONCLUSIVE)
    if not isnan(blocks):
        more = ceil(blocks / pair.games)
        return _Verdict(
            INCONCLUSIVE,
            f"If the gap holds, about {count(more, 'more seed')} would decide. Both must play them.",
            more,
        )
    if not any(map(isnan, pair.interval())):
        return _Verdict(
            INCONCLUSIVE, "The gap is so near the tolerance that no likely number of seeds would decide."
        )
    if (short := group.clear_sweep - int(group.folds.blocks[pair.places].min())) > 0:
        more = ceil(short / pair.games)
        return _Verdict(INCONCLUSIVE, f"There is no bound yet. Try {count(more, 'more seed')}.", more)
    advice = "Add a rival of about their strength, or give --basis margin."
    return _Verdict(INCONCLUSIVE, f"Their wins are too one-sided to bound the gap. {advice}")


def _against(result: Report, name: str, anchor: str) -> list[_Pair]:
    """Return the entrant and the anchor as a pair, in each table that has both."""
    _check_entered(result, name, anchor)
    tables: list[FittedTable | None] = [table for table in result.tables if {name, anchor} <= table.entrants]
    return [_Pair(result, table, name, anchor) for table in tables or [None]]


def _against_earlier(result: Report, name: str) -> Iterator[_Pair]:
    """Yield the entrant and its earlier self in each table that has the earlier."""
    _check_entered(result, name, earlier := _earlier(name))
    if not (tables := [table for table in result.tables if earlier in table.entrants]):
        yield _Pair(result, None, name, earlier)
    for table in tables:
        rows = _on_common_seeds(table.comparisons, name, earlier)
        if len(rows) < len(table.comparisons):
            groups = estimate_groups(rows, result.prior, None, result.tail, table.opposition)
            table = replace(table, comparisons=rows, groups=groups)
        yield _Pair(result, table, name, earlier)


def _on_common_seeds(comparisons: pd.DataFrame, *names: str) -> pd.DataFrame:
    """In each game in which the two played mostly the same seeds, keep only those, so that luck cancels."""
    kept = []
    for _, rows in comparisons.groupby("game", observed=True):
        one, other = (
            set(rows.loc[(rows["winner"] == name) | (rows["loser"] == name), "block"].dropna())
            for name in names
        )
        are_paired = 2 * len(one & other) > min(len(one), len(other))
        kept.append(rows[rows["block"].isin(one & other)] if are_paired else rows)
    return join(kept)


def _check_entered(result: Report, name: str, reference: str) -> None:
    if name == reference or name not in result.entrants:
        raise BadInput(f"--gate: there is no other entrant {quote(name)}. {suggest(name, result.entrants)}")
    if reference not in result.entrants:
        raise BadInput(
            f"--gate: there is no entrant {quote(reference)}. {suggest(reference, result.entrants)}"
        )


def _unfinished(sources: Sequence[Source]) -> str:
    """Say which run has matches left, if any has. Those may be the very ones that went badly."""
    for folder in filter(Path.is_dir, paths_among(sources)):
        with open_run(folder) as run:
            if left := run.unplayed():
                return f"{folder} has {count(left, 'match')} still to play. Finish the run first."
    return ""


def _earlier(name: str) -> str:
    return f"{name} (baseline)"


def _set_apart(
    baseline: Path, sources: Sequence[Source], entrants: Sequence[str], settings: Settings
) -> Settings:
    """Give names of their own to the baseline's gated entrants, and to its rivals that have changed since."""

    def set_ups(source: Path) -> dict[str, dict[str, Any]]:
        if not source.is_dir():
            return {}
        with open_run(source, settings.names_in(source)) as run:
            return run.entrants()

    before, apart = set_ups(baseline), set(entrants)
    for now in map(set_ups, paths_among(sources)):
        apart |= {name for name in now.keys() & before.keys() if differences(before[name], now[name])}
    shown = {name: name for name in apart} | settings.names_in(baseline)
    names = {stored: _earlier(name) if name in apart else name for stored, name in shown.items()}
    return replace(settings, anchor=None, renames={**settings.renames, baseline: names})
