"""Offers a seat's tools over MCP, whatever the transport."""

from collections.abc import Awaitable, Callable, Sequence
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server

from arena.engine import ToolSpec

# Tools rather than resources, which many clients never show to their model. Neither costs a call.
RULES, BRIEFING = "get_rules", "get_briefing"
_NO_ARGUMENTS = {"type": "object", "properties": {}}
_VERSION = version("touchline-arena")

CallTool = Callable[[str, dict[str, Any]], Awaitable[types.CallToolResult]]


def mcp_server(tools: Sequence[ToolSpec], call: CallTool, instructions: str, briefing: str) -> Server[Any]:
    """Return a server of these tools, and of two that read the rules and the briefing.

    Args:
        tools: The seat's tools.
        call: Answers a call of any tool, given its name and arguments.
        instructions: What a client is told as it connects.
        briefing: The description of the tool that reads the briefing.
    """
    readers = {RULES: "The rules of the game.", BRIEFING: briefing}
    own = [ToolSpec(name, text, _NO_ARGUMENTS, read_only=True) for name, text in readers.items()]
    listed = [
        types.Tool(
            name=spec.name,
            description=spec.description,
            input_schema=dict(spec.parameters),
            annotations=types.ToolAnnotations(
                read_only_hint=spec.read_only and not spec.ends_stop, open_world_hint=False
            ),
        )
        for spec in (*own, *tools)
    ]

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        return await call(params.name, params.arguments or {})

    return Server(
        "touchline-arena",
        version=_VERSION,
        instructions=instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def result(*texts: str, failed: bool = False, **facts: Any) -> types.CallToolResult:
    """Return a tool's result. `facts` go in its `_meta`, which scripts can read and models are not shown."""
    content: list[Any] = [types.TextContent(text=text) for text in texts]
    return types.CallToolResult(content=content, is_error=failed, _meta=facts or None)
