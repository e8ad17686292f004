"""The tables that can be exported: the store's own, those worked out from it, and each adapter's."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from arena.engine.errors import BadInput, quote, suggest
from arena.results.adapters.base import Adapter, EventTable
from arena.results.adapters.registry import adapter_for, adapter_of, all_adapters
from arena.tables.behaviour import BEHAVIOUR_COLUMNS, behaviour
from arena.tables.preferences import PREFERENCE_COLUMNS, preferences
from arena.tables.rewards import REWARD_COLUMNS, with_rewards
from arena.tournaments.store.exports import EXPORTS, Columns, Kind, Row
from arena.tournaments.store.reader import Run


@dataclass(frozen=True)
class TableDefinition:
    columns: Columns
    rows: Callable[[Run], Iterator[Row]]


def _with_season(table: TableDefinition) -> TableDefinition:
    if "stop" not in table.columns or "season" in table.columns:
        return table
    match_at, stop_at = map(list(table.columns).index, ("match", "stop"))

    def rows(run: Run) -> Iterator[Row]:
        @lru_cache(1)
        def starts(name: str) -> list[int]:
            match = run.match(name)
            return adapter_of(match).season_starts(match) if match else []

        for row in table.rows(run):
            yield *row, 1 + bisect_right(starts(row[match_at]), row[stop_at])

    return TableDefinition({**table.columns, "season": "int"}, rows)


_COMMON = {
    name: _with_season(TableDefinition(each.columns, partial(Run.export, table=name)))
    for name, each in EXPORTS.items()
}
_TRANSCRIPTS = _COMMON["transcripts"]
_COMMON["transcripts"] = TableDefinition(
    {**_TRANSCRIPTS.columns, **REWARD_COLUMNS}, lambda run: with_rewards(run, _TRANSCRIPTS.rows(run))
)
_COMMON["behaviour"] = TableDefinition(BEHAVIOUR_COLUMNS, behaviour)
_COMMON["preferences"] = _with_season(TableDefinition(PREFERENCE_COLUMNS, preferences))


def all_tables() -> dict[str, TableDefinition]:
    """Return every table that can be exported, by name.

    Adapters that give one name to one kind of event share a table. Of others, the first has the name.
    """
    names = {name: adapter for adapter in reversed(all_adapters()) for name in adapter.tables}
    return {name: _table(name, _sharing(name, first)) for name, first in names.items()} | _COMMON


def find_table(run: Run, name: str) -> TableDefinition:
    """Return a run's table by its name, or by GAME:NAME where two worlds use the name differently."""
    tables = all_tables()
    owners = {adapter_for(game.name): game.name for game in run.games()}
    for adapter, game in owners.items():
        tables |= {f"{game}:{own}": _table(own, [adapter]) for own in adapter.tables if ":" in name}
    here = [] if name in _COMMON else [adapter for adapter in owners if name in adapter.tables]
    if len({adapter.tables[name].kind for adapter in here}) > 1:
        raise BadInput(f"Say which: {' or '.join(f'{owners[adapter]}:{name}' for adapter in here)}.")
    if name == "inspect" and name not in tables:
        raise BadInput("Inspect's logs are not a table. Write them with arena.export_inspect(folder, to).")
    if name not in tables:
        raise BadInput(f"There is no table {quote(name)}. {suggest(name, tables)}")
    return _table(name, here) if here else tables[name]


def _sharing(name: str, first: Adapter) -> list[Adapter]:
    kind = first.tables[name].kind
    return [each for each in all_adapters() if name in each.tables and each.tables[name].kind == kind]


def _table(name: str, adapters: list[Adapter]) -> TableDefinition:
    own = {adapter: adapter.tables[name] for adapter in adapters}
    columns = {column: kind for table in own.values() for column, kind in table.columns.items()}
    return _with_season(TableDefinition({"match": "text", **columns}, partial(_event_rows, own, columns)))


def _event_rows(tables: dict[Adapter, EventTable], columns: Columns, run: Run) -> Iterator[Row]:
    for match in run.matches():
        if table := tables.get(adapter_of(match)):
            for event in table.read(match) if table.read else match.events(table.kind):
                for column, seat in table.entrants.items():
                    at = event.get(seat, 0) if column in table.columns else None
                    event[column] = None if at is None else match.seats[at].entrant
                yield match.name, *(_cell(event.get(name), kind) for name, kind in columns.items())


def _cell(value: Any, kind: Kind) -> Any:
    if value is not None and (kind == "json" or (kind == "text" and not isinstance(value, str))):
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return value
