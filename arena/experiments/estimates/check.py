"""Looks a tournament over before it is paid for: its schedule, likely cost, and whether models can play."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd

from arena.agents.models.providers import provider_for
from arena.experiments.estimates.diagnosis import Diagnosis, diagnose
from arena.experiments.estimates.seat_load import SeatLoad, estimate, load_of_seat, reservation_usd
from arena.experiments.estimates.trial_stop import try_entrants
from arena.formats.tables import UNKNOWN_COST, dollars
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan
from arena.tournaments.runtime.budgets import Ledger
from arena.tournaments.schedule.schedule import check_field
from arena.tournaments.schedule.sources import source_of

_MATCHES_SHOWN = 10
_SEEDS_OF_A_GAUNTLET = 20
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
    matches: int
    first_matches: list[MatchPlan]
    # A row for each model or class. `ok` is null for one that wasn't tried.
    entrants: pd.DataFrame
    warnings: list[str]


def cost_in_words(rows: pd.DataFrame) -> str:
    """Say in a sentence what the entrants of a `Check` are likely to cost."""
    if rows.empty:
        return "Only anchors play on, so this costs nothing."
    priced = rows.dropna(subset="cost_usd_low")
    costs = [
        f"{name} {dollars(low)} to {dollars(high)}"
        for name, low, high in priced[["entrant", "cost_usd_low", "cost_usd_high"]].to_numpy()
    ]
    costs += [f"{name} {UNKNOWN_COST}" for name in rows["entrant"].drop(priced.index)]
    return f"Estimated cost: {', '.join(costs)}."


def check_tournament(tournament: Tournament, *, offline: bool) -> Check:
    """Survey a tournament's matches and estimate their cost. Unless `offline`, also try each entrant."""
    check_field(tournament)
    matches, seats, first_match = _survey(tournament)
    trials = {} if offline else _try(tournament, first_match)

    def load_of(game: str, variant: str) -> SeatLoad:
        return load_of_seat(tournament.games[game], tournament.variants[game][variant])

    rows = []
    for name in (name for name in tournament.hosted if name in seats):
        own = seats[name]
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
    first = list(islice(source_of(tournament).plans(), _MATCHES_SHOWN))
    entrants = pd.DataFrame(rows, columns=_COLUMNS)
    warnings = [*tournament.advice(), *_unknown_models(tournament), *_budget_warnings(tournament, entrants)]
    return Check(matches, first, entrants, warnings)


def _survey(tournament: Tournament) -> tuple[int, dict[str, Counter[tuple[str, str]]], dict[str, MatchPlan]]:
    """Return the count of matches, each hosted entrant's seats by game and variant, and its first match.

    One seed is like the next, so the first stands for all. Only a gauntlet's differ, and more are counted.
    """
    file = tournament.file
    sample = file.seeds[: _SEEDS_OF_A_GAUNTLET if file.challengers else 1]
    if not source_of(tournament).seeds_are_alike:
        sample = file.seeds
    scale = len(file.seeds) / len(sample)
    matches, first_match = 0, dict[str, MatchPlan]()
    seats: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for plan in source_of(tournament.changed(seeds=sample)).plans():
        matches += 1
        for name in (seat.entrant for seat in plan.seats if seat.kind == "hosted"):
            seats[name][plan.game, plan.variant] += 1
            first_match.setdefault(name, plan)
    scaled = {name: Counter({key: round(n * scale) for key, n in own.items()}) for name, own in seats.items()}
    return round(matches * scale), scaled, first_match


def _try(tournament: Tournament, matches: dict[str, MatchPlan]) -> dict[str, Diagnosis]:
    tournament.check_models(matches)
    # A class that asks for resources may be meant for another machine than this.
    here = [tournament.hosted[name] for name in matches if not tournament.resources[name].amounts()]
    budgets = {name: entrant.budget_usd for name, entrant in tournament.entrants.items()}
    ledger = Ledger(tournament.file.budget_usd, budgets, name=tournament.budget_name)
    trials = asyncio.run(try_entrants(here, matches, ledger))
    return {name: diagnose(trial, tournament.entrants[name]) for name, trial in trials.items()}


def _unknown_models(tournament: Tournament) -> Iterator[str]:
    for name, spec in tournament.hosted.items():
        model, provider = spec.settings.model, provider_for(spec.settings)
        if model and not (spec.settings.price or provider.has_own_server or provider.facts):
            yield f"{name}: {model} is not in litellm's catalogue. It may be new, misspelt or withdrawn."


def _budget_warnings(tournament: Tournament, entrants: pd.DataFrame) -> Iterator[str]:
    """Warn of each budget that has too little room for what requests in flight set aside."""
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
