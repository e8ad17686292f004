"""Decides whether a tournament may go on in a stored run: it may add matches, but alter none."""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arena.engine.errors import BadInput, quote
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.schedule.matches import schedule, stored_format
from arena.tournaments.store.database import read_meta

# These decide how requests travel and what they may cost, never what a model is asked.
_FREE_TO_CHANGE = frozenset(
    {
        "api_key_env",
        "api_version",
        "backoff_seconds",
        "base_url",
        "budget_usd",
        "cache_marks",
        "deployment",
        "family",
        "max_concurrency",
        "outage_seconds",
        "price",
        "public_params",
        "request_timeout",
        "requests_per_minute",
        "tokens_per_minute",
    }
)


def check_extension(db: sqlite3.Connection, tournament: Tournament, folder: Path) -> None:
    if db.execute("SELECT 1 FROM matches").fetchone() is None:
        return
    stored = read_meta(db, "tournament")
    for check in (changed_games, _changed_entrants, _dropped_matches):
        for change in check(db, stored, tournament):
            raise BadInput(
                f"{folder} holds matches of {stored['name']!r} that {tournament.path} would alter: {change}. "
                "Undo that to go on, or give --out a new folder."
            )


def changed_games(db: sqlite3.Connection, stored: dict[str, Any], tournament: Tournament) -> Iterator[str]:
    if stored["name"] != tournament.file.name:
        yield _was("name", stored["name"], tournament.file.name)
    if stored_format(stored["format"]) != stored_format(tournament.file.format):
        yield _was("format", stored["format"], tournament.file.format)
    for name, variant, rules_version, options in db.execute(
        """SELECT name, variant, rules_version, options FROM games
           WHERE (name, variant) IN (SELECT game, variant FROM matches)"""
    ):
        if name not in tournament.games:
            yield f"games no longer holds {name!r}"
        elif rules_version != (installed := tournament.games[name].rules_version):
            yield _was(f"the rules version of {name}", rules_version, installed)
        elif variant not in tournament.variants[name]:
            yield f"{name} was played with {variant or 'one set of options'}, and now would not be"
        else:
            for key, value in json.loads(options).items():
                if value != (now := tournament.variants[name][variant].get(key)):
                    yield _was(f"options.{name}.{key}", value, now)


def _changed_entrants(
    db: sqlite3.Connection, stored: dict[str, Any], tournament: Tournament
) -> Iterator[str]:
    # One that has yet to make a move or get a reply may still be corrected.
    has_played = db.execute(
        """SELECT DISTINCT entrant FROM seats WHERE kind = 'anchor'
           OR EXISTS (SELECT 1 FROM turns WHERE turns.match = seats.match AND turns.seat = seats.seat)
           UNION SELECT entrant FROM model_calls"""
    )
    before = {entrant["name"]: entrant for entrant in stored["entrants"]}
    after = {entrant["name"]: entrant for entrant in tournament.to_json()["entrants"]}
    for (name,) in has_played:
        if name not in after:
            yield f"entrant {name!r} is gone"
            continue
        for key, value in before[name].items():
            if _alters_play(key, value, now := after[name].get(key)):
                code = {"code_digest": "agent", "memory_digest": "memory"}.get(key)
                what = f"the code of {after[name][code]} has changed" if code else _was(key, value, now)
                yield f"for entrant {name!r}, {what}"


def _alters_play(key: str, before: Any, after: Any) -> bool:
    if key == "stop_timeout":
        # More time can only spare the entrant stops that its server's pace would cost it.
        return bool(after < before)
    return key not in _FREE_TO_CHANGE and bool(_binding(key, before) != _binding(key, after))


def _binding(key: str, value: Any) -> Any:
    return {name: value[name] for name in value.keys() - _FREE_TO_CHANGE} if key == "embedding" else value


def _dropped_matches(db: sqlite3.Connection, stored: dict[str, Any], tournament: Tournament) -> Iterator[str]:
    matches = db.execute("SELECT name, seed, deal_seed, repeat, status FROM matches").fetchall()
    if any(row["deal_seed"] != tournament.deal_seed(row["seed"]) for row in matches):
        yield "the salt (salt_env, or the value of its variable) has changed"
    # A gauntlet is played beside the finished matches of the table that it joins.
    joining = tournament.file.format == "gauntlet"
    unplanned = {row["name"]: row for row in matches if not (joining and row["status"] == "finished")}
    for plan in schedule(tournament):
        if not unplanned:
            return
        unplanned.pop(plan.name, None)
    for row in unplanned.values():
        if row["seed"] not in tournament.file.seeds:
            yield f"seeds no longer holds {row['seed']}"
        elif row["repeat"] >= tournament.file.repeats:
            yield _was("repeats", stored["repeats"], tournament.file.repeats)
        elif changed := {entrant["name"] for entrant in stored["entrants"]} ^ set(tournament.entrants):
            yield f"adding or removing entrant {min(changed)!r} changes who shares a world"
        elif (stored["format"], stored["challengers"]) != (
            tournament.file.format,
            tournament.file.challengers,
        ):
            yield f"with this format and these challengers, {row['name']} is not on the schedule"
        else:
            yield "the order of seeds has changed; add new ones at the end"


def _was(key: str, before: Any, after: Any) -> str:
    return f"{key} was {quote(before)} and is now {quote(after)}"
