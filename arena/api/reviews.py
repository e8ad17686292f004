"""Reviewing one seat of a stored match, or an entrant's habits over a run."""

from functools import partial
from pathlib import Path

import pandas as pd

from arena.agents.errors import Paused
from arena.api.named_tables import NamedTables
from arena.engine.errors import BadInput
from arena.formats.wording import count
from arena.results.habits.run_review import review_habits
from arena.results.review.seat_review import review_seat
from arena.tournaments.event_loop import outside_event_loop
from arena.tournaments.runtime.launch import BackendName
from arena.tournaments.runtime.progress import Monitor, RunIncomplete, RunProgress

_HABIT_COLUMNS = ["game", "habit", "points_lost", "low", "high", "clear", "tools", "difference"]
_EXAMPLE_COLUMNS = [
    "game",
    "habit",
    "match",
    "seat",
    "stop",
    "season",
    "label",
    "points_lost",
    "done",
    "reference",
]


def review(
    run: str | Path,
    match: str | None = None,
    seat: int | str | None = None,
    *,
    entrant: str | None = None,
    backend: BackendName = "ray",
    address: str | None = None,
    monitor: Monitor | None = None,
) -> NamedTables:
    """Find the stops that cost a seat most, or with no match, the habits that cost an entrant most.

    This needs no model.

    Args:
        run: The run's folder.
        match: The match's name, or enough of its start.
        seat: The seat's number or entrant. It may be left out if the match has only one entrant.
        entrant: The entrant whose habits are wanted. With a `match`, it stands for `seat`.
        backend: As for `run`.
        address: As for `run`.
        monitor: As for `run`.

    Returns:
        A dictionary of tables by name. For a seat, those of the account, and the costliest `stops`. For an
        entrant, its `habits`, costliest first, and their `examples`. The `attrs` of `stops` and of `habits`
        has the `method`, and that of `habits` says by game what they cost `in_all`.

    Raises:
        RunIncomplete: The Ray cluster was lost. The same call begins again.
    """
    monitor = monitor or Monitor()
    if seat is not None and entrant is not None:
        raise BadInput("Give either a seat or an entrant.")
    if match is not None:
        find = partial(_of_seat, Path(run), match, entrant if seat is None else seat)
    elif entrant is not None:
        find = partial(_of_entrant, Path(run), entrant)
    else:
        raise BadInput(
            "Name a match to review one of its seats, or give --entrant to find that one's habits."
        )
    try:
        tables = outside_event_loop(partial(find, backend, address, monitor))
    except Paused as pause:
        raise RunIncomplete(Path(run), RunProgress(0, 0, halted=str(pause))) from None
    for note in tables.notes:
        monitor.warning(note)
    return tables


def _of_seat(
    run: Path, match: str, seat: int | str | None, backend: BackendName, address: str | None, monitor: Monitor
) -> NamedTables:
    found = review_seat(run, match, seat, backend, address, monitor.step)
    tables = NamedTables(found.title, found.account, found.notes)
    tables["stops"] = found.stops
    found.stops.attrs.update(method=found.method)
    return tables


def _of_entrant(
    run: Path, entrant: str, backend: BackendName, address: str | None, monitor: Monitor
) -> NamedTables:
    found, notes = review_habits(run, entrant, backend, address, monitor.step)
    habits = [dict(habit) | {"tools": " ".join(habit.tools)} for habit in found.habits]
    examples = [dict(habit) | dict(example) for habit in found.habits for example in habit.examples]
    tables = NamedTables(f"The habits of {entrant}, over {count(len(found.matches), 'match')}", [], notes)
    tables["habits"] = pd.DataFrame(habits, columns=_HABIT_COLUMNS).astype({"low": float, "high": float})
    tables["habits"].attrs.update(
        method="\n".join(dict.fromkeys(found.methods.values())), in_all=found.in_all
    )
    tables["examples"] = pd.DataFrame(examples, columns=_EXAMPLE_COLUMNS)
    return tables
