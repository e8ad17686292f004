"""Works out the requests, tokens and cost of a seat, from its stops and a model's habits."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from arena.agents import Request, Usage
from arena.agents.models.pricing import cost_of, worst_case_of
from arena.agents.models.usage import BYTES_PER_TOKEN
from arena.experiments.estimates.habits import Habits
from arena.experiments.estimates.seat_load import Briefed, SeatLoad
from arena.tournaments.config.file import Entrant


class Use(NamedTuple):
    """What one seat or many take of a model."""

    requests: float = 0
    input_tokens: float = 0
    output_tokens: float = 0
    # NaN without a known price.
    cost_usd: float = 0

    def plus(self, other: "Use") -> "Use":
        return Use(*(own + others for own, others in zip(self, other, strict=True)))

    def times(self, factor: float) -> "Use":
        return Use(*(amount * factor for amount in self))


def use_of_seat(
    load: SeatLoad, seats: Sequence[Sequence[Briefed]], entrant: Entrant, habits: Habits, speakers: float = 1
) -> Use:
    """Return the mean use of some seats.

    Args:
        load: The game that they are seats of.
        seats: The stops of each.
        entrant: Who plays them.
        habits: How its model plays.
        speakers: How many seats of a match are models', each of which is taken to talk as this one does.
    """
    fixed, rate = load.fixed_size(entrant), habits.tokens_per_byte
    room = entrant.memory_tokens * BYTES_PER_TOKEN if load.game.notes and entrant.memory != "none" else 0
    talk = habits.spoken * speakers
    requests = read = fresh = written = 0.0
    for earlier, stop in (each for seat in seats for each in enumerate(seat)):
        habit = habits.stops.get(stop.kind, habits.stops["usual"])
        notes = min(habits.notes + habits.notes_growth * (earlier - 1), room) if earlier else 0
        size = max(habit.requests * (fixed + stop.size + notes + talk * earlier) + habit.history, 0)
        tokens = min(size * rate, habit.requests * (entrant.context_window or math.inf))
        new = stop.fresh + talk + habit.fresh_history + (0 if stop.kind == "later round" else notes)
        requests += habit.requests
        read += tokens
        fresh += min(new * rate, tokens)
        written += habit.output_tokens
    if not requests:
        return Use()
    cached = (read - fresh) * habits.cache_reads
    # Priced as so many average requests, since a provider's rate can depend on a prompt's length.
    counts = read, cached, written, (read - cached) * habits.cache_writes
    cost = cost_of(entrant, Usage(*(round(count / requests) for count in counts)))
    return Use(requests, read, written, math.nan if cost is None else cost * requests).times(1 / len(seats))


def reservation_usd(load: SeatLoad, entrant: Entrant) -> float:
    """Return what a request of the usual size sets aside before it leaves."""
    prompt = " " * round(load.later_opening(entrant))
    return worst_case_of(entrant, Request([{"role": "user", "content": prompt}]))
