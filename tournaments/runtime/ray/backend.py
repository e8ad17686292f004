"""Starts a run's actors and shares matches among its workers. Import this only inside `ray_session`."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import ray

from arena.agents.host.agent_host import EntrantSpec
from arena.agents.host.protocol import HostLost
from arena.engine import BadInput
from arena.tournaments.config.resources import Resources, check_placement
from arena.tournaments.plan import MatchPlan
from arena.tournaments.runtime.hosted_seats import Hosting
from arena.tournaments.runtime.match_record import MatchRecord
from arena.tournaments.runtime.match_runner import MatchRunner
from arena.tournaments.runtime.ray.entrant_actor import EntrantActor, RemoteHost
from arena.tournaments.runtime.ray.relay import LEAST_WAIT_FOR_ACTOR_SECONDS, Relay, RelayServer
from arena.tournaments.store.rows import History

# Restarted without end, since the referee and the driver decide when to give up. Workers reserve no core,
# so that they never crowd out an entrant that asks for one.
_ACTOR_OPTIONS = {
    "max_restarts": -1,
    "num_cpus": 0,
    "scheduling_strategy": "SPREAD",
    # Ray would otherwise keep a record of each of the relay's calls.
    "enable_task_events": False,
}
# A driver that has just died still holds its resources for a moment.
_PLACEMENT_TRIES, _SECONDS_BETWEEN_TRIES = 20, 0.5

HostedEntrants = Sequence[tuple[EntrantSpec, Any]]


class MatchWorker(RelayServer):
    """Serves `MatchRunner`."""


class Workers:
    def __init__(self, actors: Sequence[Any], entrants: HostedEntrants) -> None:
        self._load = {
            Relay(actor, "driver", partial(_runner, f"worker-{index}", entrants), MatchRecord): 0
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
    await _wait_for_resources(requests, nodes)
    worker_count = max(1, min(int(sum(node.get("CPU", 0) for node in nodes)), matches_at_once))
    remote: Any = ray.remote
    entrant_actor, match_worker = remote(concurrency_groups={"watch": 1})(EntrantActor), remote(MatchWorker)

    hosted = [(spec, _start_entrant(entrant_actor, spec.name, requests[spec.name])) for spec in entrants]
    worker_actors = [match_worker.options(**_ACTOR_OPTIONS).remote() for _ in range(worker_count)]
    workers = Workers(worker_actors, hosted)
    try:
        await asyncio.gather(*(RemoteHost(spec, actor, "driver").start() for spec, actor in hosted))
        yield workers
    finally:
        workers.close()
        for actor in (*worker_actors, *(actor for _, actor in hosted)):
            ray.kill(actor)


async def _wait_for_resources(
    requests: Mapping[str, Resources], nodes: Sequence[Mapping[str, float]]
) -> None:
    check_placement(requests, nodes, ray.cluster_resources())
    for _ in range(_PLACEMENT_TRIES):
        with suppress(BadInput):
            return check_placement(requests, nodes, ray.available_resources())
        await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
    return check_placement(requests, nodes, ray.available_resources())


def _start_entrant(actor_class: Any, name: str, request: Resources) -> Any:
    try:
        return actor_class.options(**_ACTOR_OPTIONS | request.actor_options()).remote()
    except ValueError as error:
        raise BadInput(f"Ray refuses what entrant {name!r} asks for (Agent.resources): {error}") from None


def _runner(worker: str, entrants: HostedEntrants) -> MatchRunner:
    hostings = {}
    for spec, actor in entrants:
        # The loss of an entrant's only node is an outage like any other.
        outage = spec.settings.outage_seconds
        host = RemoteHost(spec, actor, worker, max(outage, LEAST_WAIT_FOR_ACTOR_SECONDS))
        hostings[spec.name] = Hosting(host, outage)
    return MatchRunner(hostings)
