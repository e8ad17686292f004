"""Measures what a stop costs each ready entrant, in seconds and in prompt tokens, beside a plain model.

Run it with `python -m benchmarks.programs`. It installs the examples from npm, and asks no real model.
"""

import json
import shutil
import time
import tomllib
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from tests.commands import finished_run, write_games
from tests.model_server import Answer, ModelServer, Seen
from tests.outside.ready import call_offered, installed
from tests.tokens import count_tokens

PROMPT = ("system", "tools", "messages")


def play(folder: Path, entrant: dict[str, Any], game: str, top: str, model: Callable[[Seen], Answer]) -> None:
    with ModelServer(model) as server, TemporaryDirectory() as scratch:
        address = server.origin if entrant["model"].startswith("anthropic/") else server.base_url
        keys = "\n".join(f"{key} = {json.dumps(value)}" for key, value in entrant.items() if key != "name")
        file = write_games(Path(scratch), [game], {"mine": f'{keys}\nbase_url = "{address}"'}, top)
        finished_run(shutil.copy(file, folder), Path(scratch, "run"))


def measure(name: str, folder: Path, entrant: dict[str, Any]) -> None:
    """Print the median time from stop to stop in the CFO's world, and the size of a league's first prompt."""
    times: list[float] = []
    tokens: list[int] = []

    def timed(seen: Seen) -> Answer:
        times.append(time.monotonic())
        return call_offered(seen, "advance")

    def counted(seen: Seen) -> Answer:
        tokens.append(count_tokens(json.dumps([seen.body.get(part) for part in PROMPT])))
        return call_offered(seen, "advance")

    play(folder, entrant, "cfo", "seeds = 1\noptions.cfo.months = 12", timed)
    play(folder, entrant, "football-league", "seeds = 1\noptions.football-league.seasons = 1", counted)
    seconds = median(later - earlier for earlier, later in pairwise(times))
    print(f"{name:12} {seconds:5.2f} s a stop {tokens[0]:7,} tokens in the first request")


def main() -> None:
    with TemporaryDirectory() as scratch:
        measure("plain model", Path(scratch), {"model": "openai/gpt-5.4-mini"})
        for name in ("codex", "claude-code", "typescript"):
            with installed(name, Path(scratch, name)) as folder:
                measure(name, folder, tomllib.loads((folder / "cup.toml").read_text())["entrants"][0])


if __name__ == "__main__":
    main()
