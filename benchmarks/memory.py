"""The speed of retrieval and of analysis: python -m benchmarks.memory"""

import asyncio
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from arena.agents import Moment
from arena.agents.memory.base import fitting, render
from arena.agents.memory.items import Store
from arena.agents.memory.modes import Hybrid, Vector
from arena.engine import Gist
from tests.commands import ARENA, run_here, write_tournament

ITEMS, WIDTH, TOKENS = 10_000, 384, 1_500
TEXT = (
    "1 Oct, review: position 7 with 9 points, board confidence 58, cash 12000; set_lineup(player_ids=[1,2,3])"
)
SCRIBE = """
from arena.agents.anchors.football.heuristic import Heuristic

class Scribe(Heuristic):
    async def play(self, turn):
        await turn.call("append_note", text=f"At stop {turn.stop} the cash was {turn.briefing.cash}.")
        await super().play(turn)
"""


async def retrieval() -> None:
    """From the queries' vectors to the prompt's text, with eight queries."""
    rng = np.random.default_rng(1)

    async def embed(texts):
        vectors = rng.normal(size=(len(texts), WIDTH)).astype(np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    store = Store()
    for number in range(ITEMS):
        store.open(number, embed)
        store.keep("episode" if number % 3 else "note", TEXT, 1 + number // 500, number, 0.3)
    await store.index()
    now = Moment(20, ITEMS, Gist("", news=tuple("abcdefgh")), None)
    for memory in (Vector(store, TOKENS), Hybrid(store, TOKENS)):
        seconds = []
        for _ in range(100):
            began = time.perf_counter()
            render(fitting(await memory.recall(now), TOKENS))
            seconds.append(time.perf_counter() - began)
        print(
            f"{type(memory).__name__}, {ITEMS:,} items: {1000 * median(seconds):.1f} ms, at worst "
            f"{1000 * max(seconds):.1f}"
        )


def analysis() -> None:
    """Hosted seats, since every one of their calls and notes is on record."""
    with tempfile.TemporaryDirectory() as folder:
        entrants = {f"m{number}": 'agent = "agents.py:Scribe"\nmemory = "archive"' for number in range(16)}
        run_here(write_tournament(Path(folder), entrants, seasons=20, agents=SCRIBE), Path(folder, "run"))
        began = time.perf_counter()
        subprocess.run([ARENA, "analyze", Path(folder, "run")], check=True, capture_output=True)
        print(
            f"arena analyze, 16 seats and 20 seasons, start-up included: {time.perf_counter() - began:.1f} s"
        )


if __name__ == "__main__":
    asyncio.run(retrieval())
    analysis()
