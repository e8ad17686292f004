"""Does a review find a planted blunder, and spare a clean manager? python -m benchmarks.reviews GAME"""

import argparse
import tempfile
import time
from pathlib import Path

import arena
from arena.tournaments.runtime.ray.start import ray_session
from benchmarks.blunderers import MARK

TOURNAMENT = """
games = ["{game}"]
seeds = [{seed}]
{options}
entrants = [{{ name = "it", agent = "{agents}:Blunderer", params = {{ kind = "{kind}", when = {when} }} }}]
"""


def trial(game: str, kind: str, seed: int, seasons: int, folder: Path) -> bool | None:
    """Whether the blunder is among the top three, or for a clean manager, whether it is accused.

    None if the manager never came to make its blunder.
    """
    is_football = game.startswith("football")
    options = f"options.{game}.seasons = {seasons}" * is_football
    when = 2 + seed % (seasons - 2) if is_football else 12 + seed * 17 % 72
    file, run = folder / "cup.toml", folder / f"{kind}-{seed}"
    agents = Path(__file__).with_name("blunderers.py")
    file.write_text(
        TOURNAMENT.format(game=game, seed=seed, options=options, agents=agents, kind=kind, when=when)
    )
    arena.run(file, run, backend="local")
    planted = set(
        arena.export(run, "memory").query(f"action == 'write' and text == {MARK!r}")["stop"].tolist()
    )
    if kind and not planted:
        return None
    began = time.monotonic()
    stops = arena.review(run, game)["stops"]
    top = [f"{row.stop}: {row.points_lost:.3g}{'!' * row.clear}" for row in stops.head(3).itertuples()]
    print(
        f"  {kind or 'clean':9}{seed}  {time.monotonic() - began:4.0f} s  planted {sorted(planted)}  {top}",
        flush=True,
    )
    return bool(planted & set(stops["stop"][:3]) if kind else stops["clear"].any())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=5001)
    parser.add_argument("--seasons", type=int, default=20)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ray_session(None):
        for kind in ("release", "contract", "") if asked.game.startswith("football") else ("funding", ""):
            seeds = range(asked.first_seed, asked.first_seed + asked.seeds)
            trials = [trial(asked.game, kind, seed, asked.seasons, Path(folder)) for seed in seeds]
            known = [each for each in trials if each is not None]
            print(f"{kind or 'clean'}: {'found' if kind else 'accused'} in {sum(known)} of {len(known)}")
