"""The class that users subclass, and the turn through which it plays a stop."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Protocol

from arena.agents.errors import Filtered
from arena.agents.models.messages import Message, Reply, Request
from arena.agents.models.settings import ModelSettings
from arena.agents.rounds import Conversation
from arena.engine import ToolSpec, View
from arena.engine.streams import derive_seed

Send = Callable[[Request], Awaitable[Reply]]

MOST_OUTPUT = 64_000
_DROPPED = "\n(Some output was dropped here.)\n"


@dataclass(frozen=True)
class Seating:
    """What a seat knows for a whole match. It holds neither the seed nor the other entrants."""

    match: str
    game: str
    seat: int
    rules: str
    tools: tuple[ToolSpec, ...]
    rng_seed: int


@dataclass(frozen=True)
class Endpoint:
    """What a client of OpenAI's or Anthropic's API needs to reach the entrant's model through the run."""

    base_url: str
    api_key: str = field(repr=False)


class TurnBackend(Protocol):
    """Connects a turn to the referee and to the entrant's model."""

    @property
    def ended(self) -> bool: ...

    @property
    def settings(self) -> ModelSettings: ...

    async def call(self, tool: str, arguments: dict[str, Any]) -> View: ...

    async def complete(self, request: Request, send: Send | None) -> Reply: ...

    def count(self, mistake: str) -> None: ...

    def open_endpoint(self, ask: Send, can_shorten: bool) -> Endpoint: ...


class Turn:
    """One seat's part in one stop."""

    # What `log` has been given.
    output = ""
    # The name and version that a service has declared. They must stay the same throughout a run.
    declared = ""

    def __init__(
        self,
        seating: Seating,
        stop: int,
        briefing: View,
        memory: str,
        backend: TurnBackend,
        round: int = 1,
        rounds: int = 1,
        earlier_conversation: Conversation | None = None,
    ) -> None:
        self.match = seating.match
        self.game = seating.game
        self.seat = seating.seat
        self.rules = seating.rules
        self.tools = seating.tools
        # Counts this seat's own stops from 1: the match's count would show how often others were woken.
        self.stop = stop
        # The stop's place in its exchange, such as a transfer window, and the most stops that this can have.
        self.round = round
        self.rounds = rounds
        # The tool loop goes on from the first of these, and leaves the second for the record.
        self.earlier_conversation = earlier_conversation
        self.conversation: Conversation | None = None
        # Typed as Any, like the replies of `call`, because each game has its own view classes.
        self.briefing: Any = briefing
        self.memory = memory
        self._rng_seed = seating.rng_seed
        self._backend = backend

    @cached_property
    def rng(self) -> Random:
        """The seat's own random numbers, seeded afresh at each stop so that a resumed stop draws the same."""
        return Random(derive_seed(self._rng_seed, self.stop))

    @property
    def ended(self) -> bool:
        """Whether the seat has ended this stop."""
        return self._backend.ended

    @property
    def settings(self) -> ModelSettings:
        """The entrant's model settings from the tournament file."""
        return self._backend.settings

    @cached_property
    def endpoint(self) -> Endpoint:
        """The address and key by which a framework's own client reaches the entrant's model.

        They are good for this seat and stop. Its requests are logged and budgeted as those of `complete` are.
        """
        return self._backend.open_endpoint(self.ask, can_shorten=self.stop > 1)

    async def call(self, tool: str, /, **arguments: Any) -> Any:
        """Call one of the game's tools, and return its reply as a view.

        Args:
            tool: The tool's name.
            arguments: The tool's arguments, by name.

        Raises `Refused` if the game refuses the call, and `StopEnded` once the stop is over.
        """
        return await self._backend.call(tool, arguments)

    async def complete(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[ToolSpec | Mapping[str, Any]] = (),
        send: Send | None = None,
        **parameters: Any,
    ) -> Reply:
        """Ask the entrant's model, and return its reply. The exchange is logged, budgeted and resumable.

        Args:
            messages: The conversation, in the form of OpenAI's chat messages.
            tools: The tools to offer: any of `turn.tools`, or schemas in OpenAI's form.
            send: An async function from a `Request` to a `Reply`, to answer in the model's place.
            parameters: Request parameters, such as `temperature`. They override the entrant's own.
        """
        schemas = [tool.to_json() if isinstance(tool, ToolSpec) else dict(tool) for tool in tools]
        # An opening that doesn't fit at the first stop pauses the entrant, whose window is too small.
        return await self.ask(Request(list(messages), schemas, parameters, can_shorten=self.stop > 1), send)

    async def ask(self, request: Request, send: Send | None = None) -> Reply:
        """Ask the entrant's model, as `complete` does, with a request that is already built.

        Args:
            request: The messages, tools and parameters to send.
            send: An async function from a `Request` to a `Reply`, to answer in the model's place.
        """
        try:
            return await self._backend.complete(
                replace(request, cache_group=f"{self.match}/{self.seat}"), send
            )
        except Filtered:
            self.count("filtered")
            raise

    def count(self, mistake: str) -> None:
        """Record a model's mistake that reached no tool.

        Args:
            mistake: The name under which it is counted, such as `prose` or `cut_off`.
        """
        self._backend.count(mistake)

    def log(self, text: str) -> None:
        """Keep text with the stop's record, for `arena show` and the `outputs` table. No site shows it.

        Args:
            text: What to add. Past 64,000 characters in one stop, the middle is dropped.
        """
        self.output += text
        if len(self.output) > MOST_OUTPUT:
            start = self.output[: MOST_OUTPUT // 4] + _DROPPED
            self.output = start + self.output[len(start) - MOST_OUTPUT :]


class Agent(ABC):
    """Plays one seat of one match. The entrant's `params` table is passed to the constructor."""

    # What the entrant's Ray actor needs, such as {"num_gpus": 1}.
    resources: ClassVar[Mapping[str, Any]] = {}
    # The most characters of JSON that `save` may give.
    state_limit: ClassVar[int] = 1_000_000

    @classmethod  # noqa: B027 - optional hook
    def setup(cls) -> None:
        """Prepare the class, once in each process that hosts it, before its first stop. Load weights here.

        An override may take any of the entrant's `params` by name, or all of them as `params`.
        """

    @abstractmethod
    async def play(self, turn: Turn) -> None:
        """Play one stop. Returning ends it.

        Args:
            turn: The seat's briefing, and its way to call tools and to ask its model.
        """

    def save(self) -> Any:
        """Return the JSON state to keep between stops, so that a resumed run goes on where it was."""
        return None

    def restore(self, state: Any) -> None:  # noqa: B027 - optional hook
        """Take up a saved state again.

        Args:
            state: What `save` returned at the end of the seat's last stop.
        """

    async def leave_seat(self) -> None:  # noqa: B027 - optional hook
        """Let go of what the agent holds. Its match is over or set aside, or a new agent takes its place."""
