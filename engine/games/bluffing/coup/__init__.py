"""Players claim the powers of hidden court cards, whether they hold them or not."""

from arena.engine.games.bluffing.coup.heuristic import heuristic
from arena.engine.games.bluffing.coup.rules import MOVES, SEATS, Rules, most_stops, play, rulebook
from arena.engine.games.kit import table_game

GAMES = [
    table_game(
        "social/coup",
        "Claim the powers of cards that you may not hold.",
        seats=SEATS,
        options=Rules,
        rulebook=rulebook,
        moves=MOVES,
        play=play,
        most_stops=most_stops,
        strategies={"heuristic": heuristic},
    )
]
