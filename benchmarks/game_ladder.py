"""Each small game's anchors against the next below: python -m benchmarks.game_ladder [SEEDS [ANCHOR]]"""

import sys
import tempfile

import arena
from arena.agents.anchors.strong import STRATEGIES
from arena.ratings import report

STEPS = {"heuristic": ("random", ["social/*", "m3/*", "extra/*"]), "strong": ("heuristic", list(STRATEGIES))}


def measure(better: str, seeds: int) -> None:
    worse, games = STEPS[better]
    entrants = [{"name": name, "agent": name} for name in (better, worse)]
    with tempfile.TemporaryDirectory() as run:
        arena.run({"games": games, "seeds": seeds, "entrants": entrants}, run, backend="local")
        ratings = report(run, by="game", anchor=worse).ratings
    for row in ratings[ratings["entrant"] == better].itertuples():
        verdict = "not clear" if row.low <= 1000 else ""
        print(f"{row.game:32} won {row.win_rate:4.0%}  Elo over {worse} {row.elo - 1000:+5.0f}  {verdict}")


if __name__ == "__main__":
    for anchor in sys.argv[2:] or STEPS:
        measure(anchor, int(sys.argv[1]) if sys.argv[1:] else 200)
