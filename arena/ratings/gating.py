"""A regression gate: has an entrant fallen below a reference, or its earlier self, by more than chance?"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from arena.engine.errors import BadInput, blaming, quote, suggest
from arena.ratings.fit import CENTRE
from arena.ratings.report import Report, Source, report
from arena.text.wording import count
from arena.tournaments.config.identity import identity
from arena.tournaments.store.reader import open_run

_COLUMNS = ["entrant", "against", "gap", "low", "high", "passed"]
_FEWEST_ALIKE = 6


def gate(
    *sources: Source,
    entrants: Sequence[str],
    anchor: str | None = None,
    baseline: Source | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """A row for each entrant and yardstick, with the gap in Elo. It fails if its interval is below zero.

    `baseline` is an earlier run or comparison file. `settings` are those of `rate`. Raises `BadInput` where
    the results can't decide, so that a gate never passes for want of evidence.
    """
    entrants = [entrants] if isinstance(entrants, str) else entrants
    if anchor is None and baseline is None:
        raise BadInput(
            "--gate needs something to hold an entrant to: --anchor NAME, --baseline RUN, or both."
        )
    if baseline is not None and Path(baseline).resolve() in {Path(source).resolve() for source in sources}:
        raise BadInput(f"--baseline {baseline} is also among the sources.")
    for folder in filter(Path.is_dir, map(Path, sources)):
        _check_finished(folder)
    rows = []
    if anchor is not None:
        fit = partial(report, *sources, **settings)
        rows += [row for name in entrants for row in _gaps(fit, name, anchor, everywhere=False)]
    if baseline is not None:
        # Fitted together, so that the seeds that both played count as pairs. A rival that changed is no link.
        earlier = {name: f"{name} (baseline)" for name in (*entrants, *_changed(Path(baseline), sources))}
        fit = partial(report, *sources, baseline, renames={Path(baseline): earlier}, **settings)
        with blaming(f"--baseline {baseline}"):
            rows += [row for name in entrants for row in _gaps(fit, name, earlier[name], everywhere=True)]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _check_finished(folder: Path) -> None:
    with open_run(folder) as run:
        if left := run.size() - sum(status == "finished" for status in run.statuses().values()):
            raise BadInput(
                f"--gate: {folder} has {count(left, 'match')} still to play. Finish the run first."
            )


def _changed(baseline: Path, sources: Sequence[Source]) -> set[str]:
    def set_ups(source: Source) -> dict[str, Any]:
        if not Path(source).is_dir():
            return {}
        with open_run(Path(source)) as run:
            return {name: identity(entrant) for name, entrant in run.entrants().items()}

    before = set_ups(baseline)
    return {name for now in map(set_ups, sources) for name in now if before.get(name, now[name]) != now[name]}


def _gaps(
    fit: Callable[..., Report], name: str, yardstick: str, *, everywhere: bool
) -> Iterator[tuple[Any, ...]]:
    """One, or with `by`, one for each table. `everywhere` asks for each table that has the yardstick."""
    table = fit(anchor=yardstick).ratings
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
        if groups.iloc[0] != groups.iloc[1]:
            raise BadInput(
                f"--gate: no result links {quote(name)} to {quote(against)}. Play the same seeds or anchors."
            )
        gap, low, high = rows.loc[[name], ["elo", "low", "high"]].iloc[0] - CENTRE
        there = reverse[(reverse[[*split, "entrant"]] == [*key, yardstick]).all(axis=1)]
        low = CENTRE - there["high"].max() if pd.isna(low) else low
        high = CENTRE - there["low"].min() if pd.isna(high) else high
        # Seeds that all differ alike give an interval of no width, which a few of them can't support.
        too_few = high - low < 1e-6 and rows["blocks"].min() < _FEWEST_ALIKE
        if (pd.isna(low) and pd.isna(high)) or (gap < -1e-6 and (pd.isna(high) or too_few)):
            raise BadInput(f"--gate: {quote(name)} has no interval against {quote(against)}. Add seeds.")
        yield name, against, gap, low, high, not high < -1e-6
