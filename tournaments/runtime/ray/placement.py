"""Assigns entrants to actors, and waits for those to start. Import this only inside `ray_session`."""

import asyncio
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import ray

from arena.agents.host.agent_host import EntrantSpec
from arena.engine import BadInput
from arena.tournaments.config.resources import Resources, check_placement
from arena.tournaments.runtime.ray.cluster import SECONDS_BETWEEN_POLLS, Cluster

# Entrants that name a model get an actor each up to this number. Only the load brings more.
_SHARED_ACTORS = 8
# So many requests in flight, of a second each, keep an actor's core about half busy.
REQUESTS_FOR_AN_ACTOR = 200
# Each wait is counted from the last sign of progress.
SECONDS_FOR_AN_ACTOR = 120
SECONDS_FOR_THE_AUTOSCALER_TO_ACT = 15
SECONDS_FOR_A_NEW_NODE = 1800
# A driver that has just died still holds its resources for a moment.
_POLLS_FOR_RESOURCES = 10


@dataclass(frozen=True)
class Placement:
    """What one actor hosts, and what it needs for that."""

    entrants: tuple[EntrantSpec, ...]
    needs: Resources
    is_shared: bool = False


def place_entrants(
    entrants: Sequence[EntrantSpec], requests: Mapping[str, Resources], cores: int, seats: int
) -> list[Placement]:
    """Return a placement for each actor. A class has its own, and entrants that name a model share some.

    Args:
        entrants: The hosted entrants.
        requests: What each entrant's actor needs, by the entrant's name.
        cores: The cluster's cores.
        seats: The most seats that can be in flight at once.
    """

    def actors_for(in_flight: int) -> int:
        return min(math.ceil(min(in_flight, seats) / REQUESTS_FOR_AN_ACTOR), cores)

    sharing = [spec for spec in entrants if spec.can_share_a_process]
    parts = [
        replace(spec, replicas=replicas, replica=replica)
        for spec in sharing
        for replicas in [actors_for(spec.settings.max_concurrency) if spec.can_be_spread else 1]
        for replica in range(replicas)
    ]
    # No entrant has more replicas than the load has actors, so no actor is dealt two of them.
    by_load = actors_for(sum(spec.settings.max_concurrency for spec in sharing))
    shared = min(len(parts), cores, max(_SHARED_ACTORS, by_load))
    return [Placement(tuple(parts[at::shared]), Resources(), is_shared=True) for at in range(shared)] + [
        Placement((replace(spec, replica=replica),), requests[spec.name])
        for spec in entrants
        if not spec.can_share_a_process
        for replica in range(spec.replicas)
    ]


async def find_shortage(placements: Sequence[Placement], cluster: Cluster) -> BadInput | None:
    """Return an error that says what the nodes lack, if anything. Raise it if no new nodes can come."""
    requests = [(placement.entrants[0].name, placement.needs) for placement in placements]

    def shortage(free: Mapping[str, float]) -> BadInput | None:
        try:
            check_placement(requests, [node.resources for node in cluster.nodes], free)
        except BadInput as lack:
            return lack
        return None

    if not (lack := shortage(ray.cluster_resources())):
        for _ in range(_POLLS_FOR_RESOURCES):
            if not (lack := shortage(ray.available_resources())):
                break
            await cluster.next_poll()
    if lack and not cluster.may_grow:
        raise lack
    return lack


async def wait_until_up(
    actors: Mapping[Any, Placement], cluster: Cluster, shortage: BadInput | None, say: Callable[[str], None]
) -> None:
    """Wait for every actor to start, for as long as some do or the autoscaler is starting a node."""
    waiting = {asyncio.ensure_future(actor.__ray_ready__.remote()): each for actor, each in actors.items()}
    cluster.asks_autoscaler = shortage is not None
    patience = SECONDS_FOR_THE_AUTOSCALER_TO_ACT if shortage else SECONDS_FOR_AN_ACTOR
    quiet, nodes = 0.0, len(cluster.nodes)
    while waiting:
        poll = asyncio.ensure_future(cluster.next_poll())
        await asyncio.wait([poll, *waiting], return_when=asyncio.FIRST_COMPLETED)
        if not poll.cancel():
            poll.result()
            quiet += SECONDS_BETWEEN_POLLS
        for ready in [ready for ready in waiting if ready.done()]:
            # An actor that died on its way up restarts, and is judged when its entrant is set up.
            ready.exception()
            del waiting[ready]
            quiet = 0
        if shortage and (cluster.is_growing or len(cluster.nodes) > nodes):
            say(f"{shortage} Waiting for the autoscaler's new nodes.")
            shortage, patience = None, SECONDS_FOR_AN_ACTOR
        if len(cluster.nodes) > nodes:
            quiet, nodes = 0, len(cluster.nodes)
        if quiet > (SECONDS_FOR_A_NEW_NODE if cluster.is_growing else patience):
            raise _why_not_up(list(waiting.values()), shortage, quiet)
    cluster.asks_autoscaler = False


def _why_not_up(waiting: Sequence[Placement], shortage: BadInput | None, seconds: float) -> BadInput:
    if shortage:
        return BadInput(f"{shortage} No autoscaler is starting a node for it.")
    first = max(waiting, key=lambda placement: len(placement.needs.amounts()))
    cause = (
        "No node has its resources free, or the machines are too busy."
        if first.needs.amounts()
        else "It needs no resources, so the machines are too busy, or short of memory."
    )
    return BadInput(
        f"The actor of entrant {first.entrants[0].name!r} did not start in {seconds:.0f} s. {cause}"
    )
