"""Stores runs that this release leaves in mid-stop: python -m tests.promises.make_paused release-N"""

import json
import lzma
import sqlite3
import sys
import tempfile
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from tests.commands import hashes, model_keys, run_here, write_games
from tests.libraries import player
from tests.model_server import Answer, Call, Fault, ModelServer
from tests.promises.make_runs import ANCHORS, RUNS, model

REPLIES_BEFORE_PAUSE = 5
# By kind: the games, and the file's other keys.
CUPS = {kind: (games, top) for kind, (games, top, _) in RUNS.items()} | {
    "football-pro": (["football-pro"], "seeds = 1\noptions.football-pro.seasons = 2"),
    "football-league": (["football-league"], "seeds = 1\noptions.football-league.seasons = 2"),
    "cfo-pro": (["cfo-pro"], "seeds = 1"),
    "liars-dice": (["social/liars-dice"], 'seeds = 1\noptions."social/*".dice = 2'),
}
# These take in games that have been changed or left out since release 2, among them one that crashes, one
# that is cut off, and one with teams.
LIBRARY_CUPS = {
    "textarena": (
        [f"textarena/{name}" for name in ("T[ai][kc]*-v0", "Bandit-v0", "PublicGoods*", "SecretMafia-v0")],
        "seeds = 1",
    ),
    "open-spiel": (
        [f"open-spiel/{name}" for name in ("d[eo][eu]*", "hanabi", "twixt", "colored_trails")],
        'seeds = 1\noptions."open-spiel/twixt".board_size = 5\n'
        'options."open-spiel/hanabi".random_start_player = false',
    ),
}
CUPS |= LIBRARY_CUPS


def in_two_steps(seen):
    if seen.step and player.plays_a_library_s_game(seen):
        return player.model(seen)
    return model(seen) if seen.step else Answer("A look first.", [Call("nothing")], "Let me see.")


def write_cup(folder, kind, server):
    games, top = CUPS[kind]
    rivals = {
        "open-spiel": {"dice": 'agent = "random"', "idle": 'agent = "idle"'},
        # A road in Tak takes a rival that doesn't forfeit first.
        "textarena": {"twin": model_keys(server), "idle": 'agent = "idle"'},
    }.get(kind, ANCHORS)
    return write_games(
        folder, games, {"model": model_keys(server)} | rivals, f"concurrent_matches = 1\n{top}"
    )


def ending(run):
    return sha256(json.dumps(hashes(run)).encode()).hexdigest()


def make(target, folder):
    def until_the_key_expires(seen):
        return in_two_steps(seen) if expiring.request_count <= REPLIES_BEFORE_PAUSE else Fault(401)

    run = folder / "run"
    with ModelServer(until_the_key_expires) as expiring:
        assert run_here(write_cup(folder, target.name, expiring), run).returncode == 3
    with closing(sqlite3.connect(run / "run.sqlite")) as db:
        db.execute("VACUUM")
    target.mkdir(parents=True)
    (target / "run.sqlite.xz").write_bytes(lzma.compress((run / "run.sqlite").read_bytes()))
    with ModelServer(in_two_steps) as server:
        assert run_here(write_cup(folder, target.name, server), run).returncode == 0
    expected = {"ending": ending(run), "requests_left": server.request_count}
    (target / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    for kind in CUPS:
        with tempfile.TemporaryDirectory() as scratch:
            make(Path(__file__).with_name("paused") / sys.argv[1] / kind, Path(scratch))
