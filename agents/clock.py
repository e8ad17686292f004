"""Times an agent's stop. The clock stands still while the agent waits on anything but itself."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

from arena.agents.waits import Cause, Delay

_POLL_SECONDS = 0.05


class StopClock:
    def __init__(self, allowed_seconds: float) -> None:
        self._left = allowed_seconds
        self._running_since = time.monotonic()
        self._holds = 0
        self._delays: list[Delay] = []

    @property
    def seconds_left(self) -> float:
        return self._left if self._holds else self._left - (time.monotonic() - self._running_since)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Stop the clock for queueing, backoff, the referee's work, or a request that may yet fail."""
        self._left = self.seconds_left
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
            self._running_since = time.monotonic()

    @property
    def delay(self) -> Delay:
        """The gravest of the delays to the agent's requests, and of those the longest."""
        return max(
            self._delays,
            key=lambda each: (get_args(Cause).index(each.cause), -each.began_at),
            default=Delay(),
        )

    @contextmanager
    def delayed(self) -> Iterator[Delay]:
        """Yield a delay for a request to keep up to date until it is answered."""
        self._delays.append(delay := Delay())
        try:
            yield delay
        finally:
            self._delays.remove(delay)

    def charge(self, seconds: float) -> None:
        """Count a model's time after the fact, once its reply shows that it was no outage."""
        self._left -= seconds

    async def run_out(self) -> None:
        """Return when time is up, but never while held: a reply in flight is paid for and must be stored."""
        while self._holds or self.seconds_left > 0:  # noqa: ASYNC110 - the deadline moves
            await asyncio.sleep(min(1.0, max(self.seconds_left, _POLL_SECONDS)))
