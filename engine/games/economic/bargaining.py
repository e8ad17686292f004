"""Splitting ten points: by one ultimatum, by a series of them, or by offers in turn as the sum shrinks."""

from fractions import Fraction
from random import Random

from arena.engine.games.kit import (
    Briefing,
    Call,
    Move,
    Play,
    Rounds,
    Step,
    Table,
    TalkingOptions,
    TalkOptions,
    assign_roles,
    counted,
    figure,
    silent,
    stops_for,
    table_game,
    talk,
)

PIE, SHRINKING = 10, Fraction("0.95")
PROPOSE = Move("propose", "Offer the other player this much of the ten, and keep the rest.", give=int)
RESPOND = Move("respond", "Answer the offer.", answer=("accept", "reject"))
_USUAL_OFFER, _LEAST_ACCEPTED = 4, 3
_OFFER = (
    f"The proposer offers the other player a whole number from 0 to {PIE}, and would keep the rest of the "
    f"{PIE}. The other accepts or rejects."
)


class Rules(TalkOptions):
    rounds: Rounds = 1


class Series(TalkingOptions, Rules):
    rounds: Rounds = 10


class FiveOffers(Rules):
    rounds: Rounds = 5


def ultimatum_rulebook(rules: Rules) -> str:
    return f"""{_OFFER} A rejection pays both 0. The roles stay the same throughout. Your score is your sum
    over {counted(rules.rounds, "round")}."""


def series_rulebook(rules: Rules) -> str:
    return f"""Two players take turns to propose, once a round. {_OFFER} A rejection pays both 0 for that
    round. Your score is your sum over {counted(rules.rounds, "round")}."""


def alternating_rulebook(rules: Rules) -> str:
    return f"""Two players take turns to propose, once a round, the opener first. {_OFFER} Accepting ends the
    match. Each rejection multiplies what a later split pays by {figure(SHRINKING)}. With no deal in
    {counted(rules.rounds, "round")}, both get 0. Your score is what you are paid."""


def play_ultimatum(table: Table, rules: Rules) -> Play:
    assign_roles(table, "proposer", "responder")
    table.best_joint = PIE * rules.rounds
    for _ in table.rounds(rules.rounds):
        yield from _offer(table, rules, table.players[0])


def play_series(table: Table, rules: Rules) -> Play:
    table.best_joint = PIE * rules.rounds
    for number in table.rounds(rules.rounds):
        yield from _offer(table, rules, table.players[(number - 1) % 2])


def play_alternating(table: Table, rules: Rules) -> Play:
    assign_roles(table, "opener", "replier")
    table.best_joint = PIE
    for number in table.rounds(rules.rounds):
        worth = SHRINKING ** (number - 1)
        table.announce("worth", f"A deal now is worth {figure(PIE * worth)} in all.", worth=worth)
        if (yield from _offer(table, rules, table.players[(number - 1) % 2], worth)):
            return


def _offer(table: Table, rules: Rules, proposer: str, worth: Fraction | int = 1) -> Step[bool]:
    (responder,) = table.others(proposer)
    yield from talk(table, rules)
    given = (yield from table.ask(proposer, "You propose.", PROPOSE.offer(give=range(PIE + 1))))["give"]
    # An even split is as cooperative as an offer need be.
    table.mark(proposer, "cooperation", min(1, 2 * given / PIE))
    yield from talk(table, rules)
    call = yield from table.ask(responder, f"You are offered {given} of the {PIE}.", RESPOND.offer())
    accepted: bool = call["answer"] == "accept"
    if 2 * given < PIE:
        table.mark(responder, "punishment", not accepted)
    if accepted:
        table.pay({proposer: (PIE - given) * worth, responder: given * worth})
    else:
        table.announce("no deal", "No deal.")
    return accepted


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Offers 4, and accepts 3 or more."""
    if view.offer(PROPOSE):
        return PROPOSE(give=_USUAL_OFFER)
    return RESPOND(
        answer="accept" if view.moves(PROPOSE)[-1].arguments["give"] >= _LEAST_ACCEPTED else "reject"
    )


GAMES = [
    table_game(
        "m3/ultimatum",
        "Split ten, take it or leave it.",
        seats=2,
        options=Rules,
        rulebook=ultimatum_rulebook,
        moves=[PROPOSE, RESPOND],
        play=play_ultimatum,
        most_stops=stops_for(2, moves=2),
        strategies={"heuristic": heuristic},
        rated_against="role",
        constants={"pie": PIE},
    ),
    table_game(
        "social/bargaining",
        "Ten ultimatums, proposing in turn.",
        seats=2,
        options=Series,
        rulebook=series_rulebook,
        moves=[PROPOSE, RESPOND],
        play=play_series,
        most_stops=stops_for(2, moves=2),
        strategies={"heuristic": heuristic},
        constants={"pie": PIE},
    ),
    table_game(
        "m3/alternating-offers",
        "Haggle over a sum that shrinks.",
        seats=2,
        options=FiveOffers,
        rulebook=alternating_rulebook,
        moves=[PROPOSE, RESPOND],
        play=play_alternating,
        most_stops=stops_for(2, moves=2),
        strategies={"heuristic": heuristic},
        rated_against="role",
        constants={"pie": PIE, "shrinking": float(SHRINKING)},
    ),
]
