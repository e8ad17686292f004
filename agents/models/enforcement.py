"""Has the server see to it that a reply is a tool call."""

import json
import re
from dataclasses import replace
from typing import Any

from arena.agents.models.failures import Cause, ProviderError
from arena.agents.models.messages import Reply, Request, ToolCall
from arena.agents.models.providers import OLLAMA, has_own_server, provider_of, speaks_chat_completions
from arena.agents.models.settings import ModelSettings
from arena.agents.models.thoughts import split_reply

# The key among an exchange's sent parameters that says how its call was enforced, if it was.
ENFORCED_BY = "enforced_by"
_BY_SCHEMA, _BY_CHOICE = "response_format", "tool_choice"
_BLAMES_ENFORCEMENT = re.compile(r"schema|grammar|response_format|tool_choice", re.IGNORECASE)


class Enforcement:
    """The ways that an entrant's server may take, best first. It learns which of them work."""

    def __init__(self, settings: ModelSettings) -> None:
        if provider_of(settings) in OLLAMA:
            self._ways = [_BY_SCHEMA]
        elif has_own_server(settings) and speaks_chat_completions(settings):
            # llama.cpp lets a model write any amount of prose before the call that tool_choice requires.
            self._ways = [_BY_SCHEMA, _BY_CHOICE]
        else:
            self._ways = [_BY_CHOICE]
        self._users_own = settings.extra_body.keys()
        self._refused: set[str] = set()

    def ways_for(self, request: Request) -> list[str]:
        if request.call_schema is None or {_BY_SCHEMA, _BY_CHOICE} & {*self._users_own, *request.parameters}:
            return []
        return [way for way in (self._ways if request.tools else [_BY_SCHEMA]) if way not in self._refused]

    def note_refused(self, way: str) -> str:
        """Once the same request has been answered without it. Returns a warning."""
        self._refused.add(way)
        return f"The server refuses {way}, so it is not used to ask again after a reply with no call."

    def read(self, reply: Reply, request: Request, way: str) -> Reply:
        """A call that the schema made text becomes a real one, and goes back in the template's own form."""
        if way == _BY_SCHEMA and request.tools and not reply.tool_calls:
            reply = _with_call_from_text(reply)
        if request.tools and not reply.tool_calls and reply.finish_reason != "length":
            # The server took the parameter and ignored it.
            self._ways.sort(key=lambda each: each == way)
        return reply


def enforcing(request: Request, way: str | None) -> dict[str, Any]:
    """The parameters that ask for it."""
    if way == _BY_SCHEMA:
        return {way: {"type": "json_schema", "json_schema": {"name": "call", "schema": request.call_schema}}}
    return {way: "required"} if way else {}


def may_be_refusal(error: ProviderError) -> bool:
    """Whether the enforcement may be all that is wrong with the request."""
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
