"""What the site says of runs and entrants. Whatever is not gathered here is not published."""

import json
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from arena.disclosure import public_model, public_settings
from arena.tournaments.store.database import read_meta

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
        entrant["name"]: public_settings(
            entrant if entrant["name"] in hosted else {"agent": entrant["agent"]}
        )
        for entrant in tournament["entrants"]
    }
    for name, model in db.execute(_REPORTED_MODELS):
        reported = entrants.setdefault(name, {}).get("reported model")
        entrants[name]["reported model"] = ", ".join(filter(None, [reported, public_model(model)]))
    return RunFacts(
        folder.resolve().name,
        tournament["name"],
        {name: str(value) for name, value in settings.items() if value},
        db.execute("SELECT * FROM games ORDER BY name").fetchall(),
        entrants,
    )
