"""Tells a model's own time from the time that its request queued at the user's server."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.agents.models.failures import NoReply
from arena.agents.models.providers import provider_for
from arena.agents.models.settings import ModelSettings

# Where a server says how long it worked on a request: the table, its fields, and their unit in seconds.
_TIMINGS = (
    ("timings", ("prompt_ms", "predicted_ms"), 1e-3),  # llama.cpp
    (None, ("prompt_eval_duration", "eval_duration"), 1e-9),  # Ollama
)


class Response(NamedTuple):
    # The response's JSON, and the same as a chat completion.
    raw: Any
    completion: Any
    headers: Mapping[str, str] = {}


@dataclass(eq=False)
class _Wait:
    """A request that is out. Each reply that may have been ahead of it restarts its time-out."""

    since: float
    most_ahead: int
    alarm: asyncio.TimerHandle | None = None


class ServerQueue:
    """Times one entrant's requests at its server, which may take them one at a time."""

    def __init__(self, settings: ModelSettings) -> None:
        self._timeout = settings.request_timeout
        self._most_ahead = settings.max_concurrency - 1 if provider_for(settings).has_own_server else 0
        self._waits: set[_Wait] = set()
        self._last_reply_at = -math.inf

    async def wait_for(self, post: Callable[[], Awaitable[Response]]) -> tuple[Response, float]:
        """Return the response to `post`, and the seconds that it queued. Raise `NoReply` if it is late."""
        now = asyncio.get_running_loop().time
        sent_at = now()
        # The libraries' own time-outs restart with each byte, so a trickle would never trip them.
        deadline = asyncio.timeout(None)
        self._waits.add(wait := _Wait(sent_at, self._most_ahead))
        try:
            async with deadline:
                self._watch(wait, deadline)
                response = await post()
        except TimeoutError:
            raise NoReply(None, f"no reply within {self._timeout:g} s") from None
        finally:
            self._waits.remove(wait)
            if wait.alarm:
                wait.alarm.cancel()
        worked = _seconds_worked(response.raw)
        began_at = self._last_reply_at if worked is None else now() - worked
        if self._most_ahead:
            self._move_up(now())
        return response, max(began_at - sent_at, 0)

    def _move_up(self, now: float) -> None:
        """Restart the other requests' time-outs, since the server may only now be starting on any of them."""
        self._last_reply_at = now
        for wait in self._waits:
            if wait.most_ahead:
                wait.most_ahead -= 1
                wait.since = now

    def _watch(self, wait: _Wait, deadline: asyncio.Timeout) -> None:
        """End a request once its time-out has passed. To move every timer at every reply would be dear."""
        loop, since = asyncio.get_running_loop(), wait.since

        def ring() -> None:
            if wait.since == since:
                deadline.reschedule(loop.time())
            else:
                self._watch(wait, deadline)

        wait.alarm = loop.call_at(since + self._timeout, ring)


def _seconds_worked(raw: Any) -> float | None:
    for table, fields, unit in _TIMINGS:
        try:
            seconds = sum((raw[table] if table else raw)[field] for field in fields) * unit
        except (LookupError, TypeError, OverflowError):
            continue
        if 0 <= seconds < math.inf:
            return float(seconds)
    return None
