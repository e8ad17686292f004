"""An anchor that answers as a model would, so that its play is exported as transcripts."""

import json

from arena.agents import LLMAgent, Reply, Request, Turn
from arena.engine.registry import find_game


class Teacher(LLMAgent):
    async def play(self, turn: Turn) -> None:
        self.move = find_game(turn.game).strategies["heuristic"](turn.briefing, turn.rng)
        await super().play(turn)

    async def complete(self, request: Request) -> Reply:
        return Reply(json.dumps({"tool": self.move.move, "arguments": self.move.arguments}))
