"""Reading what a model wrote, without guessing: its arguments, and which of its words are thoughts."""

import json
import re
from typing import Any

_DEEPEST_NESTING = 20
_THOUGHT = re.compile(r"<(think|thinking)>(.*?)(?:</\1>|\Z)", re.DOTALL)
_THOUGHT_END = "</think>"


def split_thoughts(text: str) -> tuple[str, str]:
    """What was said, and what was only thought. A cut-off thought runs to the end of the text."""
    thoughts = [found[2] for found in _THOUGHT.finditer(text)]
    # Some chat templates put the opening tag in the prompt, so that only the closing one comes back.
    opening_thought, closed, said = _THOUGHT.sub("", text).rpartition(_THOUGHT_END)
    if not thoughts and not closed:
        return text, ""
    return said.strip(), "\n".join(filter(None, map(str.strip, [opening_thought, *thoughts])))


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
