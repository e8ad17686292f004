"""What the site says of runs and entrants. Whatever is not gathered here is not published."""

import json
import re
import sqlite3
from dataclasses import dataclass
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
        "playbook",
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
