"""Builds the messages and tools of a chat, in a form that every provider takes."""

import re
from typing import Any

from arena.agents.endpoint.apis.base import Json, digest
from arena.agents.endpoint.apis.fields import without_nulls
from arena.agents.endpoint.chat import BadRequest
from arena.agents.models.messages import Message, ToolCall
from arena.agents.models.reading import read_arguments

# Providers refuse a blank message.
_NO_OUTPUT = "(no output)"
_FUNCTION_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


class Conversation:
    """Collects what has been said. Each `parts` is a list of the content parts of a chat's message."""

    def __init__(self) -> None:
        # Until the end, each one's content is a list of parts.
        self._messages: list[Message] = []
        self._answered: set[str] = set()

    def add(self, role: str, parts: list[Json]) -> None:
        """Add what one side has said.

        Many chat templates know no developer, take a system message only at the start, and want the roles to
        alternate. So later instructions are given as the user's, and neighbours of one role are joined.
        """
        if role not in ("system", "developer", "user", "assistant"):
            raise BadRequest(f"A message's `role` can't be {role!r}.")
        if role in ("system", "developer"):
            role = "system" if all(each["role"] == "system" for each in self._messages) else "user"
        if parts := _without_blanks(parts):
            self._last(role)["content"] += parts

    def add_call(self, call_id: str, name: str, arguments: str | Json) -> None:
        """Add a call to the assistant's turn."""
        call = ToolCall(function_name(name), arguments, call_id).to_message_part()
        self._last("assistant").setdefault("tool_calls", []).append(call)
        # Some servers number each reply's calls afresh.
        self._answered.discard(call_id)

    def add_result(self, call_id: str, parts: list[Json]) -> None:
        """Add a call's result straight after the calls. Its images and files follow it, as the user's."""
        at = len(self._messages)
        while at and self._messages[at - 1]["role"] == "user":
            at -= 1
        words = [part for part in _without_blanks(parts) if part["type"] == "text"] or [text(_NO_OUTPUT)]
        if call_id in self._answered:
            self._add_more([text(f"More output of the call {call_id}:"), *words])
        else:
            self._messages.insert(at, {"role": "tool", "tool_call_id": call_id, "content": words})
            self._answered.add(call_id)
        self.add("user", [part for part in parts if part["type"] != "text"])

    def messages(self) -> list[Message]:
        """Return the chat's messages. Raise `BadRequest` if there is nothing for a model to answer."""
        if not self._messages:
            raise BadRequest("The request must hold at least one message that is not blank.")
        return [message | {"content": _content(message["content"])} for message in self._messages]

    def _add_more(self, words: list[Json]) -> None:
        """Add a call's further output at the end. Codex's scripts send it, and providers take one result."""
        # Mistral takes no message of the user's straight after a result.
        self._last("tool" if self._messages[-1]["role"] == "tool" else "user")["content"] += words

    def _last(self, role: str) -> Message:
        if not self._messages or self._messages[-1]["role"] != role:
            self._messages.append({"role": role, "content": []})
        return self._messages[-1]


def text(words: str) -> Json:
    return {"type": "text", "text": words}


def image(url: str) -> Json:
    return {"type": "image_url", "image_url": {"url": url}}


def file(name: str | None, data_url: str) -> Json:
    return {"type": "file", "file": {"filename": name or "document.pdf", "file_data": data_url}}


def function(name: str, description: str | None, schema: Json | None, strict: bool | None = None) -> Json:
    """Return a chat's tool."""
    fields = without_nulls(
        name=function_name(name),
        description=description or None,
        parameters=schema or {"type": "object", "properties": {}},
        strict=strict or None,
    )
    return {"type": "function", "function": fields}


def forced(name: str, tools: list[Json]) -> Json:
    """Return the `tool_choice` that forces a call to this one of the chat's tools."""
    if all(tool["function"]["name"] != function_name(name) for tool in tools):
        raise BadRequest(f"`tool_choice` names {name!r}, which is not one of the client's own tools.")
    return {"type": "function", "function": {"name": function_name(name)}}


def function_name(name: str) -> str:
    """Return a tool's name as the model sees it, which is the same unless a provider would refuse it."""
    if _FUNCTION_NAME.fullmatch(name):
        return name
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', name)[:55]}_{digest(name)[:8]}"


def arguments_of(call: Json) -> Json:
    """Return the arguments of a chat's call as an object, which is empty if they can't be read."""
    try:
        return read_arguments(call["function"]["arguments"])
    except ValueError:
        return {}


def _without_blanks(parts: list[Json]) -> list[Json]:
    return [part for part in parts if part["type"] != "text" or part["text"].strip()]


def _content(parts: list[Json]) -> Any:
    if any(part["type"] != "text" for part in parts):
        return parts
    return "\n\n".join(part["text"] for part in parts) or None
