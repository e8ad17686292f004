"""Commits writes in groups, so that many matches share each sync to disk."""

import asyncio
import sqlite3
from collections.abc import Callable
from typing import Any, TypeVar

from arena.agents.errors import Paused
from arena.tournaments.store.database import DiskFailure

T = TypeVar("T")


class Writer:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._waiting: list[tuple[Callable[[], Any], asyncio.Future[Any]]] = []
        # Once set, nothing more is written: a later write that succeeded would leave a hole in the log.
        self.failure: str | None = None

    def write(self, change: Callable[[], T]) -> asyncio.Future[T]:
        """Queue a change. It is made, in its turn, even if the caller is cancelled while it waits."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self.commit)
        self._waiting.append((change, done := loop.create_future()))
        return done

    def commit(self) -> None:
        waiting, self._waiting = self._waiting, []
        results: list[Any] = [None] * len(waiting)
        if self.failure is None:
            try:
                with self._db:
                    results = [change() for change, _ in waiting]
            except Exception as error:
                self.failure = str(DiskFailure(error))
        for (_, done), result in zip(waiting, results, strict=True):
            if done.cancelled():
                continue
            if self.failure:
                done.set_exception(Paused(self.failure))
            else:
                done.set_result(result)
