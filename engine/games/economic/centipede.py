"""A pot grows for as long as both players pass it on."""

from random import Random

from arena.engine.games.kit import (
    Briefing,
    Call,
    Move,
    Play,
    Rounds,
    Step,
    Table,
    TalkingOptions,
    counted,
    silent,
    table_game,
    talk,
)

# For the first mover and the second.
TAKINGS = ((2, 0), (1, 4), (6, 2), (5, 10), (14, 8), (13, 24))
AT_THE_END = (24, 16)
CHOOSE = Move("choose", "Take the pot and end the round, or pass it on.", action=("take", "pass"))


class Rules(TalkingOptions):
    rounds: Rounds = 4


def rulebook(rules: Rules) -> str:
    steps = "; ".join(f"{first}/{second} at step {step}" for step, (first, second) in enumerate(TAKINGS, 1))
    return f"""In each round two players take turns, for up to six steps, to take the pot or to pass. Taking
    ends the round, and pays the first mover/the second mover: {steps}. If all six pass, it pays
    {AT_THE_END[0]}/{AT_THE_END[1]}. The players take turns to move first. Your score is your sum over
    {counted(rules.rounds, "round")}."""


def play(table: Table, rules: Rules) -> Play:
    table.best_joint = rules.rounds * sum(AT_THE_END)
    for number in table.rounds(rules.rounds):
        movers = table.players if number % 2 else table.players[::-1]
        table.announce("order", f"{movers[0]} moves first.", first=movers[0])
        yield from talk(table, rules)
        table.pay(dict(zip(movers, (yield from _pass_the_pot(table, movers)), strict=True)))


def _pass_the_pot(table: Table, movers: tuple[str, ...]) -> Step[tuple[int, int]]:
    for step, takings in enumerate(TAKINGS):
        mover, own, other = movers[step % 2], takings[step % 2], takings[1 - step % 2]
        prompt = f"Step {step + 1}: taking now pays you {own} and the other {other}."
        call = yield from table.ask(mover, prompt, CHOOSE.offer())
        table.mark(mover, "cooperation", call["action"] == "pass")
        if call["action"] == "take":
            return takings
    return AT_THE_END


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Passes, until the other has taken a pot in two rounds. Then it takes at its second chance."""
    takes = sum(made.arguments["action"] == "take" for made in view.moves(CHOOSE, by=view.others[0]))
    has_passed = any(made.round == view.round for made in view.moves(CHOOSE, by=view.you))
    return CHOOSE(action="take" if takes > 1 and has_passed else "pass")


GAMES = [
    table_game(
        "social/centipede",
        "Take a growing pot, or trust the other with it.",
        seats=2,
        options=Rules,
        rulebook=rulebook,
        moves=[CHOOSE],
        play=play,
        most_stops=lambda rules: rules.rounds * (len(TAKINGS) + 2 * rules.speeches),
        strategies={"heuristic": heuristic},
        rated_against="nobody",
        constants={"takings": TAKINGS, "end": AT_THE_END},
    )
]
