"""Turns stored messages, replies and lists of tools into Inspect's."""

import json
from contextlib import suppress
from typing import Any

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    Content,
    ContentReasoning,
    ContentText,
)
from inspect_ai.tool import ToolCall, ToolCallError, ToolInfo, ToolParams
from pydantic import ValidationError

from arena.agents.models.messages import Reply
from arena.agents.models.reading import read_arguments
from arena.inspect_logs.blanking import Blanker
from arena.tournaments.store.rows import CallRow
from arena.tournaments.store.stored_match import StoredMatch


class Chat:
    """Converts one seat's talk. Each stored text is converted once, since every request repeats the last."""

    def __init__(self, match: StoredMatch, blank: Blanker) -> None:
        self._match = match
        self.blank = blank
        self._messages: dict[str, ChatMessage] = {}
        self._tools: dict[str, list[ToolInfo]] = {}

    def message(self, digest: str) -> ChatMessage:
        if digest not in self._messages:
            self._messages[digest] = self._message(_table(self.blank(self._match.text(digest))))
        return self._messages[digest]

    def tools(self, digest: str) -> list[ToolInfo]:
        if digest not in self._tools:
            self._tools[digest] = list(map(_tool, _tables(self.blank(self._match.text(digest)))))
        return self._tools[digest]

    def reply(self, reply: Reply) -> ChatMessageAssistant:
        """Return a reply as the model gave it, with its reasoning and any call that can't be read."""
        content: list[Content] = []
        if reply.reasoning:
            content.append(ContentReasoning(reasoning=self.blank(reply.reasoning)))
        if reply.text:
            content.append(ContentText(text=self.blank(reply.text)))
        calls = [self.tool_call(call.id, call.name, call.arguments) for call in reply.tool_calls]
        return ChatMessageAssistant(content=content or "", tool_calls=calls or None, source="generate")

    def tool_call(self, call_id: str, name: str, arguments: Any) -> ToolCall:
        try:
            read, fault = read_arguments(arguments), None
        except ValueError as error:
            read, fault = {}, f"The arguments can't be used, as {error}: {arguments}"
        return ToolCall(self.blank(call_id), self.blank(name), self.blank(read), self.blank(fault))

    def result(self, call_id: str, row: CallRow) -> ChatMessageTool:
        """Return the world's answer to a call. A refusal is an error."""
        text = self.blank(row.reply or "")
        error = None if row.ok else ToolCallError("unknown", text)
        return ChatMessageTool(content=text, tool_call_id=call_id, function=self.blank(row.tool), error=error)

    def _message(self, message: dict[str, Any]) -> ChatMessage:
        text = _text(message.get("content"))
        match message.get("role"):
            case "system" | "developer":
                return ChatMessageSystem(content=text)
            case "tool":
                return ChatMessageTool(content=text, tool_call_id=str(message.get("tool_call_id", "")))
            case "assistant":
                calls = [
                    self.tool_call(str(call.get("id", "")), str(own.get("name")), own.get("arguments"))
                    for call in _tables(message.get("tool_calls"))
                    for own in [_table(call.get("function"))]
                ]
                return ChatMessageAssistant(content=text, tool_calls=calls or None)
        return ChatMessageUser(content=text)


def _text(content: Any) -> str:
    """Return a message's content as text. Other parts are only named, so that no viewer fetches an image."""
    if isinstance(content, list):
        parts = map(_table, content)
        return "\n\n".join(
            str(part.get("text", part.get("content", f"({part.get('type')})"))) for part in parts
        )
    return content if isinstance(content, str) else "" if content is None else json.dumps(content)


def _tool(schema: dict[str, Any]) -> ToolInfo:
    function = _table(schema.get("function", schema))
    tool = ToolInfo(name=str(function.get("name")), description=str(function.get("description") or ""))
    # An entrant's own tools may use more of JSON Schema than Inspect takes.
    with suppress(ValidationError):
        tool.parameters = ToolParams.model_validate(function.get("parameters"))
    return tool


def _table(value: Any) -> dict[str, Any]:
    """Return a value as a dictionary. A class with a client of its own may have sent anything."""
    return value if isinstance(value, dict) else {"content": value}


def _tables(value: Any) -> list[dict[str, Any]]:
    return list(map(_table, value)) if isinstance(value, list) else []
