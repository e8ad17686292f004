"""Runs an entrant's memories in its host: one a seat and match, brought up to date before each stop."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from arena.agents.host.loading import ClassSource
from arena.agents.host.protocol import Line, Opening
from arena.agents.host.turn_backend import HostedBackend
from arena.agents.memory.base import Memory, Moment, fitting, render
from arena.agents.memory.embedding import Embedder, EmbeddingSettings
from arena.agents.memory.episodes import Recall, Remembered
from arena.agents.memory.items import Store
from arena.agents.models.settings import ModelSettings


@dataclass(frozen=True)
class MemorySpec:
    """Describes an entrant's memory to its host."""

    source: ClassSource[Memory]
    tokens: int
    reviews: bool
    # None unless the class uses embeddings.
    embedding: EmbeddingSettings | None


class MemoryRunner:
    def __init__(self, spec: MemorySpec, settings: ModelSettings) -> None:
        self._spec = spec
        self._memory_class = spec.source.load()
        self._embedder = Embedder(spec.embedding, settings) if spec.embedding else None
        self._stores: dict[str, dict[int, Store]] = {}

    async def remember(
        self, line: Line, opening: Opening, backend: HostedBackend, ask: Callable[[str], Awaitable[str]]
    ) -> Remembered:
        """Have the seat's memory record its last stop, and return what it shows at this one."""
        past = opening.past
        assert past is not None
        stores, seat = self._stores.setdefault(opening.seating.match, {}), opening.seating.seat
        if seat not in stores or len(stores[seat].items) < past.kept:
            stores[seat] = Store(await line.memories() if past.kept else ())
        store = stores[seat]
        store.open(past.kept, partial(self._embedder.embed, ask=backend.embed) if self._embedder else None)
        # Built afresh each time, so that it can hold nothing that a resumed run would lack.
        memory = self._memory_class(store, self._spec.tokens, reviews=self._spec.reviews)
        now = Moment(past.season, opening.stop, past.gist, ask)
        if past.episode:
            await memory.record(past.episode, now)
        # A conversation that goes on holds its memory already, so a search would be paid for and not shown.
        recalled = await memory.recall(now) if past.shown is None else ()
        # By number, so that the prompt holds just what the log says was kept.
        shown = fitting((store.items[item.number] for item in recalled), self._spec.tokens)
        if self._embedder:
            await store.index()
        read = tuple(Recall(item.number, store.relevance.get(item.number)) for item in shown)
        return Remembered(past.shown or render(shown), store.written, read)

    def forget(self, match: str) -> None:
        self._stores.pop(match, None)

    async def close(self) -> None:
        if self._embedder and self._embedder.gateway:
            await self._embedder.gateway.aclose()
