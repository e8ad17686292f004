"""A command that reads a run leaves unloaded the large libraries that it has no use for."""

import subprocess
import sys

import pytest

import arena

LISTING = """
import atexit, sys
from arena.cli import main

atexit.register(lambda: print(*sys.modules))
main()
"""
FOR_PLAYING = {"ray", "openai", "litellm", "arena.agents.llm.tool_loop"}
FOR_TABLES = {"pandas", "pyarrow", "scipy", "choix"}
FOR_PAGES = {"jinja2"}
FOR_LOGS = {"inspect_ai"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("imports") / "run"
    entrants = [{"name": name, "agent": name} for name in ("heuristic", "random")]
    arena.run({"games": ["m3/prisoners-dilemma"], "seeds": 1, "entrants": entrants}, folder, backend="local")
    return folder


@pytest.mark.parametrize(
    ("command", "unused"),
    [
        ("status", FOR_TABLES | {"arena.engine.football", "arena.worlds", "arena.agents.models.providers"}),
        ("show", FOR_TABLES),
        ("verify", FOR_TABLES),
        ("export", FOR_TABLES),
        ("rate", set()),
    ],
    ids=["status", "show", "verify", "export", "rate"],
)
def test_a_command_loads_only_what_it_uses(run, command, unused):
    words = [sys.executable, "-c", LISTING, command, run]
    if command == "show":
        words.append(arena.export(run, "matches")["match"][0])
    if command == "export":
        words.append("events")
    printed = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    loaded = set(printed.splitlines()[-1].split())
    assert "arena.tournaments.store.reader" in loaded
    assert not loaded & (unused | FOR_PLAYING | FOR_PAGES | FOR_LOGS)


def test_a_run_begins_to_play_before_it_loads_the_ratings(tmp_path):
    program = """
import sys, arena

class Listing(arena.Monitor):
    def end(self, progress):
        print(*sys.modules)

entrants = [{"name": name, "agent": name} for name in ("heuristic", "random")]
tournament = {"games": ["m3/prisoners-dilemma"], "seeds": 1, "entrants": entrants}
arena.run(tournament, sys.argv[1], backend="local", monitor=Listing())
"""
    words = [sys.executable, "-c", program, tmp_path / "run"]
    loaded = set(subprocess.run(words, capture_output=True, text=True, check=True).stdout.split())
    assert "arena.tournaments.runtime.driver" in loaded
    assert not loaded & FOR_TABLES
