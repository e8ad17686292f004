"""The world protocol. Nothing here does I/O or knows of Ray or models."""

from arena.engine.catalogue import Catalogue
from arena.engine.errors import BadInput, Refused
from arena.engine.match import Match
from arena.engine.streams import Stream
from arena.engine.tools import Tool, ToolSpec, tool
from arena.engine.views import Done, Table, View
from arena.engine.world import Event, Game, Gist, Options, Outcome, Stop, World

__all__ = [
    "BadInput",
    "Catalogue",
    "Done",
    "Event",
    "Game",
    "Gist",
    "Match",
    "Options",
    "Outcome",
    "Refused",
    "Stop",
    "Stream",
    "Table",
    "Tool",
    "ToolSpec",
    "View",
    "World",
    "tool",
]
