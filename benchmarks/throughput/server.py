"""The loopback model that both harnesses call. It runs in a process of its own, so its CPU is nobody's."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection

from arena.engine.football import FOOTBALL
from tests.model_server import Answer, ModelServer, Seen, call

# Each conversation makes these calls, one a request.
STEPS = ("get_club_overview", "get_squad", "get_league_table", "get_finances", "advance")
PROMPT_BYTES = 10_000
# As an entrant's instructions, this brings football's system prompt up to that size.
PADDING = "Play well. " * ((PROMPT_BYTES - len(FOOTBALL.rulebook(FOOTBALL.options()))) // 11 + 1)


@dataclass
class Endpoint:
    url: str
    _pipe: Connection

    def tally(self) -> tuple[int, float]:
        """The requests answered so far, and when the first was, by `time.time`."""
        self._pipe.send("tally")
        return self._pipe.recv()[:2]

    def last_newcomer_at(self) -> float:
        """When the last of the models was first asked."""
        self._pipe.send("tally")
        return self._pipe.recv()[2]


@contextmanager
def serve(latency: float) -> Iterator[Endpoint]:
    ours, theirs = Pipe()
    process = Process(target=_serve, args=(theirs, latency), daemon=True)
    process.start()
    try:
        yield Endpoint(ours.recv(), ours)
    finally:
        process.terminate()
        process.join()


def _serve(pipe: Connection, latency: float) -> None:
    first_at, first_by_model = 0.0, dict[str, float]()

    def model(seen: Seen) -> Answer:
        nonlocal first_at
        assert len(seen.tools) == 26
        assert len(seen.system) >= PROMPT_BYTES
        first_at = first_at or time.time() - latency
        first_by_model.setdefault(seen.body["model"], time.time())
        return call(STEPS[seen.step]) if seen.step < len(STEPS) else Answer("Done.")

    with ModelServer(model, latency=latency, keep_requests=False) as server:
        pipe.send(server.base_url)
        while pipe.recv():
            pipe.send((server.request_count, first_at, max(first_by_model.values(), default=0)))
