"""Reads a request to OpenAI's Responses API as a request for a chat completion."""

from arena.agents.endpoint.apis.base import Json
from arena.agents.endpoint.apis.conversation import Conversation, file, image, text
from arena.agents.endpoint.apis.fields import (
    objects,
    optional,
    refuse_any,
    reply_limit,
    required,
    table,
    without_nulls,
)
from arena.agents.endpoint.apis.responses_tools import SEARCH, Tools, name_of
from arena.agents.endpoint.chat import BadRequest

_NOTHING_IS_KEPT = "No response is kept here, so set `store` to false and send the whole conversation."
# Any other field that is not read below is passed over, since clients add new ones with every release.
_REFUSED = {
    "previous_response_id": _NOTHING_IS_KEPT,
    "conversation": _NOTHING_IS_KEPT,
    "prompt": "Send the prompt's text in `instructions`.",
    "background": "Wait for the response, or stream it.",
}


def read_request(body: Json, tools: Tools) -> Json:
    """Return the body of the chat's request, and add to `tools` all that the request offers."""
    refuse_any(body, _REFUSED)
    tools.add(objects(body, "tools"))
    conversation = Conversation()
    conversation.add("system", [text(optional(body, "instructions", str) or "")])
    if isinstance(given := body.get("input"), str):
        conversation.add("user", [text(given)])
    else:
        for item in objects(body, "input"):
            _add(item, conversation, tools)
    choice, form = tools.choose(body.get("tool_choice")), table(body, "text")
    wants_logprobs = "message.output_text.logprobs" in (optional(body, "include", list) or ())
    return without_nulls(
        messages=conversation.messages(),
        tools=tools.functions,
        tool_choice=choice,
        parallel_tool_calls=optional(body, "parallel_tool_calls", bool),
        max_tokens=reply_limit(body, "max_output_tokens"),
        temperature=optional(body, "temperature", float),
        top_p=optional(body, "top_p", float),
        reasoning_effort=optional(table(body, "reasoning"), "effort", str),
        verbosity=optional(form, "verbosity", str),
        response_format=_response_format(table(form, "format")),
        logprobs=wants_logprobs or None,
        top_logprobs=optional(body, "top_logprobs", int) if wants_logprobs else None,
    )


def _add(item: Json, conversation: Conversation, tools: Tools) -> None:
    match optional(item, "type", str) or "message":
        case "message":
            conversation.add(required(item, "role", str), _parts(item, "content"))
        case "function_call":
            conversation.add_call(_call_id(item), name_of(item), required(item, "arguments", str))
        case "custom_tool_call":
            conversation.add_call(_call_id(item), name_of(item), {"input": required(item, "input", str)})
        case "function_call_output" | "custom_tool_call_output":
            conversation.add_result(_call_id(item), _parts(item, "output"))
        case "tool_search_call":
            conversation.add_call(_call_id(item), SEARCH, table(item, "arguments"))
        case "tool_search_output":
            found = ", ".join(tools.add(objects(item, "tools"))) or "none"
            conversation.add_result(_call_id(item), [text(f"Tools found, which you can now call: {found}")])
        case "additional_tools":
            tools.add(objects(item, "tools"))
        case "reasoning":
            # It is some other model's. `Chat` puts back the reasoning of the entrant's own.
            pass
        case "item_reference":
            raise BadRequest(f"An 'item_reference' is not served. {_NOTHING_IS_KEPT}")
        case kind:
            raise BadRequest(f"An input item of the type {kind!r} is not served.")


def _call_id(item: Json) -> str:
    return required(item, "call_id", str)


def _parts(item: Json, name: str) -> list[Json]:
    given = item.get(name)
    return [text(given)] if isinstance(given, str) else list(map(_part, objects(item, name)))


def _part(part: Json) -> Json:
    match required(part, "type", str):
        case "input_text" | "output_text":
            return text(required(part, "text", str))
        case "refusal":
            return text(required(part, "refusal", str))
        case "input_image":
            return image(required(part, "image_url", str))
        case "input_file":
            return file(optional(part, "filename", str), required(part, "file_data", str))
        case kind:
            raise BadRequest(f"Content of the type {kind!r} is not served.")


def _response_format(form: Json) -> Json | None:
    match optional(form, "type", str):
        case None | "text":
            return None
        case "json_object":
            return {"type": "json_object"}
        case "json_schema":
            schema = without_nulls(
                name=required(form, "name", str),
                description=optional(form, "description", str),
                schema=required(form, "schema", dict),
                strict=optional(form, "strict", bool),
            )
            return {"type": "json_schema", "json_schema": schema}
        case kind:
            raise BadRequest(f"A `text.format` of the type {kind!r} is not served.")
