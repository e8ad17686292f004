"""Spreads calls of a pure function over the cluster. Import this only inside `ray_session`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import ray


def on_ray(function: Callable[..., Any], tasks: Sequence[tuple[Any, ...]]) -> Iterator[Any]:
    """The results in order. A task whose worker dies is simply run again."""
    remote = ray.remote(function)
    return map(ray.get, [remote.remote(*arguments) for arguments in tasks])
