"""Verifies another team's run. Nothing that it names is imported, and only our own anchors play.

`arena verify` takes the seating and the anchors' moves from the log, which is enough for a run that you made.
Here they are made anew, so that a run can't count a weakened house, a chosen seat or a dropped match.
"""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from arena.engine.errors import BadInput, blaming, quote
from arena.results.disclosure import public_settings
from arena.results.turns import read_turn
from arena.tournaments.config.suite import check_name, games_of, suite_of
from arena.tournaments.plan import MatchPlan
from arena.tournaments.referee.verify import find_problem
from arena.tournaments.schedule.sources import source_of
from arena.tournaments.schedule.stored import tournament_of
from arena.tournaments.schedule.tasks import with_suite
from arena.tournaments.store.damage import UNREADABLE
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.stored_match import StoredMatch


def vet(folder: Path) -> None:
    """Raise `BadInput` unless a run holds all the matches of its tournament, and each replays."""
    with open_run(folder) as run:
        try:
            _vet(run)
        except BadInput:
            raise
        except (*UNREADABLE, AttributeError, RecursionError, OverflowError) as error:
            raise BadInput(f"its record is damaged: {type(error).__name__}: {error}") from None


def _vet(run: Run) -> None:
    if damage := run.damage():
        raise BadInput(damage)
    if set(run.statuses().values()) != {"finished"}:
        raise BadInput("it has not finished.")
    begin_late = not suite_of(run.tournament()) and any(match.timeline for match in run.matches())
    if run.waves() or run.tournament().get("positions") or begin_late:
        raise BadInput("forks, positions and runs that stop when settled are not taken from other teams.")
    left = {match.name: match for match in run.matches()}
    if missing := set(run.tournament()["seeds"]) - run.deals().keys():
        raise BadInput(f"it lacks the matches of seed {min(missing)}.")
    for plan in scheduled(run):
        if not (match := left.pop(plan.name, None)):
            raise BadInput(f"it lacks a match of its own tournament, on seed {plan.seed} of {plan.game}.")
        with blaming(match.name):
            if match.withdrawals:
                raise BadInput("an entrant was withdrawn from it, which would leave its score out.")
            check_match(match, plan)
    if left:
        raise BadInput(f"{quote(min(left))} is no match of its tournament.")
    _check_claims(run)


def scheduled(run: Run) -> Iterator[MatchPlan]:
    """Return the matches of the tournament that a run claims to have played, if we could have played it."""
    tournament = tournament_of(run)
    for row in run.games():
        if row.rated_against != tournament.games[row.name].rated_against:
            raise BadInput(f"it rates {row.name} in another way than the game does.")
    if suite := suite_of(run.tournament()):
        check_name(suite.name, suite.digest)
        tournament = with_suite(replace(tournament, games=games_of(suite)), suite)
    return source_of(tournament).plans()


def check_match(match: StoredMatch, plan: MatchPlan) -> None:
    """Raise `BadInput` unless a match is as planned, and replays with its anchors playing anew."""
    stored = match.plan()
    facts = [
        (
            each.game,
            each.variant,
            each.format,
            each.seed,
            each.deal_seed,
            each.repeat,
            each.options,
            each.revision,
            each.timeline,
            [(seat.entrant, seat.kind, seat.privileged) for seat in each.seats],
        )
        for each in (stored, plan)
    ]
    if facts[0] != facts[1]:
        raise BadInput("it was not dealt and seated as its tournament says.")
    if problem := find_problem(match, [seat.anchor for seat in plan.seats]):
        raise BadInput(f"{problem}.")
    # What models said is no part of a replay, but the site must be able to show it.
    for stop, seat in match.places():
        if match.seats[seat].kind == "hosted":
            read_turn(match, stop, seat)


def _check_claims(run: Run) -> None:
    """Check that what no replay can confirm is at least readable, and agrees with the record."""
    dt.date.fromisoformat(run.meta("created")[:10])
    asked = {name for name, spend in run.spend().items() if spend.requests}
    for name, entrant in run.entrants().items():
        public_settings(entrant)
        if name in run.hosted() and str(entrant["agent"]).startswith("arena.agents.anchors"):
            raise BadInput(f"its {quote(name)} is one of our own scripts, {quote(entrant['agent'])}.")
        if entrant.get("model") and name not in asked:
            raise BadInput(f"its {quote(name)} names a model, but never asked it. A script made its moves.")
    if not all(0 <= figure < 1e15 for spend in run.spend_by_seat().values() for figure in spend):
        raise BadInput("its tokens or costs are impossible.")
