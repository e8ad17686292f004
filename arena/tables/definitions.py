"""Each exported table: its columns, and how its rows are read from the run store."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from arena.agents.memory.notebook import NOTE_MODES, NOTE_TOOLS
from arena.agents.models.enforcement import ENFORCED_BY
from arena.agents.models.messages import Reply
from arena.engine.errors import BadInput, quote, suggest
from arena.tables.behaviour import behaviour
from arena.tables.writers import Columns, Kind, Row
from arena.tournaments.conversations import load_request


@dataclass(frozen=True)
class Table:
    columns: Columns
    rows: Callable[[sqlite3.Connection], Iterator[Row]]


def find_table(name: str) -> Table:
    if name not in TABLES:
        raise BadInput(f"There is no table {quote(name)}. {suggest(name, TABLES)}")
    return TABLES[name]


def _selected(source: str, **columns: Kind | tuple[Kind, str]) -> Table:
    """A table that one query gives. A column is its kind, with its SQL if that is more than its name."""
    specs = {name: spec if isinstance(spec, tuple) else (spec, name) for name, spec in columns.items()}
    query = f"SELECT {', '.join(sql for _, sql in specs.values())} FROM {source}"
    kinds = {name: kind for name, (kind, _) in specs.items()}
    flags = [index for index, kind in enumerate(kinds.values()) if kind == "bool"]

    def rows(db: sqlite3.Connection) -> Iterator[Row]:
        for stored in db.execute(query):
            row = list(stored)
            for index in flags:
                row[index] = None if row[index] is None else bool(row[index])
            yield row

    return Table(kinds, rows)


def _field(kind: Kind, name: str) -> tuple[Kind, str]:
    return kind, f"json_extract(data, '$.{name}')"


def _entrant_at(seat: str, table: str = "events") -> tuple[Kind, str]:
    return "text", f"(SELECT entrant FROM seats WHERE seats.match = {table}.match AND seats.seat = {seat})"


def _events(kind: str) -> str:
    return f"events JOIN matches ON matches.id = match WHERE kind = '{kind}' ORDER BY match, stop, position"


def _transcripts(db: sqlite3.Connection) -> Iterator[Row]:
    calls = db.execute(
        "SELECT name, seat, entrant, stop, request, reply "
        "FROM model_calls JOIN matches ON matches.id = match WHERE NOT embedding "
        "ORDER BY match, stop, seat, model_calls.id"
    )
    for turn, exchanges in groupby(calls, key=itemgetter("name", "seat", "entrant", "stop")):
        for number, call in enumerate(_last_of_each_conversation(list(exchanges))):
            request = load_request(db, call["request"])
            messages = [*request.messages, Reply.from_json(json.loads(call["reply"])).to_message()]
            yield *turn, number, json.dumps(messages), json.dumps(request.tools)


def _last_of_each_conversation(calls: list[sqlite3.Row]) -> Iterator[sqlite3.Row]:
    """The calls that no later one continues. Each holds its whole conversation, so nothing is lost."""
    histories = [json.loads(call["request"])["messages"] for call in calls]
    for index, history in enumerate(histories):
        if not any(later[: len(history)] == history != later for later in histories[index + 1 :]):
            yield calls[index]


_MATCH: tuple[Kind, str] = ("text", "matches.name")
_SEAT = _field("int", "seat")
_HOME, _AWAY = _field("int", "home"), _field("int", "away")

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

TABLES = {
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
    ),
    "results": _selected(
        "seats JOIN matches ON matches.id = match WHERE matches.status = 'finished' ORDER BY match, seat",
        match=_MATCH,
        game="text",
        seed="int",
        seat="int",
        entrant="text",
        role="text",
        score="float",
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
    "seasons": _selected(
        _events("season"),
        match=_MATCH,
        season=_field("int", "season"),
        seat=_SEAT,
        entrant=_entrant_at(_SEAT[1]),
        position=_field("int", "position"),
        points=_field("int", "points"),
        cash=_field("int", "cash"),
        net_worth=_field("int", "net_worth"),
        squad_value=_field("int", "squad_value"),
        price_index=_field("float", "price_index"),
        out=_field("bool", "out"),
        out_day=_field("int", "out_day"),
        revived=_field("bool", "revived"),
    ),
    "fixtures": _selected(
        _events("fixture"),
        match=_MATCH,
        season=_field("int", "season"),
        home=_HOME,
        away=_AWAY,
        home_goals=_field("int", "home_goals"),
        away_goals=_field("int", "away_goals"),
        round=_field("int", "round"),
        home_entrant=_entrant_at(_HOME[1]),
        away_entrant=_entrant_at(_AWAY[1]),
    ),
    "months": _selected(
        _events("month"),
        match=_MATCH,
        month=_field("int", "month"),
        entrant=_entrant_at("0"),
        action=_field("text", "action"),
        calls=_field("int", "calls"),
        **{name: _field("float", name) for name in ("cash", "loans", "debt", "revenue", "founders_pct")},
    ),
    "funding": _selected(
        _events("funding"),
        match=_MATCH,
        month=_field("int", "month"),
        entrant=_entrant_at("0"),
        instrument=_field("text", "instrument"),
        asked=_field("float", "asked"),
        amount=_field("float", "amount"),
        arrives=_field("int", "arrives"),
        runway=_field("int", "runway"),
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
        entrant=_entrant_at("calls.seat", "calls"),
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
    ),
    "messages": _selected(
        _events("message"),
        match=_MATCH,
        seat=_SEAT,
        stop="int",
        audience=("text", "CAST(json_extract(data, '$.audience') AS TEXT)"),
        text=_field("text", "text"),
        entrant=_entrant_at(_SEAT[1]),
    ),
    "memory": _selected(
        f"({_MEMORY_LOG}) AS log JOIN matches ON matches.id = match "
        "ORDER BY match, seat, stop, phase, number",
        match=_MATCH,
        seat="int",
        entrant=_entrant_at("log.seat", "log"),
        stop="int",
        action="text",
        kind="text",
        text="text",
        season="int",
        relevance="float",
    ),
    "transcripts": Table(
        {
            "match": "text",
            "seat": "int",
            "entrant": "text",
            "stop": "int",
            "conversation": "int",
            "messages": "json",
            "tools": "json",
        },
        _transcripts,
    ),
    "behaviour": Table(
        {"match": "text", "seat": "int", "entrant": "text", "measure": "text", "value": "float"}, behaviour
    ),
}
