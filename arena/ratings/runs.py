"""The recorded facts that ratings need, read from one run or pooled from several."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from arena.agents.models.enforcement import ENFORCED_BY
from arena.disclosure import public_settings
from arena.engine.errors import BadInput, quote
from arena.ratings.wording import count
from arena.tournaments.store.database import GUEST_AGENTS, open_run, read_meta

_SEATS = f"""
    WITH spent AS (
        SELECT match, seat, sum(input_tokens + output_tokens) AS tokens,
               total(cost_usd) AS cost_usd, count(*) - count(cost_usd) AS unpriced_calls,
               count(DISTINCT iif(json_extract(sent, '$.{ENFORCED_BY}') NOTNULL, stop, NULL)) AS helped_stops
        FROM model_calls GROUP BY match, seat
    )
    SELECT match, game, variant, format, deal_seed, repeat, state_hash, game || ' ' || deal_seed AS block,
           seat, entrant, privileged, coalesce(role, 'player') AS role, team, score, seats.status,
           iif(game = 'cfo', details, NULL) AS cfo_details,
           (SELECT rated_against FROM games WHERE games.name = game) AS rated_against,
           seats.stops, calls, refused_calls, defaulted_stops, coalesce(tokens, 0) AS tokens,
           coalesce(cost_usd, 0) AS cost_usd, coalesce(unpriced_calls, 0) AS unpriced_calls,
           coalesce(helped_stops, 0) AS helped_stops
    FROM seats JOIN matches ON matches.id = match LEFT JOIN spent USING (match, seat)
    WHERE matches.status = 'finished' AND kind != 'house'
    ORDER BY match, seat
"""

_EVENT_FIELDS = {
    "season": ["season", "seat", "position", "out", "out_day", "revived"],
    "fixture": ["season", "home", "away", "home_goals", "away_goals"],
    "withdrawal": ["seat", "seasons_rated"],
}
# By source, the entrants to be rated under another name.
Renames = Mapping[Path, Mapping[str, str]]
# A game, and the label of one of its sets of options.
Variant = tuple[str, str]
# What makes an entrant of one run the same as its namesake in another.
_IDENTITY = (
    "model",
    "agent",
    "instructions",
    "playbook",
    "memory",
    "params",
    "reasoning_effort",
    "temperature",
)


@dataclass
class Record:
    """Finished matches only, numbered across runs, without the house's seats."""

    seats: pd.DataFrame
    # By kind.
    events: dict[str, pd.DataFrame]
    # By flag, the entrants that their settings mark out.
    marked: dict[str, set[str]]
    notes: list[str]


def read_runs(folders: Sequence[Path], renames: Renames, *, with_fixtures: bool, mix_rules: bool) -> Record:
    pool = _Pool(mix_rules, [kind for kind in _EVENT_FIELDS if with_fixtures or kind != "fixture"])
    for folder in folders:
        with closing(open_run(folder)) as db:
            pool.add(folder, db, renames.get(folder, {}))
    return pool.record()


@dataclass
class _Pool:
    mix_rules: bool
    kinds: list[str]
    seats: list[pd.DataFrame] = field(default_factory=list)
    events: dict[str, list[pd.DataFrame]] = field(default_factory=dict)
    # By game and by entrant: where each was first seen, and how it was set up there.
    rules: dict[str, tuple[Path, list[dict[str, Any]]]] = field(default_factory=dict)
    entrants: dict[str, tuple[Path, dict[str, Any]]] = field(default_factory=dict)
    fingerprints: set[tuple[object, ...]] = field(default_factory=set)
    marked: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    unfinished: Counter[str] = field(default_factory=Counter)
    repeated: int = 0
    notes: list[str] = field(default_factory=list)

    def add(self, folder: Path, db: sqlite3.Connection, names: Mapping[str, str]) -> None:
        self.unfinished.update(
            row[0] for row in db.execute("SELECT status FROM matches WHERE status != 'finished'")
        )
        self._meet_entrants(folder, db, names)
        seats = _query(db, _SEATS).replace({"entrant": dict(names)})
        played = list(zip(seats["game"], seats["variant"], strict=True))
        seats["rules"] = list(map(self._check_rules(folder, db, set(played)).get, played))
        numbers = self._number_new_matches(seats)
        self.seats.append(_renumber(seats, numbers))
        for kind in self.kinds:
            self.events.setdefault(kind, []).append(_renumber(_read_events(db, kind), numbers))

    def record(self) -> Record:
        notes = list(self.notes)
        if self.unfinished:
            states = ", ".join(f"{number} {status}" for status, number in sorted(self.unfinished.items()))
            notes.append(f"Left out {count(self.unfinished.total(), 'unfinished match')} ({states}).")
        if self.repeated:
            notes.append(f"Left out {count(self.repeated, 'match')} that an earlier run also holds.")
        events = {kind: _stack(parts) for kind, parts in self.events.items()}
        return Record(_stack(self.seats), events, dict(self.marked), notes)

    def _meet_entrants(self, folder: Path, db: sqlite3.Connection, names: Mapping[str, str]) -> None:
        for entrant in _entrants(db):
            name, identity = names.get(entrant["name"], entrant["name"]), _identity(entrant)
            if identity["instructions"] or identity["playbook"]:
                self.marked["instructions"].add(name)
            for kind in (kind for kind, agent in GUEST_AGENTS.items() if identity["agent"] == agent):
                self.marked[kind].add(name)
            first_folder, first = self.entrants.setdefault(name, (folder, entrant))
            if identity != _identity(first):
                self.notes.append(
                    f"{quote(name)} is rated as one entrant, but differs between {first_folder} and "
                    f"{folder}: {_public_differences(first, entrant)}."
                )

    def _check_rules(self, folder: Path, db: sqlite3.Connection, played: set[Variant]) -> dict[Variant, str]:
        """Each played game's rules version and options, as text that is equal when they are."""
        described = {}
        for game, variant, version, options in db.execute(
            "SELECT name, variant, rules_version, options FROM games"
        ):
            if (game, variant) not in played:
                continue
            rules = {"rules version": version} | json.loads(options)
            described[game, variant] = json.dumps(rules, sort_keys=True)
            first_folder, known = self.rules.setdefault(game, (folder, []))
            if first_folder == folder:
                known.append(rules)
            elif rules not in known:
                first = known[0]
                clash = (
                    f"{first_folder} and {folder} played {game} differently: {_differences(first, rules)}."
                )
                if not self.mix_rules:
                    raise BadInput(f"{clash} Rate them apart, or pool them anyway with --mix-rules.")
                self.notes.append(clash)
        return described

    def _number_new_matches(self, seats: pd.DataFrame) -> dict[int, int]:
        """A number in the pool for each of a run's matches, unless an earlier run holds the same match."""
        lineups: dict[int, list[object]] = {}
        facts = ["match", "game", "rules", "format", "deal_seed", "repeat", "state_hash", "seat", "entrant"]
        for match, *seat in seats[facts].itertuples(index=False):
            lineups.setdefault(match, []).extend(seat)
        new = [match for match, lineup in lineups.items() if tuple(lineup) not in self.fingerprints]
        self.fingerprints.update(tuple(lineup) for lineup in lineups.values())
        self.repeated += len(lineups) - len(new)
        taken = sum(earlier["match"].nunique() for earlier in self.seats)
        return {match: number for number, match in enumerate(new, taken)}


def identities(db: sqlite3.Connection) -> dict[str, dict[str, Any]]:
    return {entrant["name"]: _identity(entrant) for entrant in _entrants(db)}


def _entrants(db: sqlite3.Connection) -> list[dict[str, Any]]:
    entrants: list[dict[str, Any]] = (read_meta(db, "tournament") or {"entrants": []})["entrants"]
    return entrants


def _identity(entrant: dict[str, Any]) -> dict[str, Any]:
    return {key: entrant.get(key) for key in _IDENTITY}


def _query(db: sqlite3.Connection, sql: str, *parameters: str) -> pd.DataFrame:
    cursor = db.execute(sql, parameters)
    return pd.DataFrame([tuple(row) for row in cursor], columns=[column[0] for column in cursor.description])


def _read_events(db: sqlite3.Connection, kind: str) -> pd.DataFrame:
    fields = ", ".join(f"json_extract(data, '$.{name}') AS {name}" for name in _EVENT_FIELDS[kind])
    return _query(db, f"SELECT match, {fields} FROM events WHERE kind = ?", kind)


def _renumber(frame: pd.DataFrame, numbers: dict[int, int]) -> pd.DataFrame:
    kept = frame[frame["match"].isin(numbers)]
    return kept.assign(match=kept["match"].map(numbers))


def _stack(parts: list[pd.DataFrame]) -> pd.DataFrame:
    # An empty part has no column types, and would take away those of the others.
    return pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)


def _differences(one: dict[str, Any], other: dict[str, Any]) -> str:
    keys = [key for key in one | other if one.get(key) != other.get(key)]
    return "; ".join(f"{key} {quote(one.get(key))} against {quote(other.get(key))}" for key in keys)


def _public_differences(one: dict[str, Any], other: dict[str, Any]) -> str:
    """Notes get published, so they quote only what the entrant's page would."""
    before, after = public_settings(one), public_settings(other)
    return "; ".join(
        f"{key}, in what is withheld"
        if before.get(key) == after.get(key)
        else _differences({key: before.get(key)}, {key: after.get(key)})
        for key in _IDENTITY
        if one.get(key) != other.get(key)
    )
