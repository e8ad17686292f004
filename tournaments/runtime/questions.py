"""Asks a model outside any match, as a judge or a reflector is asked: with retries, a budget and a record.

Each reply is stored under its question before it is used, so no question is paid for twice.
"""

import asyncio
import json
import math
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from hashlib import sha256
from uuid import uuid4
from weakref import WeakValueDictionary

from arena.agents.clock import StopClock
from arena.agents.models.gateway import Gateway
from arena.agents.models.messages import Message, Reply, Request
from arena.agents.models.meter import Exchange
from arena.agents.models.rejections import REMARKS
from arena.agents.models.settings import ModelSettings
from arena.tournaments.runtime.budgets import Ledger

_SCHEMA = """CREATE TABLE IF NOT EXISTS replies (
    key TEXT PRIMARY KEY, request TEXT NOT NULL, reply TEXT NOT NULL, tokens INTEGER NOT NULL, cost_usd REAL
)"""
# What decides a reply, besides the question. An address doesn't, so that a server may move.
_IDENTITY = {"model", "temperature", "top_p", "seed", "reasoning_effort", "max_tokens", "extra_body"}


def spent_on_consulting(db: sqlite3.Connection) -> float:
    db.execute(_SCHEMA)
    return float(db.execute("SELECT total(cost_usd) FROM replies").fetchone()[0])


def unpriced_consulting(db: sqlite3.Connection) -> int:
    """How many requests `spent_on_consulting` leaves out."""
    return int(db.execute("SELECT count(*) - count(cost_usd) FROM replies").fetchone()[0])


class Consultant:
    def __init__(
        self,
        db: sqlite3.Connection,
        settings: ModelSettings,
        budget_usd: float | None,
        warn: Callable[[str], None],
    ) -> None:
        """The budget covers what the database holds already."""
        self.db = db
        self.ledger = Ledger(None, {"": budget_usd}, {"": spent_on_consulting(db)})
        self.gateway = Gateway(settings)
        self.requests = 0
        self._identity = settings.model_dump_json(include=_IDENTITY)
        self._asking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._warn = warn
        self._warned: set[str] = set()

    async def ask(self, messages: list[Message], sample: int = 0, *, may_skip: bool = False) -> Reply:
        """Raises what `Gateway.complete` does. Each `sample` of a question has a reply of its own.

        A question that is too long pauses, unless the caller `may_skip` it.
        """
        question = json.dumps(messages)
        key = sha256(f"{self._identity} {sample} {question}".encode()).hexdigest()
        # Of several who ask the same at once, one pays and the others find its reply.
        async with self._asking.setdefault(key, asyncio.Lock()):
            request = Request(messages, can_shorten=may_skip)
            meter = _Meter(self, key, request)
            return self._stored(key) or await self.gateway.complete(request, meter, StopClock(math.inf))

    def warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self._warn(text)

    def _stored(self, key: str) -> Reply | None:
        found = self.db.execute("SELECT reply FROM replies WHERE key = ?", (key,)).fetchone()
        return Reply.from_json(json.loads(found[0])) if found else None


@asynccontextmanager
async def consulting(
    db: sqlite3.Connection, settings: ModelSettings, budget_usd: float | None, warn: Callable[[str], None]
) -> AsyncIterator[Consultant]:
    consultant = Consultant(db, settings, budget_usd, warn)
    try:
        yield consultant
    finally:
        await consultant.gateway.aclose()


@dataclass
class _Meter:
    consultant: Consultant
    key: str
    request: Request

    def recall(self, request: Request) -> None:
        return None

    async def reserve(self, worst_case_usd: float) -> int:
        return await self.consultant.ledger.reserve("", worst_case_usd)

    async def settle(self, ticket: int, exchange: Exchange) -> None:
        tokens = exchange.usage.input_tokens + exchange.usage.output_tokens
        is_answer = exchange.request == self.request and exchange.reply.finish_reason not in REMARKS
        # Whatever else was billed on the way is kept for its cost, under a key that no question has.
        row = (self.key if is_answer else uuid4().hex, json.dumps(exchange.request.messages))
        if is_answer or tokens:
            with self.consultant.db as db:
                db.execute(
                    "INSERT INTO replies VALUES (?, ?, ?, ?, ?)",
                    (*row, json.dumps(exchange.reply.to_json()), tokens, exchange.cost_usd),
                )
        self.consultant.requests += is_answer
        self.consultant.ledger.settle(ticket, "", exchange.cost_usd or 0)

    async def release(self, ticket: int, reason: str) -> None:
        self.consultant.ledger.release(ticket)
        self.warn(f"A request failed: {reason}")

    def warn(self, text: str) -> None:
        self.consultant.warn_once(text)
