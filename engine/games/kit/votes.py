"""Votes, all cast at once and then shown."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.engine.games.kit.entries import EVERYONE
from arena.engine.games.kit.moves import Move
from arena.engine.games.kit.table import Step, Table, Who

VOTE = Move("vote", "Vote for the player whom you name.", player=str)


class Ballot(NamedTuple):
    # By voter.
    votes: dict[str, str]
    # Those with the most votes, in seat order.
    leaders: tuple[str, ...]

    @property
    def winner(self) -> str | None:
        """None in a tie."""
        return self.leaders[0] if len(self.leaders) == 1 else None

    @property
    def majority(self) -> str | None:
        """Whoever has more than half the votes."""
        votes = list(self.votes.values())
        return self.winner if 2 * votes.count(self.leaders[0]) > len(votes) else None


def vote(
    table: Table,
    voters: Iterable[str],
    candidates: Sequence[str],
    prompt: str,
    *,
    move: Move = VOTE,
    seen_by: Who = EVERYONE,
) -> Step[Ballot]:
    """Nobody may vote for itself. `move` takes one argument, `player`."""
    offers = {voter: [move.offer(player=table.in_order(table.others(voter, candidates)))] for voter in voters}
    calls = yield from table.ask_each(offers, prompt, seen_by=seen_by)
    votes = {voter: call["player"] for voter, call in calls.items()}
    counts = Counter(votes.values())
    most = max(counts.values())
    return Ballot(votes, table.in_order(player for player, count in counts.items() if count == most))


def settle_by_lot(table: Table, leaders: Sequence[str], *key: str | int, to: Who = EVERYONE) -> str:
    """The one leader, or one drawn from those who tie. `key` tells apart two lots of one round."""
    if len(leaders) == 1:
        return leaders[0]
    drawn = table.chance.one_of(leaders, "tie", table.round, *key)
    table.reveal("tie", f"A tie between {', '.join(leaders)}. The lot falls on {drawn}.", to=to, drawn=drawn)
    return drawn


def mark_accuracy(table: Table, ballot: Ballot, guilty: Sequence[str]) -> None:
    """Record whether each of the others voted for one of the guilty."""
    for voter, named in ballot.votes.items():
        if voter not in guilty:
            table.mark(voter, "vote_accuracy", named in guilty)
