"""Whose failure is it? A provider's error, and what it calls for."""

import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any, Self

from arena.agents.errors import Unavailable


class RateLimited(Unavailable):
    """An outage that sending less will cure."""


class ContextOverflow(Exception):
    """The conversation has outgrown the model's context window. Shorten it and ask again."""


class Cause(Enum):
    OUTAGE = auto()
    RATE_LIMIT = auto()
    KEY = auto()
    QUOTA = auto()
    OVERFLOW = auto()
    # The model wrote a tool call that the provider could not parse.
    MALFORMED_CALL = auto()
    REJECTED = auto()


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.IGNORECASE)


_OVERFLOW = _any_of(
    r"context[ _](length|window|size|limit)",
    r"(prompt|input) is too long",
    r"maximum (number of tokens allowed|prompt length|model length|input length)",
    r"request_too_large",
    r"reduce the length of the messages",
)
_MALFORMED_CALL = _any_of(
    r"tool_use_failed",
    r"finished with malformed_(function_call|response)",
    r"(failed to parse|error parsing) tool call",
    r"failed to parse input at pos",
)
# Not the bare word "quota": Gemini says "exceeded your current quota" of a limit that lifts in a minute.
_QUOTA = _any_of(
    r"insufficient[ _](quota|balance|credits)",
    r"credit balance is too low",
    r"billing_(hard_limit_reached|not_active)",
    r"reached your specified api usage limits",
    r"quotaId\W+\w*PerDay",
)
_KEY = _any_of(r"api[ _]key[ _](not valid|invalid|expired)", r"invalid[ _](x-)?api[ _-]key")
_UNSUPPORTED = _any_of(r"unsupported", r"(not|n't) support", r"deprecated", r"may only be set")
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")
_PASSING_STATUSES = {408, 409, 424, 425, 498, 499}


class ProviderError(Exception):
    """A request got no reply. `status` is None if no response came. The text may quote a key."""

    def __init__(self, status: int | None, text: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status)
        self.status = status
        self.text = text
        self.retry_after = _retry_after(headers or {}, text)

    @classmethod
    def in_body(cls, body: Any) -> Self:
        """The failure behind an HTTP 200. Gateways pass on their provider's status in the body."""
        error = body.get("error") if isinstance(body, dict) else None
        code = error.get("code") if isinstance(error, dict) else None
        # Only statuses that say more than "outage" are believed, since a 200 is no firm rejection.
        status = code if code in (401, 402, 429) else 200
        return cls(status, f"no completion in {body if isinstance(body, str) else json.dumps(error or body)}")

    @property
    def cause(self) -> Cause:
        # First, because these errors quote the model, whose words may look like any other error.
        if _MALFORMED_CALL.search(self.text):
            return Cause.MALFORMED_CALL
        if self.status == 402 or _QUOTA.search(self.text):
            return Cause.QUOTA
        if self.status in (401, 403) or _KEY.search(self.text):
            return Cause.KEY
        if self.status == 429:
            return Cause.RATE_LIMIT
        if self.status is None or self.status >= 500:
            return Cause.OUTAGE
        if self.status == 413 or _OVERFLOW.search(self.text):
            return Cause.OVERFLOW
        if self.status >= 300 and self.status not in _PASSING_STATUSES:
            return Cause.REJECTED
        return Cause.OUTAGE

    def refuses(self, parameter: str) -> bool:
        """Whether the provider says that the model does not take this parameter."""
        return bool(re.search(rf"\b{parameter}\b", self.text) and _UNSUPPORTED.search(self.text))

    def describe(self) -> str:
        return self.text if self.status is None else f"HTTP {self.status}: {self.text}"


def _retry_after(headers: Mapping[str, str], text: str) -> float | None:
    """Seconds to wait: from a header in milliseconds, seconds or as a date, or from Gemini's body."""
    asked = [float(seconds) for seconds in _RETRY_DELAY.findall(text)]
    with suppress(KeyError, ValueError):
        asked.append(float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        asked.append(float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        asked.append(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return next((max(seconds, 0) for seconds in asked if math.isfinite(seconds)), None)
