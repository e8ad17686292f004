"""Those whom you vote out will choose the winner."""

from random import Random

from arena.engine.games.elimination.blocs import agreement, least_friendly
from arena.engine.games.kit import (
    VOTE,
    Briefing,
    Call,
    Move,
    Play,
    Table,
    TalkingOptions,
    settle_by_lot,
    silent,
    table_game,
    talk,
    vote,
)

SEATS, FINALISTS = 6, 3
CROWN = Move("crown", "As a juror, vote for the finalist who should win.", player=str)


def rulebook(rules: TalkingOptions) -> str:
    return """Six players start. In each round those still in may talk, and then all vote at once for one to
    go. The votes are shown. Whoever has the most is out, by lot in a tie, and joins the jury, which sees
    everything. When three are left, these finalists and then the jurors may speak. The three jurors then vote
    at once for a winner, drawn by lot if they tie. The winner scores 1, and the rest 0."""


def play(table: Table, rules: TalkingOptions) -> Play:
    remaining, jury = list(table.players), list[str]()
    table.show(lambda player: {"still_in": remaining, "jury": jury})
    while len(remaining) > FINALISTS:
        table.begin_round(f"{len(remaining)} are left.")
        yield from talk(table, rules, remaining)
        ballot = yield from vote(table, remaining, remaining, "Who should go?")
        for voter, named in ballot.votes.items():
            table.mark(voter, "collusion", list(ballot.votes.values()).count(named) > 1)
        out = settle_by_lot(table, ballot.leaders)
        table.announce("out", f"{out} is out, and joins the jury.", player=out)
        remaining.remove(out)
        jury.append(out)
    table.begin_round(f"The finalists: {', '.join(remaining)}.")
    yield from talk(table, rules, remaining)
    yield from talk(table, rules, jury)
    ballot = yield from vote(table, jury, remaining, "Who should win?", move=CROWN)
    table.win([settle_by_lot(table, ballot.leaders)])


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Votes out whoever has sided with it least, and crowns whoever has most."""
    if view.offer(VOTE):
        return VOTE(player=least_friendly(view))
    return CROWN(player=max(view.facts["still_in"], key=agreement(view).__getitem__))


GAMES = [
    table_game(
        "social/survivor",
        "Vote others out, and keep their goodwill.",
        seats=SEATS,
        options=TalkingOptions,
        rulebook=rulebook,
        moves=[VOTE, CROWN],
        play=play,
        most_stops=lambda rules: (SEATS - FINALISTS + 1) * (1 + SEATS * rules.speeches),
        strategies={"heuristic": heuristic},
    )
]
