"""Keeps `arena view` open on a run, as a browser on its live page would."""

import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from arena.tournaments.stored_names import LIVE
from tests.commands import ARENA

_SECONDS_BETWEEN_LOOKS = 1


@contextmanager
def viewing(run: Path) -> Iterator[None]:
    """View the run from the moment that it exists until the block ends."""
    is_over = threading.Event()

    def look() -> None:
        while not (run / LIVE).exists():
            is_over.wait(0.1)
        with subprocess.Popen(
            [ARENA, "view", run, "--no-browser"], stdout=subprocess.PIPE, text=True
        ) as view:
            try:
                with httpx.Client(base_url=view.stdout.readline().strip(), trust_env=False) as http:
                    while not is_over.wait(_SECONDS_BETWEEN_LOOKS):
                        http.get("live.html", timeout=60).raise_for_status()
            finally:
                view.terminate()

    (looking := threading.Thread(target=look, daemon=True)).start()
    yield
    is_over.set()
    looking.join()
