"""Plays a person's desk over HTTP, as its page does."""

import queue
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager, suppress

import httpx

import arena


class Person:
    def __init__(self, address):
        self.address = address
        self._http = httpx.Client(base_url=address, trust_env=False, timeout=120)

    def state(self):
        return self._http.get("state").raise_for_status().json()

    def next_stop(self):
        """Wait until it has a stop to play or the match has ended, and return the page's state."""
        while (state := self.state()).get("waiting"):
            time.sleep(0.02)
        return state

    def call(self, tool, **arguments):
        body = {"tool": tool, "arguments": arguments, "stop": self.next_stop()["stop"]}
        return self._http.post("call", json=body).raise_for_status().json()

    def play_out(self):
        """End every stop with no move, and return the page's last state."""
        state = self.next_stop()
        while "ending" not in state:
            state = self.call("advance")["state"]
            state = self.next_stop() if state.get("waiting") else state
        return state


@contextmanager
def running(file, folder):
    """Play a tournament in a thread. Yield a queue of the desks that open, and the ratings to come."""
    desks, ratings, leaving = queue.Queue(), Future(), threading.Event()

    class Listening(arena.Monitor):
        def desk(self, entrant, address):
            desks.put((entrant, address))

        def update(self, progress):
            if leaving.is_set():
                raise InterruptedError

    def play():
        try:
            ratings.set_result(arena.run(file, folder, backend="local", monitor=Listening()))
        except Exception as error:
            ratings.set_exception(error)

    (thread := threading.Thread(target=play)).start()
    try:
        yield desks, ratings
    finally:
        leaving.set()
        thread.join()
    with suppress(InterruptedError):
        ratings.result()
