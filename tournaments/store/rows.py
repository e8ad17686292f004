"""The rows of a run, as they are written and read. They follow schema.sql, less the `match` column."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from arena.agents.host.protocol import Ending
from arena.agents.models.stored_calls import ModelCall
from arena.agents.rounds import Conversation
from arena.engine import Game
from arena.engine.world import VOID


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


class OutputRow(NamedTuple):
    stop: int
    seat: int
    text: str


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


class SeatRow(NamedTuple):
    seat: int
    entrant: str
    kind: Literal["house", "anchor", "hosted"]
    privileged: bool
    memory_mode: str
    memory_tokens: int
    # From here on, the cells are None until the match has finished.
    role: str
    team: str | None
    score: float
    status: str
    details: dict[str, Any]
    stops: int
    calls: int
    refused_calls: int
    defaulted_stops: int

    @property
    def own_score(self) -> float | None:
        """The entrant's score.

        It is None in a void match, and if the entrant was withdrawn, since the house played on for it.
        """
        return None if self.status in ("withdrawn", VOID) else self.score


class Void(NamedTuple):
    """Why a finished match counts for nothing."""

    reason: str
    # The entrants on whose move it broke down.
    movers: tuple[str, ...]

    def __str__(self) -> str:
        whose = f" It was the move of {' and '.join(self.movers)}." if self.movers else ""
        return f"{self.reason}{whose}"


class GameRow(NamedTuple):
    name: str
    variant: str
    revision: int
    options: dict[str, Any]
    rulebook: str
    rated_against: str
    library: str = ""

    def difference_from(self, game: Game) -> str:
        """Say why the installed game may not play as this one did, or return an empty string."""
        if self.revision != game.rules_version:
            return f"it was played under revision {self.revision} of the rules, and not {game.rules_version}"
        if self.library != game.library:
            return f"it was played with {self.library}, and {game.library} is installed"
        return ""


class Spend(NamedTuple):
    """The model requests of a seat or an entrant, added up."""

    requests: int = 0
    from_cache: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    # Of the requests whose cost is known.
    cost_usd: float = 0.0
    unpriced_requests: int = 0
    helped_stops: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Pace(NamedTuple):
    """What some of a seat's stops took, added up."""

    requests: int = 0
    seconds: float = 0.0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    # None if any request's is unknown.
    cost_usd: float | None = 0.0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Latency(NamedTuple):
    """How many seconds an entrant's model has taken to reply."""

    median: float
    longest: float


class Failure(NamedTuple):
    """A count of an entrant's lost stops or incidents of one kind, with the latest as an example."""

    entrant: str
    kind: str
    times: int
    example: str


@dataclass
class Batch:
    """A match's new records.

    They are stored whole or not at all, so the store always holds a match as it stood at some moment.
    """

    stops: int = 0
    progress: float = 0.0
    calls: list[CallRow] = field(default_factory=list)
    turns: list[TurnRow] = field(default_factory=list)
    outputs: list[OutputRow] = field(default_factory=list)
    # Each is a seat, the stop, and what its agent saved.
    states: list[tuple[int, int, str]] = field(default_factory=list)
    # Each is a stop, the seat, and its conversation.
    conversations: list[tuple[int, int, Conversation]] = field(default_factory=list)
    # Each is a seat, the stop, and then a `Kept` or a `Recall`.
    memories: list[tuple[Any, ...]] = field(default_factory=list)
    recalls: list[tuple[Any, ...]] = field(default_factory=list)
    events: list[EventRow] = field(default_factory=list)
    checkpoints: list[Checkpoint] = field(default_factory=list)
    # Present once the match is over.
    results: list[ResultRow] = field(default_factory=list)


@dataclass
class History:
    """What the store holds of a match. What belongs to one seat's stop is keyed by (stop, seat)."""

    stops: int = 0
    calls: dict[tuple[int, int], list[CallRow]] = field(default_factory=dict)
    turns: dict[tuple[int, int], TurnRow] = field(default_factory=dict)
    conversations: dict[tuple[int, int], Conversation] = field(default_factory=dict)
    states: dict[int, str] = field(default_factory=dict)
    # By seat, how many items its memory holds.
    kept: dict[int, int] = field(default_factory=dict)
    checkpoints: dict[int, Checkpoint] = field(default_factory=dict)
    # Only those of turns that never finished.
    model_calls: dict[tuple[int, int], list[ModelCall]] = field(default_factory=dict)
