"""Reads the arguments that a model wrote, without guessing."""

import json
from typing import Any

from arena.engine.thoughts import split_thoughts

_DEEPEST_NESTING = 20


def read_arguments(given: Any) -> dict[str, Any]:
    """A call's arguments from JSON text, an object or nothing. Raises `ValueError` for anything else."""
    if isinstance(given, str):
        try:
            given = json.loads(given.strip() or "null", object_pairs_hook=without_repeats)
        except (json.JSONDecodeError, RecursionError):
            raise ValueError("they are not complete, valid JSON") from None
    if given is None:
        return {}
    if not isinstance(given, dict):
        raise ValueError("they are not a JSON object")
    arguments: dict[str, Any] = _without_thoughts(given, depth=0)
    try:
        json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()
    except (TypeError, ValueError):
        raise ValueError("they hold NaN, an infinity or a broken character") from None
    return arguments


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An `object_pairs_hook` that won't choose between two values for one name."""
    merged = dict(pairs)
    if any(merged[name] is not value and merged[name] != value for name, value in pairs):
        raise ValueError("they give one name two values")
    return merged


def _without_thoughts(value: Any, depth: int) -> Any:
    """Arguments may be heard by other seats, and thoughts must not be."""
    if depth > _DEEPEST_NESTING:
        raise ValueError("they are nested too deeply")
    if isinstance(value, dict):
        return {name: _without_thoughts(item, depth + 1) for name, item in value.items()}
    if isinstance(value, list):
        return [_without_thoughts(item, depth + 1) for item in value]
    return split_thoughts(value)[0] if isinstance(value, str) else value
