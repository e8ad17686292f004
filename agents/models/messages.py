"""A request to a model and its reply, in OpenAI's shape whatever the provider."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

Message = dict[str, Any]


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    tools: list[dict[str, Any]] = field(default_factory=list)
    parameters: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class ToolCall:
    name: str
    # As the model gave them: JSON text, an object, or nothing.
    arguments: Any = None
    id: str = ""


@dataclass(frozen=True)
class Usage:
    # Input includes the cached tokens, and output includes the reasoning tokens.
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class Reply:
    text: str = ""
    tool_calls: list[ToolCall] = field(default_factory=list)
    reasoning: str = ""
    usage: Usage | None = None
    # The id that the provider reports.
    model: str = ""
    finish_reason: str = ""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        calls = [ToolCall(**call) for call in data["tool_calls"]]
        typed: dict[str, Any] = {"tool_calls": calls, "usage": data["usage"] and Usage(**data["usage"])}
        return cls(**data | typed)

    def to_message(self) -> Message:
        """The assistant message that continues the conversation."""
        raise NotImplementedError
