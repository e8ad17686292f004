"""The entrants of a family, such as memory modes, compared in pairs on the seeds that both played."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import pandas as pd

from arena.formats.sections import Section
from arena.results.adapters.registry import adapter_for
from arena.results.analysis.arithmetic import mean, paired
from arena.results.analysis.seats import CONDITION, by_block

_COLUMNS = [
    "played",
    "entrant",
    "seeds",
    "score",
    "difference",
    "low",
    "high",
    "spread",
    "tokens",
    "cost_usd",
]


def families(entrants: Iterable[Mapping[str, Any]]) -> dict[str, list[str]]:
    """Return each family's entrants, in the order of the tournament file."""
    members: dict[str, dict[str, None]] = defaultdict(dict)
    for entrant in entrants:
        if entrant.get("family"):
            members[entrant["family"]][entrant["name"]] = None
    return {family: list(names) for family, names in members.items() if len(names) > 1}


def grid_section(seats: pd.DataFrame, members: Mapping[str, list[str]], *, of_memory: bool) -> Section:
    """Return each entrant set against its family's first. With `of_memory` they are called modes."""
    rows = []
    for labels, played in seats.groupby(CONDITION):
        where = ", ".join(map(str, filter(None, labels[:2])))
        other_scores = adapter_for(str(labels[0])).scores
        results = {"score": where} | {
            name: f"{where}, {name.removesuffix('_value')}" for name in other_scores
        }
        for (result, title), (first, *others) in product(results.items(), members.values()):
            baseline = by_block(played[played["entrant"] == first], result)
            for name in (first, *others):
                own = played[(played["entrant"] == name) & played["block"].isin(baseline)]
                scores = by_block(own, result)
                _, *difference = paired(scores, baseline) if name != first else [None] * 5
                spent = [mean(by_block(own, measure).values()) for measure in ("tokens", "cost_usd")]
                rows.append([title, name, len(scores), mean(scores.values()), *difference, *spent])
    return Section(
        "grid",
        "Memory modes, in pairs" if of_memory else "Each family's entrants, in pairs",
        f"Each {'mode' if of_memory else 'entrant'}'s score less that of its family's first, on the seeds "
        "that both finished, with a 95% t interval and the deviation of that difference across seeds. Tokens "
        "and cost are for one match, embeddings included.",
        pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_COLUMNS[2:], float)),
    )
