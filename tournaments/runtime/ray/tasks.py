"""Spreads calls of a pure function over the cluster. Import this only inside `ray_session`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import ray

from arena.tournaments.runtime.ray.cluster import watch_cluster

Starmap = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], Iterator[Any]]


# One task for every function, since a new one is registered with the head, and a dead head never answers.
@ray.remote
def _call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    return function(*arguments)


@contextmanager
def ray_starmap() -> Iterator[Starmap]:
    """Like `itertools.starmap`. A task whose worker dies is run again, and a lost head raises `Paused`."""
    with watch_cluster() as cluster:
        yield lambda function, tasks: map(cluster.result, [_call.remote(function, each) for each in tasks])
