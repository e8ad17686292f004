"""What passes between the referee and the host of an entrant's agents, in one process or across Ray."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, Protocol

import numpy as np

from arena.agents.agent import Seating, Turn, TurnBackend
from arena.agents.memory.episodes import Episode, Kept, Remembered
from arena.agents.models.stored_calls import ModelCall, storable
from arena.agents.rounds import Conversation
from arena.agents.waits import Cause
from arena.engine import Gist, View

MOST_CALLS_A_STOP = 200
MOST_ARGUMENT_CHARACTERS = 50_000
MOST_REQUEST_BYTES = 10_000_000
LONGEST_NAME, LONGEST_REPORT = 64, 500

Ending = Literal["done", "gave_up", "error", "timeout", "crash", "call_limit", "withdrawn"]


@dataclass(frozen=True)
class Past:
    """What a `Memory` needs at the opening of a stop."""

    season: int
    gist: Gist
    # The seat's stop before this one.
    episode: Episode | None
    # How many items are on record.
    kept: int
    # What it showed in the earlier round, if this stop goes on in that round's conversation.
    shown: str | None = None


@dataclass(frozen=True)
class Opening:
    """What the referee sends a host to have one seat play one stop."""

    seating: Seating
    stop: int
    briefing: View
    memory: str
    # JSON from the agent's last `save`.
    state: str | None
    # Replies already paid for, if this stop was begun before.
    recorded: Sequence[ModelCall] = ()
    # Whether the host's instance of the agent may have moved on from `state`, and so must be rebuilt.
    afresh: bool = False
    past: Past | None = None
    # Whether the seat's agent has finished stops of which no state is on record.
    has_unsaved_past: bool = False
    # Whether this is one of the seat's past stops, played again from `recorded` to rebuild its agent.
    is_past: bool = False
    # Once those have been played: how the agent departed from the record, or "" if it did not.
    departure: str | None = None
    round: int = 1
    rounds: int = 1
    # The conversation of the seat's earlier round, if it can go on.
    conversation: Conversation | None = None

    def turn(self, backend: TurnBackend) -> Turn:
        """Return the turn through which an agent plays this stop."""
        shown = self.briefing, self.memory
        return Turn(self.seating, self.stop, *shown, backend, self.round, self.rounds, self.conversation)


@dataclass(frozen=True)
class Closing:
    """What a host sends back once a seat's stop has ended."""

    ending: Ending = "done"
    detail: str = ""
    mistakes: dict[str, int] = field(default_factory=dict)
    state: str | None = None
    remembered: Remembered | None = None
    conversation: Conversation | None = None
    # These two are the turn's.
    output: str = ""
    declared: str = ""


class Line(Protocol):
    """Connects one seat to the referee and the run's record, during one stop."""

    async def call(self, tool: str, arguments_json: str) -> View: ...

    async def memories(self) -> list[Kept]: ...

    async def cached(self, request: str, occurrence: int) -> ModelCall | None: ...

    async def reserve(self, worst_case_usd: float) -> int: ...

    async def settle(self, ticket: int, call: ModelCall, texts: dict[str, str]) -> None: ...

    async def release(self, ticket: int, reason: str) -> None: ...

    async def warn(self, text: str) -> None: ...

    async def delayed(self, cause: Cause, detail: str, seconds: float) -> None: ...


class Host(Protocol):
    async def play(self, line: Line, opening: Opening) -> Closing:
        """Play one stop. Raises `Paused`, `Unavailable`, `PastWanted` or `HostLost` in place of a result."""

    async def forget(self, match: str) -> None:
        """Drop the agents of a match that has ended or been set aside."""


class PastWanted(Exception):
    """Asks for a seat's past `stops`, to rebuild its agent. None stands for all those with no saved state."""

    def __init__(self, stops: list[int] | None) -> None:
        super().__init__(stops)
        self.stops = stops


class HostLost(Exception):
    """The process at the other end died."""


class HostBlocked(HostLost):
    """An agent held its process's event loop past the time-out. The message shows where."""


def to_json(value: Any) -> str:
    """Encode a value as compact JSON, taking also the NumPy values and sets that agents tend to hold."""
    return _ENCODER.encode(value)


def short(text: object, most: int) -> str:
    """Return the start of `text`, at most `most` characters long, in a form that can be stored."""
    return storable(str(text)[:most])


def encode_arguments(arguments: dict[str, Any]) -> str:
    """Encode a call's arguments as JSON, or else the reason why they can't be, for the referee to refuse."""
    try:
        text = to_json(arguments)
    except (TypeError, ValueError, RecursionError) as error:
        return to_json(f"The arguments are not plain JSON: {short(error, LONGEST_REPORT)}.")
    if len(text) > MOST_ARGUMENT_CHARACTERS:
        return to_json(f"The arguments run past the limit of {MOST_ARGUMENT_CHARACTERS} characters.")
    return storable(text)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, Fraction | Decimal):
        return float(value)
    raise TypeError(f"a {type(value).__name__} is not JSON")


_ENCODER = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, allow_nan=False, default=_plain)
