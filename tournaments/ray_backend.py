"""Match workers and entrant actors. Import this only inside `ray_session`."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import ray

from arena.agents.errors import Paused
from arena.agents.host import AgentHost, EntrantSpec
from arena.agents.hosting import Closing, HostLost, Line, Opening
from arena.engine import BadInput
from arena.tournaments.hosted import Hosting
from arena.tournaments.plan import MatchPlan
from arena.tournaments.records import History, MatchRecord
from arena.tournaments.referee import Referees
from arena.tournaments.relay import Relay, RelayServer

# Restarted without end, since the referee and the driver decide when to give up. Never detached.
_ACTOR_OPTIONS = {"max_restarts": -1, "num_cpus": 0, "scheduling_strategy": "SPREAD"}


class EntrantActor(RelayServer):
    def __init__(self, spec: EntrantSpec) -> None:
        super().__init__(AgentHost(spec))


class MatchWorker(RelayServer):
    def __init__(self, name: str, entrants: Mapping[str, tuple[Any, float]]) -> None:
        hostings = {
            entrant: Hosting(RemoteHost(actor, name), outage_seconds)
            for entrant, (actor, outage_seconds) in entrants.items()
        }
        super().__init__(Referees(hostings))


class RemoteHost:
    def __init__(self, actor: Any, caller: str) -> None:
        self._relay = Relay(actor, caller, Line)

    async def play(self, line: Line, opening: Opening) -> Closing:
        closing: Closing = await self._relay.run("play", opening, callback=line)
        return closing

    async def forget(self, match: str) -> None:
        # A host that has died has forgotten everything.
        with suppress(HostLost, Paused):
            await self._relay.run("forget", match)


class Workers:
    def __init__(self, actors: Sequence[Any]) -> None:
        self._load = {Relay(actor, "driver", MatchRecord): 0 for actor in actors}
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
async def ray_backend(entrants: Sequence[EntrantSpec], matches_at_once: int) -> AsyncIterator[Workers]:
    actors = []

    def launch(actor_class: type, resources: Mapping[str, Any], *arguments: Any) -> Any:
        remote: Any = ray.remote(actor_class)
        actors.append(remote.options(**_ACTOR_OPTIONS | dict(resources)).remote(*arguments))
        return actors[-1]

    workers = None
    try:
        hosts = {spec.name: launch(EntrantActor, spec.source.load().resources, spec) for spec in entrants}
        reachable = {spec.name: (hosts[spec.name], spec.settings.outage_seconds) for spec in entrants}
        count = max(1, min(int(ray.cluster_resources().get("CPU", 1)), matches_at_once))
        workers = Workers([launch(MatchWorker, {}, f"worker-{index}", reachable) for index in range(count)])
        await asyncio.gather(*(_start(name, actor) for name, actor in hosts.items()))
        yield workers
    finally:
        if workers:
            workers.close()
        for actor in actors:
            ray.kill(actor)


async def _start(name: str, actor: Any) -> None:
    relay = Relay(actor, "driver", Line)
    try:
        await relay.run("start")
    except (HostLost, Paused) as error:
        raise BadInput(f"Entrant {name!r} could not be set up: its process died. {error}") from None
    finally:
        relay.close()
