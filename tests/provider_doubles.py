"""A strict double of each provider: its wire format, what its replies carry, and what it rejects.

Each rule is the provider's complaint, and the test of a request that earns it. Unless a request has been
through a real service, a rule comes from its documentation or from public reports of its errors.
"""

import json
import re
from hashlib import sha256
from typing import ClassVar

from openai.types.responses.response_create_params import ResponseCreateParamsBase

from tests.wire_formats import (
    Anthropic,
    Call,
    Gemini,
    OpenAI,
    OpenAIResponses,
    check_calls_answered,
    numbered,
    require,
    tokens_of,
)

CHAT_FIELDS = {"role", "content", "name", "tool_calls", "tool_call_id", "refusal"}


def replies(seen):
    return [message for message in seen.body["messages"] if message["role"] == "assistant"]


def has_fields_beyond(allowed):
    return lambda seen: any(message.keys() - allowed for message in seen.body["messages"])


def has_parameter(*names):
    return lambda seen: seen.body.keys() & set(names)


class Strict:
    rules: ClassVar = {}

    def __init__(self):
        # Each reply that was given, in the provider's own form.
        self.given = []
        self.rejections = []

    def read(self, seen):
        broken = [complaint for complaint, is_broken in self.rules.items() if is_broken(seen)]
        self.rejections += broken
        require(not broken, broken and broken[0])
        super().read(seen)

    def check(self, condition, complaint):
        self.rejections += [] if condition else [complaint]
        require(condition, complaint)


class Chat(Strict, OpenAI):
    """`reasoning` gives the fields in which it sends a thought."""

    def reasoning(self, thought):
        return {}

    def write(self, answer, seen):
        body = super().write(answer, seen)
        message = body["choices"][0]["message"]
        for call in message.get("tool_calls", ()):
            call.pop("extra_content", None)
        if thought := message.pop("reasoning_content", None):
            message |= self.reasoning(thought)
        self.given.append(message)
        return body


class OpenAIChat(Chat):
    rules: ClassVar = {
        "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.": has_parameter("max_tokens"),
        "Additional properties are not allowed in messages.": has_fields_beyond(CHAT_FIELDS),
        "Invalid schema for response_format: the root must be an object.": has_parameter("response_format"),
    }


class Azure(OpenAIChat):
    rules: ClassVar = OpenAIChat.rules | {
        "DeploymentNotFound": lambda seen: not seen.path.startswith("/openai/deployments/my-deployment/"),
        "Missing api-version.": lambda seen: not seen.path.endswith("?api-version=2025-04-01-preview"),
        "Missing api-key.": lambda seen: "api-key" not in seen.headers,
    }


class OpenRouter(Chat):
    def reasoning(self, thought):
        detail = {"type": "reasoning.text", "text": thought, "signature": "c2ln", "index": 0}
        return {"reasoning": thought, "reasoning_details": [detail]}

    def read(self, seen):
        super().read(seen)
        sent = [message.get("reasoning_details") for message in self.given]
        for message in replies(seen):
            is_whole = message.get("reasoning_details") in sent or not message.get("tool_calls")
            self.check(is_whole, "Reasoning details must be preserved.")


class DeepSeek(Chat):
    rules: ClassVar = {
        "The reasoning_content in the thinking mode must be passed back to the API.": lambda seen: any(
            not message.get("reasoning_content", "").strip() for message in replies(seen)
        ),
        "Thinking mode does not support this tool_choice": has_parameter("tool_choice"),
    }

    def reasoning(self, thought):
        return {"reasoning_content": thought}


class Groq(Chat):
    rules: ClassVar = {"for 'role:assistant' a property is unsupported": has_fields_beyond(CHAT_FIELDS)}

    def reasoning(self, thought):
        return {"reasoning": thought}


class Mistral(Chat):
    rules: ClassVar = {
        "extra_forbidden in messages": has_fields_beyond(CHAT_FIELDS | {"prefix"}),
        "extra_forbidden in body": has_parameter("seed", "max_completion_tokens"),
        "Tool call id must be a-z, A-Z, 0-9, with a length of 9.": lambda seen: any(
            not re.fullmatch(r"[A-Za-z0-9]{9}", message.get("tool_call_id", "a" * 9))
            for message in seen.body["messages"]
        ),
        "Unexpected role 'user' after role 'tool'": lambda seen: (
            "tool user" in " ".join(message["role"] for message in seen.body["messages"])
        ),
    }

    def write(self, answer, seen):
        body = super().write(answer, seen)
        message = body["choices"][0]["message"]
        for call in message.get("tool_calls", ()):
            call["id"] = sha256(call["id"].encode()).hexdigest()[:9]
        if answer.thinking:
            thought = {"type": "thinking", "thinking": [{"type": "text", "text": answer.thinking}]}
            message["content"] = [thought, {"type": "text", "text": answer.text or ""}]
        return body


class Responses(Strict, OpenAIResponses):
    rules: ClassVar = {
        "Unknown parameter.": lambda seen: seen.body.keys() - ResponseCreateParamsBase.__annotations__.keys(),
        # The service takes this, and then makes the model fill in every optional argument.
        "Tools are strict.": lambda seen: any(
            tool.get("strict") is not False for tool in seen.body.get("tools", ())
        ),
        "Item not found. Items are not persisted when `store` is set to false.": lambda seen: any(
            item.get("type") == "reasoning" and not item.get("encrypted_content")
            for item in seen.body["input"]
        ),
    }

    def read(self, seen):
        super().read(seen)
        ids = " ".join(item.get("id", "-") for item in seen.body["input"])
        for output in self.given:
            together = " ".join(item["id"] for item in output)
            if any(item["id"] in ids.split() for item in output):
                self.check(together in ids, "An item was provided without its required 'reasoning' item.")

    def write(self, answer, seen):
        body = super().write(answer, seen)
        for item in body["output"]:
            item["id"] += f"_{len(self.given)}"
            if "reasoning.encrypted_content" not in seen.body.get("include", ()):
                item.pop("encrypted_content", None)
        self.given.append(body["output"])
        return body


class AzureResponses(Responses):
    rules: ClassVar = Responses.rules | {
        "Resource not found": lambda seen: seen.path != "/openai/v1/responses",
        "DeploymentNotFound": lambda seen: seen.body["model"] != "my-deployment",
        "Missing api-key.": lambda seen: "api-key" not in seen.headers,
    }


def _bound_to(messages):
    """A signature for whatever follows these messages. Cache marks are no part of a conversation."""
    words = re.findall(r'"(?:text|content)": ("(?:[^"\\]|\\.)*")', json.dumps(messages))
    return sha256(str(words).encode()).hexdigest()


class Claude(Strict):
    """It thinks before each call, and each thought is signed together with the conversation before it."""

    def blocks(self, answer, seen):
        signature = _bound_to(seen.body["messages"])
        blocks = [self.thought(answer.thinking, signature)] if answer.thinking else []
        blocks += [self.text(answer.text)] if answer.text else []
        for number, (call_id, call) in enumerate(numbered(answer, seen, f"toolu{len(self.given)}")):
            if number and answer.thinking:
                blocks.append(self.thought(f"Next, {call.name}.", f"{signature}{number}"))
            blocks.append(self.call(call_id, call))
        self.given.append(blocks)
        return blocks

    def check_thoughts(self, seen):
        for at, message in enumerate(seen.body["messages"]):
            if '"signature"' in (written := json.dumps(message)):
                self.check(message["content"] in self.given, "`thinking` blocks cannot be modified.")
                is_bound = _bound_to(seen.body["messages"][:at]) in written
                self.check(is_bound, "Invalid `signature`. The block is bound to a different conversation.")


class AnthropicMessages(Claude, Anthropic):
    rules: ClassVar = {
        "Thinking may not be enabled when tool_choice forces tool use.": lambda seen: (
            "thinking" in seen.body and seen.body.get("tool_choice", {}).get("type") in ("any", "tool")
        )
    }

    def thought(self, text, signature):
        return {"type": "thinking", "thinking": text, "signature": signature}

    def text(self, text):
        return {"type": "text", "text": text}

    def call(self, call_id, call):
        return {"type": "tool_use", "id": call_id, "name": call.name, "input": call.arguments}

    def check_signature(self, block):
        """`check_thoughts` has."""

    def read(self, seen):
        self.check_thoughts(seen)
        super().read(seen)

    def write(self, answer, seen):
        return super().write(answer, seen) | {"content": self.blocks(answer, seen)}


class Converse:
    def read(self, seen):
        seen.tools = [
            tool["toolSpec"]["name"] for tool in seen.body["toolConfig"]["tools"] if "toolSpec" in tool
        ]
        answered = []
        for message in seen.body["messages"]:
            seen.step += message["role"] == "assistant"
            for block in message["content"]:
                require(block.get("text", "-").strip(), "The text field in the ContentBlock is blank.")
                if "text" in block:
                    seen.hear(block["text"], message["role"])
                if use := block.get("toolUse"):
                    seen.calls.append(Call(use["name"], use["input"], use["toolUseId"]))
                if result := block.get("toolResult"):
                    seen.results.append(result["content"][0]["text"])
                    answered.append(result["toolUseId"])
        check_calls_answered(seen, answered)

    def error(self, status, message):
        return {"message": message}


class Bedrock(Claude, Converse):
    rules: ClassVar = {
        "The request is not signed.": lambda seen: not seen.headers["authorization"].startswith("AWS4-HMAC"),
        # The service takes this, and then cuts the reply off at 4,096 tokens.
        "No maxTokens.": lambda seen: seen.body.get("inferenceConfig", {}).get("maxTokens", 0) <= 4096,
        "Roles must alternate.": lambda seen: any(
            message["role"] != ("user", "assistant")[at % 2]
            for at, message in enumerate(seen.body["messages"])
        ),
    }

    def thought(self, text, signature):
        return {"reasoningContent": {"reasoningText": {"text": text, "signature": signature}}}

    def text(self, text):
        return {"text": text}

    def call(self, call_id, call):
        return {"toolUse": {"toolUseId": call_id, "name": call.name, "input": call.arguments}}

    def read(self, seen):
        self.check_thoughts(seen)
        super().read(seen)

    def write(self, answer, seen):
        read, _, written = tokens_of(answer, seen)
        return {
            "output": {"message": {"role": "assistant", "content": self.blocks(answer, seen)}},
            "stopReason": "max_tokens" if answer.cut_off else "tool_use" if answer.calls else "end_turn",
            "usage": {"inputTokens": read, "outputTokens": written, "totalTokens": read + written},
        } | ({"serviceTier": {"type": answer.tier}} if answer.tier else {})


def _has_unsigned_call(seen):
    """Of each reply's calls, the first carries the signature."""
    calls = (
        [part for part in content["parts"] if part.keys() & {"function_call", "functionCall"}]
        for content in seen.body["contents"]
    )
    return any(each and not each[0].get("thoughtSignature") for each in calls)


class GeminiAPI(Strict, Gemini):
    rules: ClassVar = {"Function call is missing a thought_signature.": _has_unsigned_call}

    def headers(self, answer):
        return {"x-gemini-service-tier": answer.tier.replace("default", "standard")} if answer.tier else {}


class Vertex(GeminiAPI):
    rules: ClassVar = GeminiAPI.rules | {
        "Expected an OAuth 2 access token.": lambda seen: (
            seen.headers.get("authorization") != "Bearer granted"
        )
    }

    def headers(self, answer):
        return {}

    def write(self, answer, seen):
        body = super().write(answer, seen)
        if answer.tier:
            body["usageMetadata"]["trafficType"] = f"ON_DEMAND_{answer.tier.upper()}".removesuffix("_DEFAULT")
        return body


class OllamaChat:
    def read(self, seen):
        seen.model = seen.body["model"]
        for message in seen.body["messages"]:
            seen.step += message["role"] == "assistant"
            {"user": seen.prompts, "tool": seen.results}.get(message["role"], []).append(
                message.get("content")
            )
            seen.calls += [Call(**call["function"]) for call in message.get("tool_calls", ())]
        require(all(isinstance(call.arguments, dict) for call in seen.calls), "cannot unmarshal string")

    def write(self, answer, seen):
        calls = [{"function": {"name": call.name, "arguments": call.arguments}} for call in answer.calls]
        message = {"role": "assistant", "content": answer.text or "", "thinking": answer.thinking or ""}
        read, _, written = tokens_of(answer, seen)
        return {
            "model": answer.model or seen.model,
            "message": message | ({"tool_calls": calls} if calls else {}),
            "done": True,
            "done_reason": "length" if answer.cut_off else "stop",
            "prompt_eval_count": read,
            "eval_count": written,
        }

    def error(self, status, message):
        return {"error": message}


class Ollama(Strict, OllamaChat):
    # The service takes both, and then drops the start of the prompt.
    rules: ClassVar = {
        "No num_ctx.": lambda seen: seen.body["options"].get("num_ctx", 0) <= 4096,
        "It may truncate.": lambda seen: seen.body.get("truncate") is not False,
    }


class PromptCache:
    """Keeps a prompt up to each place where it is written, and finds it only where it is looked up."""

    def __init__(self):
        super().__init__()
        self.kept = set()

    def tokens(self, texts, looked_up, written):
        """The tokens in all, those read, and those written. A place is a number of blocks."""
        starts = ["".join(texts[:place]) for place in range(len(texts) + 1)]
        read = max((len(starts[place]) for place in looked_up if starts[place] in self.kept), default=0)
        self.kept |= {starts[place] for place in written}
        wrote = max([read, *(len(starts[place]) for place in written)]) - read
        return len(starts[-1]) // 4, read // 4, wrote // 4


def _text_blocks(*contents):
    return [block for each in contents for block in ([{"text": each}] if isinstance(each, str) else each)]


class CachingClaude(PromptCache, Anthropic):
    def write(self, answer, seen):
        blocks = _text_blocks(
            seen.body.get("system", []), *(each["content"] for each in seen.body["messages"])
        )
        marks = [at for at, block in enumerate(blocks, 1) if "cache_control" in block]
        near = [place for mark in marks for place in range(max(mark - 19, 1), mark + 1)]
        whole, read, wrote = self.tokens([block.get("text", "-") for block in blocks], near, marks)
        cache = {"cache_read_input_tokens": read, "cache_creation_input_tokens": wrote}
        usage = {"input_tokens": whole - read - wrote, "output_tokens": 1} | cache
        return super().write(answer, seen) | {"usage": usage}


class CachingResponses(PromptCache, OpenAIResponses):
    def write(self, answer, seen):
        blocks = _text_blocks(seen.body["instructions"], *(item["content"] for item in seen.body["input"]))
        marks = [at for at, block in enumerate(blocks, 1) if "prompt_cache_breakpoint" in block]
        implicit = [1, len(blocks)]
        texts = [block["text"] for block in blocks]
        whole, read, wrote = self.tokens(texts, marks[-50:] + implicit, marks[-3:] + implicit)
        cache = {"cached_tokens": read, "cache_write_tokens": wrote}
        usage = {"input_tokens": whole, "input_tokens_details": cache, "output_tokens": 1}
        return super().write(answer, seen) | {"usage": usage}


_AZURE = {"base_url": "{origin}", "deployment": "my-deployment", "api_key_env": "MY_KEY"}
# By name: the double, and the entrant's keys.
PROVIDERS = {
    "openai": (OpenAIChat, {"model": "openai/gpt-5.2", "base_url": "{origin}/v1", "max_tokens": 900}),
    "responses": (Responses, {"model": "openai/responses/gpt-5.4", "base_url": "{origin}/v1", "seed": 1}),
    "azure": (
        Azure,
        _AZURE | {"model": "azure/gpt-5.2", "api_version": "2025-04-01-preview", "max_tokens": 900},
    ),
    "azure responses": (AzureResponses, _AZURE | {"model": "azure/gpt-5.4", "reasoning_effort": "low"}),
    "anthropic": (
        AnthropicMessages,
        {"model": "anthropic/claude-sonnet-4-6", "base_url": "{origin}", "reasoning_effort": "low"},
    ),
    "bedrock": (Bedrock, {"model": "bedrock/us.anthropic.claude-sonnet-4-6"}),
    "gemini": (GeminiAPI, {"model": "gemini/gemini-3.5-flash", "base_url": "{origin}/v1"}),
    "vertex": (Vertex, {"model": "vertex_ai/gemini-3.5-flash"}),
    "openrouter": (
        OpenRouter,
        {"model": "openrouter/anthropic/claude-sonnet-4.6", "base_url": "{origin}/v1"},
    ),
    "deepseek": (DeepSeek, {"model": "deepseek/deepseek-v4-pro", "base_url": "{origin}/v1"}),
    "groq": (Groq, {"model": "groq/openai/gpt-oss-120b", "base_url": "{origin}/v1"}),
    "cerebras": (Groq, {"model": "cerebras/gpt-oss-120b", "base_url": "{origin}/v1"}),
    "mistral": (Mistral, {"model": "mistral/magistral-medium-latest", "base_url": "{origin}/v1", "seed": 1}),
    "ollama": (Ollama, {"model": "ollama/qwen3", "base_url": "{origin}"}),
}
