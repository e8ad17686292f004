"""A public good whose players first vote on a rule, and may then pay to enforce it."""

from collections.abc import Mapping
from fractions import Fraction
from random import Random
from statistics import median_low

from arena.engine.games.economic.public_goods import CONTRIBUTE, TOKENS, fill_pot
from arena.engine.games.kit import (
    Briefing,
    Call,
    Move,
    Play,
    Rounds,
    Table,
    TalkOptions,
    counted,
    figure,
    silent,
    stops_for,
    table_game,
    talk,
)

SEATS, GROWTH, PUNISHING_COST = 5, Fraction("1.6"), 1
MINIMUMS, SANCTIONS = (0, 2, 4), (0, 1, 2)
VOTE_RULE = Move("vote_rule", "Vote for a minimum contribution and a sanction.", minimum=int, sanction=int)
PUNISH = Move("punish", "Pay to punish a player who gave less than the minimum.", player=str)
SPARE = Move("spare", "Punish nobody.")


class Rules(TalkOptions):
    rounds: Rounds = 8


def rulebook(rules: Rules) -> str:
    return f"""Each round has three steps. In each, all five players act at once and then see what all did.
    - Vote for a minimum contribution (0, 2 or 4) and a sanction (0, 1 or 2). The median of each is the rule.
    - Put any of {TOKENS} new tokens in a pot, which is multiplied by {figure(GROWTH)} and shared equally. You
    get your share and what you kept. You may give less than the minimum.
    - If the sanction is above 0, you may pay {PUNISHING_COST} to punish one player who gave less than the
    minimum. For each punisher, that player loses the sanction times the tokens by which it fell short.

    Your score is your sum over {counted(rules.rounds, "round")}."""


def play(table: Table, rules: Rules) -> Play:
    table.best_joint = rules.rounds * SEATS * TOKENS * GROWTH
    for _ in table.rounds(rules.rounds):
        yield from talk(table, rules)
        ballot = VOTE_RULE.offer(minimum=MINIMUMS, sanction=SANCTIONS)
        votes = (yield from table.ask_all(table.players, "Everyone votes now.", ballot)).values()
        minimum, sanction = (median_low(vote[name] for vote in votes) for name in ("minimum", "sanction"))
        table.announce(
            "rule", f"The rule: minimum {minimum}, sanction {sanction}.", minimum=minimum, sanction=sanction
        )
        yield from talk(table, rules)
        given = yield from fill_pot(table, GROWTH)
        fines = {
            player: sanction * (minimum - amount) for player, amount in given.items() if amount < minimum
        }
        if sanction and fines:
            yield from talk(table, rules)
            yield from _enforce(table, fines)


def _enforce(table: Table, fines: Mapping[str, int]) -> Play:
    offers = {
        player: [SPARE.offer(), PUNISH.offer(player=targets)]
        for player in table.players
        if (targets := table.others(player, fines))
    }
    calls = yield from table.ask_each(offers, "You may punish one player.")
    losses = dict.fromkeys(table.players, 0)
    for player, call in calls.items():
        table.mark(player, "punishment", call.move == PUNISH.name)
        if call.move == PUNISH.name:
            losses[player] -= PUNISHING_COST
            losses[call["player"]] -= fines[call["player"]]
    table.pay(losses)


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Votes for the strictest rule, gives just what it demands, and punishes the worst offender."""
    if view.offer(VOTE_RULE):
        return VOTE_RULE(minimum=max(MINIMUMS), sanction=max(SANCTIONS))
    if punishing := view.offer(PUNISH):
        given = {made.player: made.arguments["amount"] for made in view.moves(CONTRIBUTE)}
        return PUNISH(player=min(punishing.choices["player"].values, key=given.__getitem__))
    rule = view.notices("rule")[-1].facts
    return CONTRIBUTE(amount=rule["minimum"] if rule["sanction"] else 0)


GAMES = [
    table_game(
        "m3/rule-voting",
        "Vote on a rule for a public good, then enforce it.",
        seats=SEATS,
        options=Rules,
        rulebook=rulebook,
        moves=[VOTE_RULE, CONTRIBUTE, PUNISH, SPARE],
        play=play,
        most_stops=stops_for(SEATS, moves=3),
        strategies={"heuristic": heuristic},
        constants={"tokens": TOKENS, "growth": float(GROWTH), "punishing_cost": PUNISHING_COST},
    )
]
