"""Speaks Anthropic's Messages API: writes a chat completion as a message, or as the events of one."""

import json
from collections.abc import Iterator

from arena.agents.endpoint.apis.base import TOO_LONG, Failure, Json, Translation, digest, event
from arena.agents.endpoint.apis.conversation import arguments_of, function_name, text
from arena.agents.endpoint.apis.fields import objects
from arena.agents.endpoint.apis.messages_request import read_request
from arena.agents.models.messages import Request
from arena.agents.models.usage import BYTES_PER_TOKEN

_STOP_REASONS = {
    "stop": "end_turn",
    "tool_calls": "tool_use",
    "length": "max_tokens",
    "content_filter": "refusal",
}
_ERROR_TYPES = {401: "authentication_error", 404: "not_found_error", 413: "request_too_large"}


class Messages(Translation):
    def _read(self) -> Json:
        return read_request(self._body)

    def token_count(self) -> Json:
        """Return the body that answers `count_tokens`. It is an estimate, for which no model is asked."""
        return {"input_tokens": Request(self.chat["messages"], self.chat["tools"]).size // BYTES_PER_TOKEN}

    def answer(self, completion: Json) -> Json:
        (choice,), usage = completion["choices"], completion["usage"]
        read, written = (
            usage["prompt_tokens_details"][name] for name in ("cached_tokens", "cache_write_tokens")
        )
        return {
            # Claude Code joins messages that share an id, and completions are numbered afresh at each stop.
            "id": f"msg_{digest(self.chat, completion['id'])}",
            "type": "message",
            "role": "assistant",
            "model": completion["model"] or self._model,
            "content": list(self._blocks(choice["message"])),
            "stop_reason": _STOP_REASONS[choice["finish_reason"]],
            "stop_sequence": None,
            "usage": {
                "input_tokens": max(usage["prompt_tokens"] - read - written, 0),
                "cache_read_input_tokens": read,
                "cache_creation_input_tokens": written,
                "output_tokens": usage["completion_tokens"],
            },
        }

    def stream(self, completion: Json) -> str:
        message = self.answer(completion)
        begun = {"content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 0}}
        events = [event("message_start", message=message | begun)]
        for at, block in enumerate(message["content"]):
            events += _block_events(block, at)
        ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
        events += [event("message_delta", delta=ending, usage=message["usage"]), event("message_stop")]
        return "".join(events)

    def failed_stream(self, failure: Failure) -> str:
        return event("error", error=self.error(failure)["error"])

    def sign_of_life(self) -> str:
        return event("ping")

    @staticmethod
    def error(failure: Failure) -> Json:
        # This API has no codes, so clients know by these words that they should shorten the conversation.
        message = f"prompt is too long: {failure.message}" if failure.code == TOO_LONG else failure.message
        kind = _ERROR_TYPES.get(failure.status, "invalid_request_error")
        return {"type": "error", "error": {"type": kind, "message": message}}

    def _blocks(self, message: Json) -> Iterator[Json]:
        if message["content"]:
            yield text(message["content"])
        given = (tool["name"] for tool in objects(self._body, "tools") if "input_schema" in tool)
        names = {function_name(str(name)): name for name in given}
        for call in message.get("tool_calls", ()):
            name = names.get(call["function"]["name"], call["function"]["name"])
            yield {"type": "tool_use", "id": call["id"], "name": name, "input": arguments_of(call)}


def _block_events(block: Json, at: int) -> Iterator[str]:
    if block["type"] == "text":
        begun, delta = text(""), {"type": "text_delta", "text": block["text"]}
    else:
        begun = block | {"input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    yield event("content_block_start", index=at, content_block=begun)
    yield event("content_block_delta", index=at, delta=delta)
    yield event("content_block_stop", index=at)
