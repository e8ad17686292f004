"""How `heuristic` fares against `random` in each small game: python -m benchmarks.game_ladder [SEEDS]"""

import sys
import tempfile
from pathlib import Path

import arena
from arena.ratings import report

TOURNAMENT = """
games = ["social/*", "m3/*", "extra/*"]
seeds = {seeds}
entrants = [{{ name = "heuristic", agent = "heuristic" }}, {{ name = "random", agent = "random" }}]
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        file, run = Path(folder, "ladder.toml"), Path(folder, "run")
        file.write_text(TOURNAMENT.format(seeds=sys.argv[1] if sys.argv[1:] else 200))
        arena.run(file, run)
        ratings = report(run, by="game", anchor="random").ratings.query("entrant == 'heuristic'")
    for row in ratings.itertuples():
        verdict = "not clear" if row.low <= 1000 else ""
        print(f"{row.game:32} won {row.win_rate:4.0%}  Elo over random {row.elo - 1000:+5.0f}  {verdict}")
