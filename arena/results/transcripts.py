"""A stored match as text to read: its seats, or stop by stop what they saw, thought and did."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import indent

from arena.engine.errors import BadInput, quote, suggest
from arena.engine.world import VOID
from arena.formats.safe import for_terminal
from arena.formats.tables import TextTable, align
from arena.results.adapters.registry import adapter_of
from arena.results.turns import TurnText, read_turn
from arena.results.waiting import Wait, read_waits
from arena.tournaments.store.live import read_live
from arena.tournaments.store.reader import open_run
from arena.tournaments.store.rows import SeatRow
from arena.tournaments.store.stored_match import StoredMatch


def tell(folder: Path, name: str, seat: int | str | None = None, stop: int | None = None) -> Iterator[str]:
    """Yield a match as text: its seats, or what one seat or one stop saw, thought and did."""
    with open_run(folder) as run:
        match = run.find_match(name, seat)
        game = " ".join(filter(None, [match.game, match.variant]))
        yield f"{match.name}: {game}, seed {match.seed}, {match.status}, {match.stops} stops"
        if match.void:
            yield f"It is void, and counts for nothing. {match.void}"
        if match.timeline and (origin := match.timeline.origin):
            yield f"Up to stop {origin.stop} it is {origin.match}, of {origin.run}."
        aliases = adapter_of(match).aliases(match)
        chosen = match.seats if seat is None else _find_seats(match.seats, aliases, str(seat))
        if seat is None and stop is None:
            yield _seat_list(match.seats, aliases)
        if stop is None and aliases:
            yield from _transcripts(match, aliases, [None] if seat is None else chosen)
        numbers, waits = {row.seat for row in chosen}, read_waits(run, read_live(folder), [match])
        if stop is not None and not 1 <= stop <= max([match.stops + 1, *(wait.stop for wait in waits)]):
            raise BadInput(f"{match.name} has no stop {stop}. It has stops 1 to {match.stops}.")
        waits = [wait for wait in waits if wait.seat in numbers and stop in (None, wait.stop)]
        if stop is not None or not (seat is None or aliases):
            yield from _tell_stops(match, numbers, stop, is_awaited=bool(waits))
        yield from (_tell_wait(match, wait) for wait in waits)


def _tell_stops(match: StoredMatch, seats: set[int], stop: int | None, *, is_awaited: bool) -> Iterator[str]:
    places = [(number, at) for number, at in match.places(stop) if at in seats]
    for number, at in places:
        yield from _tell_turn(read_turn(match, number, at), match.seats[at].entrant)
    if places or is_awaited:
        return
    if match.status != "finished" and (stop is None or stop > match.stops):
        yield f"Nothing is on record here yet. Stop {stop or match.stops + 1} is not over."
    else:
        yield "Nothing is on record here. The seat wasn't woken, or is scripted and changed nothing."
    stops = {number for number, at in match.places() if at in seats}
    if nearest := sorted(stops, key=lambda number: abs(number - (stop or 0)))[:3]:
        yield f"The nearest stops on record: {', '.join(map(str, sorted(nearest)))}."


def _tell_wait(match: StoredMatch, wait: Wait) -> str:
    state = "is still playing" if match.status == "playing" else "is paused at"
    return for_terminal(
        f"Seat {wait.seat}, {wait.entrant}, {state} stop {wait.stop}. It is held up by {wait}"
    )


def _find_seats(seats: list[SeatRow], aliases: Sequence[str], wanted: str) -> list[SeatRow]:
    for names in ([str(row.seat) for row in seats], [row.entrant for row in seats], aliases):
        if wanted in names:
            return [row for row, name in zip(seats, names, strict=True) if name == wanted]
    advice = suggest(wanted, {row.entrant for row in seats})
    raise BadInput(f"This match has seats 0 to {len(seats) - 1}, and no entrant {quote(wanted)}. {advice}")


def _transcripts(match: StoredMatch, aliases: Sequence[str], eyes: Sequence[SeatRow | None]) -> Iterator[str]:
    lines = list(adapter_of(match).transcript(match))
    for row in eyes:
        yield "\n=== " + (f"As {_name(row, aliases)} saw it" if row else "With everything revealed")
        for line in lines:
            if row is None or row.seat in line.seen_by:
                yield f"\n{line.text}" if line.heading else line.text


def _name(row: SeatRow, aliases: Sequence[str]) -> str:
    if not aliases:
        return f"{row.entrant} (privileged)" if row.privileged else row.entrant
    role = "" if row.role in (None, "player") else f", {row.role}"
    return f"{aliases[row.seat]} ({row.entrant}{role})"


def _seat_list(seats: list[SeatRow], aliases: Sequence[str]) -> str:
    columns = {"seat": [str(row.seat) for row in seats], "entrant": [_name(row, aliases) for row in seats]}
    if seats[0].status:
        ends = [
            (
                "" if row.status == VOID else f"{row.score:.2f}",
                row.status,
                row.stops,
                row.refused_calls,
                row.defaulted_stops,
            )
            for row in seats
        ]
        for at, heading in enumerate(("score", "status", "stops", "refused", "defaulted")):
            columns[heading] = [str(end[at]) for end in ends]
    return align(TextTable("", columns, ("entrant", "status")))


def _tell_turn(turn: TurnText, entrant: str) -> Iterator[str]:
    yield f"\n=== Stop {turn.stop}, seat {turn.seat}, {entrant}" + (f": {turn.label}" if turn.label else "")
    for kind, text in turn.parts:
        if kind in ("call", "slips", "remark"):
            yield f"{kind}: {for_terminal(text)}"
        else:
            # Indented, so that nothing a model writes can pass for a heading.
            yield f"{kind}:\n{indent(text, '    ')}"
