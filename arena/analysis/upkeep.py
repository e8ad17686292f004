"""How a seat kept its notes, and what its score cost, in a world that has memory."""

import json
import re
import sqlite3
from bisect import bisect_left
from itertools import groupby, pairwise

from arena.agents.memory.notebook import NOTE_MODES, NOTE_TOOLS
from arena.agents.memory.tokens import count_tokens
from arena.analysis.arithmetic import Measures, mean, ratio
from arena.engine.cfo.constants import YEAR
from arena.stored import StoredMatch


def measure_upkeep(match: StoredMatch) -> dict[int, Measures]:
    ends = sorted({event["stop"] for event in match.events("season")}) or [
        *range(YEAR, match.stops, YEAR),
        match.stops,
    ]
    return {seat["seat"]: _notes(match, seat, ends) | _efficiency(match, seat) for seat in match.entrants}


def _notes(match: StoredMatch, seat: sqlite3.Row, ends: list[int]) -> Measures:
    """`ends` are the last stops of the seasons."""
    writes = match.rows(
        f"""SELECT stop, tool, arguments FROM calls
            WHERE match = ? AND seat = ? AND ok AND tool IN {tuple(NOTE_TOOLS)} ORDER BY stop, step""",
        seat["seat"],
    )
    if not writes or seat["memory_mode"] not in NOTE_MODES:
        return {}
    # The house's stops after a sacking or a withdrawal are not the entrant's.
    query = "SELECT max(stop) FROM turns WHERE match = ? AND seat = ? AND ending != 'withdrawn'"
    last_stop = match.rows(query, seat["seat"])[0][0] or writes[-1]["stop"]
    by_season = {
        season: list(rows) for season, rows in groupby(writes, lambda row: bisect_left(ends, row[0]))
    }
    # As it left them at each season's end, with whatever an archive no longer shows.
    text, seasons = "", [""]
    for season in range(bisect_left(ends, last_stop) + 1):
        for _, tool, arguments in by_season.get(season, ()):
            kept = "" if tool == "rewrite_notes" else text
            text = f"{kept}\n{json.loads(arguments)['text'].strip()}".strip()
        seasons.append(text)
    sizes, phrases = list(map(count_tokens, seasons)), list(map(_phrases, seasons))
    return {
        "notes_tokens": sizes[-1],
        "notes_growth": mean(later - earlier for earlier, later in pairwise(sizes)),
        "notes_turnover": mean(ratio(len(old - new), len(old)) for old, new in pairwise(phrases)),
    }


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Each two words that stand together on a line, and each line's first."""
    return {pair for line in text.lower().splitlines() for pair in pairwise(["", *re.findall(r"\w+", line)])}


def _efficiency(match: StoredMatch, seat: sqlite3.Row) -> Measures:
    if seat["kind"] != "hosted" or seat["status"] == "withdrawn":
        return {}
    ((tokens, cost, unpriced),) = match.rows(
        """SELECT total(input_tokens + output_tokens), total(cost_usd), count(*) - count(cost_usd)
           FROM model_calls WHERE match = ? AND seat = ?""",
        seat["seat"],
    )
    ((shown,),) = match.rows(
        "SELECT avg(length(memory)) FROM turns WHERE match = ? AND seat = ?", seat["seat"]
    )
    return {
        "tokens": tokens or None,
        "cost_usd": cost if tokens and not unpriced else None,
        "score_per_million_tokens": ratio(seat["score"], tokens / 1e6),
        "score_per_dollar": None if unpriced else ratio(seat["score"], cost),
        "memory_characters": shown if tokens else None,
    }
