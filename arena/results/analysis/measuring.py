"""The frame behind an analysis: a row for each entrant's seat, and a column for each measure."""

from __future__ import annotations

from collections.abc import Iterable

from arena.formats.lazy_pandas import pd
from arena.results.adapters.registry import adapter_of
from arena.results.analysis.seats import FACTS
from arena.results.analysis.upkeep import measure_upkeep
from arena.results.pooling import block_and_start
from arena.tournaments.store.stored_match import StoredMatch


def measure_match(match: StoredMatch) -> dict[int, dict[str, float]]:
    """Return each entrant's measures by seat, without those that can't be computed."""
    adapter = adapter_of(match)
    parts = [adapter.measure(match), measure_upkeep(match, adapter.season_ends(match))]
    return {
        seat: {
            name: float(value)
            for part in parts
            for name, value in part.get(seat, {}).items()
            if value is not None
        }
        for seat in sorted(row.seat for row in match.entrants)
    }


def read_seats(matches: Iterable[StoredMatch]) -> pd.DataFrame:
    """Return a row for each entrant's seat in these matches, with a column for each measure."""
    rows = []
    blocks: dict[str, int] = {}
    for match in matches:
        block = blocks.setdefault(block_and_start(match)[0], len(blocks))
        shared = [match.game, match.variant, match.format, block, match.options.get("talk") in (True, "free")]
        for seat, measures in measure_match(match).items():
            result = match.seats[seat]
            rows.append(measures | dict(zip(FACTS, [*shared, result.entrant, result.own_score], strict=True)))
    return pd.DataFrame(rows, columns=None if rows else FACTS).astype({"score": float})
