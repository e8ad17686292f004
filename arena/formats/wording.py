"""Small helpers for the sentences that go with a table."""

from collections.abc import Mapping, Sequence

from arena.engine.errors import quote

_MOST_NAMES_LISTED = 8


def count(number: float, noun: str) -> str:
    """Return a number with its noun, as in "1 match" or "1,200 matches"."""
    plural = "" if number == 1 else "es" if noun.endswith("ch") else "s"
    return f"{number:,.10g} {noun}{plural}"


def duration(seconds: float) -> str:
    """Return a length of time in its two largest units, as in "2 min 5 s"."""
    left, parts = max(round(seconds), 0), list[str]()
    for unit, size in (("d", 86_400), ("h", 3_600), ("min", 60), ("s", 1)):
        number, left = divmod(left, size)
        if number or parts:
            parts.append(f"{number} {unit}")
    return " ".join(parts[:2]) or "0 s"


def listing(names: Sequence[str]) -> str:
    """Return the first few names in quotes, and the number of the rest."""
    listed = ", ".join(quote(name) for name in names[:_MOST_NAMES_LISTED])
    rest = len(names) - _MOST_NAMES_LISTED
    return f"{listed} and {rest} more" if rest > 0 else listed


def unlike(one: Mapping[str, object], other: Mapping[str, object]) -> str:
    """Say how two sets of settings differ, key by key."""
    keys = [key for key in {**one, **other} if one.get(key) != other.get(key)]
    return "; ".join(f"{key} {quote(one.get(key))} against {quote(other.get(key))}" for key in keys)
