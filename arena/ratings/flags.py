"""Lists the flags that a table can put on an entrant, and finds those that its runs call for."""

from collections.abc import Collection, Mapping
from math import sqrt

import pandas as pd

from arena.ratings.scores import defaulting, details
from arena.results.pooling import Record

FLAGS = {
    "unbeaten": "never lost or tied, so the prior sets its rating",
    "winless": "never won or tied, so the prior sets its rating",
    "separated": "results between its tier and the rest all went one way, so the prior sets the gap",
    "sparse": "a single block ties it to the field, so it has no interval",
    "thin": "has played only a game or two",
    "disconnected": "rated within its own group only",
    "partial": "played only some of the games, so it is ranked in those and not overall",
    "defaulting": "left over a fifth of its stops to the default, so its rating is not all its own play",
    "fed": "gained much from other entrants' one-sided deals, so its rating is not all its own play",
    "cached": "took replies from the reply cache, which say nothing of the model as it is today",
    "substituted": "was answered by another model than the one that it asked for, or by several",
    "truncated": "its server reported far fewer tokens than were sent, so it may have missed the rules",
    "privileged": "was shown the world's secrets",
    "instructions": "had instructions or a playbook of its own added to the common prompt",
    "human": "is a person, who played in the browser",
    "harness": "played over MCP, with a prompt, memory and tools of its own",
    "program": "is a program, with a prompt, a tool loop and a scratch folder of its own",
    "service": "is a service, which may have used models, tools or people that the run never saw",
    "unsandboxed": "ran outside a sandbox, where it could read the run and reach other models",
    "unsalted": "played a world that it could have found by trying seeds",
    "fresh": "played fresh deals of the suite's tasks, which the anchors played too",
    "linked": "met the anchors and the house but not its rivals, and its interval is widened for that",
    "submitted": "was run by another team. Its matches replay, but that can't show who made its moves",
    "unverified": "was reported by another team without its run, so nothing was replayed",
    "retired": "is no longer ranked",
    "withdrawn": "handed a seat to the house, and that seat's later results are left out",
    "voided": "made a move on which a game broke down, and that match is left out",
}
# An entrant with one of these keeps its rating, but has no rank and takes none from the others.
UNRANKED = {"partial", "retired"}


def flags_of(name: str, marked: Mapping[str, Collection[str]]) -> str:
    """Return an entrant's cell in the `flags` column. `marked` holds the entrants that bear each flag."""
    return " ".join(flag for flag in FLAGS if name in marked.get(flag, ()))


def marked_in_runs(record: Record, labels: Mapping[str, str]) -> dict[str, set[str]]:
    """Return, by flag, the entrants that their runs flag in the table with these labels."""
    seats = record.seats
    in_table = seats.loc[seats[list(labels)].eq(list(labels.values())).all(axis=1)] if labels else seats
    defaulters = defaulting(seats)
    if labels:
        defaulters |= defaulting(in_table)
    return record.marked | {
        **_marked_by_conduct(in_table),
        "defaulting": defaulters,
        "cached": set(seats.loc[seats["from_cache"] > 0, "entrant"]),
        "privileged": set(seats.loc[seats["privileged"] == 1, "entrant"]),
        "withdrawn": set(seats.loc[seats["status"] == "withdrawn", "entrant"]),
    }


def conduct_limit(blocks: float) -> float:
    """Return the mean from which a measure of conduct earns its flag. It nears 1 as luck evens out."""
    return 1 + 1 / sqrt(blocks)


def _marked_by_conduct(seats: pd.DataFrame) -> dict[str, set[str]]:
    if (measures := details(seats, lambda adapter: adapter.flags)).empty:
        return {}
    blocks = measures.groupby([seats["entrant"], seats["block"]]).mean().groupby("entrant")
    is_marked = blocks.mean() >= blocks.count().clip(lower=1).map(conduct_limit)
    return {str(flag): set(is_marked.index[is_marked[flag]]) for flag in is_marked}


def partial(comparisons: pd.DataFrame) -> set[str]:
    """Return the entrants that have no result in one of the table's games."""
    fields = [
        {*rows["winner"].unique(), *rows["loser"].unique()}
        for _, rows in comparisons.groupby("game", observed=True)
    ]
    return set.union(*fields) - set.intersection(*fields)
