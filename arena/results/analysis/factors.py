"""Finds the factors in which a family's entrants differ, and the pairs of them that differ in only one."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from arena.tournaments.config.identity import identity
from arena.tournaments.config.sweeps import FACTORS, label_of, opening_words


class Contrast(NamedTuple):
    """One level of a factor, set against the factor's first."""

    factor: str
    level: str
    against: str
    # The names of two cells that differ in nothing else: one at the level, and one at the first.
    pairs: tuple[tuple[str, str], ...]

    @property
    def cells(self) -> set[str]:
        return {name for pair in self.pairs for name in pair}


class _Level(NamedTuple):
    label: str
    value: object


def contrasts_in(family: Sequence[Mapping[str, Any]]) -> Iterator[Contrast]:
    """Yield what can be compared among these stored entrants, whether lists made them or a person did."""
    levels = {each["name"]: {key: _level(each, key) for key in FACTORS} for each in family}
    fixed = {each["name"]: _other_settings(each) for each in family}
    for factor in FACTORS:
        # By level, and then by all their other settings.
        cells: dict[_Level, dict[object, list[str]]] = defaultdict(lambda: defaultdict(list))
        for name, own in levels.items():
            rest = fixed[name], *(level for key, level in own.items() if key != factor)
            cells[own[factor]][rest].append(name)
        first, *others = cells
        labels = dict(zip(cells, _numbered([level.label for level in cells]), strict=True))
        for level in others:
            pairs = tuple(
                pair for rest, names in cells[level].items() for pair in product(names, cells[first][rest])
            )
            if pairs:
                yield Contrast(factor, labels[level], labels[first], pairs)


def _level(entrant: Mapping[str, Any], key: str) -> _Level:
    value = identity(entrant)[key]
    # A run stores a playbook's text, and not the name of its file.
    usual = opening_words(value) if key == "playbook" and value else label_of(key, value)
    return _Level(entrant.get("labels", {}).get(key, usual), value)


def _other_settings(entrant: Mapping[str, Any]) -> str:
    others = {
        key: value for key, value in identity(entrant).items() if key not in (*FACTORS, "memory_digest")
    }
    return json.dumps(others, sort_keys=True)


def _numbered(labels: list[str]) -> Iterator[str]:
    """Yield the labels, with a number after any that an earlier level has too."""
    for at, label in enumerate(labels):
        yield f"{label} ({earlier + 1})" if (earlier := labels[:at].count(label)) else label
