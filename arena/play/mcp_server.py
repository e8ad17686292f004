"""An MCP server on standard input and output, whose tools are one seat's."""

import asyncio
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from arena.agents.errors import Paused
from arena.agents.llm import prompt
from arena.engine import Refused, ToolSpec
from arena.tournaments.runtime.guest_seat import GuestSeat

_NO_ARGUMENTS = {"type": "object", "properties": {}}
# Tools rather than resources, which many clients never show to their model. Neither costs a call.
_RULES, _BRIEFING = "get_rules", "get_briefing"
_DESCRIPTIONS = {
    _RULES: "The rules of the game. Read them first.",
    _BRIEFING: "What opens the present stop, or your result once the match is over.",
}
_GUIDE = (
    f"Begin with {_BRIEFING}. A call that ends a stop answers with the next briefing, so send no call "
    "behind it. Play to the end."
)
# A client may keep as little as 2,048 characters of these, which would cut a rulebook short.
_INSTRUCTIONS = f"You have a seat in a game. Call {_RULES} first, and read all of it. {_GUIDE}"
# For the rest of a batch to arrive, before the next briefing goes out.
_BATCH_SECONDS = 0.05
_DROPPED = ("stop_ended", "match_over")


async def serve_mcp(guest: GuestSeat) -> None:
    """Offer the guest's tools over standard input and output, until the client hangs up."""
    rules = prompt.system_prompt(guest.rules, guest.tools, _GUIDE, "")
    read_only = {
        *_DESCRIPTIONS,
        *(tool.name for tool in guest.game.tools if tool.read_only and not tool.ends_stop),
    }
    own = [ToolSpec(name, text, _NO_ARGUMENTS) for name, text in _DESCRIPTIONS.items()]
    tools = [
        types.Tool(
            name=spec.name,
            description=spec.description,
            input_schema=dict(spec.parameters),
            annotations=types.ToolAnnotations(read_only_hint=spec.name in read_only, open_world_hint=False),
        )
        for spec in (*own, *guest.tools)
    ]

    # A call is for the stop that the client had been shown when it sent it.
    shown = guest.opening.stop if guest.opening else None

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        nonlocal shown
        meant_for = shown
        await guest.ready()
        if params.name in _DESCRIPTIONS:
            return _result(rules if params.name == _RULES else _briefing(guest, in_full=True))
        before = guest.opening
        try:
            answer = await guest.call(params.name, params.arguments or {}, meant_for)
            has_ended = guest.opening is not before and getattr(answer, "code", "") not in _DROPPED
            await asyncio.sleep(_BATCH_SECONDS * has_ended)
        except Paused as pause:
            return _result(f"Paused: {pause} Starting the server again resumes the match.", failed=True)
        except asyncio.CancelledError:
            # It may have ended the stop all the same, and its client can only ask for the briefing.
            shown = None
            raise
        if has_ended or shown is None:
            shown = guest.opening.stop if guest.opening else None
        following = [_briefing(guest)] if has_ended else []
        return _result(str(answer).strip() or "Done.", *following, failed=isinstance(answer, Refused))

    server: Server[Any] = Server(
        "touchline-arena",
        version=version("touchline-arena"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _briefing(guest: GuestSeat, *, in_full: bool = False) -> str:
    """Return what opens the stop, or the result. `in_full` is for a client that may have just connected."""
    if opening := guest.opening:
        goes_on = not in_full and guest.referee.earlier_round(guest.seat)
        text = opening.briefing.abridged() if goes_on else str(opening.briefing)
        return prompt.opening(text, opening.memory)
    if match := guest.finished_match:
        if match.void:
            return f"The match is void, and counts for nothing. {match.void.reason}"
        result = match.seats[guest.seat]
        return f"The match is over ({result.status}). Your score: {result.score:.2f}."
    return "Paused."


def _result(*texts: str, failed: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text) for text in texts], is_error=failed)
