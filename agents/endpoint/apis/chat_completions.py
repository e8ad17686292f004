"""Speaks OpenAI's chat completions, which need translating only into a stream."""

import json
from collections.abc import Iterable, Iterator

from arena.agents.endpoint.apis.base import Failure, Json, Translation


class ChatCompletions(Translation):
    def _read(self) -> Json:
        return self._body

    def answer(self, completion: Json) -> Json:
        return completion

    def stream(self, completion: Json) -> str:
        options = self._body.get("stream_options")
        return _events(_chunks(completion, isinstance(options, dict) and bool(options.get("include_usage"))))

    def failed_stream(self, failure: Failure) -> str:
        return _events([self.error(failure)])

    def sign_of_life(self) -> str:
        return "\n"


def _chunks(completion: Json, with_usage: bool) -> Iterator[Json]:
    (choice,) = completion["choices"]
    frame = completion | {"object": "chat.completion.chunk", "usage": None}
    delta = dict(choice["message"])
    if "tool_calls" in delta:
        delta["tool_calls"] = [{"index": at, **call} for at, call in enumerate(delta["tool_calls"])]
    yield frame | {
        "choices": [{"index": 0, "delta": delta, "finish_reason": None, "logprobs": choice["logprobs"]}]
    }
    yield frame | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    if with_usage:
        yield frame | {"choices": [], "usage": completion["usage"]}


def _events(chunks: Iterable[Json]) -> str:
    return "".join(f"data: {data}\n\n" for data in (*map(json.dumps, chunks), "[DONE]"))
