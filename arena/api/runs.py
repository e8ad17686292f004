"""Looking into a stored run: its status, its transcripts, and whether it replays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import index
from pathlib import Path

from arena.engine.errors import BadInput
from arena.formats.lazy_pandas import pd
from arena.results.status import EntrantStatus, read_status
from arena.results.transcripts import tell
from arena.tournaments.referee.verify import Verification, verify_run
from arena.tournaments.store.reader import is_suite_run, open_run
from arena.tournaments.store.rows import Spend


def status(folder: str | Path) -> pd.DataFrame:
    """Return a run's progress, spend and failures, while it plays or afterwards.

    Args:
        folder: The run's folder.

    Returns:
        A row for each model or class, with its stops, its spend and its latency. Its `attrs` has the run's
        `name`, whether it is `playing`, its `matches` counted by state, the `share_played`, the
        `seconds_left`, the known `spent_usd`, its `budget_usd`, and lists of its provisional `standings`, its
        `failures`, and the `waits` that hold its matches up.
    """
    found = read_status(Path(folder))
    table = _entrant_table(found.entrants)
    table.attrs.update(
        name=found.name,
        playing=found.playing,
        matches=found.matches,
        share_played=found.share_played,
        seconds_left=found.seconds_left,
        spent_usd=found.spent_usd,
        budget_usd=found.budget_usd,
        waits=[wait._asdict() for wait in found.waits],
        standings=[row._asdict() for row in found.standings],
        failures=[failure._asdict() for failure in found.failures],
    )
    return table


def _entrant_table(entrants: list[EntrantStatus]) -> pd.DataFrame:
    table = pd.DataFrame([each.spend for each in entrants], columns=list(Spend._fields))
    table["cost_usd"] = [each.cost_usd for each in entrants]
    table.insert(0, "entrant", [each.name for each in entrants])
    table.insert(1, "stops", [each.stops for each in entrants])
    table.insert(2, "lost_stops", [each.lost_stops for each in entrants])
    # A request that was turned down is free, which says nothing of the others.
    is_unknown = (table["cost_usd"] == 0) & ((table["unpriced_requests"] > 0) | (table["requests"] == 0))
    return table.assign(
        cost_usd=table["cost_usd"].astype(float).mask(is_unknown),
        budget_usd=pd.Series([each.budget_usd for each in entrants], dtype=float),
        withdrawn=pd.Series([each.withdrawn for each in entrants], dtype=bool),
        median_seconds=pd.Series([each.latency and each.latency.median for each in entrants], dtype=float),
        longest_seconds=pd.Series([each.latency and each.latency.longest for each in entrants], dtype=float),
    )


def verify(folder: str | Path, results: Sequence[str | Path] = ()) -> pd.DataFrame:
    """Replay each match of a run from its log, with no model, and compare it with what was stored.

    Args:
        folder: The run's folder.
        results: For a run of a suite, the result files to check against it. By default they are its own.

    Returns:
        A row for each match and each result file, which says whether it is `verified`, and the `problem` if
        it is not.
    """
    files = [results] if isinstance(results, str | Path) else results
    rows = verifications(Path(folder), list(map(Path, files)))
    return pd.DataFrame(list(rows), columns=list(Verification._fields))


def verifications(folder: Path, results: Sequence[Path]) -> Iterator[Verification]:
    """Yield the rows of `verify` as they are found."""
    if is_suite_run(folder):
        from arena.ratings.suites.verifying import verify_suite_run

        return verify_suite_run(folder, results)
    if results:
        with open_run(folder):
            raise BadInput(f"{folder} is not a run of a suite, so no result file is of it.")
    return verify_run(folder)


def show(folder: str | Path, match: str, seat: int | str | None = None, stop: int | None = None) -> str:
    """Return as text what a seat saw, thought and did. With no `seat` or `stop`, list the match's seats.

    Args:
        folder: The run's folder.
        match: The match's name, or enough of its start.
        seat: A seat's number, entrant or alias.
        stop: The one stop to show, counted across the whole match from 1.
    """
    return "\n".join(tell(Path(folder), match, seat, None if stop is None else index(stop)))
