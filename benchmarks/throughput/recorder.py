"""Measures what the driver spends on a request, by sending it one real match's messages many times over."""

import asyncio
import pickle
import time
from collections import defaultdict
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from arena.experiments.loading import load_tournament
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.runtime.local_backend import local_backend
from arena.tournaments.runtime.ray.relay import Invoke, _Endpoint
from arena.tournaments.runtime.recorder import Recorder
from arena.tournaments.schedule.sources import source_of
from arena.tournaments.store.rows import History
from arena.tournaments.store.writer import write_run
from benchmarks.throughput.server import PADDING, serve

_MATCHES = 100
# Only the system prompt and the tools are this long, and every match has the same.
_SHARED_TEXT_BYTES = 7_000


class RecorderCost(NamedTuple):
    """What one request costs the driver, apart from Ray's calls."""

    # By the clock, and so with the waits for the disk.
    seconds: float
    # Each is a round trip that the request's seat waits for.
    messages: float


class _Tape:
    """Stands in for a match's record, and keeps what it is asked."""

    def __init__(self) -> None:
        self.calls: list[tuple[str, tuple[Any, ...]]] = []

    def __getattr__(self, method: str) -> Any:
        async def keep(*arguments: Any) -> int:
            self.calls.append((method, arguments))
            return len(self.calls)

        return keep


def recorder_cost() -> RecorderCost:
    """Unpickle, store and answer each message as the driver does. The run has a budget."""
    with serve(0) as endpoint, TemporaryDirectory() as folder, write_run(Path(folder) / "run") as run:
        model = {"model": "openai/scripted", "base_url": endpoint.url, "instructions": PADDING}
        entrants = [{"name": f"m{at}", "price": {"input": 1, "output": 1}} | model for at in range(4)]
        file = {"games": ["football"], "options": {"football": {"seasons": 1}}, "entrants": entrants}
        cup = load_tournament(file | {"seeds": _MATCHES, "budget_usd": 1e9})
        run.store_tournament(cup, _MATCHES)
        return asyncio.run(_replay(cup, asyncio.run(_tape_of_a_match(cup)), Recorder(run, cup, None, print)))


async def _tape_of_a_match(cup: Tournament) -> _Tape:
    async with local_backend(list(cup.hosted.values())) as runner:
        await runner.play(tape := _Tape(), next(iter(source_of(cup).plans())), History())
    return tape


async def _replay(cup: Tournament, tape: _Tape, recorder: Recorder) -> RecorderCost:
    records = [(await recorder.open_match(plan))[0] for plan in source_of(cup).plans()]
    batches = [
        pickle.dumps([Invoke(at, at, method, _as_sent_by(at, method, sent)) for at in range(_MATCHES)])
        for method, sent in tape.calls
    ]
    tickets: dict[int, list[int]] = defaultdict(list)

    async def answer(message: Invoke) -> None:
        record, held, arguments = records[message.job], tickets[message.job], message.arguments
        if message.method == "reserve":
            held.append(await record.reserve(*arguments))
        elif message.method == "settle":
            await record.settle(held.pop(), *arguments[1:])
        else:
            await getattr(record, message.method)(*arguments)

    end, began = _Endpoint(), time.perf_counter()
    for batch in batches:
        end.receive(pickle.loads(batch), answer)
        results = []
        while len(results) < _MATCHES:
            await asyncio.sleep(0)
            results += end.take_messages()
        pickle.dumps(results)
        assert not any(result.error for result in results), results
    seconds = time.perf_counter() - began
    requests = _MATCHES * sum(method == "settle" for method, _ in tape.calls)
    return RecorderCost(seconds / requests, _MATCHES * len(batches) / requests)


def _as_sent_by(match: int, method: str, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return a copy of a message's arguments, in which the texts of a conversation are new to the store."""
    arguments = pickle.loads(pickle.dumps(arguments))
    if method != "settle":
        return arguments
    *others, texts = arguments
    return *others, {
        digest if len(text) > _SHARED_TEXT_BYTES else _digest(f"{digest}{match}"): text
        for digest, text in texts.items()
    }


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=12).hexdigest()
