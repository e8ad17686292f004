"""Lets code that starts an event loop be called where one is running already, as in a notebook."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import TypeVar

T = TypeVar("T")


def outside_event_loop(work: Callable[[], T], abandoned: Event | None = None) -> T:
    """There the work gets a thread, and `abandoned` tells it of any interrupt."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(work).result()
            finally:
                if abandoned:
                    abandoned.set()
    return work()
