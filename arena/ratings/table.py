"""One rating table from a set of comparisons, with the warnings that belong to it."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd

from arena.engine.errors import BadInput
from arena.ratings import fit
from arena.ratings.folds import Folds, fold
from arena.ratings.intervals import Jackknife, jackknife, kin_of, margins, margins_from_mean
from arena.ratings.ranks import Ranking
from arena.ratings.wording import count, listing

COLUMNS = [
    *("rank", "entrant", "elo", "low", "high", "best_rank", "worst_rank"),
    *("win_rate", "games", "blocks", "more_blocks", "group", "flags"),
]

FLAGS = {
    "unbeaten": "never lost or tied, so the prior sets its rating",
    "winless": "never won or tied, so the prior sets its rating",
    "separated": "results between its tier and the rest all went one way, so the prior sets the gap",
    "sparse": "a single block ties it to the field, so it has no interval",
    "disconnected": "rated within its own group only",
    "defaulting": "left over a fifth of its stops to the default, so its rating is not all its own play",
    "privileged": "was shown the world's secrets",
    "instructions": "had instructions or a playbook of its own added to the common prompt",
    "human": "is a person, who played in the browser",
    "harness": "played over MCP, with a prompt, memory and tools of its own",
    "withdrawn": "handed a seat to the house, and that seat's later results are left out",
}


def rating_table(
    comparisons: pd.DataFrame, prior: float, reference: str | None, marked: Mapping[str, set[str]]
) -> tuple[pd.DataFrame, list[str]]:
    """The table and its notes. `marked` holds, by flag, the entrants that their runs have flagged."""
    folds = fold(comparisons)
    labels = fit.groups(folds.total)
    groups = [folds.among(labels == label) for label in np.unique(labels)]
    groups.sort(key=lambda group: (reference not in group.entrants, -len(group.entrants)))

    notes = []
    if len(groups) > 1:
        marked = {**marked, "disconnected": set(folds.entrants)}
        members = "; ".join(f"group {n}: {listing(group.entrants)}" for n, group in enumerate(groups, 1))
        notes.append(
            f"The field is disconnected: {len(groups)} groups never met, and their ratings don't compare "
            f"({members})."
        )
    tables = []
    for number, group in enumerate(groups, 1):
        if prior == 0:
            _check_finite(group)
        knife = jackknife(group, prior)
        origin = group.entrants.index(reference) if reference in group.entrants else None
        table = _tabulate(knife, origin, marked).assign(group=number)
        tables.append(table[COLUMNS])
        prefix = f"Group {number}: " if len(groups) > 1 else ""
        notes += [prefix + note for note in _notes(knife, origin, table)]
    return pd.concat(tables, ignore_index=True), notes


def _check_finite(folds: Folds) -> None:
    labels = fit.tiers(folds.total)
    if labels.any():
        lost_outside = (folds.total * (labels[:, None] != labels)).any(axis=0)
        top = next(label for label in labels if not lost_outside[labels == label].any())
        names = [name for name, label in zip(folds.entrants, labels, strict=True) if label == top]
        raise BadInput(
            f"With --prior 0 there is no finite rating: {listing(names)} never lost to the rest of the "
            "field. Use a prior above 0."
        )


def _tabulate(knife: Jackknife, reference: int | None, marked: Mapping[str, set[str]]) -> pd.DataFrame:
    folds = knife.folds
    origin = 0 if reference is None else knife.theta[reference]
    elo = fit.CENTRE + (knife.theta - origin) * fit.ELO_PER_LOGIT
    below, above = margins_from_mean(knife) if reference is None else margins(knife, reference)
    ranking = Ranking(knife)
    best, worst = ranking.ranges()
    games = folds.games.sum(axis=0)
    table = pd.DataFrame(
        {
            # Rounded, so that entrants who are level share a rank.
            "rank": pd.Series(elo.round(4)).rank(method="min", ascending=False).astype(int),
            "entrant": folds.entrants,
            "elo": elo,
            "low": elo - below * fit.ELO_PER_LOGIT,
            "high": elo + above * fit.ELO_PER_LOGIT,
            "best_rank": best,
            "worst_rank": worst,
            "win_rate": folds.total.sum(axis=1) / games,
            "games": games,
            "blocks": folds.blocks,
            "flags": _flags(knife, reference, marked),
        }
    ).sort_values(["rank", "entrant"])
    more = [ranking.more_blocks(upper, lower) for upper, lower in pairwise(table.index)]
    return table.assign(more_blocks=pd.array([*more, np.nan], dtype="Int64"))


def _flags(knife: Jackknife, reference: int | None, marked: Mapping[str, set[str]]) -> list[str]:
    folds = knife.folds
    unbeaten, winless = ~folds.total.any(axis=0), ~folds.total.any(axis=1)
    found = {
        "unbeaten": unbeaten,
        "winless": winless,
        "separated": ~kin_of(knife.same_tier, reference) & ~unbeaten & ~winless,
        "sparse": ~kin_of(knife.linked, reference) & (len(folds.wins) > 1),
    }
    flagged = {flag: {folds.entrants[i] for i in np.flatnonzero(mask)} for flag, mask in found.items()}
    flagged |= marked
    return [" ".join(flag for flag in FLAGS if name in flagged.get(flag, ())) for name in folds.entrants]


def _notes(knife: Jackknife, reference: int | None, table: pd.DataFrame) -> list[str]:
    if len(knife.folds.wins) == 1:
        return [
            "One block (a game and a seed) gives no interval. At least one more is needed for that, and to "
            "forecast how many would separate neighbours."
        ]
    notes = []
    if knife.refits is None:
        notes.append("With --prior 0 there is no interval: without one of the blocks, a rating is infinite.")
    if reference is None and not knife.same_tier.all() and kin_of(knife.same_tier, None).any():
        notes.append(
            "Ratings that the prior sets also move the mean, and so everyone's level, which widens "
            "every interval. To hold the level still, --anchor an entrant that has no flag."
        )
    if reference is not None and not knife.same_tier[reference].all():
        notes.append(
            "Some entrants' results against the reference's tier all went one way, so they have one bound at "
            "most. A reference from the middle of the field gives more."
        )
    return notes + _forecast(table["more_blocks"].iloc[:-1])


def _forecast(more_blocks: "pd.Series[int]") -> list[str]:
    still_open = more_blocks[more_blocks.fillna(1) > 0]
    if still_open.empty:
        return []
    note = f"Neighbours not yet told apart: {len(still_open)} of {count(len(more_blocks), 'pair')}."
    if known := sorted(still_open.dropna()):
        fewest = count(known[0], "more seed")
        note += f" If the gaps hold, {fewest} would separate {known.count(known[0])} of them"
        note += f", and {known[-1]:,} more would separate {len(known)}." if known[-1] > known[0] else "."
    return [note]
