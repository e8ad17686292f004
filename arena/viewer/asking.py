"""Reads what a page's address asks for, and refuses what makes no sense."""

from collections.abc import Collection, Mapping

from arena.engine.errors import BadInput, quote, suggest

_MOST_DIGITS = 9


class BadRequest(BadInput):
    """The address is at fault, and not the runs."""


def whole_number(asked: Mapping[str, str], name: str, default: int) -> int:
    if not (text := asked.get(name, "")):
        return default
    if not (text.isascii() and text.isdigit() and len(text) <= _MOST_DIGITS and int(text)):
        raise BadRequest(f"{name} must be a whole number from 1 up, not {quote(text)}.")
    return int(text)


def one_of(asked: Mapping[str, str], name: str, known: Collection[str], noun: str) -> str:
    """Return the choice that was asked for, or an empty string if none was."""
    if (text := asked.get(name, "")) and text not in known:
        raise BadRequest(f"There is no {noun} {quote(text)}. {suggest(text, known)}")
    return text
