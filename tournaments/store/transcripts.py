"""Puts the stored requests to models together as conversations."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple, Self

from arena.agents.models.meter import DROPPED
from arena.agents.models.rejections import REMARKS


class StoredExchange(NamedTuple):
    """A stored request, as the digests of its parts, and its reply as JSON."""

    stop: int
    messages: list[str]
    tools: str
    reply: str

    @classmethod
    def of(cls, stop: int, request: str, reply: str) -> Self:
        outline = json.loads(request)
        return cls(stop, outline["messages"], outline["tools"], reply)

    @property
    def was_turned_down(self) -> bool:
        return json.loads(self.reply)["finish_reason"] in REMARKS


class Transcript(NamedTuple):
    """One conversation of a seat with its model."""

    match: str
    seat: int
    entrant: str
    # The stop at which it began, and how many of the seat's conversations began there before it.
    stop: int
    number: int
    # The exchanges that it is made of, and the one that holds it whole.
    exchanges: list[StoredExchange]
    last: StoredExchange


def read_text(db: sqlite3.Connection, digest: str) -> Any:
    """Return the message or the list of tools that has this digest."""
    return json.loads(db.execute("SELECT body FROM texts WHERE digest = ?", (digest,)).fetchone()[0])


def read_transcripts(db: sqlite3.Connection, only: tuple[int, int] | None = None) -> Iterator[Transcript]:
    """Yield every conversation of a run, or `only` those of one match's id and seat."""
    chosen, values = ("match = ? AND seat = ?", only) if only else ("true", ())
    calls = db.execute(
        f"""SELECT name, seat, entrant, stop, request, reply
           FROM model_calls JOIN matches ON matches.id = match
           WHERE {chosen} AND NOT embedding AND json_extract(sent, '$.{DROPPED}') ISNULL
           ORDER BY match, stop, seat, model_calls.id""",
        values,
    )
    carried = db.execute(
        f"""SELECT name, seat, stop FROM conversations JOIN matches ON id = match
            WHERE {chosen} AND messages != '[]'""",
        values,
    )
    for seat, exchanges in _with_rounds_joined(calls, set(carried)):
        begun_at: Counter[int] = Counter()
        for last in _last_of_each_conversation(exchanges):
            own = [each for each in exchanges if last.messages[: len(each.messages)] == each.messages]
            stop = own[0].stop
            yield Transcript(*seat, stop, begun_at[stop], own, last)
            begun_at[stop] += 1


def _with_rounds_joined(
    calls: Iterable[Sequence[Any]], carried: set[tuple[str, int, int]]
) -> Iterator[tuple[tuple[str, int, str], list[StoredExchange]]]:
    """Yield each stop's exchanges, after their match, seat and entrant. Joined rounds count as one stop."""
    for match, of_match in groupby(calls, key=lambda row: row[0]):
        held: dict[tuple[str, int, str], list[StoredExchange]] = {}
        for (seat, entrant, stop), rows in groupby(of_match, key=lambda row: row[1:4]):
            who, exchanges = (match, seat, entrant), [StoredExchange.of(*row[3:]) for row in rows]
            if earlier := held.pop(who, []):
                # A request that was turned down would add to the earlier rounds a reply that nobody gave.
                exchanges = [each for each in exchanges if not each.was_turned_down]
                if not any(
                    each.messages[: len(earlier[-1].messages)] == earlier[-1].messages for each in exchanges
                ):
                    yield who, earlier
                    earlier = []
            if (match, seat, stop) in carried:
                held[who] = earlier + exchanges
            else:
                yield who, earlier + exchanges
        yield from held.items()


def _last_of_each_conversation(exchanges: list[StoredExchange]) -> Iterator[StoredExchange]:
    """Yield the exchanges that no later one continues. Each holds its whole conversation."""
    histories = [each.messages for each in exchanges]
    for index, history in enumerate(histories):
        if not any(later[: len(history)] == history != later for later in histories[index + 1 :]):
            yield exchanges[index]
