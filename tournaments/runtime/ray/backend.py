"""Starts a run's actors, and ends them with the run. Import this only inside `ray_session`."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

import ray

from arena.agents.errors import Paused
from arena.agents.host.agent_host import EntrantSpec
from arena.engine import BadInput, Game
from arena.tournaments.config.resources import Resources
from arena.tournaments.runtime.ray.cluster import Cluster, watch_cluster
from arena.tournaments.runtime.ray.entrant_actor import Address, EntrantActor, RemoteHost
from arena.tournaments.runtime.ray.placement import Placement, find_shortage, place_entrants, wait_until_up
from arena.tournaments.runtime.ray.relay import ACTOR_OPTIONS, TOKEN_RESERVATION
from arena.tournaments.runtime.ray.workers import Workers


@asynccontextmanager
async def ray_backend(
    entrants: Sequence[EntrantSpec],
    requests: Mapping[str, Resources],
    games: Mapping[str, Game],
    matches_at_once: int,
    say: Callable[[str], None],
) -> AsyncIterator[Workers]:
    """Start the entrants' actors and the match workers, and give the workers.

    Raises `Paused` if the cluster is lost before play begins. After that, the matches do.
    """
    with watch_cluster() as cluster:
        cores = max(1, int(sum(node.resources.get("CPU", 0) for node in cluster.nodes)))
        seats = matches_at_once * max(game.seats for game in games.values())
        placements = place_entrants(entrants, requests, cores, seats)
        shortage = await find_shortage(placements, cluster)
        addresses: list[Address] = []
        workers = None
        try:
            for placement in placements:
                addresses.append(Address.of(placement, _start_actor(placement)))
            workers = Workers(addresses, matches_at_once, games)
            workers.start_on(cluster.nodes)
            actors = {
                address.actor: placement for address, placement in zip(addresses, placements, strict=True)
            }
            await wait_until_up(actors, cluster, shortage, say)
            async with _following(cluster, workers) as following:
                workers.connect()
                setting_up = asyncio.gather(*(RemoteHost(each, "driver").start() for each in addresses))
                racing: list[asyncio.Future[Any]] = [setting_up, following]
                await next(asyncio.as_completed(racing))
                yield workers
        finally:
            if not cluster.is_lost:
                for actor in (*(workers.actors if workers else ()), *(each.actor for each in addresses)):
                    ray.kill(actor)


@asynccontextmanager
async def _following(cluster: Cluster, workers: Workers) -> AsyncIterator[asyncio.Task[None]]:
    """Start workers on nodes as they join, and halt the matches if the head is lost."""

    async def follow() -> None:
        try:
            while True:
                await cluster.next_poll()
                workers.start_on(cluster.nodes)
        except Paused as lost:
            workers.halt(lost)
            raise

    task = asyncio.create_task(follow())
    try:
        yield task
    finally:
        task.cancel()
        workers.halt(Paused("the run is over."))
        await asyncio.gather(task, return_exceptions=True)


def _start_actor(placement: Placement) -> Any:
    remote: Any = ray.remote
    options = ACTOR_OPTIONS | {"scheduling_strategy": "SPREAD"} | placement.needs.actor_options()
    options |= {} if placement.needs.amounts() else TOKEN_RESERVATION
    try:
        return remote(concurrency_groups={"watch": 1})(EntrantActor).options(**options).remote()
    except (ValueError, TypeError) as error:
        name = placement.entrants[0].name
        raise BadInput(f"Ray refuses what entrant {name!r} asks for (Agent.resources): {error}") from None
