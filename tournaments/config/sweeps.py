"""Spells out a sweep: an entrant's table with lists of values becomes a table for each combination.

A cell's name depends on its own values alone, so that a stored run goes on when a list grows.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from hashlib import sha256
from itertools import product
from math import prod
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from arena.engine.errors import quote
from arena.tournaments.config.names import LONGEST_NAME, likeness

_LONGEST_LABEL = 40
_LONGEST_OPENING = 18
_LABEL = re.compile(rf"[\w.-]{{1,{_LONGEST_LABEL}}}")


def _digest(text: str, digits: int) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:digits]


def _last_part(path: str) -> str:
    """Return a path's last part, as a label. Its folders are never published."""
    last = re.split(r"[/\\]", path.rstrip("/\\"))[-1]
    return re.sub(r"[^\w.]+", "-", last).strip("-") or _digest(last, 4)


def opening_words(text: str) -> str:
    """Return a short text's words as a label, or a long text's first words and a digest of it all."""
    words = "-".join(re.findall(r"\w+", text.lower()))
    if 0 < len(words) <= _LONGEST_OPENING:
        return words
    opening = words[: _LONGEST_OPENING + 1].rpartition("-")[0] or words[:_LONGEST_OPENING]
    return f"{opening}-{_digest(text, 4)}".lstrip("-")


class _Factor(NamedTuple):
    # Given a value as text, its part of a cell's name.
    label: Callable[[str], str]
    # The label of a cell that leaves the key unset, if it may.
    unset: str | None


# The keys that take a list, in the order of their labels in a name.
_FACTORS = {
    "model": _Factor(_last_part, "no-model"),
    "temperature": _Factor(lambda number: f"t{number.removesuffix('.0')}", "t-default"),
    "top_p": _Factor(lambda number: f"p{number.removesuffix('.0')}", "p-default"),
    "reasoning_effort": _Factor(lambda effort: f"effort-{_last_part(effort)}", "effort-default"),
    "instructions": _Factor(opening_words, "no-instructions"),
    "playbook": _Factor(lambda path: PurePosixPath(_last_part(path)).stem, "no-playbook"),
    "memory": _Factor(lambda memory: memory.rpartition(":")[2], None),
}
FACTORS = tuple(_FACTORS)


def label_of(key: str, value: object) -> str:
    """Return what a value of this key is called, in a cell's name and in the table of effects."""
    factor = _FACTORS[key]
    return factor.unset if factor.unset and value in (None, "") else factor.label(str(value))


def count_cells(table: object) -> int:
    """Return how many entrants a table stands for, without spelling them out."""
    return prod(max(len(values), 1) for values in _swept(table).values())


def cells_of(table: Any) -> Iterator[Any]:
    """Yield a table for each cell of a sweep, or the table itself if it has no list.

    The cells are still to be validated as entrants.

    Raises:
        ValueError: A list is empty, or two of its values can't be told apart.
    """
    if not (swept := _swept(table)):
        yield table
        return
    levels = {key: _levels(key, values) for key, values in swept.items()}
    if len(levels.get("model", ())) > 1 and table.get("deployment"):
        raise ValueError(
            "a `deployment` serves one model. Write an entrant for each, and give them the same `family`"
        )
    fixed = {key: value for key, value in table.items() if key not in swept}
    name, own_labels = table.get("name"), table.get("labels", {})
    for chosen in product(*levels.values()):
        labels = dict(zip(levels, chosen, strict=True))
        values = {key: levels[key][label] for key, label in labels.items()}
        cell = fixed | {key: value for key, value in values.items() if not _is_unset(key, value)}
        # Any other name, or other labels, are left for validation to refuse.
        if isinstance(name, str) and 0 < len(name.strip()) <= LONGEST_NAME and isinstance(own_labels, dict):
            cell["name"] = _cell_name([name.strip(), *chosen])
            cell["family"] = table.get("family") or name
            cell["labels"] = own_labels | {key: _cell_name([label]) for key, label in labels.items()}
        yield cell


def _swept(table: object) -> dict[str, list[Any] | dict[Any, Any]]:
    if not isinstance(table, Mapping):
        return {}
    return {key: table[key] for key in FACTORS if isinstance(table.get(key), list | dict)}


def _is_unset(key: str, value: object) -> bool:
    return value in (None, "") and _FACTORS[key].unset is not None


def _levels(key: str, given: list[Any] | dict[Any, Any]) -> dict[str, Any]:
    """Return a key's values by their labels. A table gives its own labels."""
    values = list(given.values() if isinstance(given, dict) else given)
    if not values:
        raise ValueError(f"`{key}` lists no value. Give it one or more, or remove it")
    if any(isinstance(value, list | dict) for value in values):
        raise ValueError(f"`{key}` takes a list of single values, with no list or table inside it")
    labels = list(given) if isinstance(given, dict) else [label_of(key, value) for value in values]
    taken: dict[str, Any] = {}
    for at, (label, value) in enumerate(zip(labels, values, strict=True)):
        if value in values[:at]:
            raise ValueError(f"`{key}` lists {quote(value)} twice")
        if isinstance(given, dict) and not _LABEL.fullmatch(str(label)):
            raise ValueError(
                f"`{key}` has the label {quote(label)}. A label is 1 to {_LONGEST_LABEL} letters, digits, "
                "dots, hyphens and underscores"
            )
        if likeness(label) in taken:
            raise ValueError(
                f"`{key}` lists {quote(taken[likeness(label)])} and {quote(value)}, which would both be "
                f'called {quote(label)}. Label them yourself, as in {key} = {{ one = "...", other = "..." }}'
            )
        taken[likeness(label)] = value
    return dict(zip(labels, values, strict=True))


def _cell_name(parts: list[str]) -> str:
    """Join the parts. If that is too long, cut the longest ones, and end with a digest of the whole."""
    whole = "+".join(parts)
    if len(whole) <= LONGEST_NAME:
        return whole
    ending = f"~{_digest(whole, 6)}"
    cuts = ("+".join(part[:most] for part in parts) + ending for most in range(LONGEST_NAME, 0, -1))
    return next(name for name in cuts if len(name) <= LONGEST_NAME)
