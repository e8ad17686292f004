"""Gives a way to end the stop to those who can't do so by replying without a call."""

from collections.abc import Sequence

from arena.engine import ToolSpec

END_STOP = ToolSpec("end_stop", "End this stop.", {"type": "object", "properties": {}}, ends_stop=True)


def with_an_ending(tools: Sequence[ToolSpec]) -> tuple[ToolSpec, ...]:
    """Return a seat's tools, with `end_stop` if none of them ends the stop."""
    return tuple(tools) if any(tool.ends_stop for tool in tools) else (*tools, END_STOP)
