"""Runs `arena` as a user does, and reads what it stored."""

import io
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, redirect_stderr, redirect_stdout
from pathlib import Path
from textwrap import dedent
from unittest import mock

from arena.cli import main

ARENA = str(Path(sys.executable).with_name("arena"))


def arena(*words, env=None, cwd=None):
    """In a process of its own, as anything that starts Ray must be."""
    command = [ARENA, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), cwd=cwd)


def arena_here(*words):
    """In this process, which saves the imports."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    status = 0
    with (
        mock.patch.object(sys, "argv", ["arena", *map(str, words)]),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as end:
            status = end.code
    return subprocess.CompletedProcess(
        words, status, *(text.buffer.getvalue().decode() for text in (out, err))
    )


def run_here(file, out):
    return arena_here("run", file, "--out", out, "--backend", "local")


def write_tournament(folder, entrants, *, top="seeds = 1", seasons=1, agents=None):
    """A football tournament. `entrants` maps each name to the rest of its table; `agents` is agents.py."""
    return write_games(
        folder, ["football"], entrants, f"{top}\n[options.football]\nseasons = {seasons}", agents
    )


def write_games(folder, games, entrants, top="seeds = 1", agents=None):
    folder.mkdir(exist_ok=True)
    tables = "".join(f'\n[[entrants]]\nname = "{name}"\n{dedent(keys)}\n' for name, keys in entrants.items())
    path = folder / "cup.toml"
    path.write_text(f'name = "cup"\ngames = {json.dumps(games)}\n{top}\n{tables}')
    if agents:
        (folder / "agents.py").write_text(f"from arena.agents import *\n{dedent(agents)}")
    return path


def model_keys(server, more=""):
    return f'model = "openai/scripted"\nbase_url = "{server.base_url}"\nbackoff_seconds = 0.01\n{more}'


def query(run, sql, *values):
    """Rows as tuples. It may also write, for tests that tamper with a run."""
    with closing(sqlite3.connect(Path(run) / "run.sqlite", timeout=30)) as db, db:
        return db.execute(sql, values).fetchall()


def hashes(run):
    return query(
        run,
        """SELECT name, status, stop, checkpoints.state_hash, log_hash
           FROM matches JOIN checkpoints ON match = id ORDER BY name, stop""",
    )
