"""Anthropic's habits, and those that Claude has at any provider."""

from typing import Any

from arena.agents.models.messages import Message
from arena.agents.models.providers.base import Provider
from arena.agents.models.providers.prompt_cache import CacheMarks
from arena.engine.errors import BadInput, quote

# Anthropic allows half an hour for this many tokens, which is the default request_timeout.
LONGEST_UNSTREAMED = 64_000
# Among a reply's opaque fields: for each block, its kind, and its text if it is text.
_ORDER = "block_order"
_KINDS = {
    **dict.fromkeys(("thinking", "redacted_thinking", "reasoningContent"), "thinking_blocks"),
    "text": "content",
    **dict.fromkeys(("tool_use", "toolUse"), "tool_calls"),
}
_USUAL_ORDER = ["thinking_blocks", "content", "tool_calls"]


class OrderedBlocks(Provider):
    """A provider that wants a reply's thoughts, text and calls back in the order that they were written.

    litellm sorts a message's blocks by kind, but joins neighbouring messages in order. So a reply whose
    blocks were interleaved is handed to it as several messages.
    """

    def litellm_chat(self, body: dict[str, Any]) -> dict[str, Any]:
        messages = [part for message in body["messages"] for part in _in_order(message)]
        return super().litellm_chat(body | {"messages": messages})

    def complete_message(self, message: Message, raw: Any) -> Message:
        return _with_order(message, raw)


class Anthropic(OrderedBlocks):
    key_variables = ("ANTHROPIC_API_KEY",)
    limits_cached_tokens = False


class Claude(OrderedBlocks):
    """Claude's own habits, which are added to those of whichever provider serves it through litellm."""

    def check_parameters(self) -> None:
        """Also refuse a max_tokens that its thinking would fill, since every such request fails."""
        super().check_parameters()
        settings = self.settings
        if settings.max_tokens and (budget := self._thinking_budget({})) >= settings.max_tokens:
            raise BadInput(
                f"{quote(settings.model)} is set to think for up to {budget} tokens, which count towards "
                f"max_tokens. Raise max_tokens from {settings.max_tokens} to well above that."
            )

    def nearest_reply_limit(self, parameters: dict[str, Any]) -> int:
        """Also add the thinking budget to a limit that it would fill, since every such request fails."""
        limit, budget = parameters["max_tokens"], self._thinking_budget(parameters)
        return super().nearest_reply_limit({"max_tokens": limit + budget if budget >= limit else limit})

    def _thinking_budget(self, parameters: dict[str, Any]) -> int:
        """Return the tokens set aside for thinking in a request with these parameters, or 0 if none are."""
        thinking = self.settings.extra_body.get("thinking")
        effort = parameters.get("reasoning_effort", self.settings.reasoning_effort)
        if thinking is None and effort:
            thinking = (self._translate({"reasoning_effort": effort}) or {}).get("thinking")
        match thinking:
            case {"budget_tokens": int(budget)}:
                return budget
        return 0

    def default_reply_limit(self) -> int | None:
        if (self.facts.get("max_output_tokens") or 0) > LONGEST_UNSTREAMED:
            return LONGEST_UNSTREAMED
        return super().default_reply_limit()

    def cache_marks(self) -> CacheMarks | None:
        # It caches only what is marked.
        return None if self.settings.cache_marks is False else CacheMarks()


def is_claude(model_name: str) -> bool:
    return "claude" in model_name.lower()


def _with_order(message: Message, raw: Any) -> Message:
    """Add to litellm's message the order of the blocks in the response, if it is not the usual one."""
    match raw:
        case {"content": list(blocks)} | {"output": {"message": {"content": list(blocks)}}}:
            order = [
                (_KINDS.get(block.get("type") or next(iter(block), "")), block.get("text"))
                for block in blocks
            ]
            kinds = [kind for kind, _ in order if kind]
            is_usual = kinds == sorted(kinds, key=_USUAL_ORDER.index) and kinds.count("content") < 2
            if "thinking_blocks" in message and not is_usual:
                return message | {_ORDER: [[kind, text] for kind, text in order if kind]}
    return message


def _in_order(message: Message) -> list[Message]:
    """Split a reply into messages that litellm will join in the order of its blocks."""
    if _ORDER not in message:
        return [message]
    waiting = {kind: list(message.get(kind) or ()) for kind in ("thinking_blocks", "tool_calls")}
    parts: list[Message] = []
    last_rank = len(_USUAL_ORDER)
    for kind, text in message[_ORDER]:
        if (rank := _USUAL_ORDER.index(kind)) < last_rank or rank == last_rank == 1:
            parts.append({"role": "assistant", "content": None})
        last_rank = rank
        if kind == "content":
            parts[-1][kind] = text
        elif waiting[kind]:
            parts[-1].setdefault(kind, []).append(waiting[kind].pop(0))
    return parts
