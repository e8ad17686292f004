"""An entrant's limits on concurrency, requests and tokens a minute. They tighten under 429s and recover."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from arena.agents.models.settings import ModelSettings

_SMALLEST_SHARE = 1 / 64
_RECOVERY_PER_REPLY = 1.05


class Limits:
    """Requests are admitted in order, and spaced evenly: providers enforce a minute's limit by the second."""

    def __init__(self, settings: ModelSettings, replicas: int = 1, replica: int = 0) -> None:
        """Each of an entrant's replicas keeps to its part, so that together they keep to the whole."""
        self._max_concurrency = len(range(replica, settings.max_concurrency, replicas))
        self._seconds_per_request = 60 * replicas / (settings.requests_per_minute or math.inf)
        self._seconds_per_token = 60 * replicas / (settings.tokens_per_minute or math.inf)
        # The part of each limit in use.
        self._share = 1.0
        self._eased_at = -math.inf
        self._in_flight = 0
        self._next_request_at = -math.inf
        self._tokens_paid_at = -math.inf
        self._queue = asyncio.Lock()
        self._slot_freed = asyncio.Event()

    @asynccontextmanager
    async def slot(self, expected_tokens: int) -> AsyncIterator[None]:
        async with self._queue:
            await self._wait_for_room()
            self._in_flight += 1
            self._next_request_at = _now() + self._seconds_per_request / self._share
            self._tokens_paid_at = _now() + expected_tokens * self._seconds_per_token / self._share
        try:
            yield
        finally:
            self._in_flight -= 1
            self._slot_freed.set()

    def note_reply(self, unexpected_tokens: int) -> None:
        """Correct the token count now that it is known, and win back a little of each limit."""
        self._tokens_paid_at += unexpected_tokens * self._seconds_per_token / self._share
        self._share = min(self._share * _RECOVERY_PER_REPLY, 1.0)

    def ease_off(self, sent_at: float, retry_after: float | None) -> None:
        """Halve every limit after a 429, and hold back all requests for as long as the provider asks."""
        # Requests that were already under way tell of the same excess, not of a new one.
        if sent_at > self._eased_at:
            self._share = max(self._share / 2, _SMALLEST_SHARE)
            self._eased_at = _now()
        if retry_after:
            self._next_request_at = max(self._next_request_at, _now() + retry_after)

    async def _wait_for_room(self) -> None:
        while True:
            if self._in_flight >= math.ceil(self._max_concurrency * self._share):
                self._slot_freed.clear()
                await self._slot_freed.wait()
            elif (wait := max(self._next_request_at, self._tokens_paid_at) - _now()) > 0:
                await asyncio.sleep(wait)
            else:
                return


def _now() -> float:
    return asyncio.get_running_loop().time()
