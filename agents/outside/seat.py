"""Lets a program or a service act for one seat: with its tools over MCP, and its model through the meter."""

import asyncio
import secrets
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import Any

from mcp.server.lowlevel import Server
from mcp.types import CallToolResult

from arena.agents.agent import Turn
from arena.agents.endpoint.chat import Chat
from arena.agents.errors import StopEnded
from arena.agents.llm import prompt
from arena.agents.models.messages import Reply
from arena.agents.outside.ending import END_STOP, with_an_ending
from arena.agents.outside.mcp_tools import BRIEFING, RULES, mcp_server, result
from arena.engine import Refused

# After the call that ends a stop, an agent has this long to tidy up and leave.
SECONDS_TO_LEAVE = 5.0
# MCP clients give up on a call after about a minute.
_SECONDS_TO_WAIT_FOR_A_STOP = 20.0
_OVER = "The stop has ended."
_NEXT = f"Call {BRIEFING} for the next stop."
_ONE_STOP = "The tools come from an MCP server. Once the stop has ended, you are done."
_EVERY_STOP = f"The tools come from an MCP server. After each stop, call {BRIEFING}, and play the next."


class Seat:
    """Answers the calls and the model requests that bear one token.

    The token is good for one stop or, if the seat `lasts`, for each stop that is opened in it.
    """

    def __init__(self, turn: Turn, *, lasts: bool = False) -> None:
        self.token = f"arena-{secrets.token_urlsafe(24)}"
        self.model = turn.settings.model
        # Whether any request has come, which shows that the agent has started.
        self.is_reached = False
        # Whether the agent has been given the open stop's briefing.
        self.is_briefed = True
        self.ended = asyncio.Event()
        self._turn = turn
        self._lasts = lasts
        self._tools = with_an_ending(turn.tools)
        self._is_open = asyncio.Event()
        self._is_open.set()
        self._calling = asyncio.Lock()
        self._asking: set[asyncio.Task[Reply]] = set()
        self._chat = Chat(turn.settings, can_shorten=turn.stop > 1)
        self._numbers = count(1)

    @property
    def rules(self) -> str:
        """The rules and how to play, with the entrant's own instructions and playbook."""
        settings, guide = self._turn.settings, _EVERY_STOP if self._lasts else _ONE_STOP
        system = prompt.system_prompt(self._turn.rules, self._tools, guide, settings.instructions)
        return prompt.headed_by(settings.playbook, system)

    @property
    def briefing(self) -> str:
        return prompt.opening(str(self._turn.briefing), self._turn.memory)

    @cached_property
    def mcp(self) -> Server[Any]:
        waits = " After a stop has ended, it waits for the next." if self._lasts else ""
        instructions = "These are the tools of your seat in a game."
        return mcp_server(self._tools, self._call, instructions, f"What opens the present stop.{waits}")

    def addresses(self, origin: str) -> dict[str, str]:
        """Return where the seat is served under `origin`, by the names of the usual variables."""
        tools = {"ARENA_MCP_URL": f"{origin}/{self.token}/mcp"}
        if self.model is None:
            return tools
        return tools | {
            "ARENA_MODEL": self.model,
            "OPENAI_BASE_URL": f"{origin}/v1",
            "OPENAI_API_KEY": self.token,
            "ANTHROPIC_BASE_URL": origin,
            "ANTHROPIC_API_KEY": self.token,
        }

    def open(self, turn: Turn) -> None:
        """Go on to the seat's next stop."""
        self._turn, self.is_briefed = turn, False
        self.ended.clear()
        self._is_open.set()

    async def until_ended(self, playing: asyncio.Task[Any]) -> None:
        """Wait until a call has ended the stop, or the task that follows the agent's play is done."""
        ended = asyncio.create_task(self.ended.wait())
        try:
            await asyncio.wait([ended, playing], return_when=asyncio.FIRST_COMPLETED)
        finally:
            ended.cancel()

    async def close(self) -> None:
        """End the stop, and wait for the model's replies that are on their way, since they are paid for."""
        self._end()
        await asyncio.gather(*self._asking, return_exceptions=True)

    async def complete(self, body: dict[str, Any]) -> dict[str, Any]:
        """Answer a request for a chat completion. One that comes between two stops belongs to the second."""
        request = self._chat.request(body)
        while self._lasts and not self._is_open.is_set():
            await self._is_open.wait()
        if self._is_open.is_set():
            self._asking.add(asking := asyncio.create_task(self._turn.ask(request)))
            asking.add_done_callback(self._asking.discard)
            reply = await asking
        else:
            # A tool loop asks once more after its last call. An error would make it try again.
            reply = Reply(_OVER, model=str(self.model))
        return self._chat.completion(reply, next(self._numbers))

    async def _call(self, tool: str, arguments: dict[str, Any]) -> CallToolResult:
        if tool == RULES:
            return result(self.rules)
        if tool == BRIEFING:
            return await self._brief()
        async with self._calling:
            try:
                return await self._make(tool, arguments)
            except Refused as refusal:
                return result(str(refusal), failed=True, code=refusal.code)
            except StopEnded:
                return self._too_late()

    async def _make(self, tool: str, arguments: dict[str, Any]) -> CallToolResult:
        # Or a call that was sent behind a stop's last one could land in the next stop.
        if not (self._is_open.is_set() and self.is_briefed):
            raise StopEnded
        is_ours = tool == END_STOP.name and END_STOP in self._tools
        reply = None if is_ours else await self._turn.call(tool, **arguments)
        text, data = ("", {}) if reply is None else (str(reply), reply.to_json())
        if not (is_ours or self._turn.ended):
            return result(text.strip() or "Done.", data=data, ended=False)
        self._end()
        return result(prompt.paragraphs(text, self._after_the_stop), data=data, ended=True)

    async def _brief(self) -> CallToolResult:
        if self._lasts:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_open.wait(), _SECONDS_TO_WAIT_FOR_A_STOP)
        if not self._is_open.is_set():
            return self._too_late()
        self.is_briefed = True
        return result(self.briefing, data=self._turn.briefing.to_json(), stop=self._turn.stop, ended=False)

    def _end(self) -> None:
        self._is_open.clear()
        self.ended.set()

    def _too_late(self) -> CallToolResult:
        return result(self._after_the_stop, failed=True, code="stop_ended", ended=True)

    @property
    def _after_the_stop(self) -> str:
        return f"{_OVER} {_NEXT}" if self._lasts else _OVER
