"""Entrants' names, and when a reader would take two for one."""

import unicodedata
from collections.abc import Collection, Iterable

from arena.engine.errors import BadInput

LONGEST_NAME = 64


def likeness(name: str) -> str:
    """Return a name without its case, letter widths, invisible marks, doubled spaces and final full stop."""
    visible = "".join(letter for letter in name if unicodedata.category(letter) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split()).removesuffix(".")


def check_distinct(names: Iterable[str], stored: Collection[str] = ()) -> None:
    """Refuse names that look alike.

    Two that a run has `stored` already are let through, so that it can still resume.
    """
    first_spellings: dict[str, str] = {}
    for name in names:
        first = first_spellings.setdefault(likeness(name), name)
        if first != name and not (first in stored and name in stored):
            raise BadInput(f"the names {first!a} and {name!a} look alike. Give each entrant a distinct one.")
