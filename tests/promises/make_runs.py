"""Stores a small run of each kind of world under the present format: python -m tests.promises.make_runs"""

import json
import lzma
import sqlite3
import sys
import tempfile
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import arena
from arena.tables.definitions import all_tables
from arena.tournaments.store.database import FORMAT_VERSION
from tests.analysis.talkers import judge
from tests.commands import model_keys, run_here, write_games
from tests.games.speaker import first_legal_move
from tests.model_server import Answer, Call, ModelServer

ANCHORS = {"steady": 'agent = "heuristic"', "dice": 'agent = "random"'}
RUNS = {
    "football": (["football"], "seeds = 1\noptions.football.seasons = 1", 'memory = "hybrid"'),
    "cfo": (["cfo"], "seeds = 2\noptions.cfo.months = 14", 'memory = ["notebook", "window"]'),
    "games": (
        ["m3/repeated-prisoners-dilemma", "social/werewolves"],
        'seeds = 1\noptions."m3/*" = { rounds = 2, talk = [false, true] }',
        "",
    ),
}


def model(seen):
    if not seen.tools:
        return judge(seen)
    if "advance" in seen.tools:
        return Answer(
            "On we go.", [Call("append_note", {"text": "Steady."}), Call("nothing"), Call("advance")]
        )
    move = first_legal_move(seen.briefing, "Good luck to all of you.")
    return Answer("", [Call(move.name, move.arguments | {"rationale": "It comes first."})], "Let me see.")


def digest(column):
    """Return a column's digest, which is the same whatever types a later pandas reads it as."""
    values = column.astype(object).where(column.notna(), None)
    return sha256(json.dumps(values.tolist(), sort_keys=True, default=str).encode()).hexdigest()[:16]


def contents(run):
    """Return a run's recorded facts. Measures are left out, since a later release may correct them."""
    tables = {name: arena.export(run, name) for name in all_tables() if name != "behaviour"}
    return {
        name: {column: digest(rows[column]) for column in rows} for name, rows in tables.items() if len(rows)
    }


def elos(run, kind):
    """Return the ratings that release 2 gave by default, asked for as CHANGELOG.md says to."""
    ratings = arena.rate(run, basis="seasons" if kind == "football" else "score", score="score")
    return dict(ratings[["entrant", "elo"]].values.tolist())


def make(target, games, top, keys):
    with tempfile.TemporaryDirectory() as folder, ModelServer(model) as server:
        entrants = {"model": model_keys(server, f"price = {{ input = 1, output = 2 }}\n{keys}")} | ANCHORS
        run = Path(folder, "run")
        assert run_here(write_games(Path(folder), games, entrants, top), run).returncode == 0
        if target.name == "games":
            arena.analyze(run, judge="openai/judge", base_url=server.base_url)
        target.mkdir(parents=True)
        ratings = {name: round(elo, 2) for name, elo in elos(run, target.name).items()}
        (target / "expected.json").write_text(
            json.dumps({"ratings": ratings, "tables": contents(run)}, indent=1) + "\n"
        )
        for database in run.glob("*.sqlite"):
            with closing(sqlite3.connect(database)) as db:
                db.execute("VACUUM")
            (target / f"{database.name}.xz").write_bytes(lzma.compress(database.read_bytes()))


if __name__ == "__main__":
    home = Path(__file__).with_name(f"format-{FORMAT_VERSION}")
    if home.exists():
        sys.exit(f"{home} exists, and its runs must never change.")
    for name, settings in RUNS.items():
        make(home / name, *settings)
