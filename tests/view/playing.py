"""Runs that are held up while a test looks at them."""

import asyncio
import os
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import arena
from tests.forked import start_arena
from tests.model_server import call


class Gate:
    """A provider that hangs until it is opened, and then answers as `model` does."""

    def __init__(self, model=lambda seen: call("advance")):
        self._model, self._is_open = model, threading.Event()
        self.open = self._is_open.set

    async def __call__(self, seen):
        while not self._is_open.is_set():  # noqa: ASYNC110 - another thread opens it
            await asyncio.sleep(0.02)
        return self._model(seen)


@contextmanager
def playing(file, folder, backend="local"):
    """Play a tournament in a process of its own, and interrupt it if it outlasts the block."""
    with Path(os.devnull).open("w") as nowhere:
        driver = start_arena(["run", file, "--out", folder, "--backend", backend], nowhere, sys.__stderr__)
    try:
        until(lambda: (folder / "run.sqlite").exists(), driver)
        yield driver
    finally:
        driver.terminate()
        driver.join()


def until(look, process=None):
    """Return the first true thing that `look` gives. Fail if the process that should bring it about ends."""
    while not (found := look()):
        assert process is None or process.is_alive()
        time.sleep(0.05)
    return found


def waits(folder):
    """Return each entrant's wait, as `arena.status` gives it."""
    return {wait["entrant"]: wait for wait in arena.status(folder).attrs["waits"]}


def causes(folder):
    return {entrant: wait["why"] for entrant, wait in waits(folder).items()}
