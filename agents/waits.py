"""Why a seat has not yet ended its stop."""

import time
from dataclasses import dataclass, field
from typing import Literal

# From the least grave to the most. At "play", nothing is known to hold the seat up but its own player.
Cause = Literal["play", "reply", "rate limit", "outage", "budget", "pause"]


@dataclass(eq=False)
class Delay:
    """What one request or one seat is waiting for now."""

    cause: Cause = "play"
    detail: str = ""
    # By `time.monotonic`.
    began_at: float = field(default_factory=time.monotonic)
    _first_met: dict[Cause, float] = field(default_factory=dict)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began_at

    def become(self, cause: Cause, detail: str = "") -> None:
        """Wait for this instead. A cause that comes back, as after a retry, counts from its first time."""
        if cause in ("play", "reply"):
            self.began_at = time.monotonic()
        else:
            self.began_at = self._first_met.setdefault(cause, time.monotonic())
        self.cause, self.detail = cause, detail
