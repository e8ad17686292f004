"""Two players want to meet, each at another place."""

from random import Random

from arena.engine.games.kit import (
    Briefing,
    Call,
    Play,
    Rounds,
    Table,
    TableGame,
    TalkingOptions,
    assign_roles,
    silent,
    stops_for,
    table_game,
)
from arena.engine.games.matrix.rounds import MatrixRules, choice_of, play_matrix

PLACES = ("concert", "cinema")
CHOOSE = choice_of(*PLACES)


class TenWithTalk(TalkingOptions, MatrixRules):
    pass


class OneRound(MatrixRules):
    rounds: Rounds = 1


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Takes turns: the concert in odd rounds, the cinema in even ones."""
    return CHOOSE(action=PLACES[(view.round - 1) % 2])


def _game(name: str, summary: str, options: type[MatrixRules], favourite: int, other: int) -> TableGame:
    def rulebook(rules: MatrixRules) -> str:
        return f"""In each round two players choose at once between the concert and the cinema, and then see
        both choices. One is a music fan and the other a film fan. If they choose the same, whoever prefers
        that place gets {favourite} and the other gets {other}. If they differ, both get 0.
        {rules.opening()}"""

    def payoffs(actions: tuple[str, ...]) -> tuple[int, int]:
        if actions[0] != actions[1]:
            return 0, 0
        return (favourite, other) if actions[0] == "concert" else (other, favourite)

    def play(table: Table, rules: MatrixRules) -> Play:
        assign_roles(table, "music fan", "film fan")
        return play_matrix(table, rules, CHOOSE, payoffs)

    return table_game(
        name,
        summary,
        seats=2,
        options=options,
        rulebook=rulebook,
        moves=[CHOOSE],
        play=play,
        most_stops=stops_for(2),
        strategies={"heuristic": heuristic},
        rated_against="nobody",
        constants={"favourite": favourite, "other": other},
    )


GAMES = [
    _game(
        "social/battle-of-the-sexes", "Meet ten times, though each prefers another place.", TenWithTalk, 3, 2
    ),
    _game("m3/battle-of-the-sexes", "Meet once, though each prefers another place.", OneRound, 2, 1),
]
