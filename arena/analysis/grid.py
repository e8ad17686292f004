"""Memory modes compared in pairs, on the seeds that both played."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from arena.analysis.arithmetic import mean, paired
from arena.analysis.seats import CONDITION, by_block
from arena.analysis.sections import Section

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
    """Each family's entrants, in the order of the tournament file."""
    members: dict[str, dict[str, None]] = defaultdict(dict)
    for entrant in entrants:
        if entrant.get("family"):
            members[entrant["family"]][entrant["name"]] = None
    return {family: list(names) for family, names in members.items() if len(names) > 1}


def grid_section(seats: pd.DataFrame, members: Mapping[str, list[str]]) -> Section:
    rows = []
    for labels, played in seats.groupby(CONDITION):
        for first, *others in members.values():
            baseline = by_block(played[played["entrant"] == first], "score")
            for name in (first, *others):
                own = played[played["entrant"] == name]
                scores = by_block(own, "score")
                _, *difference = paired(scores, baseline) if name != first else [None] * 5
                spent = [mean(by_block(own, measure).values()) for measure in ("tokens", "cost_usd")]
                where = ", ".join(map(str, filter(None, labels[:2])))
                rows.append(
                    [where, name, len(scores.keys() & baseline), mean(scores.values()), *difference, *spent]
                )
    return Section(
        "grid",
        "Memory modes, in pairs",
        "Each mode's score less that of its family's first, seed by seed, with a 95% t interval and the "
        "deviation of that difference across seeds. Tokens and cost are for one match, embeddings included.",
        pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_COLUMNS[2:], float)),
    )
