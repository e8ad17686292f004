"""Looks a tournament over before it is paid for: its schedule, likely cost, and whether models can play."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from math import nan
from typing import Any

import pandas as pd

from arena.agents.models.providers import provider_for
from arena.experiments.estimates.diagnosis import Diagnosis, diagnose
from arena.experiments.estimates.forecast import Seats, forecast
from arena.experiments.estimates.sampling import choose_samples
from arena.experiments.estimates.seat_load import SeatLoad, load_of_seat, with_a_house
from arena.experiments.estimates.seat_use import Use, reservation_usd
from arena.experiments.estimates.trial import Sample, try_entrants
from arena.experiments.estimates.trial_record import TrialRecord
from arena.formats.tables import UNKNOWN_COST, dollars
from arena.formats.wording import count, listing
from arena.tournaments.config.file import Entrant
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.event_loop import run_async
from arena.tournaments.plan import MatchPlan
from arena.tournaments.runtime.budgets import open_ledger
from arena.tournaments.schedule.schedule import check_field
from arena.tournaments.schedule.sources import source_of
from arena.tournaments.store.writer import RunWriter

_MATCHES_SHOWN = 10
_SEEDS_OF_A_GAUNTLET = 20
_ENDS = ("low", "high")
_COLUMNS = [
    "entrant",
    "seats",
    *(f"{name}_{end}" for name in Use._fields for end in _ENDS),
    "ok",
    "trial",
    "reservation_usd",
    "basis",
    "cost_usd_if_out_early",
    "trial_cost_usd",
]
_NOTES = {
    "measured": "For {}, the range is measured on a trial.",
    "partly measured": "For {}, the range is wide, since the trial saw too few whole stops or matches.",
    "assumed": (
        "For {}, the range is assumed and not measured: it goes from a terse model with prompt caching to a "
        "wordy one without."
    ),
}
# An early end is mentioned if it could take the cost below this share of the low end.
_WORTH_TELLING = 0.67


@dataclass(frozen=True)
class Check:
    matches: int
    first_matches: list[MatchPlan]
    # A row for each model or class. `ok` is null for one that wasn't tried.
    entrants: pd.DataFrame
    warnings: list[str]


@dataclass
class _Seating:
    """An entrant's seats in one variant of one game."""

    first_match: MatchPlan
    seats: int = 0
    # The hosted seats of its matches, added up.
    speakers: int = 0


def cost_in_words(rows: pd.DataFrame) -> str:
    """Say in a sentence or two what the entrants of a `Check` are likely to cost."""
    if rows.empty:
        return "Only anchors play on, so this costs nothing."
    priced = rows.dropna(subset="cost_usd_low")
    costs = [
        f"{name} {dollars(low)} to {dollars(high)}"
        for name, low, high in priced[["entrant", "cost_usd_low", "cost_usd_high"]].to_numpy()
    ]
    costs += [f"{name} {UNKNOWN_COST}" for name in rows["entrant"].drop(priced.index)]
    return " ".join([f"Estimated cost: {', '.join(costs)}.", *notes_on_estimate(priced)])


def notes_on_estimate(rows: pd.DataFrame) -> Iterator[str]:
    """Yield sentences on what the ranges of a `Check` rest on, and on how a run could cost less."""
    for basis, note in _NOTES.items():
        if names := list(rows.loc[rows["basis"] == basis, "entrant"]):
            yield note.format(listing(names))
    early = rows[rows["cost_usd_if_out_early"] < _WORTH_TELLING * rows["cost_usd_low"]]
    if not early.empty:
        floors = early[["entrant", "cost_usd_if_out_early"]].to_numpy()
        yield (
            "A seat that is out early, as an idle one would be, costs less: "
            f"{', '.join(f'{name} from {dollars(usd)}' for name, usd in floors)}."
        )


def check_tournament(tournament: Tournament, *, offline: bool, run: RunWriter | None = None) -> Check:
    """Survey a tournament's matches and estimate their cost. Unless `offline`, first try each entrant.

    With a `run`, the trials have only what is left of its budgets, and are charged to it.
    """
    check_field(tournament)
    matches, seatings = _survey(tournament)
    trials = {} if offline else _try(tournament, seatings, run)
    spent = {name: trial.spent for name, trial in trials.items() if not trial.has_unpriced_reply}
    rows = []
    for name in (name for name in tournament.hosted if name in seatings):
        entrant, trial = tournament.entrants[name], trials.get(name)
        row: dict[str, Any] = {"entrant": name, "seats": sum(each.seats for each in seatings[name])}
        verdict = _verdict(trial, entrant)
        if entrant.model or entrant.price:
            seats = [_seats(tournament, each) for each in seatings[name]]
            shown = (trial.stops, trial.lengths) if trial and verdict.ok else ([], {})
            found = forecast(entrant, seats, *shown)
            row |= {f"{amount}_low": value for amount, value in found.low._asdict().items()}
            row |= {f"{amount}_high": value for amount, value in found.high._asdict().items()}
            row |= {"basis": found.basis, "cost_usd_if_out_early": found.if_out_early.cost_usd}
            row["reservation_usd"] = max(reservation_usd(each.load, entrant) for each in seats)
        rows.append(row | {"ok": verdict.ok, "trial": verdict.text, "trial_cost_usd": spent.get(name, nan)})
    first = list(islice(source_of(tournament).plans(), _MATCHES_SHOWN))
    entrants = pd.DataFrame(rows, columns=_COLUMNS)
    warnings = [*tournament.advice(), *_unknown_models(tournament), *_budget_warnings(tournament, entrants)]
    return Check(matches, first, entrants, warnings)


def _survey(tournament: Tournament) -> tuple[int, dict[str, list[_Seating]]]:
    """Return the count of matches, and each hosted entrant's seats in the order that it comes to them.

    One seed is like the next, so the first stands for all. A gauntlet's and a suite's differ, so more of
    theirs are counted.
    """
    file = tournament.file
    sample = file.seeds[: _SEEDS_OF_A_GAUNTLET if file.challengers else 1]
    if not source_of(tournament).seeds_are_alike:
        sample = file.seeds
    scale = len(file.seeds) / len(sample)
    matches = 0
    seatings: dict[str, dict[tuple[str, str], _Seating]] = defaultdict(dict)
    for plan in source_of(tournament.changed(seeds=sample)).plans():
        matches += 1
        hosted = [seat.entrant for seat in plan.seats if seat.kind == "hosted"]
        for name in hosted:
            own = seatings[name].setdefault((plan.game, plan.variant), _Seating(plan))
            own.seats += 1
            own.speakers += len(hosted)
    for own in (own for each in seatings.values() for own in each.values()):
        own.seats, own.speakers = round(own.seats * scale), round(own.speakers * scale)
    return round(matches * scale), {name: list(each.values()) for name, each in seatings.items()}


def _seats(tournament: Tournament, seating: _Seating) -> Seats:
    game, variant = seating.first_match.game, seating.first_match.variant
    load = load_of_seat(tournament.games[game], tournament.variants[game][variant])
    share = tournament.share(variant)
    return Seats(load, seating.seats * share, share == 1, seating.speakers / seating.seats)


def _try(
    tournament: Tournament, seatings: Mapping[str, list[_Seating]], run: RunWriter | None
) -> dict[str, TrialRecord]:
    tournament.check_models(seatings)
    # A class that asks for resources may be meant for another machine than this.
    here = [
        spec
        for name, spec in tournament.hosted.items()
        if name in seatings and not tournament.resources[name].amounts()
    ]
    samples = {spec.name: _samples(tournament, spec.name, seatings[spec.name]) for spec in here}
    ledger = open_ledger(tournament, run.spent_on_trials() if run else {}, run.spend() if run else {})
    return run_async(try_entrants(here, samples, ledger, run))


def _samples(tournament: Tournament, name: str, seatings: list[_Seating]) -> list[Sample]:
    entrant = tournament.entrants[name]
    if entrant.model or entrant.price:
        return choose_samples(entrant, [(each.first_match, _seats(tournament, each)) for each in seatings])
    # There is no cost to measure, so no script need play a match.
    plan = seatings[0].first_match
    return [Sample(plan, SeatLoad(with_a_house(tournament.games[plan.game])), 0)]


def _verdict(trial: TrialRecord | None, entrant: Entrant) -> Diagnosis:
    if trial is None:
        return Diagnosis(None, "not tried")
    ok, text = diagnose(trial.first, entrant)
    if later := [stop for stop in trial.stops[1:] if stop.is_whole]:
        games = listing(list(dict.fromkeys(stop.game for stop in later)))
        requests = count(sum(len(stop.requests) for stop in later), "request")
        text += f"\nFor the estimate, it played {count(len(later), 'more stop')} of {games} in {requests}."
    if trial.cut_short:
        text += f"\nThe trial ended early: {trial.cut_short}"
    return Diagnosis(ok, text)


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
