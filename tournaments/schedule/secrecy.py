"""Refuses a schedule in which an entrant could know a world's secrets before it plays there."""

from arena.engine.errors import BadInput, quote
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan, can_be_guessed
from arena.tournaments.schedule.salts import is_salt_declined
from arena.tournaments.schedule.sources import source_of

_OR_ACCEPT = "Or set salt = false, which flags it."


def check_secrecy(tournament: Tournament) -> None:
    source = source_of(tournament)
    searchers = set() if is_salt_declined(tournament.file) else tournament.outsiders
    if source.replays_a_world or not (searchers or tournament.guests):
        return
    seen = set()
    for plan in source.plans():
        for name in (seat.entrant for seat in plan.seats):
            if name in searchers and can_be_guessed(plan.seed, plan.deal_seed):
                raise BadInput(
                    f"{quote(name)} could find its world by trying seeds. {_remedy(plan)} {_OR_ACCEPT}"
                )
            if (name, plan.game, plan.deal_seed) in seen:
                raise BadInput(
                    f"{quote(name)} would take two seats in one deal of {plan.game}, and carry its secrets "
                    "from one to the other. A person can play only a shared world, once on each seed. For "
                    "other games, use `arena play`."
                )
            if name in tournament.guests:
                seen.add((name, plan.game, plan.deal_seed))


def _remedy(plan: MatchPlan) -> str:
    if plan.timeline:
        return f"Take {quote(plan.variant)} from a salted run, or give it a random seed of 18 digits."
    return f"Seed {plan.seed} has been dealt with no salt, so enter it in a new run."
