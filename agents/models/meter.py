"""The run's side of a model call: it answers from the record, grants money, and stores the exchange."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from arena.agents.models.messages import Reply, Request, Usage

# The key in `sent` that marks a request which was given up before its reply came.
DROPPED = "dropped"


@dataclass(frozen=True)
class Exchange:
    """One answered request, as the run stores it."""

    # As the agent made it. A resumed stop finds its reply by this.
    request: Request
    reply: Reply
    usage: Usage
    # None where the model has no known price.
    cost_usd: float | None
    # Whether the usage is our own count, because the provider reported none.
    estimated: bool
    # From sending the request to having its reply.
    seconds: float
    # The parameters really sent, such as max_completion_tokens in place of max_tokens. Never a key.
    sent: dict[str, Any] = field(default_factory=dict)
    # The part of `seconds` that it is taken to have queued, at the flex tier or the user's own server.
    seconds_queued: float = 0.0

    @property
    def seconds_charged(self) -> float:
        """The seconds that count against `stop_timeout`. The entrant has the benefit of any doubt."""
        return self.seconds - self.seconds_queued


class Meter(Protocol):
    def recall(self, request: Request) -> Exchange | None:
        """Return the stored answer to this request, if the stop is being played again. Each is given once."""

    async def reserve(self, worst_case_usd: float) -> int:
        """Set money aside for one request, and return its ticket. Raise `Paused` if a budget can't."""

    async def settle(self, ticket: int, exchange: Exchange) -> None:
        """Store the exchange safely, and free the rest of its reservation."""

    async def release(self, ticket: int, reason: str) -> None:
        """Free the reservation of a request that was not answered, and record any reason."""

    def warn(self, text: str) -> None:
        """Tell the user once, and put it on the run's record."""
