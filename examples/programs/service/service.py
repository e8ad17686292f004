"""A service that plays a seat. It gets each stop as an A2A task, and acts through the seat's MCP tools.

Start it with `python examples/programs/service/service.py`. It asks the entrant's model through the run's
meter, so it needs no key, and its cost is known.
"""

import json
import sys

import uvicorn
from a2a.helpers import get_data_parts, new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from mcp import Client
from openai import AsyncOpenAI
from starlette.applications import Starlette

MOST_STEPS = 30


async def play_stop(prompt: str, seat: dict[str, str]) -> str:
    """Let the model call the seat's tools until the stop has ended, and return its last words."""
    model = AsyncOpenAI(base_url=seat["OPENAI_BASE_URL"], api_key=seat["OPENAI_API_KEY"])
    async with model, Client(seat["ARENA_MCP_URL"]) as arena:
        tools = [
            {
                "type": "function",
                "function": {
                    "name": tool.name,
                    "description": tool.description,
                    "parameters": tool.input_schema,
                },
            }
            for tool in (await arena.list_tools()).tools
        ]
        messages = [{"role": "user", "content": prompt}]
        for _ in range(MOST_STEPS):
            reply = await model.chat.completions.create(
                model=seat["ARENA_MODEL"], messages=messages, tools=tools
            )
            said = reply.choices[0].message
            messages.append(said.model_dump(exclude_none=True))
            for call in said.tool_calls or ():
                content, has_ended = await make(arena, call.function.name, call.function.arguments)
                if has_ended:
                    return said.content or ""
                messages.append({"role": "tool", "tool_call_id": call.id, "content": content})
            if not said.tool_calls:
                break
    return said.content or ""


async def make(arena: Client, tool: str, written: str) -> tuple[str, bool]:
    """Make a call, and return its result and whether the stop has ended."""
    try:
        result = await arena.call_tool(tool, json.loads(written))
    except ValueError as error:
        return f"The arguments are not a JSON object: {error}", False
    return result.content[0].text, bool((result.meta or {}).get("ended"))


class Manager(AgentExecutor):
    async def execute(self, context: RequestContext, queue: EventQueue) -> None:
        await queue.enqueue_event(task := new_task_from_user_message(context.message))
        updates = TaskUpdater(queue, task.id, task.context_id)
        await updates.start_work()
        (seat,) = get_data_parts(context.message.parts)
        words = await play_stop(context.get_user_input(), seat)
        await updates.complete(updates.new_agent_message([new_text_part(words)]))

    async def cancel(self, context: RequestContext, queue: EventQueue) -> None:
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


def app(url: str, manager: AgentExecutor, version: str = "1.0") -> Starlette:
    card = AgentCard(
        name="Example manager",
        description="Plays a seat in Touchline Arena.",
        # A run refuses to go on if this changes, so change it whenever the service plays differently.
        version=version,
        supported_interfaces=[AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")],
        capabilities=AgentCapabilities(),
        default_input_modes=["text/plain", "application/json"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id="play", name="Play", description="Plays one stop.", tags=["game"])],
    )
    handler = DefaultRequestHandler(manager, InMemoryTaskStore(), card)
    return Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")])


if __name__ == "__main__":
    port = int(sys.argv[1]) if sys.argv[1:] else 8700
    uvicorn.run(app(f"http://127.0.0.1:{port}", Manager()), port=port, log_level="warning")
