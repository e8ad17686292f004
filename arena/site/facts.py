"""What the site says of runs, entrants and matches. Whatever is not gathered here is not published."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path, PurePath
from typing import Any

from arena.tournaments.store import read_meta

# An allow-list: addresses, and the names of keys' variables, are nobody else's business.
_PUBLIC_SETTINGS = (
    *(
        "model",
        "agent",
        "params",
        "memory",
        "memory_tokens",
        "instructions",
        "temperature",
        "top_p",
        "seed",
        "reasoning_effort",
    ),
    *(
        "max_tokens",
        "extra_body",
        "tool_protocol",
        "max_steps",
        "max_tries",
        "context_window",
        "stop_timeout",
    ),
    *("price", "code_digest"),
)
_SECRET_NAME = re.compile(r"key|secret|password|auth|credential|url|(?<![a-z])token(?!s)", re.IGNORECASE)
_REPORTED_MODELS = (
    "SELECT DISTINCT entrant, model FROM model_calls WHERE model != '' AND NOT embedding ORDER BY model"
)


@dataclass(frozen=True)
class RunFacts:
    folder_name: str
    name: str
    settings: dict[str, str]
    games: list[sqlite3.Row]
    # By name.
    entrants: dict[str, dict[str, str]]


@dataclass(frozen=True)
class MatchFacts:
    db: sqlite3.Connection
    id: int
    name: str
    game: str
    variant: str
    format: str
    stops: int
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

    def events(self, kind: str) -> list[dict[str, Any]]:
        query = "SELECT data FROM events WHERE kind = ? AND match = ? ORDER BY stop, position"
        return [json.loads(data) for (data,) in self.db.execute(query, (kind, self.id))]


def slug(name: str) -> str:
    """A file name for any text, distinct even where the file system ignores letter case."""
    readable = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:48]
    return (
        name
        if name == readable and name
        else f"{readable}--{sha256(name.encode()).hexdigest()[:8]}".lstrip("-")
    )


def brief_options(options_json: str) -> str:
    """With each real series as its source, in place of its hundreds of values."""
    options = json.loads(options_json)
    if isinstance(options.get("series"), dict):
        options["series"] = {name: series["source"] for name, series in options["series"].items()}
    return json.dumps(options, ensure_ascii=False)


def read_run(db: sqlite3.Connection, folder: Path, *, show_seeds: bool) -> RunFacts:
    tournament = read_meta(db, "tournament") or {"name": folder.name, "entrants": [], "seeds": []}
    seeds = ", ".join(map(str, tournament["seeds"][:50])) + " ..." * (len(tournament["seeds"]) > 50)
    salted = ", mixed with a secret salt" if tournament.get("salt_env") else ""
    statuses = db.execute("SELECT count(*), status FROM matches GROUP BY status").fetchall()
    settings = {
        "Format": tournament.get("format"),
        "Seeds": (seeds if show_seeds else f"{len(tournament['seeds'])}, withheld") + salted,
        "Repeats": tournament.get("repeats"),
        "Matches": ", ".join(f"{count:,} {status}" for count, status in statuses),
        "Begun": read_meta(db, "created"),
        "Touchline Arena": read_meta(db, "arena_version"),
        "Store format": db.execute("PRAGMA user_version").fetchone()[0],
    }
    hosted = read_meta(db, "hosted") or []
    entrants = {
        entrant["name"]: _public(entrant if entrant["name"] in hosted else {"agent": entrant["agent"]})
        for entrant in tournament["entrants"]
    }
    for name, model in db.execute(_REPORTED_MODELS):
        reported = entrants.setdefault(name, {}).get("reported model")
        entrants[name]["reported model"] = f"{reported}, {model}" if reported else model
    return RunFacts(
        folder.resolve().name,
        tournament["name"],
        {name: str(value) for name, value in settings.items() if value},
        db.execute("SELECT * FROM games ORDER BY name").fetchall(),
        entrants,
    )


def read_matches(dbs: list[sqlite3.Connection], *, show_seeds: bool) -> Iterator[MatchFacts]:
    """Finished matches. One that several runs hold is given once, as it is rated once."""
    seen: set[tuple[str, str]] = set()
    names: Counter[str] = Counter()
    for db in dbs:
        for row in db.execute("SELECT * FROM matches WHERE status = 'finished' ORDER BY id"):
            if (row["name"], row["state_hash"]) in seen:
                continue
            seen.add((row["name"], row["state_hash"]))
            # A match's own name spells out its seed.
            name = row["name"] if show_seeds else row["game"]
            names[name] += 1
            if names[name] > 1 or not show_seeds:
                name = f"{name}-{names[name]}"
            seed, state_hash = (row["seed"], row["state_hash"]) if show_seeds else (None, None)
            seats = db.execute("SELECT * FROM seats WHERE match = ? ORDER BY seat", (row["id"],)).fetchall()
            yield MatchFacts(
                db,
                row["id"],
                name,
                row["game"],
                row["variant"],
                row["format"],
                row["stops"],
                seed,
                state_hash,
                seats,
            )


def _public(entrant: dict[str, Any]) -> dict[str, str]:
    shown = {key: entrant[key] for key in _PUBLIC_SETTINGS if entrant.get(key) not in (None, "", {})}
    for key in shown.keys() & {"agent", "memory"}:
        shown[key] = PurePath(shown[key].replace("\\", "/")).name
    return {
        key: value if isinstance(value, str) else json.dumps(_without_secrets(value), ensure_ascii=False)
        for key, value in shown.items()
    }


def _without_secrets(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_secrets(item) for item in value]
    if isinstance(value, dict):
        return {
            k: "(withheld)" if _SECRET_NAME.search(k) else _without_secrets(v)
            for k, v in value.items()
            if v is not None
        }
    return value
