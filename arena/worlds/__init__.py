"""Each built-in world's adapter, pages and desk, and the names that an adapter of your own is written with.

Those names load on first use, since a worker that plays a library's game needs neither ratings nor pages.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arena.formats.sections import Column, Section
    from arena.ratings.comparisons import pair_off
    from arena.results.adapters.base import Adapter, Card, EventTable, MatchPage, Provisional, Results
    from arena.results.adapters.decisions import Decisions
    from arena.results.adapters.desk import Desk, Standings, Story
    from arena.results.adapters.reviewer import Reviewer
    from arena.results.analysis.seats import by_entrant
    from arena.tournaments.store.stored_match import StoredMatch
    from arena.website.charts import line_chart

__all__ = [
    "Adapter",
    "Card",
    "Column",
    "Decisions",
    "Desk",
    "EventTable",
    "MatchPage",
    "Provisional",
    "Results",
    "Reviewer",
    "Section",
    "Standings",
    "StoredMatch",
    "Story",
    "by_entrant",
    "line_chart",
    "pair_off",
]

_HOMES = {
    "Adapter": "arena.results.adapters.base",
    "Card": "arena.results.adapters.base",
    "EventTable": "arena.results.adapters.base",
    "MatchPage": "arena.results.adapters.base",
    "Provisional": "arena.results.adapters.base",
    "Results": "arena.results.adapters.base",
    "Decisions": "arena.results.adapters.decisions",
    "Desk": "arena.results.adapters.desk",
    "Standings": "arena.results.adapters.desk",
    "Story": "arena.results.adapters.desk",
    "Reviewer": "arena.results.adapters.reviewer",
    "by_entrant": "arena.results.analysis.seats",
    "pair_off": "arena.ratings.comparisons",
    "line_chart": "arena.website.charts",
    "Column": "arena.formats.sections",
    "Section": "arena.formats.sections",
    "StoredMatch": "arena.tournaments.store.stored_match",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'arena.worlds' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
