"""Chicken, and hawk-dove, which is the same standoff with other names and stakes."""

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

_CRASHES_BORNE = 3


class Stakes(NamedTuple):
    bold: str
    meek: str
    both_meek: int
    bold_alone: int
    meek_alone: int
    both_bold: int

    def payoffs(self, actions: tuple[str, ...]) -> list[int]:
        if actions[0] == actions[1]:
            return [self.both_bold if actions[0] == self.bold else self.both_meek] * 2
        return [self.bold_alone if action == self.bold else self.meek_alone for action in actions]


class OneRound(MatrixRules):
    rounds: Rounds = 1


def _game(name: str, summary: str, options: type[MatrixRules], stakes: Stakes) -> TableGame:
    bold, meek = stakes.bold, stakes.meek
    choose = choice_of(meek, bold)

    def rulebook(rules: MatrixRules) -> str:
        return f"""In each round two players choose {meek} or {bold} at once, and then see both choices. If
        both choose {meek}, each gets {stakes.both_meek}. If both choose {bold}, each gets {stakes.both_bold}.
        Otherwise {bold} gets {stakes.bold_alone} and {meek} gets {stakes.meek_alone}. {rules.opening()}"""

    def play(table: Table, rules: MatrixRules) -> Play:
        return play_matrix(table, rules, choose, stakes.payoffs, cooperative=meek)

    @silent
    def heuristic(view: Briefing, rng: Random) -> Call:
        """Holds its line, unless the other has held its own three times running."""
        unyielding = others_actions(view, choose)[-_CRASHES_BORNE:] == [[bold]] * _CRASHES_BORNE
        return choose(action=meek if unyielding else bold)

    return table_game(
        name,
        summary,
        seats=2,
        options=options,
        rulebook=rulebook,
        moves=[choose],
        play=play,
        most_stops=stops_for(2),
        strategies={"heuristic": heuristic, **classics(choose, meek, bold)},
        constants=stakes._asdict(),
    )


GAMES = [
    _game(
        "social/chicken",
        "Swerve, or drive straight and risk the crash.",
        MatrixRules,
        Stakes("straight", "swerve", 3, 5, 1, 0),
    ),
    _game(
        "m3/hawk-dove",
        "Share a prize, or risk a fight for it.",
        OneRound,
        Stakes("hawk", "dove", 2, 4, 0, -2),
    ),
]
