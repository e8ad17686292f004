"""Writes small programs, serves small services, and reads what they did."""

import shutil
import socket
import threading
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent

import psutil
import uvicorn

import arena
from examples.programs.service.service import app
from tests.commands import write_games

PROGRAM = 'command = ["python", "agent.py"]\n'
THREE_STOPS = "seeds = 1\noptions.cfo.months = 3\n"


def write_program(folder, code, keys="", top=THREE_STOPS, game="cfo", others=None):
    """Write a tournament whose entrant "mine" is this Python program."""
    file = write_games(folder, [game], {"mine": PROGRAM + keys, **(others or {})}, top)
    (folder / "agent.py").write_text(f"import json, os, sys, time\nfrom seat import *\n{dedent(code)}")
    shutil.copy(Path(__file__).with_name("seat.py"), folder)
    return file


def outputs(run, entrant="mine"):
    rows = arena.export(run, "outputs")
    return [text.strip() for text in rows.loc[rows["entrant"] == entrant, "text"]]


def flags(run):
    return {name: set(str(text).split()) for name, text in arena.rate(run)[["entrant", "flags"]].values}


def processes_with(word):
    """Return the living processes that have this word on their command line."""
    everyone = psutil.process_iter(["cmdline", "status"])
    return [
        each for each in everyone if word in (each.info["cmdline"] or ()) and each.info["status"] != "zombie"
    ]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(manager, port=0, version="1.0", wrap=lambda app: app):
    """Serve an A2A executor behind the example's card, and yield its address."""
    with socket.create_server(("127.0.0.1", port)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        config = uvicorn.Config(
            wrap(app(url, manager, version)), log_level="critical", timeout_graceful_shutdown=1
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
