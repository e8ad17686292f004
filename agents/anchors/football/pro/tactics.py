"""Tactics in answer to the league's, as the briefing's table shows them."""

from collections import Counter
from collections.abc import Mapping

from arena.agents.agent import Turn
from arena.engine.football import constants as c
from arena.engine.football.pro.briefing import ProBriefing

_BEATEN_BY = {loser: winner for winner, loser in c.STYLE_BEATS.items()}
_LEADERS = 4


def best_style(briefing: ProBriefing) -> str | None:
    """Each style wins an edge against one and gives one away to another."""
    if not briefing.table:
        return None
    met = Counter(rival.style for rival in briefing.table if rival.club != briefing.club)
    return max(c.STYLE_BEATS, key=lambda ours: met[c.STYLE_BEATS[ours]] - met[_BEATEN_BY[ours]])


def leaders_pressing(briefing: ProBriefing) -> str | None:
    if not briefing.table:
        return None
    return str(Counter(briefing.table["pressing"][:_LEADERS]).most_common(1)[0][0])


async def change(turn: Turn, tool: str, now: Mapping[str, object], **wanted: object) -> None:
    """Set what isn't so already. None leaves a setting as it is."""
    if changes := {name: value for name, value in wanted.items() if value not in (None, now[name])}:
        await turn.call(tool, **changes)
