"""A regression gate: has an entrant fallen below an anchor, or its earlier self, by more than chance?"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from arena.engine.errors import BadInput, quote, suggest
from arena.ratings.fit import CENTRE
from arena.ratings.report import Report, Source, report

_COLUMNS = ["entrant", "against", "gap", "low", "high", "passed"]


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
    rows = []
    if anchor is not None:
        rated = report(*sources, anchor=anchor, **settings)
        rows += [row for name in entrants for row in _gaps(rated, name, anchor)]
    for name in entrants if baseline is not None else ():
        assert baseline is not None
        # Fitted together, so that the seeds that both played count as pairs.
        earlier = {each: f"{each} (baseline)" for each in entrants}
        try:
            pooled = report(
                *sources, baseline, anchor=earlier[name], renames={Path(baseline): earlier}, **settings
            )
        except BadInput as error:
            raise BadInput(f"--baseline {baseline}: {error}") from None
        rows += _gaps(pooled, name, earlier[name])
    return pd.DataFrame(rows, columns=_COLUMNS)


def _gaps(rated: Report, name: str, yardstick: str) -> Iterator[tuple[Any, ...]]:
    """One, or with `by`, one for each table that holds both."""
    table = rated.ratings
    if name == yardstick or name not in set(table["entrant"]):
        raise BadInput(
            f"--gate: {quote(name)} is no other rated entrant. {suggest(name, set(table['entrant']))}"
        )
    split = [column for column in ("game", "role", "group") if column in table]
    together = [
        (key, rows) for key, rows in table.groupby(split) if {name, yardstick} <= set(rows["entrant"])
    ]
    if not together:
        raise BadInput(
            f"--gate: no result links {quote(name)} to {quote(yardstick)}. Play the same seeds or anchors."
        )
    for key, rows in together:
        gap, low, high = rows.set_index("entrant").loc[[name], ["elo", "low", "high"]].iloc[0] - CENTRE
        if gap < 0 and pd.isna(high):
            raise BadInput(
                f"--gate: {quote(name)} is behind {quote(yardstick)}, but has no interval. Add seeds."
            )
        yield name, ", ".join(map(str, [yardstick, *key[:-1]])), gap, low, high, not high < 0
