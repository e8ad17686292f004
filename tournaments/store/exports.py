"""The tables that any run exports, whatever its world, and the query behind each."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal, NamedTuple, Self

from arena.agents.memory.notebook import NOTE_MODES, NOTE_TOOLS
from arena.agents.models.meter import DROPPED
from arena.agents.models.rejections import REMARKS
from arena.agents.models.stored_calls import ENFORCED_BY, QUEUED, read_reply
from arena.engine.world import VOID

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


class _Exchange(NamedTuple):
    """A stored request, as the digests of its parts, and its reply as JSON."""

    stop: int
    messages: list[str]
    tools: str
    reply: str

    @classmethod
    def of(cls, stop: int, request: str, reply: str) -> Self:
        outline = json.loads(request)
        return cls(stop, outline["messages"], outline["tools"], reply)

    @property
    def was_turned_down(self) -> bool:
        return json.loads(self.reply)["finish_reason"] in REMARKS


def _transcripts(db: sqlite3.Connection) -> Iterator[Row]:
    def text(digest: str) -> Any:
        return json.loads(db.execute("SELECT body FROM texts WHERE digest = ?", (digest,)).fetchone()[0])

    calls = db.execute(
        f"""SELECT name, seat, entrant, stop, request, reply
           FROM model_calls JOIN matches ON matches.id = match
           WHERE NOT embedding AND json_extract(sent, '$.{DROPPED}') ISNULL
           ORDER BY match, stop, seat, model_calls.id"""
    )
    for seat, exchanges in _with_rounds_joined(db, calls):
        begun_at: Counter[int] = Counter()
        for last in _last_of_each_conversation(exchanges):
            own = [each for each in exchanges if last.messages[: len(each.messages)] == each.messages]
            stop = own[0].stop
            messages = [*map(text, last.messages), read_reply(last.reply)[0].to_message()]
            # Some chat templates fail on a null content.
            messages = [each | {"content": each.get("content") or ""} for each in messages]
            yield *seat, stop, begun_at[stop], *map(json.dumps, (messages, text(last.tools), _logprobs(own)))
            begun_at[stop] += 1


def _with_rounds_joined(
    db: sqlite3.Connection, calls: Iterable[Row]
) -> Iterator[tuple[Row, list[_Exchange]]]:
    """Yield each stop's exchanges, after their match, seat and entrant. Joined rounds count as one stop."""
    carried = set(
        db.execute(
            "SELECT name, seat, stop FROM conversations JOIN matches ON id = match WHERE messages != '[]'"
        )
    )
    for match, of_match in groupby(calls, key=lambda row: row[0]):
        held: dict[Row, list[_Exchange]] = {}
        for (seat, entrant, stop), rows in groupby(of_match, key=lambda row: row[1:4]):
            who, exchanges = (match, seat, entrant), [_Exchange.of(*row[3:]) for row in rows]
            if earlier := held.pop(who, []):
                # A request that was turned down would add to the earlier rounds a reply that nobody gave.
                exchanges = [each for each in exchanges if not each.was_turned_down]
                if not any(
                    each.messages[: len(earlier[-1].messages)] == earlier[-1].messages for each in exchanges
                ):
                    yield who, earlier
                    earlier = []
            if (match, seat, stop) in carried:
                held[who] = earlier + exchanges
            else:
                yield who, earlier + exchanges
        yield from held.items()


def _logprobs(exchanges: list[_Exchange]) -> list[dict[str, Any]]:
    """Return the log-probabilities of each of a conversation's replies that has them, with its index."""
    replies = {len(each.messages): each.reply for each in exchanges}
    return [
        {"message": at, "tokens": tokens}
        for at, reply in sorted(replies.items())
        if (tokens := json.loads(reply).get("logprobs"))
    ]


def _last_of_each_conversation(exchanges: list[_Exchange]) -> Iterator[_Exchange]:
    """Yield the exchanges that no later one continues. Each holds its whole conversation."""
    histories = [each.messages for each in exchanges]
    for index, history in enumerate(histories):
        if not any(later[: len(history)] == history != later for later in histories[index + 1 :]):
            yield exchanges[index]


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
