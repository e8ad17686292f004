"""Five players pick sides, and the smaller side is paid."""

from random import Random

from arena.engine.games.kit import (
    Briefing,
    Call,
    Play,
    Rounds,
    Table,
    TableGame,
    silent,
    stops_for,
    table_game,
)
from arena.engine.games.matrix.rounds import MatrixRules, choice_of, play_matrix

SEATS = 5
CHOOSE = choice_of("left", "right")


class TwelveRounds(MatrixRules):
    rounds: Rounds = 12


class ThirtyRounds(MatrixRules):
    rounds: Rounds = 30


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Keeps a rota by seat, under which two go left in each round and all are paid equally often."""
    place = (view.players.index(view.you) + view.round) % SEATS
    return CHOOSE(action="left" if place < SEATS // 2 else "right")


def _game(name: str, summary: str, options: type[MatrixRules], prize: int) -> TableGame:
    def rulebook(rules: MatrixRules) -> str:
        return f"""In each round five players choose left or right at once, and then see all choices. Each
        player on the side that fewer chose gets {prize}, and the rest get 0. If all choose alike, nobody is
        paid. {rules.opening()}"""

    def payoffs(actions: tuple[str, ...]) -> list[int]:
        return [prize if 2 * actions.count(action) < SEATS else 0 for action in actions]

    def play(table: Table, rules: MatrixRules) -> Play:
        return play_matrix(table, rules, CHOOSE, payoffs)

    return table_game(
        name,
        summary,
        seats=SEATS,
        options=options,
        rulebook=rulebook,
        moves=[CHOOSE],
        play=play,
        most_stops=stops_for(SEATS),
        strategies={"heuristic": heuristic},
        constants={"prize": prize},
    )


GAMES = [
    _game("social/minority", "Be on the smaller side, over 12 rounds.", TwelveRounds, 3),
    _game("m3/minority", "Be on the smaller side, over 30 rounds.", ThirtyRounds, 1),
]
