"""Translates between the chat completions that a framework speaks, and our requests and replies."""

import json
from contextlib import suppress
from typing import Any

from arena.agents.models.messages import CALL_FIELDS, MESSAGE_FIELDS, Message, Reply, Request, ToolCall, Usage
from arena.agents.models.providers import provider_for
from arena.agents.models.settings import ModelSettings, own_parameters

_PASSED_ON = {
    "frequency_penalty",
    "logit_bias",
    "logprobs",
    "max_tokens",
    "parallel_tool_calls",
    "presence_penalty",
    "reasoning_effort",
    "response_format",
    "seed",
    "stop",
    "temperature",
    "tool_choice",
    "top_logprobs",
    "top_p",
    "verbosity",
}
# These decide nothing about the reply, and some differ at every try, so a resumed stop would pay again.
_BOOKKEEPING = {
    "metadata",
    "prediction",
    "prompt_cache_key",
    "prompt_cache_options",
    "prompt_cache_retention",
    "safety_identifier",
    # The entrant's own tier is used, since it sets the price.
    "service_tier",
    "store",
    "user",
}
# Providers refuse these in a request that offers no tool.
_ONLY_WITH_TOOLS = {"parallel_tool_calls", "tool_choice"}
_READ_HERE = {"max_completion_tokens", "messages", "model", "n", "stream", "stream_options", "tools"}


class BadRequest(ValueError):
    """A framework has asked for what the endpoint does not do."""


class Chat:
    """Translates the requests of one seat at one stop, and their replies."""

    def __init__(self, settings: ModelSettings, can_shorten: bool) -> None:
        self.model = str(settings.model)
        # What the tournament file sets is the entrant, whatever a framework's own defaults are.
        self._passed_on = _PASSED_ON - own_parameters(settings)
        self._provider = provider_for(settings)
        self._can_shorten = can_shorten
        self._replies_by_call: dict[str, Reply] = {}

    def request(self, body: dict[str, Any]) -> Request:
        """Read the body of a framework's request. Raise `BadRequest` for what the endpoint does not do."""
        given = {name: value for name, value in body.items() if value is not None}
        messages, tools = given.get("messages"), given.get("tools", [])
        if not (messages and _are_objects(messages) and _are_objects(tools)):
            raise BadRequest("`messages` and `tools` must be lists of objects, with at least one message.")
        if unknown := sorted(given.keys() - _PASSED_ON - _BOOKKEEPING - _READ_HERE):
            raise BadRequest(f"{unknown[0]!r} is not passed on. Set it in the entrant's extra_body.")
        if given.get("n", 1) != 1:
            raise BadRequest("`n` must be 1, since a budget reserves for one reply. Send a request for each.")
        if "max_completion_tokens" in given:
            given["max_tokens"] = given["max_completion_tokens"]
        if type(limit := given.get("max_tokens", 1)) is not int or limit < 1:
            raise BadRequest("`max_tokens` must be a whole number from 1 up.")
        names = given.keys() & (self._passed_on if tools else self._passed_on - _ONLY_WITH_TOOLS)
        parameters = {name: given[name] for name in sorted(names)}
        if "max_tokens" in parameters:
            # A framework chose its limit for some other model.
            parameters["max_tokens"] = self._provider.nearest_reply_limit(parameters)
        history = [_mended(self._restored(message)) for message in messages]
        return Request(history, tools, parameters, can_shorten=self._can_shorten)

    def completion(self, reply: Reply, number: int) -> dict[str, Any]:
        """Return the reply as the chat completion that answers the stop's request of this `number`."""
        self._replies_by_call |= dict.fromkeys((call.id for call in reply.tool_calls), reply)
        message: Message = {"role": "assistant", "content": reply.text or None}
        if reply.tool_calls:
            message["tool_calls"] = list(map(_as_written, reply.tool_calls))
        ending = "tool_calls" if reply.tool_calls else "stop"
        ending = reply.finish_reason if reply.finish_reason in ("length", "content_filter") else ending
        usage, logprobs = reply.usage or Usage(), {"content": reply.logprobs} if reply.logprobs else None
        return {
            # Nothing here depends on the time, so that a resumed stop sees the same.
            "id": f"chatcmpl-{number}",
            "created": 0,
            "object": "chat.completion",
            "model": reply.model,
            "choices": [{"index": 0, "message": message, "finish_reason": ending, "logprobs": logprobs}],
            "usage": {
                "prompt_tokens": usage.input_tokens,
                "completion_tokens": usage.output_tokens,
                "total_tokens": usage.input_tokens + usage.output_tokens,
                "prompt_tokens_details": {
                    "cached_tokens": usage.cached_tokens,
                    "cache_write_tokens": usage.cache_write_tokens,
                },
                "completion_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
            },
        }

    def _restored(self, message: Message) -> Message:
        """Put back in a message the signed reasoning that frameworks drop, and some providers demand."""
        match message:
            case {"role": "assistant", "tool_calls": [{"id": str(first)}, *_] as calls} if _are_objects(
                calls
            ):
                if (reply := self._replies_by_call.get(first)) and len(calls) == len(reply.tool_calls):
                    own = reply.to_message()
                    pairs = zip(calls, own["tool_calls"], strict=True)
                    whole = [call | _beyond(CALL_FIELDS, original) for call, original in pairs]
                    return message | _beyond(MESSAGE_FIELDS, own) | {"tool_calls": whole}
        return message


def _as_written(call: ToolCall) -> dict[str, Any]:
    """Return a call as the model wrote it. Broken arguments stay broken, for the framework to deal with."""
    arguments = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments or {})
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}


def _mended(message: Message) -> Message:
    """Mend the broken calls that a framework sends back as the model wrote them, which providers refuse."""
    calls: Any = message.get("tool_calls")
    return message | {"tool_calls": list(map(_mended_call, calls))} if _are_objects(calls) else message


def _mended_call(call: dict[str, Any]) -> dict[str, Any]:
    match call:
        case {"function": {"name": str(name), "arguments": str(arguments)}}:
            mended = ToolCall(name, arguments).to_message_part()["function"]
            with suppress(ValueError, RecursionError):
                if isinstance(json.loads(arguments), dict):
                    mended["arguments"] = arguments
            return call | {"function": call["function"] | mended}
    return call


def _are_objects(items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(item, dict) for item in items)


def _beyond(standard: frozenset[str], fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in standard}
