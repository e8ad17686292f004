"""What users subclass to enter a tournament."""

from arena.agents.agent import Agent, Endpoint, Turn
from arena.agents.errors import Filtered, StopEnded, Unavailable
from arena.agents.llm.agent import LLMAgent
from arena.agents.memory.base import Memory, Moment
from arena.agents.memory.episodes import Episode, Kept
from arena.agents.models.failures import ContextOverflow
from arena.agents.models.messages import Reply, Request, ToolCall, Usage
from arena.engine import Refused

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
