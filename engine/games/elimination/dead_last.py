"""Majorities thin the table, and the last few must agree on a split or get nothing."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, pairwise
from random import Random

from arena.engine.games.elimination.blocs import least_friendly
from arena.engine.games.kit import (
    VOTE,
    Briefing,
    Call,
    Choices,
    Move,
    Pick,
    Play,
    Rounds,
    Step,
    Table,
    TalkingOptions,
    counted,
    silent,
    table_game,
    talk,
    vote,
)

SEATS, PRIZE, MOST_SHARING = 6, 100, 3
PROPOSE = Move(
    "propose", "Propose a split: a share for each player still in, in turn order.", shares=list[int]
)


class Rules(TalkingOptions):
    rounds: Rounds = 10


class Shares(Choices):
    among: tuple[str, ...]

    def read(self, value: list[int]) -> tuple[int, ...] | None:
        return (
            tuple(value)
            if len(value) == len(self.among) and min(value) >= 0 and sum(value) == PRIZE
            else None
        )

    def sample(self, pick: Pick) -> tuple[int, ...]:
        cuts = sorted(pick(PRIZE + 1) for _ in self.among[1:])
        return tuple(end - start for start, end in pairwise([0, *cuts, PRIZE]))

    def every(self) -> Iterator[tuple[int, ...]]:
        for cuts in combinations_with_replacement(range(PRIZE + 1), len(self.among) - 1):
            yield tuple(end - start for start, end in pairwise([0, *cuts, PRIZE]))

    def schema(self) -> dict[str, int]:
        return {"minItems": len(self.among), "maxItems": len(self.among)}

    def __str__(self) -> str:
        return f"a list of whole numbers that add up to {PRIZE}, for {', '.join(self.among)}"


def rulebook(rules: Rules) -> str:
    return f"""Six players compete for {PRIZE} points. In each round those still in may talk, and then all
    vote at once. The votes are shown, and a player is out only if more than half name it.

    When three are left they may talk, and then each proposes at once how to split the {PRIZE} among them. If
    all the proposals are the same, that split is paid and the match ends. If not, the voting goes on. When
    two are left they get one such try, and if it fails nobody is paid. Nor is anyone after
    {counted(rules.rounds, "round")} of voting without a split. Your score is what you are paid."""


def play(table: Table, rules: Rules) -> Play:
    table.best_joint = PRIZE
    remaining = list(table.players)
    table.show(lambda player: {"still_in": remaining})
    for _ in table.rounds(rules.rounds):
        yield from talk(table, rules, remaining)
        ballot = yield from vote(table, remaining, remaining, "Who should go?")
        for voter, named in ballot.votes.items():
            table.mark(voter, "collusion", list(ballot.votes.values()).count(named) > 1)
        if (out := ballot.majority) is None:
            table.announce("verdict", "No majority: nobody is out.")
            continue
        table.announce("out", f"{out} is out.", player=out)
        remaining.remove(out)
        if len(remaining) <= MOST_SHARING and (
            (yield from _split(table, rules, remaining)) or len(remaining) == 2
        ):
            return


def _split(table: Table, rules: Rules, players: list[str]) -> Step[bool]:
    yield from talk(table, rules, players)
    calls = yield from table.ask_all(
        players, "Propose a split.", PROPOSE.offer(shares=Shares(among=tuple(players)))
    )
    first, *others = (call["shares"] for call in calls.values())
    agreed = all(shares == first for shares in others)
    if agreed:
        table.pay(dict(zip(players, first, strict=True)))
    else:
        table.announce("no deal", "The proposals differ.")
    return agreed


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Votes against whoever has sided with it least, and proposes an even split."""
    if view.offer(VOTE):
        return VOTE(player=least_friendly(view))
    each, spare = divmod(PRIZE, count := len(view.facts["still_in"]))
    return PROPOSE(shares=[each + spare, *[each] * (count - 1)])


GAMES = [
    table_game(
        "social/dead-last",
        "Outlast the majorities, then agree on a split.",
        seats=SEATS,
        options=Rules,
        rulebook=rulebook,
        moves=[VOTE, PROPOSE],
        play=play,
        most_stops=lambda rules: (rules.rounds + 2) * (1 + SEATS * rules.speeches),
        strategies={"heuristic": heuristic},
        constants={"prize": PRIZE},
    )
]
