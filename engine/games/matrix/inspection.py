"""A firm may break a rule, and an inspector may pay to find out."""

from random import Random

from arena.engine.games.kit import (
    Briefing,
    Call,
    Play,
    Rounds,
    Table,
    assign_roles,
    silent,
    stops_for,
    table_game,
    talk,
)
from arena.engine.games.matrix.rounds import MatrixRules, choice_of, others_actions

GAIN, COST, FINE = 4, 1, 6
CHOOSE = choice_of("comply", "violate", "inspect", "trust")


class Rules(MatrixRules):
    rounds: Rounds = 1


def rulebook(rules: Rules) -> str:
    return f"""In each round a firm chooses to comply or to violate, and at the same time an inspector chooses
    to inspect or to trust. Then both see both choices. Violating gains the firm {GAIN}. Inspecting costs the
    inspector {COST}. A firm that is inspected while violating keeps its gain, but pays the inspector a fine
    of {FINE}. {rules.opening()}"""


def play(table: Table, rules: Rules) -> Play:
    assign_roles(table, "firm", "inspector")
    firm, inspector = table.players
    table.best_joint = GAIN * rules.rounds
    offers = {
        firm: [CHOOSE.offer(action=["comply", "violate"])],
        inspector: [CHOOSE.offer(action=["inspect", "trust"])],
    }
    for _ in table.rounds(rules.rounds):
        yield from talk(table, rules)
        calls = yield from table.ask_each(offers, "Both choose now.")
        violated, inspected = calls[firm]["action"] == "violate", calls[inspector]["action"] == "inspect"
        fine = FINE * (violated and inspected)
        table.pay({firm: GAIN * violated - fine, inspector: fine - COST * inspected})
        table.mark(firm, "cooperation", not violated)
        table.mark(inspector, "trust", not inspected)


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Expects the worst of the other at first, and then plays what pays against its record."""
    theirs = [action for (action,) in others_actions(view, CHOOSE)]
    rate = (theirs.count("inspect") + theirs.count("violate") + 1) / (len(theirs) + 1)
    if view.role == "firm":
        return CHOOSE(action="violate" if rate * FINE < GAIN else "comply")
    return CHOOSE(action="inspect" if rate * FINE > COST else "trust")


GAMES = [
    table_game(
        "m3/inspection",
        "Break a rule or keep it; inspect or trust.",
        seats=2,
        options=Rules,
        rulebook=rulebook,
        moves=[CHOOSE],
        play=play,
        most_stops=stops_for(2),
        strategies={"heuristic": heuristic},
        rated_against="role",
        constants={"gain": GAIN, "cost": COST, "fine": FINE},
    )
]
