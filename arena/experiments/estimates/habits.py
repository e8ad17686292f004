"""How a model plays a stop: as a trial has measured it, or as is assumed of a terse and of a wordy one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from arena.agents import Usage
from arena.agents.models.usage import BYTES_PER_TOKEN
from arena.engine.games.kit import SAY
from arena.engine.speech import LONGEST_MESSAGE
from arena.experiments.estimates.seat_load import Briefed, SeatLoad, StopKind
from arena.tournaments.config.file import Entrant

# The tokens in a terse and in a wordy model's reply, with its thinking, by `reasoning_effort`.
_REPLY_TOKENS = {
    **dict.fromkeys(("none", "minimal"), (40, 300)),
    "low": (100, 1_000),
    "medium": (200, 2_000),
    "high": (400, 4_000),
    **dict.fromkeys(("xhigh", "max"), (800, 8_000)),
}
_USUAL_REPLY_TOKENS = 40, 1_000
# A wordy model's requests at a stop of a long world, and at any other.
_WORDY_REQUESTS, _WORDY_REQUESTS_FOR_A_MOVE = 6, 2
# Tables of numbers take more tokens than prose of the same length.
_WORDY_BYTES_PER_TOKEN = 3
_BYTES_A_CALL = 250


class SeenRequest(NamedTuple):
    """A request that was answered in a trial."""

    size: int
    # The bytes at its start that the request before it had too.
    shared: int
    usage: Usage
    # None unless the provider said what it charged, or a tier was asked for or named.
    charged_usd: float | None


@dataclass
class SeenStop:
    """A stop that a model played in a trial."""

    game: str
    briefed: Briefed
    # How many stops of this match it had played before.
    earlier: int
    # The bytes of the rules and tools, of the notes that it was shown, and of the talk in its moves.
    fixed: int
    notes: int = 0
    spoken: int = 0
    requests: list[SeenRequest] = field(default_factory=list)
    # False if the trial ended before the stop did.
    is_whole: bool = False


class StopHabit(NamedTuple):
    """What a model does at a stop of one kind, on average."""

    requests: float
    # The bytes that its prompts hold beyond the opening, summed over the requests.
    history: float
    # The bytes of those that no earlier request held.
    fresh_history: float
    output_tokens: float


@dataclass(frozen=True)
class Habits:
    """All that an estimate needs to know of a model."""

    # It has "usual", which also stands for any kind that it lacks.
    stops: Mapping[StopKind, StopHabit]
    tokens_per_byte: float
    # Of the tokens that a cache could hold, the share that is read from it. Of the rest, the share written.
    cache_reads: float = 0
    cache_writes: float = 0
    # The bytes of its notes after one stop, and how many each further stop adds.
    notes: float = 0
    notes_growth: float = 0
    # The bytes that it adds to a table's talk at each stop.
    spoken: float = 0


def assumed_habits(load: SeatLoad, entrant: Entrant) -> tuple[Habits, Habits]:
    """Return the habits of a terse model whose prompts are cached, and of a wordy one whose are not."""
    reply_tokens = _REPLY_TOKENS.get(entrant.reasoning_effort or "", _USUAL_REPLY_TOKENS)
    terse, wordy = (min(tokens, entrant.max_tokens or tokens) for tokens in reply_tokens)
    most = _WORDY_REQUESTS if load.game.notes else _WORDY_REQUESTS_FOR_A_MOVE
    talks = any(tool.name == SAY.name for tool in load.tools)
    return (
        Habits(steady_stops(load, 1, terse), 1 / BYTES_PER_TOKEN, cache_reads=1),
        Habits(
            steady_stops(load, min(most, entrant.max_steps), wordy),
            1 / _WORDY_BYTES_PER_TOKEN,
            notes=entrant.memory_tokens * BYTES_PER_TOKEN,
            spoken=LONGEST_MESSAGE / 2 if talks else 0,
        ),
    )


def steady_stops(load: SeatLoad, requests: float, reply_tokens: float) -> dict[StopKind, StopHabit]:
    """Return the stops of a model that always takes so many requests, with one call in each."""
    step = fmean(load.replies or [0]) + _BYTES_A_CALL
    usual = StopHabit(
        requests, step * requests * (requests - 1) / 2, step * (requests - 1), requests * reply_tokens
    )
    return {"usual": usual, "later round": usual._replace(history=usual.history + step * requests**2)}


def measured_habits(stops: Sequence[SeenStop]) -> Habits:
    """Return the habits that these stops show. They hold at least one request."""
    kinds = {stop.briefed.kind for stop in stops}
    by_kind = {kind: _mean_stop([stop for stop in stops if stop.briefed.kind == kind]) for kind in kinds}
    requests = [request for stop in stops for request in stop.requests]
    used = sum((request.usage for request in requests), start=Usage())
    rate = used.input_tokens / sum(request.size for request in requests)
    # A check that is given twice finds even its first prompts cached, which a run would not.
    read = sum(min(request.usage.cached_tokens, request.shared * rate) for request in requests)
    notes, growth = _notes(stops)
    return Habits(
        {"usual": _mean_stop(stops), **by_kind},
        rate,
        cache_reads=read / max(sum(request.shared for request in requests) * rate, 1),
        cache_writes=used.cache_write_tokens / max(used.input_tokens - used.cached_tokens, 1),
        notes=notes,
        notes_growth=growth,
        spoken=fmean(stop.spoken for stop in stops),
    )


def _mean_stop(stops: Sequence[SeenStop]) -> StopHabit:
    each = [
        (
            len(stop.requests),
            sum(request.size - stop.fixed - stop.briefed.size - stop.notes for request in stop.requests),
            sum(request.size - request.shared for request in stop.requests[1:]),
            sum(request.usage.output_tokens for request in stop.requests),
        )
        for stop in stops
    ]
    return StopHabit(*map(fmean, zip(*each, strict=True)))


def _notes(stops: Sequence[SeenStop]) -> tuple[float, float]:
    """Fit a line to the size of the notes. Those that are rewritten jump at once, and then stay level."""
    written = [stop for stop in stops if stop.earlier]
    if not written:
        return 0, 0
    first, last = min(written, key=lambda stop: stop.earlier), max(written, key=lambda stop: stop.earlier)
    if first.earlier == last.earlier:
        return first.notes, first.notes
    return first.notes, max(last.notes - first.notes, 0) / (last.earlier - first.earlier)
