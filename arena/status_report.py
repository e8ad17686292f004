"""Where a run stands, during it or after: progress, spend and failures."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from arena.tournaments.runtime.withdrawal import withdrawn_entrants
from arena.tournaments.store.database import is_playing, open_run, read_meta

_TURNS = """
    SELECT entrant, count(*) AS stops, sum(ending != 'done') AS lost_stops
    FROM turns JOIN seats USING (match, seat) WHERE ending != 'withdrawn' GROUP BY entrant"""
_REQUESTS = """
    SELECT entrant, count(*) AS requests, sum(from_cache) AS from_cache, sum(input_tokens) AS input_tokens,
           sum(output_tokens) AS output_tokens, sum(cost_usd) AS cost_usd,
           count(*) - count(cost_usd) AS unpriced_requests
    FROM model_calls GROUP BY entrant"""
# SQLite takes the bare columns from the row that holds the max.
_FAILURES = """
    SELECT entrant, 'lost stop (' || ending || ')' AS kind, count(*) AS count, max(turns.rowid) AS latest,
           name || ', seat ' || seat || ', stop ' || stop || char(10) || detail AS example
    FROM turns JOIN seats USING (match, seat) JOIN matches ON id = match
    WHERE ending NOT IN ('done', 'withdrawn') GROUP BY entrant, ending
    UNION ALL
    SELECT entrant, kind, sum(count), max(last_seen), last_seen || char(10) || text
    FROM incidents GROUP BY entrant, kind, CASE kind WHEN 'warning' THEN text END
    ORDER BY entrant, kind"""


@dataclass(frozen=True)
class RunStatus:
    name: str
    playing: bool
    # How many matches are finished, playing, interrupted, paused, failed or not begun.
    matches: dict[str, int]
    share_played: float
    budget_usd: float | None
    # A row for each model or class.
    entrants: pd.DataFrame
    # A row for each entrant and kind of failure, with the latest as an example.
    failures: pd.DataFrame


def read_status(folder: Path) -> RunStatus:
    with closing(open_run(folder)) as db:
        playing = is_playing(folder)
        tournament = read_meta(db, "tournament") or {"name": folder.name, "entrants": [], "budget_usd": None}
        matches = dict(db.execute("SELECT status, count(*) FROM matches GROUP BY status").fetchall())
        if not playing and "playing" in matches:
            matches["interrupted"] = matches.pop("playing")
        total = max(read_meta(db, "matches") or 0, sum(matches.values()))
        if waiting := total - sum(matches.values()):
            matches["not begun"] = waiting
        (played,) = db.execute("SELECT total(progress) FROM matches").fetchone()
        budgets = {entrant["name"]: entrant["budget_usd"] for entrant in tournament["entrants"]}
        return RunStatus(
            tournament["name"],
            playing,
            matches,
            played / max(total, 1),
            tournament["budget_usd"],
            _entrants(db, budgets),
            pd.read_sql(_FAILURES, db).drop(columns="latest"),
        )


def _entrants(db: sqlite3.Connection, budgets: dict[str, float | None]) -> pd.DataFrame:
    names = read_meta(db, "hosted") or []
    table = pd.concat([pd.read_sql(query, db, index_col="entrant") for query in (_TURNS, _REQUESTS)], axis=1)
    table = table.reindex(pd.Index(names, name="entrant")).astype(float)
    counts = table.columns.drop("cost_usd")
    table[counts] = table[counts].fillna(0).astype(int)
    # A request that was turned down is free, which says nothing of the others.
    table["cost_usd"] = table["cost_usd"].mask((table["cost_usd"] == 0) & (table["unpriced_requests"] > 0))
    table["budget_usd"] = pd.Series(budgets, dtype=float)
    table["withdrawn"] = table.index.isin(withdrawn_entrants(db))
    return table.reset_index()
