"""What the front knows of each built-in world, and the names that an adapter of your own is written with."""

from arena.adapters.base import Adapter, Card, EventTable, MatchPage, Provisional, Results
from arena.adapters.desk import Desk, Standings, Story
from arena.adapters.reviewer import Reviewer
from arena.analysis.seats import by_entrant
from arena.ratings.comparisons import pair_off
from arena.site.charts import line_chart
from arena.text.sections import Column, Section
from arena.tournaments.store.stored_match import StoredMatch

__all__ = [
    "Adapter",
    "Card",
    "Column",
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
