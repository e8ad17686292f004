"""One rating table from a set of comparisons, with the warnings that belong to it."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd

from arena.ratings import fit
from arena.ratings.comparisons import FILE_GAME
from arena.ratings.folds import Folds
from arena.ratings.intervals import TAIL
from arena.ratings.verdicts import Verdict, verdicts
from arena.text.wording import count, listing

COLUMNS = [
    *("rank", "entrant", "elo", "low", "high", "best_rank", "worst_rank"),
    *("win_rate", "games", "blocks", "more_blocks", "group", "flags"),
]

FLAGS = {
    "unbeaten": "never lost or tied, so the prior sets its rating",
    "winless": "never won or tied, so the prior sets its rating",
    "separated": "results between its tier and the rest all went one way, so the prior sets the gap",
    "sparse": "a single block ties it to the field, so it has no interval",
    "thin": "has played only a game or two",
    "disconnected": "rated within its own group only",
    "defaulting": "left over a fifth of its stops to the default, so its rating is not all its own play",
    "privileged": "was shown the world's secrets",
    "instructions": "had instructions or a playbook of its own added to the common prompt",
    "human": "is a person, who played in the browser",
    "harness": "played over MCP, with a prompt, memory and tools of its own",
    "linked": "met the anchors and the house but not its rivals, and its interval is widened for that",
    "submitted": "was run by another team. Its matches replay, but that can't show who made its moves",
    "retired": "is no longer ranked",
    "withdrawn": "handed a seat to the house, and that seat's later results are left out",
}

_MOST_THIN_GAMES = 2.001
_ONE_SEED = (
    "One block (a game and a seed) gives no interval. At least one more is needed for that, and to "
    "forecast how many would separate neighbours."
)


def rating_table(
    comparisons: pd.DataFrame,
    prior: float,
    anchor: str | None,
    marked: Mapping[str, set[str]],
    tail: float = TAIL,
) -> tuple[pd.DataFrame, list[str]]:
    """The table and its notes. `marked` holds, by flag, the entrants that their runs have flagged."""
    judged = list(verdicts(comparisons, prior, anchor, tail))
    groups = [group for group, _ in judged]
    notes = []
    if len(groups) > 1:
        marked = {**marked, "disconnected": {name for group in groups for name in group.entrants}}
        members = "; ".join(f"group {n}: {listing(group.entrants)}" for n, group in enumerate(groups, 1))
        notes.append(
            f"The field is disconnected: {len(groups)} groups never met, and their ratings don't compare "
            f"({members})."
        )
    tables, has_seeds = [], bool((comparisons["game"] != FILE_GAME).any())
    for number, (group, verdict) in enumerate(judged, 1):
        reference = group.entrants.index(anchor) if anchor in group.entrants else None
        table = _tabulate(verdict, group, reference, marked).assign(group=number)
        tables.append(table[COLUMNS])
        remarks = verdict.notes + _forecast(table["more_blocks"].iloc[:-1], has_seeds=has_seeds)
        if len(group.wins) == 1:
            remarks = [_ONE_SEED if has_seeds else "One block gives no interval."]
        notes += [f"Group {number}: " * (len(groups) > 1) + remark for remark in remarks]
    return pd.concat(tables, ignore_index=True), notes


def _tabulate(
    verdict: Verdict, folds: Folds, reference: int | None, marked: Mapping[str, set[str]]
) -> pd.DataFrame:
    origin = 0 if reference is None else verdict.theta[reference]
    elo = fit.CENTRE + (verdict.theta - origin) * fit.ELO_PER_LOGIT
    games = folds.games.sum(axis=0)
    found = verdict.flags | {"thin": games <= _MOST_THIN_GAMES}
    flagged = {flag: {folds.entrants[i] for i in np.flatnonzero(mask)} for flag, mask in found.items()}
    flagged |= marked
    table = pd.DataFrame(
        {
            # Rounded, so that entrants who are level share a rank.
            "rank": pd.Series(elo.round(4)).rank(method="min", ascending=False).astype(int),
            "entrant": folds.entrants,
            "elo": elo,
            "low": elo - verdict.below * fit.ELO_PER_LOGIT,
            "high": elo + verdict.above * fit.ELO_PER_LOGIT,
            "best_rank": 1 + verdict.leads.sum(axis=0),
            "worst_rank": len(elo) - verdict.leads.sum(axis=1),
            "win_rate": folds.total.sum(axis=1) / games,
            "games": games,
            "blocks": folds.blocks,
            "flags": [
                " ".join(flag for flag in FLAGS if name in flagged.get(flag, ())) for name in folds.entrants
            ],
        }
    ).sort_values(["rank", "entrant"])
    more = [verdict.more_blocks(upper, lower) for upper, lower in pairwise(table.index)]
    return table.assign(more_blocks=pd.array([*more, np.nan], dtype="Int64"))


def _forecast(more_blocks: "pd.Series[int]", *, has_seeds: bool) -> list[str]:
    still_open = more_blocks[more_blocks.fillna(1) > 0]
    if still_open.empty:
        return []
    note = f"Neighbours not yet told apart: {len(still_open)} of {count(len(more_blocks), 'pair')}."
    if has_seeds and (known := sorted(still_open.dropna())):
        fewest = count(known[0], "more seed")
        note += f" If the gaps hold, {fewest} would separate {known.count(known[0])} of them"
        note += f", and {known[-1]:,} more would separate {len(known)}." if known[-1] > known[0] else "."
    return [note]
