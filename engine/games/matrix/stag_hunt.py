"""A stag takes everyone. A hare is safe."""

from random import Random
from typing import NamedTuple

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
from arena.engine.games.matrix.rounds import (
    MatrixRules,
    choice_of,
    classics,
    others_actions,
    play_matrix,
)

CHOOSE = choice_of("stag", "hare")
_ROUNDS_OF_HOPE = 2


class Hunt(NamedTuple):
    hunters: int
    stag: int
    hare: int
    # For a hare taken while someone else waits for the stag.
    lone_hare: int

    def payoffs(self, actions: tuple[str, ...]) -> list[int]:
        if "hare" not in actions:
            return [self.stag] * self.hunters
        hare = self.lone_hare if "stag" in actions else self.hare
        return [hare if action == "hare" else 0 for action in actions]


class OneRound(MatrixRules):
    rounds: Rounds = 1


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Hunts the stag twice on trust, and then for as long as all the others do."""
    earlier = others_actions(view, CHOOSE)
    return CHOOSE(action="stag" if len(earlier) < _ROUNDS_OF_HOPE or "hare" not in earlier[-1] else "hare")


def _game(name: str, summary: str, options: type[MatrixRules], hunt: Hunt) -> TableGame:
    def rulebook(rules: MatrixRules) -> str:
        bonus = f", or {hunt.lone_hare} if another chose the stag" if hunt.lone_hare != hunt.hare else ""
        return f"""In each round {hunt.hunters} hunters choose stag or hare at once, and then see all choices.
        The stag gives each {hunt.stag} if every hunter chose it, and 0 otherwise. A hare gives its hunter
        {hunt.hare}{bonus}. {rules.opening()}"""

    def play(table: Table, rules: MatrixRules) -> Play:
        return play_matrix(table, rules, CHOOSE, hunt.payoffs, cooperative="stag")

    return table_game(
        name,
        summary,
        seats=hunt.hunters,
        options=options,
        rulebook=rulebook,
        moves=[CHOOSE],
        play=play,
        most_stops=stops_for(hunt.hunters),
        strategies={"heuristic": heuristic, **classics(CHOOSE, "stag", "hare")},
        rated_against="nobody",
        constants=hunt._asdict(),
    )


GAMES = [
    _game("social/stag-hunt", "Four hunters need each other for the stag.", MatrixRules, Hunt(4, 5, 2, 2)),
    _game("m3/stag-hunt", "Two hunters need each other for the stag, once.", OneRound, Hunt(2, 4, 2, 3)),
]
