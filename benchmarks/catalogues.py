"""Holds a library's games to the conformance checks, and writes the list of those that are offered.

    python -m benchmarks.catalogues open-spiel textarena

Some of TextArena's games download word lists as they are imported. They are told by their source, and are
never imported.
"""

import multiprocessing
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Any

import tomlkit

from arena.conformance import check_game, final_hash
from arena.engine import Game, Match
from arena.libraries.vetted import OPEN_SPIEL, TEXTARENA, Vetted
from arena.tournaments.referee.trial import play_trial

SEEDS, TRIALS, SECONDS, LONGEST_BRIEFING = (1, 2), 10, 60, 20_000
# A game's seats, or why it is left out.
Finding = int | str


def open_spiel() -> Iterator[tuple[str, Finding]]:
    import pyspiel

    for kind in sorted(pyspiel.registered_games(), key=lambda kind: kind.short_name):
        name = kind.short_name
        if not kind.default_loadable:
            yield name, "It needs a file, another game or other parameters to load."
        elif kind.dynamics == kind.Dynamics.MEAN_FIELD:
            yield name, "It is a mean-field game, with a population in place of seats."
        elif kind.chance_mode == kind.ChanceMode.SAMPLED_STOCHASTIC:
            yield name, "It draws its own chance, which can't come from our streams."
        elif name == "quoridor":
            yield name, "OpenSpiel warns that it has known faults."
        else:
            yield name, pyspiel.load_game(name).num_players()


def textarena() -> Iterator[tuple[str, Finding]]:
    from textarena.envs.registration import ENV_REGISTRY

    for name, spec in sorted(ENV_REGISTRY.items()):
        if name.endswith(("-raw", "-train")):
            continue
        path = (
            Path(str(files("textarena"))).parent
            / f"{spec.entry_point.partition(':')[0].replace('.', '/')}.py"
        )
        source = path.read_text() if path.exists() else ""
        if re.search("OpenRouter", source):
            yield name, "It calls a model."
        elif re.search("nltk|EnglishDictionary", source):
            yield name, "It downloads a word list."
        else:
            yield name, in_a_child(seats_of, name)


def seats_of(name: str) -> Finding:
    """Two if it takes two, and otherwise the fewest."""
    for seats in (2, 1, *range(3, 9)):
        game = TEXTARENA.unvetted(f"textarena/{name}", seats)
        try:
            Match(game, 1, game.options())
        except (AssertionError, ValueError):
            continue
        return seats
    return "It can't be dealt for any number of players from 1 to 8."


def check(catalogue: Vetted, name: str, seats: int) -> Finding:
    game = catalogue.unvetted(f"{catalogue.prefix}/{name}", seats)
    if catalogue == OPEN_SPIEL and (longest := longest_briefing(game)) > LONGEST_BRIEFING:
        return f"A briefing with its legal moves takes {longest:,} characters."
    for seed in range(TRIALS):
        trial = play_trial(game, seed, {}, [])
        if any(outcome.status != "completed" for outcome in trial.outcomes):
            return f"Under random moves: {trial.events[-1]['text']}"
    check_game(game, seeds=SEEDS)
    return seats


def longest_briefing(game: Game) -> int:
    match, rng, longest = Match(game, 1, game.options()), Random(1), 0
    while match.stop:
        for seat in match.stop.seats:
            longest = max(longest, len(str(match.world.briefing(seat))))
            match.call(seat, *match.world.sample_call(seat, rng))
        match.close_stop()
    return longest


def in_a_child(work: Callable[..., Finding], *arguments: Any) -> Finding:
    """A game may hang, or take its process down."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            return pool.apply_async(work, arguments).get(SECONDS)
        except multiprocessing.TimeoutError:
            return f"The checks did not end in {SECONDS} seconds."
        except AssertionError as failure:
            if "alter_secrets never" in str(failure):
                return (
                    "No two states were found that look alike to a player, so its secrecy can't be checked."
                )
            return f"It fails a check. {first_line(failure)}"
        except SyntaxError:
            return "Its source needs Python 3.12, and we also run on 3.11."
        except Exception as error:
            return f"It raises {type(error).__name__}: {first_line(error)}"


def first_line(error: Exception) -> str:
    return re.sub(r"/\S+/", "", str(error).partition("\n")[0])[:120].rstrip(". ") + "."


def hashes(catalogue: Vetted, offered: dict[str, int]) -> str:
    games = (catalogue.unvetted(f"{catalogue.prefix}/{name}", seats) for name, seats in offered.items())
    return "\n".join("".join(final_hash(game, None, seed)[:8] for seed in SEEDS) for game in games)


def survey(catalogue: Vetted, candidates: Iterator[tuple[str, Finding]]) -> None:
    found = {}
    for name, seats in candidates:
        found[name] = seats if isinstance(seats, str) else in_a_child(check, catalogue, name, seats)
        print(name, found[name], flush=True)
    passed = {name: seats for name, seats in found.items() if isinstance(seats, int)}
    code = f"from benchmarks.catalogues import *; print(hashes({catalogue!r}, {passed!r}))"
    in_processes = [
        subprocess.check_output(["env", f"PYTHONHASHSEED={n}", sys.executable, "-c", code]).split()
        for n in (1, 2, 3)
    ]
    for name, *own in zip(passed, *in_processes, strict=True):
        if len(set(own)) > 1:
            found[name] = "It plays differently in another process."
    lists = {
        "checked_with": version(catalogue.prefix),
        "offered": {name: seats for name, seats in found.items() if isinstance(seats, int)},
        "left_out": {name: reason for name, reason in found.items() if isinstance(reason, str)},
    }
    heading = "# Written by benchmarks/catalogues.py: each game's seats, or why it is left out.\n"
    Path(str(files(catalogue.package)), "games.toml").write_text(heading + tomlkit.dumps(lists))
    print(f"{catalogue.prefix}: {len(lists['offered'])} offered, {len(lists['left_out'])} left out")


if __name__ == "__main__":
    for prefix in sys.argv[1:]:
        survey(*{"open-spiel": (OPEN_SPIEL, open_spiel()), "textarena": (TEXTARENA, textarena())}[prefix])
