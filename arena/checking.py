"""Looks a tournament over before it is paid for: its schedule, likely cost, and whether models answer."""

import asyncio
import json
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from arena.tournaments.estimate import SeatLoad, estimate, measure_seat
from arena.tournaments.plan import MatchPlan
from arena.tournaments.rehearsal import Rehearsal, rehearse
from arena.tournaments.tournament import Tournament, load_tournament
from arena.tournaments.workload import Workload

_MATCHES_SHOWN = 10
_ENDS = ("low", "high")
_AMOUNTS = ("requests", "input_tokens", "output_tokens", "cost_usd")
_COLUMNS = ["entrant", "seats", *(f"{name}_{end}" for name in _AMOUNTS for end in _ENDS), "ok", "trial"]


@dataclass(frozen=True)
class Check:
    tournament: Tournament
    matches: int
    first_matches: list[MatchPlan]
    # A row for each model or class. `ok` is null for one that wasn't tried.
    entrants: pd.DataFrame


def check_tournament(file_or_preset: str | Path, *, offline: bool = False) -> Check:
    tournament = load_tournament(file_or_preset)
    workload = Workload(tournament, None)
    seats: Counter[tuple[str, str, str]] = Counter()
    first_match: dict[str, MatchPlan] = {}
    for plan in workload.plans():
        seats.update((seat.entrant, plan.game, plan.variant) for seat in plan.seats if seat.kind == "hosted")
        first_match = dict.fromkeys(plan.hosted_entrants, plan) | first_match
    trials = {} if offline else _try(tournament, first_match)

    @cache
    def load_of(game: str, variant: str) -> SeatLoad:
        return measure_seat(tournament.games[game], tournament.variants[game][variant])

    rows = []
    for name in (name for name in tournament.hosted if name in workload.entrants):
        own = {(game, variant): count for (entrant, game, variant), count in seats.items() if entrant == name}
        row: dict[str, Any] = {"entrant": name, "seats": sum(own.values())}
        settings = tournament.entrants[name]
        for played, count in own.items() if settings.model or settings.price else ():
            remembers = tournament.games[played[0]].notes and settings.memory != "none"
            for end, guess in zip(
                _ENDS, estimate(load_of(*played), settings, settings.memory_tokens * remembers), strict=True
            ):
                amounts = guess.requests, guess.usage.input_tokens, guess.usage.output_tokens, guess.cost_usd
                for column, amount in zip(_AMOUNTS, amounts, strict=True):
                    if amount is not None:
                        row[f"{column}_{end}"] = row.get(f"{column}_{end}", 0) + amount * count
        trial = trials.get(name)
        rows.append(row | {"ok": trial and not trial.problem, "trial": _describe(trial)})
    first = list(islice(workload.plans(), _MATCHES_SHOWN))
    return Check(tournament, workload.total, first, pd.DataFrame(rows, columns=_COLUMNS))


def _try(tournament: Tournament, matches: dict[str, MatchPlan]) -> dict[str, Rehearsal]:
    tournament.check_models(matches)
    # A class that asks for resources may be meant for another machine than this.
    here = [tournament.hosted[name] for name in matches if not tournament.resources[name].amounts()]
    return asyncio.run(rehearse(here, matches))


def _describe(trial: Rehearsal | None) -> str:
    if trial is None:
        return "not tried"
    if trial.problem or trial.reply is None:
        return trial.problem or "played its first stop"
    call = trial.reply
    tools = [made["name"] for made in json.loads(call.reply)["tool_calls"]]
    cost = "" if call.cost_usd is None else f", ${call.cost_usd:.4f}"
    did = f"called {', '.join(tools)}" if tools else "made no native tool call"
    summary = f"{call.model or 'it'} {did} ({call.seconds:.1f} s, {call.input_tokens:,} tokens in{cost})"
    return "\n".join([summary, *trial.warnings])
