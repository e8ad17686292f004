"""What a referee hands to the recorder, and gets back on a resume. Rows follow schema.sql, less `match`."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from arena.agents.host.protocol import Ending
from arena.agents.memory.episodes import Kept
from arena.agents.models.stored_calls import ModelCall


class Place(NamedTuple):
    """Where a model's reply falls in a match: before the seat's call number `step`."""

    stop: int
    seat: int
    step: int


class CallRow(NamedTuple):
    stop: int
    seat: int
    step: int
    tool: str
    arguments: str
    ok: bool
    reply: str | None


class TurnRow(NamedTuple):
    stop: int
    seat: int
    label: str
    briefing: str
    memory: str
    ending: Ending
    detail: str
    mistakes: str


class EventRow(NamedTuple):
    stop: int
    position: int
    kind: str
    data: str


class Checkpoint(NamedTuple):
    stop: int
    state_hash: str
    log_hash: str


class ResultRow(NamedTuple):
    seat: int
    role: str
    team: str | None
    score: float
    status: str
    details: str
    stops: int
    calls: int
    refused_calls: int
    defaulted_stops: int


@dataclass
class Batch:
    """Stored whole or not at all, so the store always holds a match as it stood at some moment."""

    stops: int = 0
    progress: float = 0.0
    calls: list[CallRow] = field(default_factory=list)
    turns: list[TurnRow] = field(default_factory=list)
    states: dict[int, str] = field(default_factory=dict)
    # Each is a seat, the stop, and then a `Kept` or a `Recall`.
    memories: list[tuple[Any, ...]] = field(default_factory=list)
    recalls: list[tuple[Any, ...]] = field(default_factory=list)
    events: list[EventRow] = field(default_factory=list)
    checkpoints: list[Checkpoint] = field(default_factory=list)
    # Present once the match is over.
    results: list[ResultRow] = field(default_factory=list)


@dataclass
class History:
    """What the store holds of a match. Calls, turns and model calls are keyed by (stop, seat)."""

    stops: int = 0
    calls: dict[tuple[int, int], list[CallRow]] = field(default_factory=dict)
    turns: dict[tuple[int, int], TurnRow] = field(default_factory=dict)
    states: dict[int, str] = field(default_factory=dict)
    # By seat, how many items its memory holds.
    kept: dict[int, int] = field(default_factory=dict)
    checkpoints: dict[int, Checkpoint] = field(default_factory=dict)
    # Only those of turns that never finished.
    model_calls: dict[tuple[int, int], list[ModelCall]] = field(default_factory=dict)


class MatchRecord(Protocol):
    """The recorder, as the referee of one match reaches it."""

    async def store(self, batch: Batch) -> None: ...

    async def memories(self, seat: int) -> list[Kept]: ...

    async def cached(self, seat: int, request: str, occurrence: int) -> ModelCall | None: ...

    async def reserve(self, seat: int, worst_case_usd: float) -> int: ...

    async def settle(self, ticket: int, place: Place, call: ModelCall, texts: dict[str, str]) -> None: ...

    async def release(self, ticket: int) -> None: ...

    async def report(self, seat: int, kind: str, text: str) -> None: ...
