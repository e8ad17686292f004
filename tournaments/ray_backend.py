"""Starts a run's actors and shares matches among its workers. Import this only inside `ray_session`."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import ray

from arena.agents.host import EntrantSpec
from arena.agents.hosting import HostLost
from arena.tournaments.entrant_actor import EntrantActor, RemoteHost
from arena.tournaments.hosted import Hosting
from arena.tournaments.plan import MatchPlan
from arena.tournaments.records import History, MatchRecord
from arena.tournaments.referee import Referees
from arena.tournaments.relay import Relay, RelayServer
from arena.tournaments.resources import Resources, check_placement

# Restarted without end, since the referee and the driver decide when to give up. Workers reserve no core,
# so that they never crowd out an entrant that asks for one.
_ACTOR_OPTIONS = {"max_restarts": -1, "num_cpus": 0, "scheduling_strategy": "SPREAD"}

HostedEntrants = Sequence[tuple[EntrantSpec, Any]]


class MatchWorker(RelayServer):
    """Serves `Referees`."""


class Workers:
    def __init__(self, actors: Sequence[Any], entrants: HostedEntrants) -> None:
        self._load = {
            Relay(actor, "driver", partial(_referees, f"worker-{index}", entrants), MatchRecord): 0
            for index, actor in enumerate(actors)
        }
        # A match returns to its worker after a restart, whose new connections clear away the old jobs.
        self._interrupted: dict[str, Relay] = {}

    async def play(self, record: MatchRecord, plan: MatchPlan, history: History) -> None:
        worker = self._interrupted.pop(plan.name, None) or min(self._load, key=self._load.__getitem__)
        self._load[worker] += 1
        try:
            await worker.run("play", plan, history, callback=record)
        except HostLost:
            self._interrupted[plan.name] = worker
            raise
        finally:
            self._load[worker] -= 1

    def close(self) -> None:
        for worker in self._load:
            worker.close()


@asynccontextmanager
async def ray_backend(
    entrants: Sequence[EntrantSpec], requests: Mapping[str, Resources], matches_at_once: int
) -> AsyncIterator[Workers]:
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
    check_placement(requests, nodes, ray.available_resources())
    worker_count = max(1, min(int(sum(node.get("CPU", 0) for node in nodes)), matches_at_once))
    remote: Any = ray.remote
    entrant_actor, match_worker = remote(concurrency_groups={"watch": 1})(EntrantActor), remote(MatchWorker)

    hosted = [
        (spec, entrant_actor.options(**_ACTOR_OPTIONS | requests[spec.name].actor_options()).remote())
        for spec in entrants
    ]
    worker_actors = [match_worker.options(**_ACTOR_OPTIONS).remote() for _ in range(worker_count)]
    workers = Workers(worker_actors, hosted)
    try:
        await asyncio.gather(*(RemoteHost(spec, actor, "driver").start() for spec, actor in hosted))
        yield workers
    finally:
        workers.close()
        for actor in (*worker_actors, *(actor for _, actor in hosted)):
            ray.kill(actor)


def _referees(worker: str, entrants: HostedEntrants) -> Referees:
    return Referees(
        {
            spec.name: Hosting(RemoteHost(spec, actor, worker), spec.settings.outage_seconds)
            for spec, actor in entrants
        }
    )
