"""Reads a provider's error, and finds its cause: an outage, the entrant, or this one request.

The wordings are not sorted by provider, since a gateway passes on any provider's errors.
"""

import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from functools import cached_property
from typing import Any, Self

from arena.agents.errors import Unavailable
from arena.agents.models.messages import Reply


class RateLimited(Unavailable):
    """Reports an outage that sending less will cure."""


class ServerFault(Unavailable):
    """Reports an outage that this request may have caused, if it lasts while others are answered."""


class ContextOverflow(Exception):
    """The conversation has outgrown the model's context window. Shorten it and ask again."""


class RequestRejected(ContextOverflow):
    """The provider won't take the conversation in this form. Whatever cures an overflow may cure this."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


class Cause(Enum):
    OUTAGE = auto()
    RATE_LIMIT = auto()
    # The entrant's.
    KEY = auto()
    QUOTA = auto()
    MODEL = auto()
    # This request's.
    FILTER = auto()
    OVERFLOW = auto()
    # The model wrote a tool call that the provider could not parse.
    MALFORMED_CALL = auto()
    # For the history that we sent back, or for a reason that we don't know.
    REJECTED = auto()


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.IGNORECASE)


# What an error says decides before its status does. The first that fits counts.
_CAUSE_BY_WORDING = {
    # First, because these errors quote the model, whose words may look like any other error.
    Cause.MALFORMED_CALL: _any_of(
        r"tool_use_failed|output_parse_failed|json_validate_failed",
        r"malformed_(function_call|response|tool_use|model_output)|unexpected_tool_call",
        r"(failed to (parse|generate)( a)?|error parsing|invalid) tool[ _]call(?![s_]| id)",
        r"failed to parse input at pos",
        r"model produced (an? )?invalid",
        r"unexpected tokens remaining in message header",
    ),
    # OpenRouter's 402 while the account has credit, and too many requests are running on it.
    Cause.RATE_LIMIT: _any_of(r"in_flight_budget_exhausted"),
    # Not the bare word "quota": Gemini says "exceeded your current quota" of a limit that lifts in a minute.
    Cause.QUOTA: _any_of(
        r"insufficient[ _](quota|balance|credits)",
        r"credit balance is too low",
        r"billing_(hard_limit_reached|not_active)",
        r"reached your specified api usage limits",
        r"quotaId\W+\w*PerDay",
        r"openrouter_(guardrail_budget|workspace_budget|key_limit)",
    ),
    Cause.KEY: _any_of(r"api[ _]key[ _](not valid|invalid|expired)", r"invalid[ _](x-)?api[ _-]key"),
    Cause.FILTER: _any_of(
        r"content[ _](filter(ing|ed)?|management policy|policy(_violation)?|moderation)\b",
        r"ResponsibleAIPolicyViolation|(cyber|bio)_policy|prohibited_content",
        r"(prompt|input|content|request) (was|has been) flagged",
        r"limited access to this content for safety",
        r"content exists risk|data_?inspection_?failed|unsafe or sensitive content|considered high risk",
    ),
    Cause.OVERFLOW: _any_of(
        r"context[ _](length|window|size|limit)",
        r"(prompt|input) (is )?too long",
        r"maximum (number of tokens allowed|prompt length|model length|input length)",
        r"request[ _]too[ _]large|too many input tokens|exceeded model token limit",
        r"reduce the length of the messages",
        r"`inputs` (tokens \+|must have less than)",
    ),
    Cause.MODEL: _any_of(
        r"model_(not_found|decommissioned)|DeploymentNotFound|invalid_model|model identifier is invalid",
        r"(no such|unknown) model|model not exist|not a valid model",
        r"\bmodels?[ /]\S+ (does not exist|(is |was )?not found)",
        r"not_found_error\W+message\W+model:",
        r"\bmodel (\S+ )?(is|was|has been) (retired|decommissioned|deprecated|no longer)",
    ),
    # Servers answer 500 when their chat template raises.
    Cause.REJECTED: _any_of(
        r"roles must alternate|jinja|(chat|prompt) template|only supports single tool.calls",
        r"missing_thought_signature",
    ),
}
# Servers that load their models on demand, such as LM Studio, tell of an outage under a 400.
_PASSING = _any_of(
    r"model (is |was |has been )?(unloaded|reloaded|not (yet )?(loaded|ready)|(still |currently )?loading)",
    r"no models? (is |are )?loaded|(failed to load|loading) (the )?model|model has crashed",
    r"(server|model|engine) is (currently )?(busy|overloaded)|temporarily unavailable",
)
# The 429 of OpenAI's flex tier, which is no complaint of our rate: to send less would only slow the run.
_NO_CAPACITY = _any_of(r"resource[ _]unavailable")
_UNSUPPORTED = _any_of(
    r"unsupported|(not|n't) support|deprecated|may only be set|not (be )?enabled",
    r"extra_forbidden|not (permitted|allowed)|(unknown|unrecognized|unexpected|additional) ",
    r"is included in the sequence of input messages",
)
# Fields in which an error quotes the request. Another player's words must not pass for the provider's.
_QUOTING_FIELDS = ("input", "flagged_input", "failed_generation", "choices", "output", "instructions")
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")
_CAUSE_BY_STATUS = {
    401: Cause.KEY,
    402: Cause.QUOTA,
    413: Cause.OVERFLOW,
    429: Cause.RATE_LIMIT,
    **dict.fromkeys((408, 409, 424, 425, 498, 499), Cause.OUTAGE),
}
_LONGEST_COMPLAINT = 20_000


class ProviderError(Exception):
    """A request got no reply. `status` is None if no response came. The text may quote a key."""

    def __init__(self, status: int | None, text: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status)
        self.status = status
        self.text = text
        self.headers = headers or {}
        self.retry_after = _retry_after(self.headers, text)
        # The usage that came with it, if any did.
        self.billed: Reply | None = None

    @classmethod
    def in_body(cls, body: Any) -> Self:
        """Make the error behind an HTTP 200. Gateways pass on their provider's status in the body."""
        error = body.get("error") if isinstance(body, dict) else None
        code = error.get("code") if isinstance(error, dict) else None
        status = code if code in (400, 401, 402, 403, 413, 422, 429) else 200
        return cls(status, body if isinstance(body, str) else json.dumps(error or body))

    @cached_property
    def complaint(self) -> str:
        """The provider's own words, without what they quote of the request."""
        try:
            said = json.dumps(json.loads(self.text, object_hook=_without_quotations), ensure_ascii=False)
        except (ValueError, RecursionError):
            said = self.text
        return said[:_LONGEST_COMPLAINT]

    @cached_property
    def cause(self) -> Cause:
        """Why the request failed, going by the error's words and then by its status."""
        if self.status is None:
            return Cause.OUTAGE
        worded = next(
            (cause for cause, words in _CAUSE_BY_WORDING.items() if words.search(self.complaint)), None
        )
        by_status = _CAUSE_BY_STATUS.get(
            self.status, Cause.REJECTED if 300 <= self.status < 500 else Cause.OUTAGE
        )
        if by_status is Cause.QUOTA and self.retry_after is not None:
            by_status = Cause.RATE_LIMIT
        if self.status == 429 and not worded and _NO_CAPACITY.search(self.complaint):
            return Cause.OUTAGE
        if by_status is Cause.REJECTED and not worded and _PASSING.search(self.complaint):
            return Cause.OUTAGE
        # A server that is still loading its model, or whose filter is down, says so in the same words.
        if by_status is Cause.OUTAGE and (worded is Cause.MODEL or self.status in (503, 504, 529)):
            return worded if worded in (Cause.OVERFLOW, Cause.QUOTA) else by_status
        return worded or by_status

    def refuses(self, name: str) -> bool:
        """Tell whether the provider says that it does not take this parameter or field."""
        # It may write presence_penalty as presencePenalty.
        spelling = rf"\b{re.escape(name).replace('_', '_?')}\b"
        return bool(
            re.search(spelling, self.complaint, re.IGNORECASE) and _UNSUPPORTED.search(self.complaint)
        )

    def describe(self) -> str:
        if self.status is None:
            return self.text
        if self.status == 200:
            return f"HTTP 200, but no completion: {self.text}"
        return f"HTTP {self.status}: {self.text}"


class NoReply(ProviderError):
    """A request was sent, and `request_timeout` passed with no response."""


def _without_quotations(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in _QUOTING_FIELDS}


def _retry_after(headers: Mapping[str, str], text: str) -> float | None:
    """Return the seconds to wait, as a header gives them in any of its forms, or as Gemini's body does."""
    asked = [float(seconds) for seconds in _RETRY_DELAY.findall(text)]
    with suppress(KeyError, ValueError):
        asked.append(float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        asked.append(float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        asked.append(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return next((max(seconds, 0) for seconds in asked if math.isfinite(seconds)), None)
