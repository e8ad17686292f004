"""The commands as functions, which `arena` itself offers. Only here are a command's steps put in order.

Each name loads on first use, so that a command imports only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arena.api.analyses import analyze
    from arena.api.boards import enter
    from arena.api.estimates import check, plan
    from arena.api.exports import export_inspect
    from arena.api.forks import fork
    from arena.api.game_list import games
    from arena.api.publishing import publish
    from arena.api.reviews import review
    from arena.api.runs import show, status, verify
    from arena.api.studies import spartan
    from arena.api.suites import bench
    from arena.api.tournaments import run, withdraw
    from arena.engine import BadInput
    from arena.ratings import rate
    from arena.ratings.gating import gate
    from arena.tables import export
    from arena.tournaments.runtime.progress import Monitor, RunIncomplete

_HOMES = {
    "BadInput": "arena.engine",
    "Monitor": "arena.tournaments.runtime.progress",
    "RunIncomplete": "arena.tournaments.runtime.progress",
    "analyze": "arena.api.analyses",
    "bench": "arena.api.suites",
    "check": "arena.api.estimates",
    "enter": "arena.api.boards",
    "export": "arena.tables",
    "export_inspect": "arena.api.exports",
    "fork": "arena.api.forks",
    "games": "arena.api.game_list",
    "gate": "arena.ratings.gating",
    "plan": "arena.api.estimates",
    "publish": "arena.api.publishing",
    "rate": "arena.ratings",
    "review": "arena.api.reviews",
    "run": "arena.api.tournaments",
    "show": "arena.api.runs",
    "spartan": "arena.api.studies",
    "status": "arena.api.runs",
    "verify": "arena.api.runs",
    "withdraw": "arena.api.tournaments",
}
__all__ = [
    "BadInput",
    "Monitor",
    "RunIncomplete",
    "analyze",
    "bench",
    "check",
    "enter",
    "export",
    "export_inspect",
    "fork",
    "games",
    "gate",
    "plan",
    "publish",
    "rate",
    "review",
    "run",
    "show",
    "spartan",
    "status",
    "verify",
    "withdraw",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
