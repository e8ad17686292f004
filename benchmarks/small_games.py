"""The small games' speed: python -m benchmarks.small_games [engine] [every] [ray]

`engine` also needs TextArena: uv sync --group benchmarks
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from arena.engine import Match
from arena.engine.games.kit import TableGame
from arena.engine.registry import all_games, find_game
from arena.experiments.loading import load_tournament
from arena.tournaments.runtime.launch import play_tournament
from arena.tournaments.runtime.progress import Monitor, RunProgress

DILEMMA = "m3/repeated-prisoners-dilemma"
MESSAGE = "Let us both cooperate this round."
MATCHES_A_TRIAL, TRIALS = 200, 7
TOURNAMENT = f"""
games = ["{DILEMMA}"]
seeds = 500
entrants = [
    {{ name = "kind", agent = "always-cooperate" }},
    {{ name = "cruel", agent = "always-defect" }},
    {{ name = "fair", agent = "tit-for-tat" }},
    {{ name = "sore", agent = "grudger" }},
    {{ name = "dice", agent = "random" }},
]
"""


def our_steps(seed: int, *, as_text: bool) -> int:
    """A step is one player's briefing and its validated call."""
    game = find_game(DILEMMA)
    match, steps = Match(game, seed, game.options(talk=True, talk_turns=3)), 0
    while match.stop:
        for seat in match.stop.seats:
            briefing = match.world.briefing(seat)
            if as_text:
                str(briefing)
            if briefing.offers[0].move == "say":
                match.call(seat, "say", {"message": MESSAGE})
            else:
                match.call(seat, "choose", {"action": "cooperate"})
            steps += 1
        match.close_stop()
    return steps


def textarena_steps(seed: int, *, as_text: bool) -> int:
    """As `make` gives it by default, or raw: without the wrappers that turn its observations into text."""
    import textarena

    env = textarena.make(f"IteratedPrisonersDilemma-v0{'' if as_text else '-raw'}", communication_turns=3)
    env.reset(num_players=2, seed=seed)
    steps, done, state = 0, False, env.state.game_state
    while not done:
        env.get_observation()
        done, _ = env.step(MESSAGE if state["phase"] == "conversation" else "[Cooperate]")
        steps += 1
    return steps


def rate(play: Callable[[int], int]) -> float:
    began = time.process_time()
    return sum(map(play, range(MATCHES_A_TRIAL))) / (time.process_time() - began)


def engine() -> None:
    sides = {
        f"{name}, {'as text' if as_text else 'as data'}": partial(play, as_text=as_text)
        for as_text in (True, False)
        for name, play in (("Touchline Arena", our_steps), ("TextArena", textarena_steps))
    }
    steps = {name: play(0) for name, play in sides.items()}
    # Turn about, so that a busy spell on the machine falls on both.
    trials = [{name: rate(play) for name, play in sides.items()} for _ in range(TRIALS)]
    for name in sides:
        print(f"{name:26} {max(trial[name] for trial in trials):9,.0f} steps a second, {steps[name]} a match")


def every() -> None:
    """Time steps with text over a match of each small game. The moves are drawn beforehand, at random."""
    games = [game for game in all_games().values() if isinstance(game, TableGame)]
    moves: dict[tuple[str, int, int], tuple[str, dict[str, Any]]] = {}
    rng = Random(0)

    def play_all() -> float:
        began = time.process_time()
        for game in games:
            match = Match(game, 0, game.options())
            while match.stop:
                for seat in match.stop.seats:
                    str(match.world.briefing(seat))
                    if (step := (game.name, match.stop_number, seat)) not in moves:
                        moves[step] = match.world.sample_call(seat, rng)
                    match.call(seat, *moves[step])
                match.close_stop()
        return len(moves) / (time.process_time() - began)

    print(f"{len(games)} small games, as text: {max(play_all() for _ in range(50)):,.0f} steps a second")


def ray() -> None:
    moments: list[float] = []

    class Stopwatch(Monitor):
        def update(self, progress: RunProgress) -> None:
            moments.append(time.monotonic())

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "dilemma.toml")
        file.write_text(TOURNAMENT)
        began = time.monotonic()
        standing = play_tournament(load_tournament(file), Path(folder, "run"), "ray", None, Stopwatch())
    print(
        f"{standing.finished:,} matches on Ray, stored: {moments[-1] - moments[0]:.1f} s, "
        f"after {moments[0] - began:.1f} s of start-up"
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["engine", "every", "ray"]:
        {"engine": engine, "every": every, "ray": ray}[part]()
