"""Measures what a request costs each process, and prints what limits a run on 10, 100 and 1,000 cores."""

import asyncio
import time

from arena.experiments.loading import load_tournament
from arena.tournaments.runtime.ray.start import import_ray, ray_session
from benchmarks.throughput.scaling_model import Costs, Load, limits, predict, simulate
from benchmarks.throughput.watch import Measurement

SEATS, ENTRANTS = 10_000, 4
_CORES, _LATENCIES = (10, 100, 1_000), (5, 1, 0.2)
_CALLS = 2_000
_MOST_DISAGREEMENT = 0.1


def measure_costs(run: Measurement) -> Costs:
    """Return the costs of a request under a budget. Those of the actors and workers are a real `run`'s."""
    with ray_session(None):
        from benchmarks.throughput.recorder import recorder_cost

        call = asyncio.run(_seconds_for_a_call())
    recorder = recorder_cost()
    each = {role: seconds / run.requests for role, seconds in run.cpu_by_role.items()}
    return Costs(each["actor"], each["worker"], each["other"], recorder.seconds, recorder.messages, call)


def print_limits(costs: Costs) -> None:
    """Print each limit, and the rate by formula and by simulation. Fail if those two disagree."""
    print(
        f"A request takes {1000 * costs.actor:.2f} ms in an actor, {1000 * costs.worker:.2f} in a worker, "
        f"{1000 * costs.others:.2f} in Ray's own processes and {1000 * costs.driver:.3f} in the driver.\n"
        f"It sends the driver {costs.messages:.1f} messages. A call costs the driver "
        f"{1000 * costs.call:.2f} ms.\n\nRequests a second, for {ENTRANTS} models in {SEATS:,} seats"
    )
    columns = "latency", "cluster", "seats", "cores", "actors", "driver", "formula", "simulated"
    print(*(f"{name:>9}" for name in columns), " lowest limit")
    disagreement = 0.0
    for latency in _LATENCIES:
        for cores in _CORES:
            load = Load(cores, _actors_on(cores), SEATS, latency)
            allowed, predicted, simulated = limits(costs, load), predict(costs, load), simulate(costs, load)
            rates = (f"{rate:9,.0f}" for rate in (cores, *allowed.values(), predicted, simulated))
            print(f"{latency:7g} s", *rates, "", min(allowed, key=allowed.__getitem__))
            disagreement = max(disagreement, abs(predicted / simulated - 1))
    print(f"The formula is within {disagreement:.1%} of the simulation.")
    if disagreement > _MOST_DISAGREEMENT:
        raise SystemExit("That is too far for the formula to be trusted.")


def _actors_on(cores: int) -> int:
    """Return how many actors a real run would start."""
    from arena.tournaments.runtime.ray.placement import place_entrants

    model = {"model": "openai/scripted", "max_concurrency": SEATS // ENTRANTS}
    entrants = [{"name": f"m{number}"} | model for number in range(ENTRANTS)]
    cup = load_tournament({"games": ["football"], "entrants": entrants})
    return len(place_entrants(list(cup.hosted.values()), cup.resources, cores, SEATS))


async def _seconds_for_a_call() -> float:
    """Return the CPU that this process spends on one empty call to an actor."""
    from arena.tournaments.runtime.ray.relay import ACTOR_OPTIONS, RelayServer

    actor = import_ray(local=True).remote(RelayServer).options(**ACTOR_OPTIONS).remote()
    await actor.connect.remote("driver", object)
    began = time.process_time()
    for _ in range(_CALLS):
        await actor.collect.remote("driver", [], 0)
    return (time.process_time() - began) / _CALLS
