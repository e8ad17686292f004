"""The tables that any run exports, whatever its world, and the query behind each."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from arena.agents.memory.notebook import NOTE_MODES, NOTE_TOOLS
from arena.agents.models.stored_calls import ENFORCED_BY, QUEUED, read_reply
from arena.engine.world import VOID
from arena.tournaments.store.transcripts import StoredExchange, read_text, read_transcripts

# A "json" cell holds JSON text, which JSON Lines nests and the other formats keep as text.
Kind = Literal["text", "int", "float", "bool", "json"]
Columns = Mapping[str, Kind]
Row = Sequence[Any]


@dataclass(frozen=True)
class Export:
    columns: Columns
    rows: Callable[[sqlite3.Connection], Iterator[Row]]


def _selected(source: str, **columns: Kind | tuple[Kind, str]) -> Export:
    """Define a table that one query gives. A column is its kind, with its SQL if that is not its name."""
    specs = {name: spec if isinstance(spec, tuple) else (spec, name) for name, spec in columns.items()}
    query = f"SELECT {', '.join(sql for _, sql in specs.values())} FROM {source}"
    kinds = {name: kind for name, (kind, _) in specs.items()}
    flags = [index for index, kind in enumerate(kinds.values()) if kind == "bool"]

    def rows(db: sqlite3.Connection) -> Iterator[Row]:
        for row in map(list, db.execute(query)):
            for index in flags:
                row[index] = None if row[index] is None else bool(row[index])
            yield row

    return Export(kinds, rows)


def _entrant_in(table: str) -> tuple[Kind, str]:
    return (
        "text",
        f"(SELECT entrant FROM seats WHERE (seats.match, seats.seat) = ({table}.match, {table}.seat))",
    )


def _transcripts(db: sqlite3.Connection) -> Iterator[Row]:
    text = partial(read_text, db)
    for each in read_transcripts(db):
        messages = [*map(text, each.last.messages), read_reply(each.last.reply)[0].to_message()]
        # Some chat templates fail on a null content.
        messages = [message | {"content": message.get("content") or ""} for message in messages]
        cells = messages, text(each.last.tools), _logprobs(each.exchanges)
        yield each.match, each.seat, each.entrant, each.stop, each.number, *map(json.dumps, cells)


def _logprobs(exchanges: list[StoredExchange]) -> list[dict[str, Any]]:
    """Return the log-probabilities of each of a conversation's replies that has them, with its index."""
    replies = {len(each.messages): each.reply for each in exchanges}
    return [
        {"message": at, "tokens": tokens}
        for at, reply in sorted(replies.items())
        if (tokens := json.loads(reply).get("logprobs"))
    ]


_MATCH: tuple[Kind, str] = ("text", "matches.name")

# At a stop a memory takes in the last one and is read. Then the agent writes its notes.
_MEMORY_LOG = f"""
    SELECT match, seat, written_at AS stop, 0 AS phase, number, 'write' AS action, kind, text, season,
           NULL AS relevance FROM memories
    UNION ALL SELECT match, seat, recalls.stop, 1, number, 'read', kind, text, season, relevance
        FROM recalls JOIN memories USING (match, seat, number)
    UNION ALL SELECT match, seat, stop, 1, 0, 'read', 'notes', turns.memory, NULL, NULL
        FROM turns JOIN seats USING (match, seat) WHERE memory_mode IN {NOTE_MODES} AND turns.memory != ''
    UNION ALL SELECT match, seat, stop, 2, step, 'write', tool, json_extract(arguments, '$.text'), NULL, NULL
        FROM calls JOIN seats USING (match, seat)
        WHERE memory_mode IN {NOTE_MODES} AND ok AND tool IN {tuple(NOTE_TOOLS)}
"""

EXPORTS = {
    "matches": _selected(
        "matches ORDER BY id",
        match=_MATCH,
        game="text",
        seed="int",
        status="text",
        state_hash="text",
        format="text",
        variant="text",
        repeat="int",
        stops="int",
        rules_version=("int", "(SELECT rules_version FROM games WHERE games.name = game)"),
        library=(
            "text",
            "(SELECT nullif(json_extract(constants, '$.played_by'), '') FROM games WHERE games.name = game)",
        ),
    ),
    "results": _selected(
        "seats JOIN matches ON matches.id = match WHERE matches.status = 'finished' ORDER BY match, seat",
        match=_MATCH,
        game="text",
        seed="int",
        seat="int",
        entrant="text",
        role="text",
        score=("float", f"iif(seats.status = '{VOID}', NULL, score)"),
        status=("text", "seats.status"),
        stops=("int", "seats.stops"),
        refused_calls="int",
        defaulted_stops="int",
        calls="int",
        kind="text",
        privileged="bool",
        details="json",
        team="text",
        variant="text",
    ),
    "events": _selected(
        "events JOIN matches ON matches.id = match ORDER BY match, stop, position",
        match=_MATCH,
        game="text",
        stop="int",
        kind="text",
        data="json",
    ),
    "calls": _selected(
        "calls JOIN matches ON matches.id = match ORDER BY match, stop, seat, step",
        match=_MATCH,
        seat="int",
        stop="int",
        tool="text",
        arguments="json",
        ok="bool",
        step="int",
        entrant=_entrant_in("calls"),
        reply="text",
    ),
    "model_calls": _selected(
        "model_calls JOIN matches ON matches.id = match ORDER BY match, stop, seat, model_calls.id",
        match=_MATCH,
        seat="int",
        entrant="text",
        stop="int",
        input_tokens="int",
        cached_tokens="int",
        output_tokens="int",
        cost_usd="float",
        seconds="float",
        model="text",
        estimated="bool",
        from_cache="bool",
        embedding="bool",
        enforced_by=("text", f"json_extract(sent, '$.{ENFORCED_BY}')"),
        finish_reason=("text", "json_extract(reply, '$.finish_reason')"),
        most_seconds_queued=("float", f"coalesce(json_extract(reply, '$.{QUEUED}'), 0.0)"),
        service_tier=("text", "nullif(json_extract(reply, '$.service_tier'), '')"),
    ),
    "outputs": _selected(
        "outputs JOIN matches ON matches.id = match ORDER BY match, stop, seat",
        match=_MATCH,
        seat="int",
        entrant=_entrant_in("outputs"),
        stop="int",
        text="text",
    ),
    "memory": _selected(
        f"({_MEMORY_LOG}) AS log JOIN matches ON matches.id = match "
        "ORDER BY match, seat, stop, phase, number",
        match=_MATCH,
        seat="int",
        entrant=_entrant_in("log"),
        stop="int",
        action="text",
        kind="text",
        text="text",
        season="int",
        relevance="float",
    ),
    "transcripts": Export(
        {
            "match": "text",
            "seat": "int",
            "entrant": "text",
            "stop": "int",
            "conversation": "int",
            "messages": "json",
            "tools": "json",
            "logprobs": "json",
        },
        _transcripts,
    ),
}
