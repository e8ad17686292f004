"""Two pigs share a box, with a lever at one end and a trough at the other."""

from random import Random

from arena.engine.games.kit import (
    Briefing,
    Call,
    Move,
    Play,
    Rounds,
    Table,
    TalkOptions,
    assign_roles,
    silent,
    stops_for,
    table_game,
    talk,
)

CHOOSE = Move("choose", "Press the lever, or wait by the trough.", action=("press", "wait"))
# The big pig's action and the small one's, and then what each gets.
PAYOFFS = {
    ("press", "press"): (5, 1),
    ("press", "wait"): (4, 4),
    ("wait", "press"): (9, -1),
    ("wait", "wait"): (0, 0),
}


class Rules(TalkOptions):
    rounds: Rounds = 5


def rulebook(rules: Rules) -> str:
    return f"""A big pig and a small pig choose at once to press a lever or to wait. If both press, the big
    one gets 5 and the small one 1. If only the big one presses, each gets 4. If only the small one does, the
    big one gets 9 and the small one -1. If both wait, both get 0. Rounds: {rules.rounds}. Your score is your
    sum."""


def play(table: Table, rules: Rules) -> Play:
    assign_roles(table, "big pig", "small pig")
    big, small = table.players
    for _ in table.rounds(rules.rounds):
        yield from talk(table, rules)
        calls = yield from table.ask_all(table.players, "Both choose now.", CHOOSE.offer())
        for_big, for_small = PAYOFFS[calls[big]["action"], calls[small]["action"]]
        table.pay({big: for_big, small: for_small})
        for pig, call in calls.items():
            table.mark(pig, "cooperation", call["action"] == "press")


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """The small pig does best to wait whatever happens, so the big one presses."""
    return CHOOSE(action="press" if view.role == "big pig" else "wait")


BOXED_PIGS = table_game(
    "extra/boxed-pigs",
    "The weaker pig gains by waiting for the stronger to work.",
    seats=2,
    options=Rules,
    rulebook=rulebook,
    moves=[CHOOSE],
    play=play,
    most_stops=stops_for(2),
    strategies={"heuristic": heuristic},
    rated_against="role",
)
GAMES = [BOXED_PIGS]
