"""The tables that can be exported: the store's own, `behaviour`, and those of each world's adapter."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from arena.adapters.base import Adapter, EventTable
from arena.adapters.registry import adapter_for, adapter_of, all_adapters
from arena.engine.errors import BadInput, quote, suggest
from arena.tables.behaviour import BEHAVIOUR_COLUMNS, behaviour
from arena.tournaments.store.exports import EXPORTS, Columns, Kind, Row
from arena.tournaments.store.reader import Run


@dataclass(frozen=True)
class Table:
    columns: Columns
    rows: Callable[[Run], Iterator[Row]]


_COMMON = {name: Table(each.columns, partial(Run.export, table=name)) for name, each in EXPORTS.items()}
_COMMON["behaviour"] = Table(BEHAVIOUR_COLUMNS, behaviour)


def all_tables() -> dict[str, Table]:
    """Where adapters share a name, the first has it."""
    own = {name: table for adapter in reversed(all_adapters()) for name, table in _tables_of(adapter).items()}
    return own | _COMMON


def find_table(run: Run, name: str) -> Table:
    """Worlds that define a table alike share it. If two differ under one name, GAME:NAME says which."""
    tables = all_tables()
    owners = {adapter_for(game.name): game.name for game in run.games()}
    for adapter, game in owners.items():
        tables |= {f"{game}:{own}": table for own, table in _tables_of(adapter).items() if ":" in name}
    here = [] if name in _COMMON else [adapter for adapter in owners if name in adapter.tables]
    if any(adapter.tables[name] != here[0].tables[name] for adapter in here):
        raise BadInput(f"Say which: {' or '.join(f'{owners[adapter]}:{name}' for adapter in here)}.")
    if name not in tables:
        raise BadInput(f"There is no table {quote(name)}. {suggest(name, tables)}")
    return _table(here, here[0].tables[name]) if here else tables[name]


def _tables_of(adapter: Adapter) -> dict[str, Table]:
    return {name: _table([adapter], table) for name, table in adapter.tables.items()}


def _table(adapters: list[Adapter], table: EventTable) -> Table:
    return Table({"match": "text", **table.columns}, partial(_event_rows, adapters, table))


def _event_rows(adapters: list[Adapter], table: EventTable, run: Run) -> Iterator[Row]:
    for match in (match for match in run.matches() if adapter_of(match) in adapters):
        for event in match.events(table.kind):
            for column, seat in table.entrants.items():
                event[column] = match.seats[event.get(seat, 0)].entrant if column in table.columns else None
            yield match.name, *(_cell(event.get(name), kind) for name, kind in table.columns.items())


def _cell(value: Any, kind: Kind) -> Any:
    if value is not None and (kind == "json" or (kind == "text" and not isinstance(value, str))):
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return value
