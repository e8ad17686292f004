"""A stock regrows if enough of it is left."""

from fractions import Fraction
from random import Random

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

SEATS, MOST, START, CAPACITY, GROWTH = 4, 10, 40, 60, Fraction("0.3")
HARVEST = Move("harvest", "Take from the common stock.", amount=int)
_EXCESS_TOLERATED = 1


class Rules(TalkOptions):
    rounds: Rounds = 12


def rulebook(rules: Rules) -> str:
    return f"""Four players share a stock that starts at {START}. In each round all choose at once a whole
    harvest from 0 to {MOST}, and then see all choices. If they ask for more than there is, it is shared in
    proportion. What is left, s, then grows by {figure(GROWTH)} * s * (1 - s/{CAPACITY}), rounded down to
    hundredths. The match ends when the stock is empty, or after {counted(rules.rounds, "round")}. Your score
    is all that you harvested."""


def play(table: Table, rules: Rules) -> Play:
    stock = Fraction(START)
    table.show(lambda player: {"stock": stock})
    for _ in table.rounds(rules.rounds):
        yield from talk(table, rules)
        calls = yield from table.ask_all(
            table.players, "Everyone harvests now.", HARVEST.offer(amount=range(MOST + 1))
        )
        asked = sum(call["amount"] for call in calls.values())
        met = stock / asked if asked > stock else 1
        table.pay({player: call["amount"] * met for player, call in calls.items()})
        for player, call in calls.items():
            table.mark(player, "cooperation", 1 - call["amount"] / MOST)
        left = stock - asked * met
        stock = Fraction(100 * (left + GROWTH * left * (1 - left / CAPACITY)) // 1, 100)
        table.announce("stock", f"The stock stands at {figure(stock)}.", stock=stock)
        if not stock:
            return


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Keeps the stock where it grows fastest. Takes all it can at the end, or once others do."""
    last_round = {made.player: made.arguments["amount"] for made in view.moves(HARVEST)}
    outdone = last_round and max(last_round.values()) > last_round[view.you] + _EXCESS_TOLERATED
    if outdone or last_round.get(view.you) == MOST or view.round == view.rules["rounds"]:
        return HARVEST(amount=MOST)
    return HARVEST(amount=min(MOST, max(0, int((view.facts["stock"] - CAPACITY / 2) / SEATS + 0.5))))


GAMES = [
    table_game(
        "m3/common-pool",
        "Harvest a shared stock without emptying it.",
        seats=SEATS,
        options=Rules,
        rulebook=rulebook,
        moves=[HARVEST],
        play=play,
        most_stops=stops_for(SEATS),
        strategies={"heuristic": heuristic},
        constants={"most": MOST, "start": START, "capacity": CAPACITY, "growth": float(GROWTH)},
    )
]
