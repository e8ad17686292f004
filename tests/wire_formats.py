"""The providers' wire formats, as the loopback server reads, checks and writes them."""

import json
import re
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Call:
    name: str
    arguments: Any = field(default_factory=dict)
    # None lets the server number the call.
    id: str | None = None
    # OpenAI's format only: send `arguments` as they are, not as JSON text.
    verbatim: bool = False


@dataclass
class Answer:
    text: str | None = None
    calls: list[Call] = field(default_factory=list)
    # Sent as the provider's signed reasoning.
    thinking: str | None = None
    cut_off: bool = False
    # Input, cached and output tokens. "counted" goes by the request's length, and None reports nothing.
    usage: Any = "counted"
    model: str | None = None
    # OpenAI's formats only.
    logprobs: list | None = None
    # The tier that is said to have served it, such as "flex" or "default".
    tier: str | None = None


@dataclass
class Seen:
    """A request as it came, and its conversation in the same terms for every format."""

    path: str
    headers: dict[str, str]
    raw: bytes
    # The client's.
    port: int = 0
    body: dict[str, Any] = field(init=False)
    model: str = ""
    system: str = ""
    tools: list[str] = field(default_factory=list)
    # What the user said: the briefing, and then any nudges.
    prompts: list[str] = field(default_factory=list)
    # The model's calls so far, and their results.
    calls: list[Call] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    # How many replies the model has given in this conversation.
    step: int = 0

    def __post_init__(self):
        self.body = json.loads(self.raw)

    @property
    def briefing(self):
        return self.prompts[0]

    def hear(self, text, role):
        """Take a block of text. The briefing may come in several."""
        if role == "user" and self.prompts and not self.step:
            self.prompts[-1] += text
        elif role == "user":
            self.prompts.append(text)


class Invalid(Exception):
    """The real provider would answer this request with a 400."""


def require(condition, message):
    if not condition:
        raise Invalid(message)


def signature_of(thinking):
    return f"c2lnbmVk{thinking.encode().hex()}"


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())


def tokens_of(answer, seen):
    return (len(seen.raw) // 4, 0, 20) if answer.usage == "counted" else answer.usage


def numbered(answer, seen, prefix):
    for number, call in enumerate(answer.calls):
        yield (f"{prefix}_{seen.step}_{number}" if call.id is None else call.id), call


def check_calls_answered(seen, answered_ids):
    ids = [call.id for call in seen.calls]
    require(all(ids) and len(set(ids)) == len(ids), "Tool call ids must be present and unique.")
    require(ids == answered_ids, "Each tool call must be followed by its result.")
    for call in seen.calls:
        require(re.fullmatch(r"[\w-]{1,64}", call.name, re.ASCII), "Invalid tool name in the history.")
        require(isinstance(call.arguments, dict), "Tool call arguments must be an object.")


class OpenAI:
    def read(self, seen):
        # A server with one model needs no name for it.
        seen.model = seen.body.get("model", "only-model")
        seen.tools = [tool["function"]["name"] for tool in seen.body.get("tools", ())]
        require(seen.body.get("tools") != [], "'tools' must not be an empty array.")
        answered = []
        for message in seen.body["messages"]:
            text = _text(message.get("content"))
            require(text.strip() or message.get("tool_calls"), "Message content must not be empty.")
            if message["role"] == "system":
                seen.system = text
            elif message["role"] == "user":
                seen.prompts.append(text)
            elif message["role"] == "tool":
                seen.results.append(text)
                answered.append(message["tool_call_id"])
            else:
                seen.step += 1
                seen.calls += map(self._read_call, message.get("tool_calls", ()))
        check_calls_answered(seen, answered)

    def _read_call(self, call):
        try:
            return Call(call["function"]["name"], json.loads(call["function"]["arguments"]), call["id"])
        except (TypeError, ValueError):
            raise Invalid("Tool call arguments must be valid JSON text.") from None

    def write(self, answer, seen):
        message = {"role": "assistant", "content": answer.text, "refusal": None}
        if answer.thinking:
            message["reasoning_content"] = answer.thinking
        for call_id, call in numbered(answer, seen, "call"):
            arguments = call.arguments if call.verbatim else json.dumps(call.arguments)
            part = {
                "id": call_id,
                "type": "function",
                "function": {"name": call.name, "arguments": arguments},
            }
            if answer.thinking:
                part["extra_content"] = {"google": {"thought_signature": signature_of(answer.thinking)}}
            message.setdefault("tool_calls", []).append(part)
        finish = "length" if answer.cut_off else "tool_calls" if answer.calls else "stop"
        body = {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 0,
            "model": answer.model or seen.model,
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        }
        if answer.tier:
            body["service_tier"] = answer.tier
        if answer.logprobs:
            body["choices"][0]["logprobs"] = {"content": answer.logprobs}
        if tokens := tokens_of(answer, seen):
            body["usage"] = {
                "prompt_tokens": tokens[0],
                "prompt_tokens_details": {"cached_tokens": tokens[1]},
                "completion_tokens": tokens[2],
                "total_tokens": tokens[0] + tokens[2],
            }
        return body

    def error(self, status, message):
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": None}}


class Anthropic:
    def read(self, seen):
        seen.model = seen.body["model"]
        seen.system = _text(seen.body.get("system"))
        seen.tools = [tool["name"] for tool in seen.body.get("tools", ())]
        require("max_tokens" in seen.body, "max_tokens: Field required")
        require(seen.raw.count(b'"cache_control"') <= 4, "A maximum of 4 blocks may have cache_control.")
        answered = []
        for message in seen.body["messages"]:
            content = message["content"]
            require(content, "messages: all messages must have non-empty content")
            seen.step += message["role"] == "assistant"
            for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
                if block["type"] == "text":
                    require(block["text"].strip(), "messages: text content blocks must be non-empty")
                    seen.hear(block["text"], message["role"])
                elif block["type"] == "thinking":
                    self.check_signature(block)
                elif block["type"] == "tool_use":
                    seen.calls.append(Call(block["name"], block["input"], block["id"]))
                elif block["type"] == "tool_result":
                    seen.results.append(_text(block["content"]))
                    answered.append(block["tool_use_id"])
        check_calls_answered(seen, answered)

    def check_signature(self, block):
        require(block["signature"] == signature_of(block["thinking"]), "Invalid `signature`.")

    def write(self, answer, seen):
        content = []
        if thinking := answer.thinking:
            content.append({"type": "thinking", "thinking": thinking, "signature": signature_of(thinking)})
        if answer.text is not None:
            content.append({"type": "text", "text": answer.text})
        for call_id, call in numbered(answer, seen, "toolu"):
            content.append({"type": "tool_use", "id": call_id, "name": call.name, "input": call.arguments})
        tokens = tokens_of(answer, seen) or (0, 0, 0)
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": answer.model or seen.model,
            "content": content,
            "stop_reason": "max_tokens" if answer.cut_off else "tool_use" if answer.calls else "end_turn",
            "usage": {
                "input_tokens": tokens[0] - tokens[1],
                "cache_read_input_tokens": tokens[1],
                "output_tokens": tokens[2],
            },
        }

    def error(self, status, message):
        kinds = {400: "invalid_request", 401: "authentication", 429: "rate_limit", 529: "overloaded"}
        return {"type": "error", "error": {"type": f"{kinds.get(status, 'api')}_error", "message": message}}


class Gemini:
    _SCHEMA_KEYWORDS = frozenset({"type", "description", "enum", "items", "properties", "required", "format"})

    def read(self, seen):
        seen.model = re.search(r"models/([^:]+)", seen.path)[1]
        system = seen.body.get("system_instruction") or seen.body.get("systemInstruction") or {}
        seen.system = _text(system.get("parts"))
        for group in seen.body.get("tools", ()):
            for tool in group.get("function_declarations") or group["functionDeclarations"]:
                seen.tools.append(tool["name"])
                if "parameters" in tool:
                    require(tool["parameters"]["type"].lower() == "object", "parameters must be an OBJECT")
                    self._check_schema(tool["parameters"])
        for content in seen.body["contents"]:
            seen.step += content["role"] == "model"
            for part in content["parts"]:
                self._read_part(part, content["role"], seen)
        require(len(seen.calls) == len(seen.results), "Each function call needs one function response.")

    def _read_part(self, part, role, seen):
        if call := part.get("function_call") or part.get("functionCall"):
            require(isinstance(call.get("args", {}), dict), "function_call.args must be an object")
            seen.calls.append(Call(call["name"], call.get("args", {})))
        elif result := part.get("function_response") or part.get("functionResponse"):
            seen.results.append(result["response"].get("content") or json.dumps(result["response"]))
        else:
            require(part.get("text"), "Unable to submit request because it must have a text parameter.")
            seen.prompts += [part["text"]] if role == "user" else []

    def _check_schema(self, schema):
        require(schema.keys() <= self._SCHEMA_KEYWORDS, f"Unknown name in schema: {sorted(schema)}")
        require(schema.get("properties") != {}, "properties: should be non-empty for OBJECT type")
        require(
            all(isinstance(value, str) for value in schema.get("enum", ())), "enum: only allowed for STRING"
        )
        for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
            self._check_schema(inner)

    def write(self, answer, seen):
        parts = [{"functionCall": {"name": call.name, "args": call.arguments}} for call in answer.calls]
        if answer.thinking and parts:
            parts[0]["thoughtSignature"] = signature_of(answer.thinking)
        if answer.text is not None:
            parts.insert(0, {"text": answer.text})
        if answer.thinking:
            parts.insert(0, {"text": answer.thinking, "thought": True})
        finish = "MAX_TOKENS" if answer.cut_off else "STOP"
        tokens = tokens_of(answer, seen) or (0, 0, 0)
        return {
            "candidates": [
                {"content": {"role": "model", "parts": parts}, "finishReason": finish, "index": 0}
            ],
            "modelVersion": answer.model or seen.model,
            "usageMetadata": {
                "promptTokenCount": tokens[0],
                "cachedContentTokenCount": tokens[1],
                "candidatesTokenCount": tokens[2],
                "totalTokenCount": tokens[0] + tokens[2],
            },
        }

    def error(self, status, message):
        kinds = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED"}
        return {"error": {"code": status, "message": message, "status": kinds.get(status, "UNAVAILABLE")}}


class OpenAIResponses(OpenAI):
    def read(self, seen):
        seen.model = seen.body["model"]
        seen.system = seen.body.get("instructions") or ""
        seen.tools = [tool["name"] for tool in seen.body.get("tools", ())]
        answered = []
        for item in seen.body["input"]:
            if item.get("type") == "function_call":
                seen.step += 1
                seen.calls.append(self._read_call({"function": item, "id": item["call_id"]}))
            elif item.get("type") == "function_call_output":
                seen.results.append(_text(item["output"]))
                answered.append(item["call_id"])
            elif item.get("role") == "user":
                seen.prompts.append(_text(item["content"]))
        check_calls_answered(seen, answered)

    def write(self, answer, seen):
        output = []
        if answer.thinking:
            signed = signature_of(answer.thinking)
            output.append({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": signed})
        if answer.text is not None:
            text = {"type": "output_text", "text": answer.text, "annotations": []}
            if "message.output_text.logprobs" in seen.body.get("include", ()):
                text["logprobs"] = answer.logprobs
            output.append({"type": "message", "id": "msg_1", "role": "assistant", "content": [text]})
        for call_id, call in numbered(answer, seen, "call"):
            function = {"name": call.name, "arguments": json.dumps(call.arguments)}
            output.append({"type": "function_call", "id": f"fc_{call_id}", "call_id": call_id, **function})
        tokens = tokens_of(answer, seen) or (0, 0, 0)
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 0,
            "service_tier": answer.tier,
            "status": "incomplete" if answer.cut_off else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if answer.cut_off else None,
            "model": answer.model or seen.model,
            "output": [item | {"status": "completed"} for item in output],
            "usage": {
                "input_tokens": tokens[0],
                "output_tokens": tokens[2],
                "total_tokens": tokens[0] + tokens[2],
            },
        }


class Embeddings(OpenAI):
    """The texts are in `seen.prompts`, and the model answers with a list of vectors."""

    def read(self, seen):
        seen.model, seen.prompts = seen.body["model"], seen.body["input"]
        require(seen.prompts and all(seen.prompts), "Input must not be empty.")

    def write(self, vectors, seen):
        data = [
            {"object": "embedding", "index": at, "embedding": vector} for at, vector in enumerate(vectors)
        ]
        usage = dict.fromkeys(("prompt_tokens", "total_tokens"), len(seen.raw) // 4)
        return {"object": "list", "model": seen.model, "data": data, "usage": usage}


def wire_format_for(path):
    endings = {
        "/embeddings": Embeddings,
        "/chat/completions": OpenAI,
        "/responses": OpenAIResponses,
        "/messages": Anthropic,
        ":generateContent": Gemini,
    }
    return next((wire() for ending, wire in endings.items() if path.endswith(ending)), None)
