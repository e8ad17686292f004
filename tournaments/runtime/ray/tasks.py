"""Spreads calls of a pure function over the cluster. Import this only inside `ray_session`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import ray

from arena.agents.errors import Paused
from arena.tournaments.code_version import OtherCode, check_code, installed_code
from arena.tournaments.runtime.ray.cluster import could_not_start, node_namer, watch_cluster

Starmap = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], Iterator[Any]]


# One task for every function, since a new one is registered with the head, and a dead head never answers.
@ray.remote
def _call(code: Mapping[str, str], function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        check_code(code)
    except OtherCode as error:
        return could_not_start(node_namer()(), error)
    return function(*arguments)


@contextmanager
def ray_starmap(games: Iterable[str]) -> Iterator[Starmap]:
    """Give a function like `itertools.starmap`, for work on these games.

    A task whose worker dies is run again. A lost head, or a node with other code, raises `Paused`.
    While no node has a CPU, the driver does the work itself.
    """
    code = installed_code(games)
    with watch_cluster() as cluster:

        def starmap(function: Callable[..., Any], tasks: Sequence[tuple[Any, ...]]) -> Iterator[Any]:
            # They are all submitted even if no node can run them, so that an autoscaler sees the need.
            submitted = [_call.remote(code, function, each) for each in tasks]
            for arguments, task in zip(tasks, submitted, strict=True):
                if any(node.resources.get("CPU", 0) >= 1 for node in cluster.nodes):
                    result = cluster.result(task)
                else:
                    ray.cancel(task)
                    result = function(*arguments)
                if isinstance(result, Paused):
                    raise result
                yield result

        yield starmap
