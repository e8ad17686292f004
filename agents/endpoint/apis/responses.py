"""Speaks OpenAI's Responses API: writes a chat completion as a response, or as the events of one."""

from collections.abc import Iterator
from typing import Any

from arena.agents.endpoint.apis.base import Failure, Json, Translation, digest, event
from arena.agents.endpoint.apis.responses_request import read_request
from arena.agents.endpoint.apis.responses_tools import Tools

_WHY_INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}
# For each kind of call, the field that is streamed, and how the names of its events start.
_STREAMED = {
    "function_call": ("arguments", "response.function_call_arguments"),
    "custom_tool_call": ("input", "response.custom_tool_call_input"),
}


class Responses(Translation):
    def __init__(self, body: Json, model: str) -> None:
        self._tools = Tools()
        super().__init__(body, model)
        # A stream may have to name its response before the model has answered.
        self._id = f"resp_{digest(self.chat)}"
        self._events_sent = 0

    def _read(self) -> Json:
        return read_request(self._body, self._tools)

    def answer(self, completion: Json) -> Json:
        (choice,), usage = completion["choices"], completion["usage"]
        reason = _WHY_INCOMPLETE.get(choice["finish_reason"])
        return self._response("incomplete" if reason else "completed") | {
            "model": completion["model"] or self._model,
            "incomplete_details": reason and {"reason": reason},
            "output": list(self._output(choice, digest(self._id, completion["id"]))),
            "usage": {
                "input_tokens": usage["prompt_tokens"],
                "input_tokens_details": usage["prompt_tokens_details"],
                "output_tokens": usage["completion_tokens"],
                "output_tokens_details": usage["completion_tokens_details"],
                "total_tokens": usage["total_tokens"],
            },
        }

    def stream(self, completion: Json) -> str:
        response, events = self.answer(completion), [self.sign_of_life()]
        for at, item in enumerate(response["output"]):
            events += self._item_events(item, at)
        return "".join([*events, self._event(f"response.{response['status']}", response=response)])

    def failed_stream(self, failure: Failure) -> str:
        error = self.error(failure)["error"]
        # OpenAI's library raises at the first of these two, and Codex reads only the second.
        return (
            self.sign_of_life()
            + self._event("error", code=failure.code, message=failure.message, param=None, error=error)
            + self._event("response.failed", response=self._response("failed") | {"error": error})
        )

    def sign_of_life(self) -> str:
        # Codex times the gaps between events, so a blank line would not keep it waiting.
        kinds = (
            ["response.in_progress"] if self._events_sent else ["response.created", "response.in_progress"]
        )
        return "".join(self._event(kind, response=self._response("in_progress")) for kind in kinds)

    def _response(self, status: str) -> Json:
        return {
            "id": self._id,
            "object": "response",
            "created_at": 0,
            "status": status,
            "model": self._model,
            "output": [],
            "error": None,
            "incomplete_details": None,
            "usage": None,
            "store": False,
            "parallel_tool_calls": self.chat.get("parallel_tool_calls", True),
            "tool_choice": self._body.get("tool_choice") or "auto",
            "tools": self._body.get("tools") or [],
        }

    def _output(self, choice: Json, suffix: str) -> Iterator[Json]:
        words, calls = choice["message"]["content"], choice["message"].get("tool_calls", ())
        if words or not calls:
            logprobs = list(map(_with_bytes, (choice["logprobs"] or {}).get("content", ())))
            part = {"type": "output_text", "text": words or "", "annotations": [], "logprobs": logprobs}
            said = {"role": "assistant", "status": "completed", "content": [part]}
            yield {"type": "message", "id": f"msg_{suffix}"} | said
        for number, call in enumerate(calls):
            yield self._tools.item(call, f"{suffix}{number}")

    def _item_events(self, item: Json, at: int) -> Iterator[str]:
        where, begun = {"item_id": item["id"], "output_index": at}, item | {"status": "in_progress"}
        if item["type"] == "message":
            (part,), where = item["content"], where | {"content_index": 0}
            yield self._event("response.output_item.added", output_index=at, item=begun | {"content": []})
            yield self._event(
                "response.content_part.added", **where, part=part | {"text": "", "logprobs": []}
            )
            yield self._event(
                "response.output_text.delta", **where, delta=part["text"], logprobs=part["logprobs"]
            )
            yield self._event(
                "response.output_text.done", **where, text=part["text"], logprobs=part["logprobs"]
            )
            yield self._event("response.content_part.done", **where, part=part)
        elif item["type"] in _STREAMED:
            field, kind = _STREAMED[item["type"]]
            yield self._event("response.output_item.added", output_index=at, item=begun | {field: ""})
            yield self._event(f"{kind}.delta", **where, delta=item[field])
            yield self._event(f"{kind}.done", **where, **{field: item[field]})
        else:
            yield self._event("response.output_item.added", output_index=at, item=begun)
        yield self._event("response.output_item.done", output_index=at, item=item)

    def _event(self, kind: str, **fields: Any) -> str:
        self._events_sent += 1
        return event(kind, sequence_number=self._events_sent - 1, **fields)


def _with_bytes(token: Json) -> Json:
    """Give a token's log-probability the bytes that this API requires, and that a stored reply leaves out."""
    rivals = (
        {"top_logprobs": list(map(_with_bytes, token["top_logprobs"]))} if "top_logprobs" in token else {}
    )
    return token | {"bytes": list(token["token"].encode())} | rivals
