"""An MCP server on standard input and output, whose tools are one seat's."""

import asyncio
from typing import Any

from mcp.server.stdio import stdio_server
from mcp.types import CallToolResult

from arena.agents.errors import Paused
from arena.agents.llm import prompt
from arena.agents.outside.mcp_tools import BRIEFING, RULES, mcp_server, result
from arena.engine import Refused
from arena.tournaments.runtime.guest_seat import GuestSeat

_OF_THE_BRIEFING = "What opens the present stop, or your result once the match is over."
_GUIDE = (
    f"Begin with {BRIEFING}. A call that ends a stop answers with the next briefing, so send no call "
    "behind it. Play to the end."
)
# A client may keep as little as 2,048 characters of these, which would cut a rulebook short.
_INSTRUCTIONS = f"You have a seat in a game. Call {RULES} first, and read all of it. {_GUIDE}"
# For the rest of a batch to arrive, before the next briefing goes out.
_BATCH_SECONDS = 0.05
_DROPPED = ("stop_ended", "match_over")


async def serve_mcp(guest: GuestSeat, is_played: asyncio.Event) -> None:
    """Offer the guest's tools over standard input and output, until the client hangs up."""
    rules = prompt.system_prompt(guest.rules, guest.tools, _GUIDE, "")
    await guest.ready()
    # A call is for the stop that the client had been shown when it sent it.
    shown = guest.opening.stop if guest.opening else None

    async def call_tool(tool: str, arguments: dict[str, Any]) -> CallToolResult:
        nonlocal shown
        meant_for = shown
        await guest.ready()
        if tool in (RULES, BRIEFING):
            return result(rules if tool == RULES else _briefing(guest, in_full=True))
        before = guest.opening
        try:
            answer = await guest.call(tool, arguments, meant_for)
            has_ended = guest.opening is not before and getattr(answer, "code", "") not in _DROPPED
            await asyncio.sleep(_BATCH_SECONDS * has_ended)
            # A client that hears the result may hang up at once, and its run must be whole by then.
            if guest.is_over:
                await is_played.wait()
        except Paused as pause:
            return result(f"Paused: {pause} Starting the server again resumes the match.", failed=True)
        except asyncio.CancelledError:
            # It may have ended the stop all the same, and its client can only ask for the briefing.
            shown = None
            raise
        if has_ended or shown is None:
            shown = guest.opening.stop if guest.opening else None
        following = [_briefing(guest)] if has_ended else []
        return result(str(answer).strip() or "Done.", *following, failed=isinstance(answer, Refused))

    server = mcp_server(guest.tools, call_tool, _INSTRUCTIONS, _OF_THE_BRIEFING)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _briefing(guest: GuestSeat, *, in_full: bool = False) -> str:
    """Return what opens the stop, or the result. `in_full` is for a client that may have just connected."""
    if opening := guest.opening:
        goes_on = not in_full and guest.referee.earlier_round(guest.seat)
        text = opening.briefing.abridged() if goes_on else str(opening.briefing)
        return prompt.opening(text, opening.memory)
    if not guest.is_over:
        return "Paused."
    if (match := guest.stored_match).void:
        return f"The match is void, and counts for nothing. {match.void.reason}"
    own = match.seats[guest.seat]
    return f"The match is over ({own.status}). Your score: {own.score:.2f}."
