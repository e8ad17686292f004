"""MatchRunner and hosts in the driver's own process. Handy under a debugger, but agents are not isolated."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from arena.agents.host.agent_host import AgentHost, EntrantSpec
from arena.tournaments.runtime.hosted_seats import Hosting
from arena.tournaments.runtime.match_runner import MatchRunner


@asynccontextmanager
async def local_backend(entrants: Sequence[EntrantSpec]) -> AsyncIterator[MatchRunner]:
    hosts = {spec.name: AgentHost(replace(spec, replicas=1)) for spec in entrants}
    try:
        for host in hosts.values():
            await host.start()
        yield MatchRunner(
            {spec.name: Hosting(hosts[spec.name], spec.settings.outage_seconds) for spec in entrants}
        )
    finally:
        for host in hosts.values():
            await host.close()
