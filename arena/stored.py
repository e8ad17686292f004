"""Finished matches as the store holds them, for the analyses and the site."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from arena.engine.games.kit import EVERYONE
from arena.engine.games.kit.table import ALIASES
from arena.text.safe import slug

Event = dict[str, Any]

_FINISHED = """SELECT matches.*, options FROM matches
               JOIN games ON games.name = game AND games.variant = matches.variant
               WHERE status = 'finished' ORDER BY id"""


@dataclass(frozen=True)
class StoredMatch:
    db: sqlite3.Connection
    id: int
    name: str
    game: str
    variant: str
    options: dict[str, Any]
    format: str
    stops: int
    # Equal for the matches of one game and seed. Never to be shown, since it may hold a salted seed.
    block: tuple[str, int]
    # None when withheld.
    seed: int | None
    state_hash: str | None
    seats: list[sqlite3.Row]

    @property
    def slug(self) -> str:
        return slug(self.name)

    @property
    def entrants(self) -> list[sqlite3.Row]:
        """Best first."""
        return sorted(
            (seat for seat in self.seats if seat["kind"] != "house"), key=lambda seat: -seat["score"]
        )

    def events(self, kind: str) -> list[Event]:
        """In order, each with the `stop` that it followed."""
        query = "SELECT stop, data FROM events WHERE kind = ? AND match = ? ORDER BY stop, position"
        return [json.loads(data) | {"stop": stop} for stop, data in self.db.execute(query, (kind, self.id))]

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        """The query's first parameter is this match."""
        return self.db.execute(sql, (self.id, *values)).fetchall()


def reaches(event: Event, seat: int) -> bool:
    """Whether a small game's message or move was shown to the seat."""
    return event["audience"] == EVERYONE or ALIASES[seat] in event["audience"]


def read_matches(dbs: Sequence[sqlite3.Connection], *, show_seeds: bool = True) -> Iterator[StoredMatch]:
    """One that several runs hold is given once, as it is rated once."""
    seen: set[tuple[str, str]] = set()
    names: Counter[str] = Counter()
    read_options = lru_cache(json.loads)
    for db in dbs:
        for row in db.execute(_FINISHED):
            if (row["name"], row["state_hash"]) in seen:
                continue
            seen.add((row["name"], row["state_hash"]))
            # A match's own name spells out its seed.
            name = row["name"] if show_seeds else row["game"]
            names[name] += 1
            yield StoredMatch(
                db,
                row["id"],
                f"{name}-{names[name]}" if names[name] > 1 or not show_seeds else name,
                row["game"],
                row["variant"],
                read_options(row["options"]),
                row["format"],
                row["stops"],
                (row["game"], row["deal_seed"]),
                row["seed"] if show_seeds else None,
                row["state_hash"] if show_seeds else None,
                db.execute("SELECT * FROM seats WHERE match = ? ORDER BY seat", (row["id"],)).fetchall(),
            )
