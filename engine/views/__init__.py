"""What a seat is shown: typed, read-only data that becomes JSON for programs and text for models."""

from collections.abc import ItemsView, Iterable, Iterator, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from fractions import Fraction
from functools import cache, partial
from typing import Any, ClassVar, Generic, Self, TypeVar, dataclass_transform, overload

import numpy as np

RowT = TypeVar("RowT", bound=tuple[Any, ...], covariant=True)
WiderT = TypeVar("WiderT", bound=tuple[Any, ...])

_PLAIN = frozenset({int, str, bool, float, type(None)})


@dataclass_transform(frozen_default=True, kw_only_default=True)
class View:
    """Base of every briefing, reply and event. A subclass is a frozen, keyword-only dataclass.

    Fields hold plain values, tuples, tables, facts and views. `view.cash` and `view["cash"]` are the same.
    A class that is made at every step may say `kw_only=False`, since passing names doubles that time.
    """

    _keys: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, *, kw_only: bool = True) -> None:
        declared = fields(dataclass(frozen=True, kw_only=kw_only)(cls))  # type: ignore[arg-type]
        cls._keys = tuple(field.name for field in declared)
        is_plain = all(field.init and field.default_factory is MISSING for field in declared)
        if declared and is_plain and not hasattr(cls, "__post_init__"):
            _quicken(cls)

    def keys(self) -> tuple[str, ...]:
        """Return the names of the fields."""
        return self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __getitem__(self, name: str) -> Any:
        if name not in self.keys():
            raise KeyError(f"{name!r} is not one of {', '.join(self.keys())}")
        return getattr(self, name)

    def to_json(self) -> dict[str, Any]:
        """Return plain dictionaries and lists, ready for `json.dumps`. A table becomes a list of rows."""
        return {name: _to_json(getattr(self, name)) for name in self.keys()}

    def around_history(self) -> tuple[str, str]:
        """Return the start and the end of a briefing's text, where only old moves lie between them.

        If the text outgrows a model's window, the oldest of those go, and both parts stay whole.
        """
        return "", ""

    def abridged(self) -> str:
        """Return a briefing's text for a reader who still has the exchange's earlier rounds before it.

        By default that is the whole text. An override may leave out what those rounds showed, but `str()`
        must stay whole, since any round may have to open a new conversation.
        """
        return str(self)

    def __str__(self) -> str:
        """Return a line for each field. Empty ones are left out, since users pay for each token."""
        return "\n".join(filter(None, map(self._text_of, self.keys())))

    def _text_of(self, name: str) -> str:
        value = getattr(self, name)
        if isinstance(value, Table | View):
            return f"{name}:\n{text}" if (text := str(value)) else ""
        return f"{name}: {text}" if (text := _to_text(value)) else ""


def _quicken(cls: type[View]) -> None:
    """Give a view an `__init__` of plain stores, which takes a third of a frozen dataclass's time."""
    stores = "; ".join(f"__held__[{name!r}] = {name}" for name in cls._keys)
    code = cls.__init__.__code__
    by_place = code.co_varnames[1 : code.co_argcount]
    by_name = [name for name in cls._keys if name not in by_place]
    parameters = ", ".join(["__view__", *by_place, *(["*", *by_name] if by_name else [])])
    made: dict[str, Any] = {}
    exec(f"def __init__({parameters}): __held__ = __view__.__dict__; {stores}", made)
    made["__init__"].__defaults__ = cls.__init__.__defaults__
    made["__init__"].__kwdefaults__ = cls.__init__.__kwdefaults__
    made["__init__"].__qualname__ = cls.__init__.__qualname__
    made["__init__"].__annotations__ = cls.__init__.__annotations__
    cls.__init__ = made["__init__"]  # type: ignore[method-assign]


class Done(View):
    """The reply to a call that has nothing to show but a sentence, its `message`."""

    message: str

    def __str__(self) -> str:
        return self.message


class Facts(Mapping[str, Any]):
    """A read-only copy of a dictionary, for a view whose keys depend on the game."""

    __slots__ = ("_values",)

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = held = {**values}
        for name, value in held.items():
            if type(value) not in _PLAIN:
                held[name] = frozen(value)

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def items(self) -> ItemsView[str, Any]:
        return self._values.items()

    def to_json(self) -> dict[str, Any]:
        return {name: _to_json(value) for name, value in self._values.items()}

    def text(self, name: str) -> str:
        """Return one value as a model reads it."""
        return _fact_text(self._values[name])

    def __str__(self) -> str:
        return ", ".join([f"{name}={_fact_text(value)}" for name, value in self._values.items()])

    def __repr__(self) -> str:
        return f"Facts({self._values!r})"


def _fact_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:z.2f}".rstrip("0").rstrip(".")
    return _to_text(value) or "none"


def frozen(value: Any) -> Any:
    """Return a value in a form that a view may hold."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, dict):
        return Facts(value)
    if isinstance(value, (list, tuple)):
        return tuple(map(frozen, value))
    return float(value) if type(value) is Fraction else value


class Table(Sequence[RowT], Generic[RowT]):
    """Columns of equal length, read as rows or by column name.

    Columns are copied into tuples, so a table gives no way back to the world's arrays.

    Args:
        row_type: A `NamedTuple` class, whose fields name the columns.
        **columns: The cells of each column.
    """

    __slots__ = ("_columns", "_row_type")

    def __init__(self, row_type: type[RowT], /, **columns: Iterable[Any]) -> None:
        self._row_type = row_type
        self._columns: dict[str, tuple[Any, ...]] = {}
        for name in _row_fields(row_type):
            cells = columns[name]
            self._columns[name] = tuple(cells.tolist() if isinstance(cells, np.ndarray) else cells)

    @classmethod
    def of(cls, row_type: type[RowT], rows: Iterable[tuple[Any, ...]]) -> Self:
        """Return a table of these rows, each in the order of the fields of `row_type`."""
        names = _row_fields(row_type)
        columns = list(zip(*rows, strict=True)) or [()] * len(names)
        return cls._holding(row_type, dict(zip(names, columns, strict=True)))

    @classmethod
    def joined(cls, tables: Sequence[Self]) -> Self:
        """Return one table with the rows of these, which are all of one type. There must be at least one."""
        columns = zip(*(table._columns.values() for table in tables), strict=True)
        cells = (sum(parts, ()) for parts in columns)
        return cls._holding(tables[0]._row_type, dict(zip(tables[0]._columns, cells, strict=True)))

    def extended(self, row_type: "type[WiderT]", /, **columns: Iterable[Any]) -> "Table[WiderT]":
        """Return a table of a wider type of row, with these columns besides."""
        return Table(row_type, **self._columns, **columns)

    @classmethod
    def _holding(cls, row_type: type[RowT], columns: dict[str, tuple[Any, ...]]) -> Self:
        table = cls.__new__(cls)
        table._row_type, table._columns = row_type, columns
        return table

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self._columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def __iter__(self) -> Iterator[RowT]:
        return map(_row_maker(self._row_type), zip(*self._columns.values(), strict=True))

    @overload
    def __getitem__(self, key: int) -> RowT: ...
    @overload
    def __getitem__(self, key: slice) -> list[RowT]: ...
    @overload
    def __getitem__(self, key: str) -> tuple[Any, ...]: ...
    def __getitem__(self, key: int | slice | str) -> Any:
        if isinstance(key, str):
            return self._columns[key]
        if isinstance(key, slice):
            return list(self)[key]
        return _row_maker(self._row_type)([cells[key] for cells in self._columns.values()])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self._columns == other._columns

    def __hash__(self) -> int:
        return hash(tuple(self._columns.items()))

    def to_json(self) -> list[dict[str, Any]]:
        """Return a dictionary for each row."""
        return [dict(zip(self._columns, map(_to_json, row), strict=True)) for row in self]

    def __str__(self) -> str:
        if not self:
            return ""
        return "\n".join(["|".join(self.columns), *("|".join(map(_to_text, row)) for row in self)])

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {', '.join(self._columns)}>"


def _row_fields(row_type: Any) -> tuple[str, ...]:
    names: tuple[str, ...] = row_type._fields
    return names


@cache
def _row_maker(row_type: Any) -> Any:
    """Return a maker of rows that also answer to `row["name"]`, as they will once they are JSON."""

    def by_name_or_position(row: Any, key: Any) -> Any:
        return getattr(row, key) if isinstance(key, str) else tuple.__getitem__(row, key)

    def as_pickled(row: Any) -> Any:
        return _make_row, (row_type, tuple(row))

    methods = {"__getitem__": by_name_or_position, "__reduce__": as_pickled}
    return partial(tuple.__new__, type(row_type.__name__, (row_type,), {"__slots__": (), **methods}))


def _make_row(row_type: Any, cells: tuple[Any, ...]) -> Any:
    return _row_maker(row_type)(cells)


def _to_json(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    if isinstance(value, (View, Facts, Table)):
        return value.to_json()
    if isinstance(value, str):
        return str(value)
    return [_to_json(item) for item in value] if isinstance(value, tuple) else value


def _to_text(value: Any) -> str:
    if type(value) is str or type(value) is int:
        return str(value)
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        for item in value:
            if isinstance(item, str) and " " in item:
                return "; ".join(map(_to_text, value))
        return ",".join(map(_to_text, value))
    return str(value)
