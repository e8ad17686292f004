"""Works out a run's requests a second on a cluster, by formula and by simulation."""

import heapq
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from scipy.optimize import brentq

# A batch from a worker takes a poll, and at worst a separate delivery of the answers.
_CALLS_FOR_A_BATCH = 2
_SIMULATED_REQUESTS_A_SEAT = 12


@dataclass(frozen=True)
class Costs:
    """The seconds that each process spends on one request. `others` is for Ray's own processes."""

    actor: float
    worker: float
    others: float
    driver: float
    # The round trips to the driver that a request waits for, and the driver's cost of one call to a worker.
    messages: float
    call: float


@dataclass(frozen=True)
class Load:
    """A run on a cluster, which has a match worker for each core. The driver takes one of the cores."""

    cores: int
    actors: int
    seats: int
    latency: float


def limits(costs: Costs, load: Load) -> dict[str, float]:
    """Return the requests a second that each part would allow, were the others no limit."""
    return {
        "seats": load.seats / load.latency,
        "cores": (load.cores - 1) / (costs.actor + costs.worker + costs.others),
        "actors": load.actors / costs.actor,
        "driver": 1 / costs.driver,
    }


def predict(costs: Costs, load: Load) -> float:
    """Return the requests a second, allowing for the time that seats wait for the driver."""

    def spare_seats(rate: float) -> float:
        return load.seats - rate * _seconds_for_a_request(costs, load, rate)

    return min(brentq(spare_seats, 1, (1 - 1e-9) / costs.driver), *limits(costs, load).values())


def _seconds_for_a_request(costs: Costs, load: Load, rate: float) -> float:
    """Return a request's mean seconds, with its waits for the driver, which goes round all the workers."""
    # Batches grow until a round's calls fit in the time that storing leaves.
    one_round = load.cores * _CALLS_FOR_A_BATCH * costs.call / (1 - rate * costs.driver)
    # A reply is taken in the first round after it comes. Each other message has just missed its turn.
    rounds_for_a_reply = 1 / (1 - math.exp(-one_round / load.latency))
    return (rounds_for_a_reply + costs.messages - 1) * one_round


def simulate(costs: Costs, load: Load) -> float:
    """Return the requests a second in a discrete-event simulation, in which latencies vary at random."""
    rng, order = Random(0), itertools.count()
    now, finished_at = 0.0, list[float]()
    # When each core and each actor is next free.
    cores, actors = [0.0] * (load.cores - 1), [0.0] * load.actors
    # By worker, the seats that wait for the driver. The workers are in the order in which it will call them.
    outboxes: dict[int, list[Iterator[float | None]]] = {}

    def on_a_core(seconds: float, earliest: float) -> float:
        heapq.heapreplace(cores, done := max(cores[0], earliest) + seconds)
        return done

    # A process yields the time at which it goes on, or None if the driver will wake it.
    def seat(worker: int) -> Iterator[float | None]:
        while True:
            yield now + rng.expovariate(1 / load.latency)
            heapq.heapreplace(actors, done := max(actors[0], now) + costs.actor)
            yield done
            yield on_a_core(costs.actor + costs.worker + costs.others, now - costs.actor)
            for _ in range(int(costs.messages + rng.random())):
                outboxes.setdefault(worker, []).append(running)
                yield None
            finished_at.append(now)

    def driver() -> Iterator[float | None]:
        while True:
            batch = outboxes.pop(next(iter(outboxes))) if outboxes else []
            calls = _CALLS_FOR_A_BATCH if batch else 1
            yield now + calls * costs.call + len(batch) * costs.driver / costs.messages
            for waiting in batch:
                heapq.heappush(events, (now, next(order), waiting))

    processes = [driver(), *(seat(number % load.cores) for number in range(load.seats))]
    events = [(now, next(order), process) for process in processes]
    while len(finished_at) < _SIMULATED_REQUESTS_A_SEAT * load.seats:
        now, _, running = heapq.heappop(events)
        if (resumes_at := next(running)) is not None:
            heapq.heappush(events, (resumes_at, next(order), running))
    # The first third is left out, since the queues take that long to settle.
    settled = finished_at[len(finished_at) // 3 :]
    return len(settled) / (settled[-1] - settled[0])
