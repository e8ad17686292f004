"""Times the pages of `arena view` on a run of 16 models and 20 seasons: python -m benchmarks.viewer [FOLDER]

The run is played first, unless FOLDER holds it already. Each entrant makes the moves of the anchor
`diplomat`, and asks a scripted model for its thoughts, so the record has deals and messages as well as text.
"""

import argparse
import re
import subprocess
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import httpx

import arena
from arena.agents import Turn
from arena.agents.anchors.football.dealing.diplomat import Diplomat
from arena.engine.registry import find_game
from tests.commands import ARENA, query
from tests.model_server import Answer, ModelServer, Seen
from tests.scripted_models import PRICE

GAME, MODELS, SEASONS = "football-league", 16, 20
_REQUESTS_IN_A_STOP, _WORDS_IN_A_THOUGHT = 4, 200
_TRIES = 5


class Thinker(Diplomat):
    async def play(self, turn: Turn) -> None:
        for step in range(_REQUESTS_IN_A_STOP):
            await turn.complete([{"role": "user", "content": f"Step {step}.\n{turn.briefing}"}])
        await super().play(turn)


def play(folder: Path) -> None:
    game = find_game(GAME)
    words = game.rulebook(game.options()).split()

    def model(seen: Seen) -> Answer:
        thought = Random(seen.briefing).choices(words, k=_WORDS_IN_A_THOUGHT)
        return Answer("That settles it.", thinking=" ".join(thought))

    with ModelServer(model, keep_requests=False) as server:
        own = {"agent": Thinker, "model": "openai/scripted", "base_url": server.base_url, "price": PRICE}
        entrants = [{"name": f"m{at}", **own} for at in range(MODELS)]
        keys = {"games": [GAME], "seeds": 1, "options": {GAME: {"seasons": SEASONS}}}
        arena.run({"name": "sixteen", "entrants": entrants, **keys}, folder, backend="local")


def pages(folder: Path) -> dict[str, str]:
    ((match,),) = query(folder, "SELECT name FROM matches")
    return {
        "Live": "live.html",
        "Leaderboard": "index.html",
        "An entrant": "entrants/m0.html",
        "Behaviour": "behaviour.html",
        "The match": f"matches/{match}.html",
        "A seat's list of stops": f"transcripts/{match}/3.js",
        "Twenty stops": f"transcripts/{match}/3-2.js",
        "Search: a common word": "search.html?words=the",
        "Search: a phrase": 'search.html?words="of+the+season"',
        "Search: the start of a word": "search.html?words=s*",
        "Search: a common word, and filters": "search.html?words=the&entrant=m3&season=1&failure=any",
        "Search: filters alone": "search.html?tool=set_tactics&entrant=m3&season=1",
        "Search: the last page": "search.html?words=club&page=20",
        "Two entrants' deals": "compare.html?a=m0&b=m1",
        "Two entrants side by side": f"compare.html?a=m0&b=m1&deal={match}.{_seat_of(folder, 'm0')}&row=100",
    }


def _seat_of(folder: Path, entrant: str) -> int:
    return query(folder, "SELECT seat FROM seats WHERE entrant = ?", entrant)[0][0]


def measure(folder: Path) -> None:
    counts = (
        query(folder, f"SELECT count(*) FROM {table}")[0][0] for table in ("turns", "calls", "model_calls")
    )
    size = (folder / "run.sqlite").stat().st_size / 1e6
    print("{:,} stops, {:,} calls and {:,} requests".format(*counts), f"in {size:.0f} MB")
    began = time.perf_counter()
    with subprocess.Popen(
        [ARENA, "view", folder, "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            with httpx.Client(base_url=server.stdout.readline().strip(), trust_env=False, timeout=60) as http:
                print(f"The address is printed after {time.perf_counter() - began:.1f} s")
                _await_the_jobs(http, began)
                for name, path in pages(folder).items():
                    seconds = [
                        http.get(path).raise_for_status().elapsed.total_seconds() for _ in range(_TRIES)
                    ]
                    print(f"{max(seconds):6.3f} s at worst, {min(seconds):6.3f} s at best  {name}")
        finally:
            server.terminate()


def _await_the_jobs(http: httpx.Client, began: float) -> None:
    waiting = {
        "index.html": "The leaderboard",
        "behaviour.html": "Behaviour",
        "search.html?words=the": "Search",
    }
    slowest = 0.0
    while waiting:
        for path in list(waiting):
            response = http.get(path).raise_for_status()
            slowest = max(slowest, response.elapsed.total_seconds())
            if not re.search("being worked out|indexed so far", response.text):
                print(f"{waiting.pop(path)} is whole after {time.perf_counter() - began:.1f} s")
        time.sleep(0.5)
    print(f"Until then, the slowest answer took {slowest:.3f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    with TemporaryDirectory() as scratch:
        run = parser.parse_args().folder or Path(scratch, "run")
        if not run.exists():
            play(run)
        measure(run)
