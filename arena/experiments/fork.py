"""A fork: a tournament of one match, which shares a stored match's past and plays on from a stop."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from arena.agents.anchors import anchors_for
from arena.engine import Game
from arena.engine.errors import BadInput, blaming, quote, suggest
from arena.engine.registry import find_game
from arena.experiments.loading import load_tournament
from arena.tournaments.config.file import Entrant
from arena.tournaments.config.identity import differences, identity
from arena.tournaments.config.kinds import GUEST_AGENTS
from arena.tournaments.config.tournament import Tournament, TournamentSource
from arena.tournaments.plan import Handover, MatchPlan
from arena.tournaments.schedule.matches import occupant_of
from arena.tournaments.schedule.positions import (
    as_house,
    check_reseeds,
    check_takeovers,
    from_starts,
    plan_until,
    with_seats,
)
from arena.tournaments.schedule.stored import tournament_of
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.stored_match import StoredMatch


@dataclass(frozen=True)
class Changes:
    """What is to be different from the stop on."""

    # Each seat, by its number or entrant, with the anchor or entrant that takes it.
    seats: Sequence[tuple[int | str, str]] = ()
    # The anchor that takes every other seat of a model or a class.
    others: str | None = None
    # Where entrants are looked for first.
    tournament: TournamentSource | None = None
    reseed: int | None = None
    budget_usd: float | None = None


def make_fork(
    folder: Path, name: str, stop: int, out: Path, changes: Changes
) -> tuple[Tournament, list[str]]:
    """Return the fork as a tournament to play, with warnings of where it can't be faithful."""
    if out.resolve() == folder.resolve():
        raise BadInput("A fork is a new run. Give --out another folder.")
    given = load_tournament(changes.tournament, lambda file: folder) if changes.tournament else None
    with open_run(folder) as run:
        match = run.find_match(name, changes.seats[0][0] if changes.seats else None)
        game = find_game(match.game, match.revision)
        plan = plan_until(run, match, game, stop)
        if changes.reseed is not None:
            check_reseeds(game, plan)
        takers = {match.find_seat(seat).seat: taker for seat, taker in changes.seats}
        if len(takers) < len(changes.seats):
            raise BadInput("One seat is handed over twice. Name each seat once.")
        stand_ins = {
            seat: as_house(game, changes.others)
            for seat, each in enumerate(plan.seats)
            if changes.others and each.kind == "hosted" and seat not in takers
        }
        stand_ins |= {seat: as_house(game, name) for seat, name in takers.items() if name.startswith("house")}
        names = {seat: each.entrant for seat, each in enumerate(plan.seats) if each.kind != "house"}
        names = {seat: name for seat, name in (names | takers).items() if seat not in stand_ins}
        if not names:
            raise BadInput("That leaves no entrant in the match. Give one a seat with --seat and --entrant.")
        tournament = _tournament(run, match, game, sorted(set(names.values())), given, changes.budget_usd)
        seats = {seat: occupant_of(tournament, game, name) for seat, name in names.items()}
        handover = Handover(with_seats(plan.seats, seats | stand_ins), stop, reseed=changes.reseed)
        start, warnings = _start(run, match, tournament, plan, handover)
    return from_starts(tournament, [start]), warnings


def _tournament(
    run: Run, match: StoredMatch, game: Game, names: list[str], given: Tournament | None, budget: float | None
) -> Tournament:
    """Return a tournament of the match's game, with these entrants."""
    own = tournament_of(run)
    budgets = budget, given.file.budget_usd if given else None, own.file.budget_usd
    fork = replace(own, games={game.name: game}, deals={}).changed(
        name="fork",
        games=[game.name],
        format=match.format,
        seeds=[match.seed],
        entrants=[_entrant(name, own, given, game) for name in names],
        budget_usd=next((each for each in budgets if each is not None), None),
        challengers=[],
        house=None,
        repeats=1,
        basis=None,
    )
    if given:
        fork = fork.hosting(
            [name for name in names if name in given.entrants], given.path.parent, given.classes
        )
        names = [name for name in names if name not in given.entrants]
    with blaming("An entrant of the run can't be found again. Give its file as --tournament"):
        return fork.hosting(names, own.path.parent)


def _entrant(name: str, own: Tournament, given: Tournament | None, game: Game) -> Entrant:
    """Return the given file's entrant of this name, or else the run's own, or else an anchor."""
    others, namesake = given.entrants if given else {}, own.entrants.get(name)
    if given and name in others:
        if namesake and name in given.hosted and others[name].budget_usd is None:
            return others[name].model_copy(update={"budget_usd": namesake.budget_usd})
        return others[name]
    if namesake and namesake.agent in GUEST_AGENTS.values():
        raise BadInput(f"{quote(name)} took its seat from outside. Hand that to another with --seat.")
    if not namesake and name not in anchors_for(game):
        advice = suggest(name, [*others, *own.entrants, *anchors_for(game)])
        raise BadInput(f"There is no entrant or anchor {quote(name)}. {advice}")
    return namesake or Entrant(name=name, agent=name)


def _start(
    run: Run, match: StoredMatch, tournament: Tournament, plan: MatchPlan, handover: Handover
) -> tuple[MatchPlan, list[str]]:
    assert plan.timeline is not None
    assert plan.timeline.origin is not None
    before = run.entrants()
    after = {entrant["name"]: entrant for entrant in tournament.to_json()["entrants"]}

    def seats_alike_in(*keys: str) -> Iterator[int]:
        for seat, (old, new) in enumerate(zip(plan.seats, handover.seats, strict=True)):
            if old.kind == new.kind == "hosted" and all(
                identity(before.get(old.entrant, {}))[key] == identity(after[new.entrant])[key]
                for key in keys
            ):
                yield seat

    origin = plan.timeline.origin._replace(
        states=tuple(seats_alike_in("agent", "params")), memories=tuple(seats_alike_in("memory", "embedding"))
    )
    warnings = [
        f"{name} is not as it was in the run: its {changed[0].removesuffix('_digest')} differs."
        for name in sorted(after.keys() & before.keys())
        if (changed := differences(before[name], after[name]))
    ]
    talking = {seat for stop, seat in match.conversations() if stop < handover.stop}
    unchanged = talking.intersection(seats_alike_in(*identity({})))
    handover = handover._replace(conversations=tuple(sorted(unchanged)))
    timeline = replace(plan.timeline, handovers=(*plan.timeline.handovers, handover), origin=origin)
    check_takeovers(tournament.games[plan.game], timeline)
    return replace(plan, seats=handover.seats, timeline=timeline), warnings


def outcome_of(fork: Path) -> pd.DataFrame:
    """Return a row for each entrant's seat in a finished fork, beside that seat's score in the original."""
    with open_run(fork) as run:
        match = next(run.finished())
        assert match.timeline is not None
        assert match.timeline.origin is not None
        origin, seats = match.timeline.origin, match.entrants
    with open_run(Path(origin.run)) as run:
        original = run.find_match(origin.match).seats
    rows = [
        (row.seat, row.entrant, row.own_score, original[row.seat].entrant, original[row.seat].own_score)
        for row in seats
    ]
    columns = ["seat", "entrant", "score", "original_entrant", "original_score"]
    return pd.DataFrame(rows, columns=columns).astype({"score": float, "original_score": float})
