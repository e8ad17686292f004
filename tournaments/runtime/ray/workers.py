"""Starts the match workers, and shares the matches among them. Import this only inside `ray_session`."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from arena.agents.errors import Paused
from arena.agents.host.protocol import Closing, HostLost, Line, Opening
from arena.engine import BadInput
from arena.tournaments.code_version import check_code, installed_code
from arena.tournaments.plan import MatchPlan
from arena.tournaments.runtime.hosted_seats import HostedSeats, Hosting
from arena.tournaments.runtime.match_record import MatchRecord
from arena.tournaments.runtime.match_runner import MatchRunner, waits_of
from arena.tournaments.runtime.ray.cluster import Node
from arena.tournaments.runtime.ray.entrant_actor import Address, RemoteHost
from arena.tournaments.runtime.ray.relay import ACTOR_OPTIONS, TOKEN_RESERVATION, Relay, RelayServer
from arena.tournaments.store.live import Waits
from arena.tournaments.store.rows import History


class MatchWorker(RelayServer):
    """The actor that referees matches, by serving a `_Runner`."""


class _Assignment(NamedTuple):
    worker: Relay
    # By seat, the place of its actor among the addresses.
    hosts: dict[int, int]


class Workers:
    """The driver's pool of match workers, of which there are at most `most`."""

    def __init__(self, addresses: Sequence[Address], most: int, games: Iterable[str]) -> None:
        self._code = installed_code(games)
        self.actors: list[Any] = []
        self._addresses = addresses
        self._hosts = [RemoteHost(address, "driver's matches") for address in addresses]
        self._most = most
        self._known_nodes: set[str] = set()
        self._matches: dict[Relay, int] = {}
        self._replicas: dict[str, list[int]] = {}
        for at, address in enumerate(addresses):
            for name in address.outage_seconds:
                self._replicas.setdefault(name, []).append(at)
        self._seats: Counter[int] = Counter()
        # A match returns to its worker after a restart, whose new connections clear away the old jobs.
        self._interrupted: dict[str, _Assignment] = {}
        self._halt: Paused | None = None
        self._waits: dict[Relay, Waits] = {}
        self._asking: dict[Relay, asyncio.Task[None]] = {}

    def start_on(self, nodes: Sequence[Node]) -> None:
        """Start a worker for each core of the nodes that are new, up to one for each match in flight."""
        new = [node for node in nodes if node.id not in self._known_nodes]
        self._known_nodes.update(node.id for node in new)
        cores = sorted((core, node.id) for node in new for core in range(int(node.resources.get("CPU", 0))))
        homes = [home for _, home in cores]
        if not homes and not self.actors:
            homes = [nodes[0].id]
        remote: Any = ray.remote
        for home in homes[: self._most - len(self.actors)]:
            # Soft, so that a worker outlives its node.
            there = NodeAffinitySchedulingStrategy(home, soft=True, _spill_on_unavailable=True)
            actor = (
                remote(MatchWorker)
                .options(**ACTOR_OPTIONS | TOKEN_RESERVATION, scheduling_strategy=there)
                .remote()
            )
            runner = partial(_Runner, f"worker-{len(self.actors)}", self._addresses, self._code)
            self._matches[Relay(actor, "driver", runner, MatchRecord)] = 0
            self.actors.append(actor)

    def connect(self) -> None:
        """Have the workers load their games now, while the entrants are being set up."""
        for worker in self._matches:
            worker.open()

    async def play(self, record: MatchRecord, plan: MatchPlan, history: History) -> None:
        if self._halt:
            raise self._halt
        worker, hosts = assignment = self._assign(plan)
        try:
            await worker.run("play", plan, history, hosts, callback=record)
        except HostLost:
            self._interrupted[plan.name] = assignment
            raise
        finally:
            self._matches[worker] -= 1
            self._seats.subtract(hosts.values())

    def waits(self) -> Waits:
        """Return what the workers last said, and ask each again about all its matches at once."""
        busy = [worker for worker, matches in self._matches.items() if matches]
        for worker in busy:
            if worker not in self._asking or self._asking[worker].done():
                self._asking[worker] = asyncio.create_task(self._ask_for_waits(worker))
        return {name: own for worker in busy for name, own in self._waits.get(worker, {}).items()}

    async def _ask_for_waits(self, worker: Relay) -> None:
        waits: Waits = {}
        # The worker's matches hear of its death too, and deal with it.
        with suppress(HostLost, Paused, BadInput):
            if not self._halt:
                its_time, waits = await worker.run("waits")
                # Its machine's clock may differ from this one's.
                skew = time.time() - its_time
                for own in waits.values():
                    own[:] = [wait._replace(since=wait.since + skew) for wait in own]
        self._waits[worker] = waits

    def hostings_of(self, plan: MatchPlan) -> dict[str, Hosting]:
        """Return how a match in the driver reaches its entrants. It uses the first replica of each."""
        if self._halt:
            raise self._halt
        hosted = (each for each in enumerate(plan.seats) if each[1].entrant in self._replicas)
        return _hostings(plan, {seat: self._hosts[self._replicas[one.entrant][0]] for seat, one in hosted})

    def halt(self, reason: Paused) -> None:
        """Set aside every match in flight, and let no other begin."""
        self._halt = reason
        for relay in (*self._matches, *self._hosts):
            relay.close(reason)

    def _assign(self, plan: MatchPlan) -> _Assignment:
        """Assign a match to the least busy worker, and each seat to its entrant's least busy replica."""
        earlier = self._interrupted.pop(plan.name, None)
        worker = earlier.worker if earlier else min(self._matches, key=self._matches.__getitem__)
        self._matches[worker] += 1
        hosts = {}
        for seat, occupant in enumerate(plan.seats):
            if occupant.entrant in plan.hosted_entrants:
                replicas = [earlier.hosts[seat]] if earlier else self._replicas[occupant.entrant]
                hosts[seat] = min(replicas, key=self._seats.__getitem__)
                self._seats[hosts[seat]] += 1
        return _Assignment(worker, hosts)


class _Runner:
    """Plays matches inside a worker, with one connection to each actor that hosts entrants."""

    def __init__(self, worker: str, addresses: Sequence[Address], code: Mapping[str, str]) -> None:
        check_code(code)
        self._hosts = [RemoteHost(address, worker) for address in addresses]
        self._playing: dict[str, HostedSeats] = {}

    async def waits(self) -> tuple[float, Waits]:
        """Return this machine's time, and what the matches wait for."""
        return time.time(), waits_of(self._playing)

    async def play(
        self, record: MatchRecord, plan: MatchPlan, history: History, hosts: Mapping[int, int]
    ) -> None:
        hostings = _hostings(plan, {seat: self._hosts[at] for seat, at in hosts.items()})
        await MatchRunner(hostings, playing=self._playing).play(record, plan, history)


def _hostings(plan: MatchPlan, hosts: Mapping[int, RemoteHost]) -> dict[str, Hosting]:
    """Return the hosting of each entrant of a match, given the host of each of their seats."""
    by_entrant: dict[str, dict[int, RemoteHost]] = {}
    for seat, host in hosts.items():
        by_entrant.setdefault(plan.seats[seat].entrant, {})[seat] = host
    hostings = {}
    for entrant, own in by_entrant.items():
        address = next(iter(own.values())).address
        hostings[entrant] = Hosting(_Seats(entrant, own), address.outage_seconds[entrant], address.is_shared)
    return hostings


class _Seats(NamedTuple):
    """The `Host` of an entrant's seats in one match."""

    entrant: str
    hosts: dict[int, RemoteHost]

    async def play(self, line: Line, opening: Opening) -> Closing:
        return await self.hosts[opening.seating.seat].play(self.entrant, line, opening)

    async def forget(self, match: str) -> None:
        # Not awaited: a match that is over must not hang on a host that is blocked or has no node.
        for host in set(self.hosts.values()):
            host.tell("forget", self.entrant, match)
