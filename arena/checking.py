"""Looks a tournament over before it is paid for: its schedule, likely cost, and whether models can play."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from arena.adapters.registry import load_tournament
from arena.agents.models.model_facts import facts_of
from arena.agents.models.providers import has_own_server
from arena.text.tables import UNKNOWN_COST, dollars
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan
from arena.tournaments.preflight.diagnosis import Diagnosis, diagnose
from arena.tournaments.preflight.estimate import SeatLoad, estimate, load_of_seat, reservation_usd
from arena.tournaments.preflight.trial_stop import try_entrants
from arena.tournaments.schedule.remaining import Workload

_MATCHES_SHOWN = 10
_ENDS = ("low", "high")
_AMOUNTS = ("requests", "input_tokens", "output_tokens", "cost_usd")
_COLUMNS = [
    "entrant",
    "seats",
    *(f"{name}_{end}" for name in _AMOUNTS for end in _ENDS),
    "ok",
    "trial",
    "reservation_usd",
]


@dataclass(frozen=True)
class Check:
    tournament: Tournament
    matches: int
    first_matches: list[MatchPlan]
    # A row for each model or class. `ok` is null for one that wasn't tried.
    entrants: pd.DataFrame
    warnings: list[str]


def check_tournament(file_or_preset: str | Path, *, offline: bool = False) -> Check:
    return _check(load_tournament(file_or_preset), offline=offline)


def cost_in_words(tournament: Tournament) -> str:
    rows = _check(tournament, offline=True).entrants
    if rows.empty:
        return "Only anchors play on, so this costs nothing."
    priced = rows.dropna(subset="cost_usd_low")
    costs = [
        f"{name} {dollars(low)} to {dollars(high)}"
        for name, low, high in priced[["entrant", "cost_usd_low", "cost_usd_high"]].to_numpy()
    ]
    costs += [f"{name} {UNKNOWN_COST}" for name in rows["entrant"].drop(priced.index)]
    return f"Estimated cost: {', '.join(costs)}."


def _check(tournament: Tournament, *, offline: bool) -> Check:
    workload = Workload(tournament, None)
    seats: Counter[tuple[str, str, str]] = Counter()
    first_match: dict[str, MatchPlan] = {}
    for plan in workload.plans():
        seats.update((seat.entrant, plan.game, plan.variant) for seat in plan.seats if seat.kind == "hosted")
        first_match = dict.fromkeys(plan.hosted_entrants, plan) | first_match
    trials = {} if offline else _try(tournament, first_match)

    def load_of(game: str, variant: str) -> SeatLoad:
        return load_of_seat(game, tournament.variants[game][variant])

    rows = []
    for name in (name for name in tournament.hosted if name in workload.entrants):
        own = {(game, variant): count for (entrant, game, variant), count in seats.items() if entrant == name}
        row: dict[str, Any] = {"entrant": name, "seats": sum(own.values())}
        settings = tournament.entrants[name]
        for played, count in own.items() if settings.model or settings.price else ():
            share = tournament.share(played[1])
            reserved = reservation_usd(load_of(*played), settings)
            row["reservation_usd"] = max(row.get("reservation_usd", 0), reserved)
            remembers = tournament.games[played[0]].notes and settings.memory != "none"
            for end, guess in zip(
                _ENDS, estimate(load_of(*played), settings, settings.memory_tokens * remembers), strict=True
            ):
                amounts = guess.requests, guess.usage.input_tokens, guess.usage.output_tokens, guess.cost_usd
                for column, amount in zip(_AMOUNTS, amounts, strict=True):
                    if amount is not None:
                        row[f"{column}_{end}"] = row.get(f"{column}_{end}", 0) + amount * count * share
        trial = trials.get(name)
        rows.append(row | {"ok": trial and trial.ok, "trial": trial.text if trial else "not tried"})
    first = list(islice(workload.plans(), _MATCHES_SHOWN))
    entrants = pd.DataFrame(rows, columns=_COLUMNS)
    warnings = [*tournament.advice(), *_unknown_models(tournament), *_budget_warnings(tournament, entrants)]
    return Check(tournament, workload.total, first, entrants, warnings)


def _try(tournament: Tournament, matches: dict[str, MatchPlan]) -> dict[str, Diagnosis]:
    tournament.check_models(matches)
    # A class that asks for resources may be meant for another machine than this.
    here = [tournament.hosted[name] for name in matches if not tournament.resources[name].amounts()]
    trials = asyncio.run(try_entrants(here, matches))
    return {name: diagnose(trial, tournament.entrants[name]) for name, trial in trials.items()}


def _unknown_models(tournament: Tournament) -> Iterator[str]:
    for name, spec in tournament.hosted.items():
        model = spec.settings.model
        if model and not (facts_of(model) or has_own_server(spec.settings) or spec.settings.price):
            yield f"{name}: {model} is not in litellm's catalogue. It may be new, misspelt or withdrawn."


def _budget_warnings(tournament: Tournament, entrants: pd.DataFrame) -> Iterator[str]:
    """Each request sets its worst case aside before it leaves, so a budget needs room beyond the bill."""
    rows = entrants.dropna(subset="reservation_usd").set_index("entrant")
    most_at_once = pd.Series({name: entrant.max_concurrency for name, entrant in tournament.entrants.items()})
    held = rows["reservation_usd"] * rows["seats"].clip(upper=most_at_once[rows.index])
    budgets = [(f"{name}'s", tournament.entrants[name].budget_usd, [name]) for name in rows.index]
    for whose, budget, payers in [
        *budgets,
        ("The tournament's", tournament.file.budget_usd, list(rows.index)),
    ]:
        if budget is None or held[payers].sum() <= budget:
            continue
        one = rows["reservation_usd"][payers].max()
        effect = (
            "the run will pause at once" if one > budget else "they will queue, and the run may pause early"
        )
        yield (
            f"{whose} budget_usd of ${budget:g} is too small for the reservations in flight: up to "
            f"${one:.4f} a request and ${held[payers].sum():.4f} together, so {effect}. "
            "Set a lower max_tokens, or raise the budget."
        )
