"""An entrant on Pydantic AI (`pip install 'pydantic-ai-slim[openai]'`), metered through `turn.endpoint`."""

from typing import Any

import pydantic_ai
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from arena.agents import Agent, Refused, StopEnded, Turn
from arena.engine import ToolSpec


class PydanticPlayer(Agent):
    async def play(self, turn: Turn) -> None:
        provider = OpenAIProvider(base_url=turn.endpoint.base_url, api_key=turn.endpoint.api_key)
        player = pydantic_ai.Agent(
            # Whatever is named here, the entrant's `model` answers.
            OpenAIChatModel("entrant", provider=provider),
            instructions=turn.rules,
            tools=[as_tool(turn, spec) for spec in turn.tools],
        )
        async with player, player.iter(f"{turn.briefing}\n\n{turn.memory}") as steps:
            async for _ in steps:
                if turn.ended:
                    break


def as_tool(turn: Turn, spec: ToolSpec) -> pydantic_ai.Tool:
    async def call(**arguments: Any) -> str:
        try:
            return str(await turn.call(spec.name, **arguments))
        except (Refused, StopEnded) as error:
            return f"Not done: {error}"

    # In order, since one call may depend on the last.
    return pydantic_ai.Tool.from_schema(call, spec.name, spec.description, spec.parameters, sequential=True)
