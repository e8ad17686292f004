"""Lets code that starts an event loop be called where one is running already, as in a notebook."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from threading import Event
from typing import Any, TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 0.1
_caller_has_left: ContextVar[Event | None] = ContextVar("caller_has_left", default=None)


def outside_event_loop(work: Callable[[], T]) -> T:
    """Return the result of `work`, which gets a thread of its own if this one has an event loop."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        has_left = Event()
        with ThreadPoolExecutor(1, initializer=_caller_has_left.set, initargs=(has_left,)) as thread:
            try:
                return thread.submit(work).result()
            finally:
                has_left.set()
    return work()


def run_async(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine as `asyncio.run` does, and cancel it if `outside_event_loop` is interrupted.

    Ctrl-C reaches only the main thread, so the work would otherwise go on spending.
    """
    if not (has_left := _caller_has_left.get()):
        return asyncio.run(work)

    async def watched() -> T:
        task = asyncio.create_task(work)
        while not (task.done() or has_left.is_set()):
            await asyncio.wait([task], timeout=_SECONDS_BETWEEN_LOOKS)
        task.cancel()
        return await task

    return asyncio.run(watched())
