"""Makes an episode of a seat's stop, out of nothing but its own briefing, calls and replies."""

from collections.abc import Iterable

from arena.agents.memory.episodes import Episode
from arena.agents.memory.notebook import Notebook
from arena.agents.memory.tokens import clip
from arena.engine import Gist, Match
from arena.tournaments.store.rows import CallRow

_CALL_TOKENS, _REPLY_TOKENS = 30, 30


def episode_of(
    match: Match, stop: int, gist: Gist, log: Iterable[CallRow], ending: str, notes: Notebook
) -> Episode:
    deeds, failures = [], [] if ending == "done" else [f"The stop was lost ({ending})"]
    for row in log:
        tool = match.tools.get(row.tool)
        if not row.ok:
            failures.append(_told(row))
        elif tool and not tool.read_only and row.tool != "advance":
            deeds.append(_told(row))
    return Episode(notes.season, stop, gist, tuple(deeds), tuple(dict.fromkeys(failures)), notes.jottings)


def _told(row: CallRow) -> str:
    arguments = row.arguments.strip("{}").replace('"', "").replace(":", "=")
    reply = " ".join((row.reply or "").split())
    return f"{clip(f'{row.tool}({arguments})', _CALL_TOKENS)}: {clip(reply, _REPLY_TOKENS)}"
