"""The relay's order and economy, against an actor in this process."""

import asyncio
import os
from collections import Counter
from random import Random
from types import SimpleNamespace

from arena.tournaments.runtime.ray.start import import_ray

JOBS, QUESTIONS = 20, 15


class Actor:
    """Calls a server as Ray does, with a delay each way, so that one call may overtake another."""

    def __init__(self, server):
        self.calls, self.server, self.rng = Counter(), server, Random(0)

    def __getattr__(self, method):
        async def remote(*arguments):
            self.calls[method] += 1
            await asyncio.sleep(self.rng.uniform(0, 0.004))
            result = await getattr(self.server, method)(*arguments)
            await asyncio.sleep(self.rng.uniform(0, 0.004))
            return result

        return SimpleNamespace(remote=remote)


class Target:
    def __init__(self):
        self.notes = []

    async def count(self, caller):
        return [await caller.double(number) for number in range(QUESTIONS)]

    async def note(self, number):
        self.notes.append(number)


class Caller:
    def __init__(self, relay):
        self._relay, self._told = relay, 0

    async def double(self, number):
        self._relay.tell("note", self._told)
        self._told += 1
        return 2 * number


def test_busy_jobs_share_polls_that_carry_their_answers_in_order(monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    import_ray(local=False)
    from arena.tournaments.runtime.ray.relay import Relay, RelayServer

    actor, target = Actor(RelayServer()), Target()

    async def play():
        relay = Relay(actor, "test", lambda: target, Caller)
        caller = Caller(relay)
        return await asyncio.gather(*(relay.run("count", callback=caller) for _ in range(JOBS)))

    assert asyncio.run(play()) == [list(range(0, 2 * QUESTIONS, 2))] * JOBS
    assert target.notes == list(range(JOBS * QUESTIONS))
    assert actor.calls["deliver"] < QUESTIONS / 2
