"""Reads the fields of a request, and names the one that is at fault."""

from typing import Any, TypeVar

from arena.agents.endpoint.apis.base import Json
from arena.agents.endpoint.chat import BadRequest

T = TypeVar("T")

_KINDS = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    dict: "an object",
    list: "a list",
}


def optional(fields: Json, name: str, kind: type[T]) -> T | None:
    """Return a field's value, or None if it is absent or null. Raise `BadRequest` for another kind."""
    value: T | None = fields.get(name)
    if value is None or type(value) in ((int, float) if kind is float else (kind,)):
        return value
    raise _must_be(fields, name, _KINDS[kind])


def required(fields: Json, name: str, kind: type[T]) -> T:
    """Return a field's value. Raise `BadRequest` if it is absent or of another kind."""
    if (value := optional(fields, name, kind)) is None:
        raise _must_be(fields, name, _KINDS[kind])
    return value


def table(fields: Json, name: str) -> Json:
    """Return a field that holds an object, which is empty if the field is absent."""
    return optional(fields, name, dict) or {}


def objects(fields: Json, name: str) -> list[Json]:
    """Return a field that holds a list of objects, which is empty if the field is absent."""
    items = fields.get(name)
    if items is None or (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        return items or []
    raise _must_be(fields, name, "a list of objects")


def reply_limit(fields: Json, name: str) -> int | None:
    """Return a field that limits the tokens of the reply, or None if it is absent."""
    if (limit := optional(fields, name, int)) is not None and limit < 1:
        raise _must_be(fields, name, "a whole number from 1 up")
    return limit


def refuse_any(fields: Json, reasons: dict[str, str]) -> None:
    """Raise `BadRequest`, with its reason, if any field that `reasons` names is set."""
    for name, reason in reasons.items():
        if fields.get(name):
            raise BadRequest(f"`{name}` is not served. {reason}")


def without_nulls(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _must_be(fields: Json, name: str, what: str) -> BadRequest:
    where = f" in {kind!r}" if isinstance(kind := fields.get("type"), str) else ""
    return BadRequest(f"`{name}`{where} must be {what}.")
