"""Reads a request to Anthropic's Messages API as a request for a chat completion.

Its `cache_control` marks are not passed on: most providers refuse them, and the run sets its own for Claude.
"""

from arena.agents.endpoint.apis.base import Json
from arena.agents.endpoint.apis.conversation import Conversation, file, forced, function, image, text
from arena.agents.endpoint.apis.fields import (
    objects,
    optional,
    refuse_any,
    reply_limit,
    required,
    table,
    without_nulls,
)
from arena.agents.endpoint.chat import BadRequest

# Any other field that is not read below is passed over, since clients add new ones with every release.
_REFUSED = {
    "container": "No code is run here.",
    "mcp_servers": "Connect the client to them, and offer their tools in `tools`.",
    "thread": "No message is kept here, so send the whole conversation.",
}
# The client runs these, and so depends on them, but only Claude knows their arguments.
_WITHOUT_A_SCHEMA = ("bash_", "browser_", "computer_", "memory_", "text_editor_")
# Claude Code's note to Anthropic. It changes between requests, so no prompt that held it would be cached.
_BILLING_NOTE = "x-anthropic-billing-header:"
# Each effort, and the thinking budget below which it is chosen.
_EFFORTS = {"low": 4096, "medium": 16_384}


def read_request(body: Json) -> Json:
    """Return the body of the chat's request."""
    refuse_any(body, _REFUSED)
    conversation = Conversation()
    rules = map(_part, _blocks(body, "system"))
    conversation.add("system", [part for part in rules if not part.get("text", "").startswith(_BILLING_NOTE)])
    for message in objects(body, "messages"):
        for block in _blocks(message, "content"):
            _add(block, required(message, "role", str), conversation)
    tools = [offered for tool in objects(body, "tools") if (offered := _function(tool))]
    choice, output = table(body, "tool_choice"), table(body, "output_config")
    return without_nulls(
        messages=conversation.messages(),
        tools=tools,
        tool_choice=_tool_choice(choice, tools),
        parallel_tool_calls=False if optional(choice, "disable_parallel_tool_use", bool) else None,
        max_tokens=reply_limit(body, "max_tokens"),
        temperature=optional(body, "temperature", float),
        top_p=optional(body, "top_p", float),
        stop=optional(body, "stop_sequences", list) or None,
        reasoning_effort=_effort(table(body, "thinking"), optional(output, "effort", str)),
        response_format=_response_format(table(output, "format")),
    )


def _blocks(fields: Json, name: str) -> list[Json]:
    given = fields.get(name)
    return [text(given)] if isinstance(given, str) else objects(fields, name)


def _add(block: Json, role: str, conversation: Conversation) -> None:
    match block.get("type"):
        case "tool_use":
            conversation.add_call(
                required(block, "id", str), required(block, "name", str), table(block, "input")
            )
        case "tool_result":
            # A chat's result has no flag for a failure.
            flag = [text("The call failed.")] if block.get("is_error") else []
            parts = [*flag, *map(_part, _blocks(block, "content"))]
            conversation.add_result(required(block, "tool_use_id", str), parts)
        case "thinking" | "redacted_thinking":
            # It is some other model's. `Chat` puts back the reasoning of the entrant's own.
            pass
        case _:
            conversation.add(role, [_part(block)])


def _part(block: Json) -> Json:
    kind, source = required(block, "type", str), block.get("source")
    match kind, source:
        case "text", _:
            return text(required(block, "text", str))
        case "tool_reference", _:
            return text(f"You can now call {required(block, 'tool_name', str)}.")
        case "image", {"type": "url", "url": str(url)}:
            return image(url)
        case "image", {"type": "base64", "media_type": str(media), "data": str(data)}:
            return image(f"data:{media};base64,{data}")
        case "document", {"type": "base64", "media_type": str(media), "data": str(data)}:
            return file(optional(block, "title", str), f"data:{media};base64,{data}")
        case "document", {"type": "text", "data": str(data)}:
            return text(data)
        case "image" | "document", _:
            raise BadRequest(f"The `source` of a block of the type {kind!r} must hold its data.")
    raise BadRequest(f"A block of the type {kind!r} is not served.")


def _function(tool: Json) -> Json | None:
    """Return a tool as a chat's, or None for one that Anthropic itself would run, such as `web_search`."""
    kind = optional(tool, "type", str) or "custom"
    if kind.startswith(_WITHOUT_A_SCHEMA):
        raise BadRequest(f"The built-in tool {kind!r} is not served. Offer it with an `input_schema`.")
    if kind != "custom":
        return None
    name, schema = required(tool, "name", str), required(tool, "input_schema", dict)
    return function(name, optional(tool, "description", str), schema, optional(tool, "strict", bool))


def _tool_choice(choice: Json, tools: list[Json]) -> str | Json | None:
    match optional(choice, "type", str):
        case None | "auto":
            return None
        case "none":
            return "none"
        case "any":
            return "required"
        case "tool":
            return forced(required(choice, "name", str), tools)
        case kind:
            raise BadRequest(f"A `tool_choice` of the type {kind!r} is not served.")


def _effort(thinking: Json, effort: str | None) -> str | None:
    """Return the `reasoning_effort` that is nearest to a request's thinking and effort."""
    if thinking.get("type") == "disabled":
        return None
    if effort or not thinking:
        return effort
    budget = optional(thinking, "budget_tokens", int)
    return next((name for name, bound in _EFFORTS.items() if budget and budget < bound), "high")


def _response_format(form: Json) -> Json | None:
    if not form:
        return None
    # Not strict: OpenAI would then refuse a schema with an optional field, which Anthropic allows.
    return {
        "type": "json_schema",
        "json_schema": {"name": "output", "schema": required(form, "schema", dict)},
    }
