"""An entrant on the OpenAI Agents SDK (`pip install openai-agents`), metered through `turn.endpoint`."""

import json
from typing import Any

from openai import AsyncOpenAI

from agents import Agent as SdkAgent
from agents import FunctionTool, OpenAIResponsesModel, RunConfig, Runner, ToolsToFinalOutputResult
from arena.agents import Agent, Refused, StopEnded, Turn
from arena.engine import ToolSpec


class SdkPlayer(Agent):
    async def play(self, turn: Turn) -> None:
        async with AsyncOpenAI(base_url=turn.endpoint.base_url, api_key=turn.endpoint.api_key) as client:
            player = SdkAgent(
                name="player",
                instructions=turn.rules,
                # Whatever is named here, the entrant's `model` answers.
                model=OpenAIResponsesModel("entrant", client),
                tools=[as_tool(turn, spec) for spec in turn.tools],
                tool_use_behavior=lambda *_: ToolsToFinalOutputResult(turn.ended, ""),
            )
            # Tracing would send the whole conversation to OpenAI.
            config = RunConfig(tracing_disabled=True)
            await Runner.run(player, f"{turn.briefing}\n\n{turn.memory}", max_turns=40, run_config=config)


def as_tool(turn: Turn, spec: ToolSpec) -> FunctionTool:
    async def call(_: Any, arguments: str) -> str:
        try:
            return str(await turn.call(spec.name, **json.loads(arguments or "{}")))
        except (Refused, StopEnded, ValueError, TypeError) as error:
            return f"Not done: {error}"

    return FunctionTool(spec.name, spec.description, dict(spec.parameters), call, strict_json_schema=False)
