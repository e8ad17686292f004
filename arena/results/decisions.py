"""What a seat decided at a stop: its accepted calls that could change the world."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from arena.agents.memory.notebook import NOTE_TOOLS
from arena.engine import Refused
from arena.engine.registry import installed_game
from arena.results.adapters.registry import adapter_of
from arena.results.adapters.reviewer import Reviewer
from arena.tournaments.store.stored_match import StoredMatch

# The private reason that a player of a small game may give with a move.
_RATIONALE = "rationale"


class Decision(NamedTuple):
    tool: str
    arguments: dict[str, Any]

    def __str__(self) -> str:
        given = (
            f"{name}: {json.dumps(value, ensure_ascii=False, default=str)}"
            for name, value in self.arguments.items()
        )
        return f"{self.tool} {', '.join(given)}".rstrip()


class Decisions:
    """Reads the decisions of one match, in a form in which two that mean the same are equal."""

    def __init__(self, match: StoredMatch) -> None:
        self._match = match
        game = installed_game(match.game, match.revision)
        self._tools = {tool.name: tool for tool in game.tools} if game else {}
        queries = (name for name, tool in self._tools.items() if tool.read_only)
        self._no_choices = {*NOTE_TOOLS, *queries, *(adapter_of(match).reviewer or Reviewer).waits}

    def at(self, stop: int, seat: int) -> list[Decision]:
        calls = self._match.calls(seat=seat, stop=stop)
        return [
            self._read(call.tool, json.loads(call.arguments))
            for call in calls
            if call.ok and call.tool not in self._no_choices
        ]

    def _read(self, name: str, given: dict[str, Any]) -> Decision:
        # Its game may not be installed here, or be so only in another revision.
        with suppress(KeyError, Refused):
            tool = self._tools[name]
            defaults = tool.handler.__kwdefaults__ or {}
            typed = tool.validate(given)
            given = {key: value for key, value in typed.items() if value != defaults.get(key)}
        return Decision(name, {key: value for key, value in given.items() if key != _RATIONALE})
