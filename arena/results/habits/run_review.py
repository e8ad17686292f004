"""An entrant's habits over a whole run, found once and then kept beside it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.engine.errors import BadInput, quote, suggest
from arena.engine.registry import find_game
from arena.formats.wording import count, listing
from arena.results.adapters.registry import adapter_for, adapter_of
from arena.results.adapters.reviewer import Reviewer
from arena.results.habits.seasons import seasons
from arena.results.habits.swapping import gains
from arena.results.habits.tally import Tally
from arena.results.review.spreading import Mapper, Progress, spread
from arena.tournaments.runtime.launch import BackendName, check_backend
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.reviews import StoredHabits, write_habits
from arena.tournaments.store.stored_match import StoredMatch


class _Seat(NamedTuple):
    match: StoredMatch
    number: int
    reviewer: type[Reviewer]


def review_habits(
    folder: Path, entrant: str, backend: BackendName, address: str | None, progress: Progress
) -> tuple[StoredHabits, list[str]]:
    """Return an entrant's habits, and notes on what was left out. A run that has grown is reviewed anew."""
    check_backend(backend, address)
    with open_run(folder) as run:
        if entrant not in run.entrants():
            raise BadInput(f"{folder} has no entrant {quote(entrant)}. {suggest(entrant, run.entrants())}")
        matches = list(run.matches_of(entrant))
        seats, notes = list(_seats(matches, entrant)), list(_left_out(matches))
        if not seats:
            raise BadInput(
                " ".join([f"{quote(entrant)} has no finished match that can be reviewed.", *notes])
            )
        stored = run.habits().get(entrant)
        if stored is None or stored.matches != _names(seats):
            with spread({seat.match.game for seat in seats}, backend, address, progress) as each:
                stored = _find(run, entrant, seats, each, progress)
            try:
                write_habits(folder, stored)
            except OSError as error:
                notes.append(f"The review can't be stored in {folder}: {error.strerror}.")
    return stored, notes


def _find(run: Run, entrant: str, seats: list[_Seat], each: Mapper, progress: Progress) -> StoredHabits:
    tallies: dict[str, Tally] = {}
    for done, (match, number, reviewer_class) in enumerate(seats):
        progress("reviewing seats", done, len(seats))
        reviewed = seasons(run, match, reviewer := reviewer_class(number))
        tasks = [(season, list(differences)) for season, differences in reviewed]
        losses = list(each(f"seat {done + 1} of {len(seats)}", gains, tasks))
        tools = [tool.name for tool in find_game(match.game, match.revision).tools]
        tallies.setdefault(match.game, Tally(match.game, tools, reviewer_class)).add(
            match.name, reviewer, reviewed, losses
        )
    return StoredHabits(
        entrant=entrant,
        matches=_names(seats),
        match_ids=list(dict.fromkeys(seat.match.id for seat in seats)),
        in_all={game: tally.in_all() for game, tally in tallies.items()},
        methods={seat.match.game: _method(seat.match.game, seat.reviewer) for seat in seats},
        habits=[habit for tally in tallies.values() for habit in tally.habits()],
    )


def _seats(matches: list[StoredMatch], entrant: str) -> Iterator[_Seat]:
    for match in matches:
        if match.status == "finished" and not match.void and (reviewer := _reviewer_of(match)):
            own = (row for row in match.seats if row.entrant == entrant and row.stops)
            yield from (_Seat(match, row.seat, reviewer) for row in own)


def _left_out(matches: list[StoredMatch]) -> Iterator[str]:
    if games := sorted({match.game for match in matches if not _reviewer_of(match)}):
        yield f"Left out {listing(games)}, since only a long world has kinds of decision."
    if others := sum(
        match.status != "finished" or bool(match.void) for match in matches if _reviewer_of(match)
    ):
        yield f"Left out {count(others, 'unfinished or void match')}."


def _reviewer_of(match: StoredMatch) -> type[Reviewer] | None:
    reviewer = adapter_of(match).reviewer
    return reviewer if reviewer and reviewer.decisions else None


def _names(seats: list[_Seat]) -> list[str]:
    return list(dict.fromkeys(seat.match.name for seat in seats))


def _method(game: str, reviewer: type[Reviewer]) -> str:
    period, reference = adapter_for(game).period, f"`{reviewer.reference}`"
    until = f"for {count(reviewer.horizon - 1, f'more {period}')}" if reviewer.horizon else "to the end"
    until += "".join(f" ({own - 1} for {kind})" for kind, own in reviewer.slow_kinds.items())
    method = (
        f"A loss is in points a match, with its 95% interval. Each {period} is played again from the record, "
        f"under the same luck, with {reference} making only that kind of decision. Then {reference} plays on "
        f"{until}, and the gains of all {period}s are added. It assumes that the entrant would have made its "
        f"other calls all the same. Those that no longer apply are dropped, and {reference} answers any "
        "offer that the entrant never saw. A habit is clear if it is shown to cost something, allowing for "
        "the number of kinds that are tried."
    )
    return f"{method} {reviewer.allowance}".strip()
