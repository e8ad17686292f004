"""Asks the server to enforce that a reply is a tool call."""

import json
import re
from dataclasses import replace
from typing import Any

from arena.agents.models.failures import Cause, ProviderError
from arena.agents.models.messages import Reply, Request, ToolCall
from arena.agents.models.providers.base import BY_CHOICE, BY_SCHEMA, Provider
from arena.agents.models.thoughts import split_reply

_BLAMES_ENFORCEMENT = re.compile(r"schema|grammar|response_format|tool_choice", re.IGNORECASE)


class Enforcement:
    """Ranks the ways in which an entrant's server may enforce a call, and learns which of them work."""

    def __init__(self, provider: Provider) -> None:
        self._ways = provider.ways_to_enforce_a_call()
        self._users_own = provider.settings.extra_body.keys()
        self._refused: set[str] = set()

    def ways_for(self, request: Request) -> list[str]:
        """Return the ways to try for this request, best first. There are none unless it must be a call."""
        if request.call_schema is None or {BY_SCHEMA, BY_CHOICE} & {*self._users_own, *request.parameters}:
            return []
        return [way for way in (self._ways if request.tools else [BY_SCHEMA]) if way not in self._refused]

    def note_refused(self, way: str) -> str:
        """Give up a way once the same request has been answered without it, and return a warning."""
        self._refused.add(way)
        return f"The server refuses {way}, so it is not used to ask again after a reply with no call."

    def read(self, reply: Reply, request: Request, way: str) -> Reply:
        """Return the reply with any call that the schema made text as a real one, and rank the way anew."""
        if way == BY_SCHEMA and request.tools and not reply.tool_calls:
            reply = _with_call_from_text(reply)
        if request.tools and not reply.tool_calls and reply.finish_reason != "length":
            # The server took the parameter and ignored it.
            self._ways.sort(key=lambda each: each == way)
        return reply


def enforcing(request: Request, way: str | None) -> dict[str, Any]:
    """Return the parameters that ask the server to enforce a call in this way."""
    if way == BY_SCHEMA:
        return {way: {"type": "json_schema", "json_schema": {"name": "call", "schema": request.call_schema}}}
    return {way: "required"} if way else {}


def may_be_refusal(error: ProviderError) -> bool:
    """Tell whether the enforcement may be all that is wrong with the request."""
    if error.cause is Cause.OUTAGE:
        return error.status == 500 and bool(_BLAMES_ENFORCEMENT.search(error.complaint))
    return error.cause is Cause.REJECTED


def _with_call_from_text(reply: Reply) -> Reply:
    said, thoughts = split_reply(reply.text)
    try:
        written = json.loads(said)
    except (ValueError, RecursionError):
        return reply
    match written:
        case {"name": str(name), "arguments": dict(arguments)}:
            calls = [ToolCall(name, arguments)]
            return replace(reply, text="", tool_calls=calls, reasoning=reply.reasoning or thoughts)
    return reply
