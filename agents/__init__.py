"""What users subclass to enter a tournament."""

from typing import TYPE_CHECKING

from arena.agents.agent import Agent, Endpoint, Turn
from arena.agents.errors import Filtered, StopEnded, Unavailable
from arena.agents.memory.base import Memory, Moment
from arena.agents.memory.episodes import Episode, Kept
from arena.agents.models.failures import ContextOverflow
from arena.agents.models.messages import Reply, Request, ToolCall, Usage
from arena.engine import Refused

if TYPE_CHECKING:
    from arena.agents.llm.agent import LLMAgent
else:

    def __getattr__(name: str) -> type:
        """Import `LLMAgent` on first use. It loads every provider, which reading a stored run never needs."""
        if name != "LLMAgent":
            raise AttributeError(f"module 'arena.agents' has no attribute {name!r}")
        from arena.agents.llm.agent import LLMAgent

        return LLMAgent


__all__ = [
    "Agent",
    "ContextOverflow",
    "Endpoint",
    "Episode",
    "Filtered",
    "Kept",
    "LLMAgent",
    "Memory",
    "Moment",
    "Refused",
    "Reply",
    "Request",
    "StopEnded",
    "ToolCall",
    "Turn",
    "Unavailable",
    "Usage",
]
