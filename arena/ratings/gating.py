"""A regression gate: has an entrant fallen below a reference, or its earlier self, by more than chance?"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from math import ceil, isfinite, isnan, nan
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from arena.analysis.arithmetic import FEWEST_ALIKE
from arena.engine.errors import BadInput, blaming, quote, suggest
from arena.ratings.comparisons import has_margins
from arena.ratings.fit import CENTRE
from arena.ratings.intervals import critical_t
from arena.ratings.ranks import blocks_to_add
from arena.ratings.report import Report, Source, paths_among, report
from arena.text.wording import count
from arena.tournaments.config.identity import identity
from arena.tournaments.store.reader import open_run

_COLUMNS = ["entrant", "against", "gap", "low", "high", "passed", "verdict", "more_seeds", "reason"]
_ROUNDING = 1e-6
# The verdict, the seeds to add, and the reason.
_Ruling = tuple[str, int | None, str]
_DEFAULTING = "failed", None, "It is defaulting: over a fifth of its stops fell to the default."


@dataclass(frozen=True)
class _Gap:
    """In Elo. A bound that the results can't support is NaN."""

    entrant: str
    against: str
    gap: float
    low: float
    high: float
    blocks: int
    games: int
    by_margin: bool
    defaulting: bool

    @property
    def is_too_neat(self) -> bool:
        """Seeds that all differ alike give an interval of no width, which a few of them can't support."""
        return self.high - self.low < _ROUNDING and self.blocks < FEWEST_ALIKE


def gate(
    *sources: Source,
    entrants: Sequence[str],
    anchor: str | None = None,
    baseline: str | PathLike[str] | None = None,
    tolerance: float | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """A row for each entrant and yardstick, with the gap in Elo, and a `verdict` with its `reason`.

    A defaulting entrant fails. With `tolerance`, a pass shows that the entrant is no more Elo behind than
    that, and the verdict may be "inconclusive". Without it, only an interval below zero fails, and results
    that give no interval raise `BadInput`. `baseline` is an earlier run or comparison file. `settings` are
    those of `rate`.
    """
    if tolerance is not None and not (isfinite(tolerance) and tolerance >= 0):
        raise BadInput(f"--tolerance is a number of Elo points, 0 or more, not {tolerance:g}.")
    entrants = [entrants] if isinstance(entrants, str) else entrants
    if anchor is None and baseline is None:
        raise BadInput(
            "--gate needs something to hold an entrant to: --anchor NAME, --baseline RUN, or both."
        )
    if baseline is not None and Path(baseline).resolve() in {path.resolve() for path in paths_among(sources)}:
        raise BadInput(f"--baseline {baseline} is also among the sources.")
    for folder in filter(Path.is_dir, paths_among(sources)):
        _check_finished(folder)
    judge = _unless_shown_worse if tolerance is None else partial(_within, tolerance)

    def row(gap: _Gap) -> tuple[Any, ...]:
        verdict, more_seeds, reason = _DEFAULTING if gap.defaulting else judge(gap)
        return *astuple(gap)[:5], verdict == "passed", verdict, more_seeds, reason

    rows = []
    if anchor is not None:
        fit = partial(report, *sources, **settings)
        rows += [row(gap) for name in entrants for gap in _gaps(fit, name, anchor, everywhere=False)]
    if baseline is not None:
        # Fitted together, so that the seeds that both played count as pairs. A rival that changed is no link.
        earlier = {name: f"{name} (baseline)" for name in (*entrants, *_changed(Path(baseline), sources))}
        fit = partial(report, *sources, baseline, renames={Path(baseline): earlier}, **settings)
        with blaming(f"--baseline {baseline}"):
            rows += [
                row(gap) for name in entrants for gap in _gaps(fit, name, earlier[name], everywhere=True)
            ]
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"more_seeds": "Int64"})


def _unless_shown_worse(gap: _Gap) -> _Ruling:
    is_behind = gap.gap < -_ROUNDING
    if (isnan(gap.low) and isnan(gap.high)) or (is_behind and (isnan(gap.high) or gap.is_too_neat)):
        raise BadInput(
            f"--gate: {quote(gap.entrant)} has no interval against {quote(gap.against)}. Add seeds."
        )
    if gap.high < -_ROUNDING:
        return "failed", None, "It is shown to be worse."
    if gap.low > _ROUNDING and not gap.is_too_neat:
        return "passed", None, "It is shown to be better."
    return "passed", None, "That is only a lack of evidence that it is worse. For evidence, give --tolerance."


def _within(tolerance: float, gap: _Gap) -> _Ruling:
    if not gap.is_too_neat and gap.low >= -tolerance - _ROUNDING:
        return "passed", None, f"It is shown to be no more than {tolerance:g} Elo worse."
    if not gap.is_too_neat and gap.high < -tolerance - _ROUNDING:
        return "failed", None, f"It is shown to be more than {tolerance:g} Elo worse."
    room = gap.gap + tolerance
    radius = gap.gap - gap.low if room > 0 else gap.high - gap.gap
    if isnan(radius) or gap.is_too_neat:
        more = ceil(max(FEWEST_ALIKE - gap.blocks, 1) / gap.games)
        return "inconclusive", more, f"There is no bound yet. Try {count(more, 'more seed')}."

    def is_enough(growth: float) -> bool:
        # Margins borrow degrees of freedom, so more seeds do little for their t.
        now, then = critical_t(np.array([1, 1 if gap.by_margin else growth]) * gap.blocks)
        return bool(radius * then / now / growth**0.5 < abs(room))

    if isnan(blocks := blocks_to_add(gap.blocks, is_enough)):
        return (
            "inconclusive",
            None,
            "The gap is so near the tolerance that no likely number of seeds would decide.",
        )
    more = ceil(blocks / gap.games)
    return "inconclusive", more, f"If the gap holds, about {count(more, 'more seed')} would decide."


def _check_finished(folder: Path) -> None:
    with open_run(folder) as run:
        if left := run.size() - sum(status == "finished" for status in run.statuses().values()):
            raise BadInput(
                f"--gate: {folder} has {count(left, 'match')} still to play. Finish the run first."
            )


def _changed(baseline: Path, sources: Sequence[Source]) -> set[str]:
    def set_ups(source: Path) -> dict[str, Any]:
        if not source.is_dir():
            return {}
        with open_run(source) as run:
            return {name: identity(entrant) for name, entrant in run.entrants().items()}

    before = set_ups(baseline)
    return {
        name
        for now in map(set_ups, paths_among(sources))
        for name in now
        if before.get(name, now[name]) != now[name]
    }


def _gaps(fit: Callable[..., Report], name: str, yardstick: str, *, everywhere: bool) -> Iterator[_Gap]:
    """One, or with `by`, one for each table. `everywhere` asks for each table that has the yardstick."""
    result = fit(anchor=yardstick)
    table, by_margin = result.ratings, has_margins(result.comparisons)
    if name == yardstick or name not in set(table["entrant"]):
        raise BadInput(
            f"--gate: {quote(name)} is no other rated entrant. {suggest(name, set(table['entrant']))}"
        )
    # An unbeaten or winless side has one bound only, which shows when the other side is held still.
    reverse = fit(anchor=name).ratings if table[["low", "high"]].isna().any(axis=None) else table.iloc[:0]
    split = [column for column in ("game", "role") if column in table]
    tables = [
        (key, rows.set_index("entrant")) for key, rows in (table.groupby(split) if split else [((), table)])
    ]
    shared = [
        (key, rows) for key, rows in tables if yardstick in rows.index and (everywhere or name in rows.index)
    ]
    for key, rows in shared or tables[:1]:
        against = ", ".join(map(str, [yardstick, *key]))
        groups = rows["group"].reindex([name, yardstick])
        defaulting = any("defaulting" in flags for flags in table.loc[table["entrant"] == name, "flags"])
        if groups.iloc[0] != groups.iloc[1] and defaulting:
            yield _Gap(name, against, nan, nan, nan, 0, 1, by_margin, defaulting)
            continue
        if groups.iloc[0] != groups.iloc[1]:
            raise BadInput(
                f"--gate: no result links {quote(name)} to {quote(against)}. Play the same seeds or anchors."
            )
        gap, low, high = rows.loc[[name], ["elo", "low", "high"]].iloc[0] - CENTRE
        there = reverse[(reverse[[*split, "entrant"]] == [*key, yardstick]).all(axis=1)]
        low = CENTRE - there["high"].max() if pd.isna(low) else low
        high = CENTRE - there["low"].min() if pd.isna(high) else high
        blocks = int(rows.loc[[name, yardstick], "blocks"].min())
        games = 1 if split else result.comparisons["game"].nunique()
        yield _Gap(name, against, gap, low, high, blocks, games, by_margin, defaulting)
