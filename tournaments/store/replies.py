"""An opt-in file of model replies, shared between runs, so that the same request is paid for once."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path

from arena.agents.host.agent_host import EntrantSpec
from arena.agents.models.stored_calls import ModelCall
from arena.engine import BadInput
from arena.tournaments.config.tournament import Tournament

_APPLICATION_ID = int.from_bytes(b"TLRC")
_COLUMNS = ", ".join(ModelCall._fields)
# What decides a reply, besides the request itself.
_IDENTITY = {
    "model",
    "base_url",
    "temperature",
    "top_p",
    "seed",
    "reasoning_effort",
    "max_tokens",
    "extra_body",
}


class ReplyCache:
    def __init__(self, db: sqlite3.Connection, identities: Mapping[str, str]) -> None:
        self._db = db
        self._identities = identities

    def find(self, entrant: str, repeat: int, request: str, occurrence: int) -> ModelCall | None:
        """A stop that repeats a request wants several samples, so each occurrence has its own."""
        found = self._db.execute(
            f"SELECT {_COLUMNS} FROM replies WHERE key = ? ORDER BY rowid LIMIT 1 OFFSET ?",
            (self._key(entrant, repeat, request), occurrence),
        ).fetchone()
        return found and ModelCall(*found)._replace(cost_usd=0.0, from_cache=True)

    def add(self, entrant: str, repeat: int, call: ModelCall) -> None:
        # A reply that read no tokens is a context overflow, which another server may not repeat.
        if call.input_tokens and not (call.from_cache or call.embedding):
            row = (self._key(entrant, repeat, call.request), *call)
            with self._db:
                self._db.execute(f"INSERT INTO replies VALUES ({', '.join('?' * len(row))})", row)

    def _key(self, entrant: str, repeat: int, request: str) -> str:
        return sha256(f"{self._identities[entrant]}\n{repeat}\n{request}".encode()).hexdigest()


@contextmanager
def open_reply_cache(tournament: Tournament) -> Iterator[ReplyCache | None]:
    if tournament.file.reply_cache is None:
        yield None
        return
    identities = {name: _identity(spec) for name, spec in tournament.hosted.items()}
    path = tournament.path.parent / Path(tournament.file.reply_cache).expanduser()
    try:
        db = _connect(path)
    except (sqlite3.Error, OSError) as error:
        raise BadInput(f"{tournament.path}: reply_cache: can't use {path}: {error}.") from None
    with closing(db):
        yield ReplyCache(db, identities)


def _identity(spec: EntrantSpec) -> str:
    """A class may edit a request on its way out, so its code and params count as well."""
    settings = spec.settings.model_dump_json(include=_IDENTITY)
    deployment = spec.settings.deployment or ""
    return f"{settings}{deployment} {spec.source.class_name} {spec.source.digest} {spec.params}"


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(path, timeout=30)
    if db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0] == 0:
        db.executescript(
            f"""PRAGMA journal_mode = WAL; BEGIN; PRAGMA application_id = {_APPLICATION_ID};
                CREATE TABLE IF NOT EXISTS replies (key, {_COLUMNS});
                CREATE INDEX IF NOT EXISTS replies_by_key ON replies (key); COMMIT;"""
        )
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        db.close()
        raise sqlite3.DatabaseError("it is a database, but not a reply cache")
    # The run's own store is the record. Losing the cache's last entries only costs money again.
    db.execute("PRAGMA synchronous = NORMAL")
    return db
