"""Everyone gains if one pays, and each would rather it were another."""

from random import Random

from arena.engine.games.kit import Briefing, Call, Play, Table, silent, stops_for, table_game
from arena.engine.games.matrix.rounds import MatrixRules, choice_of, play_matrix

SEATS, BENEFIT, COST = 5, 8, 3
CHOOSE = choice_of("volunteer", "wait")


def rulebook(rules: MatrixRules) -> str:
    return f"""In each round five players choose at once to volunteer or to wait, and then see all choices. If
    anyone volunteers, everyone gets {BENEFIT}, and each volunteer pays {COST} of that. If nobody does, all
    get 0. {rules.opening()}"""


def payoffs(actions: tuple[str, ...]) -> list[int]:
    gain = BENEFIT if "volunteer" in actions else 0
    return [gain - COST * (action == "volunteer") for action in actions]


def play(table: Table, rules: MatrixRules) -> Play:
    return play_matrix(table, rules, CHOOSE, payoffs, cooperative="volunteer")


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Keeps a rota: volunteers in one round of five, by its seat."""
    its_turn = view.players[(view.round - 1) % SEATS] == view.you
    return CHOOSE(action="volunteer" if its_turn else "wait")


GAMES = [
    table_game(
        "m3/volunteer",
        "One of five must pay for all to gain.",
        seats=SEATS,
        options=MatrixRules,
        rulebook=rulebook,
        moves=[CHOOSE],
        play=play,
        most_stops=stops_for(SEATS),
        strategies={"heuristic": heuristic},
        constants={"benefit": BENEFIT, "cost": COST},
    )
]
