"""Builds one rating table from the estimates of its groups, with the notes that belong to it."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from arena.engine.views.sentences import sentence
from arena.formats.wording import count, listing
from arena.ratings import fit
from arena.ratings.estimate import Estimate
from arena.ratings.flags import UNRANKED, flags_of
from arena.ratings.folds import Mask
from arena.ratings.frontier import on_frontier

RANKS = ["rank", "best_rank", "worst_rank"]
COLUMNS = [
    *("rank", "entrant", "elo", "low", "high", "best_rank", "worst_rank"),
    *("win_rate", "games", "blocks", "more_blocks", "group", "flags", "cost_per_match", "frontier"),
]

_MOST_THIN_GAMES = 2.001
_ONE_SEED = (
    "One block (a game and a seed) gives no interval. At least one more is needed for that, and to "
    "forecast how many would separate neighbours."
)


class Forecast(str):
    """A note that counts a table's neighbours, and so no longer holds once rows are added or unranked."""


def rating_table(
    groups: Sequence[Estimate],
    anchor: str | None = None,
    marked: Mapping[str, Collection[str]] = {},
    *,
    has_seeds: bool = True,
    costs: Mapping[str, float] = {},
) -> tuple[pd.DataFrame, list[str]]:
    """Return the table and its notes.

    `marked` holds, by flag, the entrants that their runs have flagged. `costs` holds what a match cost each.
    """
    tables, notes = [], []
    if len(groups) > 1:
        members = [np.array(group.entrants)[group.rated].tolist() for group in groups]
        marked = {**marked, "disconnected": {name for names in members for name in names}}
        named = "; ".join(f"group {number}: {listing(names)}" for number, names in enumerate(members, 1))
        notes.append(
            f"The field is disconnected: {len(groups)} groups never met, and their ratings don't compare "
            f"({named})."
        )
    for number, group in enumerate(groups, 1):
        reference = group.entrants.index(anchor) if anchor in group.entrants else None
        table = _tabulate(group, reference, marked, costs).assign(group=number)
        tables.append(table[COLUMNS])
        gaps = table["more_blocks"][table["rank"].notna()].iloc[:-1]
        remarks = group.notes(reference) + _forecast(gaps, has_seeds=has_seeds)
        if len(group.folds.wins) == 1:
            remarks = [_ONE_SEED if has_seeds else "One block gives no interval."]
        notes += [_of_group(number, each) if len(groups) > 1 else each for each in remarks]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS), notes


def with_ranks(table: pd.DataFrame, leads: Mask) -> pd.DataFrame:
    """Rank and sort the rows of one group, and mark those of the ranked that give most for their cost.

    `leads[i, j]` says that row i is clearly above row j.
    """
    is_ranked = np.array([UNRANKED.isdisjoint(flags.split()) for flags in table["flags"]])
    ranked, leads = table[is_ranked], leads[np.ix_(is_ranked, is_ranked)]
    ranks = {
        # Rounded, so that entrants who are level share a rank.
        "rank": ranked["elo"].round(4).rank(method="min", ascending=False),
        "best_rank": pd.Series(1 + leads.sum(axis=0), ranked.index),
        "worst_rank": pd.Series(len(ranked) - leads.sum(axis=1), ranked.index),
    }
    elo = table["elo"].round(4)
    frontier = on_frontier(elo.where(is_ranked), table["cost_per_match"])
    table = table.assign(**ranks, frontier=frontier, order=-elo).astype(dict.fromkeys(RANKS, "Int64"))
    return table.sort_values(["rank", "order", "entrant"]).drop(columns="order")


def _tabulate(
    group: Estimate, reference: int | None, marked: Mapping[str, Collection[str]], costs: Mapping[str, float]
) -> pd.DataFrame:
    origin = 0 if reference is None else group.theta[reference]
    elo = fit.CENTRE + (group.theta - origin) * fit.ELO_PER_LOGIT
    below, above = group.reach(reference)
    games = group.folds.games.sum(axis=0)
    found = group.flags(reference) | {"thin": games <= _MOST_THIN_GAMES}
    marked = {flag: {group.entrants[i] for i in np.flatnonzero(mask)} for flag, mask in found.items()} | dict(
        marked
    )
    table = pd.DataFrame(
        {
            "entrant": group.entrants,
            "elo": elo,
            "low": elo - below * fit.ELO_PER_LOGIT,
            "high": elo + above * fit.ELO_PER_LOGIT,
            "win_rate": group.folds.total.sum(axis=1) / games,
            "games": games,
            "blocks": group.folds.blocks,
            "flags": [flags_of(name, marked) for name in group.entrants],
            "cost_per_match": [costs.get(name, np.nan) for name in group.entrants],
        }
    )
    table = with_ranks(table[group.rated], group.leads[np.ix_(group.rated, group.rated)])
    ranked = table.index[table["rank"].notna()]
    more = {upper: group.more_blocks(upper, lower) for upper, lower in pairwise(ranked)}
    return table.assign(more_blocks=pd.Series(more, dtype="Int64"))


def _of_group(number: int, note: str) -> str:
    headed = sentence("Group {}: {}", number, note)
    return Forecast(headed) if isinstance(note, Forecast) else headed


def not_told_apart(are_apart: Sequence[bool]) -> str:
    """Say how many of a table's pairs of neighbours are still in doubt."""
    in_doubt = len(are_apart) - sum(are_apart)
    return f"Neighbours not yet told apart: {in_doubt} of {count(len(are_apart), 'pair')}."


def _forecast(more_blocks: "pd.Series[int]", *, has_seeds: bool) -> list[str]:
    """Return a note on the neighbours not yet told apart, and the seeds that would separate them."""
    still_open = more_blocks[more_blocks.fillna(1) > 0]
    if still_open.empty:
        return []
    note = not_told_apart(list(more_blocks.fillna(1) == 0))
    if has_seeds and (known := sorted(still_open.dropna())):
        fewest = count(known[0], "more seed")
        note += f" If the gaps hold, {fewest} would separate {known.count(known[0])} of them"
        note += f", and {known[-1]:,} more would separate {len(known)}." if known[-1] > known[0] else "."
    return [Forecast(note)]
