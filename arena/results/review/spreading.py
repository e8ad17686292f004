"""Spreads a review's play-outs over a backend, and reports how far they have got."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import starmap
from typing import Any

from arena.tournaments.runtime.launch import BackendName
from arena.tournaments.runtime.ray.start import ray_session

# Given a stage's name, a function and each call's arguments, it gives the results in order.
Mapper = Callable[[str, Callable[..., Any], Sequence[tuple[Any, ...]]], Iterable[Any]]
# Given a stage's name, its tasks done, and its tasks in all.
Progress = Callable[[str, int, int], None]


@contextmanager
def spread(
    games: Iterable[str], backend: BackendName, address: str | None, progress: Progress
) -> Iterator[Mapper]:
    mapper: Callable[..., Iterator[Any]] = starmap

    def each(stage: str, function: Callable[..., Any], tasks: Sequence[tuple[Any, ...]]) -> Iterator[Any]:
        for done, result in enumerate(mapper(function, tasks), 1):
            progress(stage, done, len(tasks))
            yield result

    with ExitStack() as stack:
        if backend == "ray":
            stack.enter_context(ray_session(address))
            from arena.tournaments.runtime.ray.tasks import ray_starmap

            mapper = stack.enter_context(ray_starmap(games))
        yield each
