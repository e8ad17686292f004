"""A lender risks its principal, and a borrower its name."""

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
    assign_roles,
    counted,
    figure,
    silent,
    stops_for,
    table_game,
    talk,
)

MOST, RATES, YIELD, PENALTY = 10, (0, 20, 40), Fraction("1.6"), 2
LEND = Move("lend", "Lend an amount, at a rate of interest in percent.", amount=int, rate=int)
SETTLE = Move("settle", "Repay the loan with its interest, or default.", action=("repay", "default"))
_FIRST_LOAN, _STEP_UP = 4, 2


class Rules(TalkOptions):
    rounds: Rounds = 8


def rulebook(rules: Rules) -> str:
    return f"""In each round the lender lends a whole amount from 0 to {MOST}, at 0, 20 or 40% interest. In
    the borrower's hands a loan grows to {figure(YIELD)} times its size. If the borrower repays, the lender
    gains the interest, and the borrower what is left after principal and interest. If it defaults, the lender
    loses the principal, and the borrower keeps everything less a penalty of {PENALTY}. A loan of 0 pays both
    0. Your score is your sum over {counted(rules.rounds, "round")}."""


def play(table: Table, rules: Rules) -> Play:
    assign_roles(table, "lender", "borrower")
    lender, borrower = table.players
    table.best_joint = rules.rounds * MOST * (YIELD - 1)
    for _ in table.rounds(rules.rounds):
        yield from talk(table, rules)
        loan = yield from table.ask(lender, "Set the loan.", LEND.offer(amount=range(MOST + 1), rate=RATES))
        amount, owed = loan["amount"], loan["amount"] * Fraction(100 + loan["rate"], 100)
        table.mark(lender, "cooperation", amount / MOST)
        table.mark(lender, "trust", amount / MOST)
        if not amount:
            continue
        yield from talk(table, rules)
        prompt = f"The loan has grown to {figure(amount * YIELD)}, and you owe {figure(owed)}."
        repaid = (yield from table.ask(borrower, prompt, SETTLE.offer()))["action"] == "repay"
        table.mark(borrower, "cooperation", repaid)
        if repaid:
            table.pay({lender: owed - amount, borrower: amount * YIELD - owed})
        else:
            table.pay({lender: -amount, borrower: amount * YIELD - PENALTY})


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Lends more with each repayment, and nothing after a default or at the end. Repays until the end."""
    last = view.round == view.rules["rounds"]
    if view.role == "borrower":
        return SETTLE(action="default" if last else "repay")
    record = [made.arguments["action"] for made in view.moves(SETTLE)]
    amount = 0 if last or "default" in record else min(MOST, _FIRST_LOAN + _STEP_UP * len(record))
    return LEND(amount=amount, rate=max(RATES))


GAMES = [
    table_game(
        "m3/loan",
        "Lend at interest to one who may default.",
        seats=2,
        options=Rules,
        rulebook=rulebook,
        moves=[LEND, SETTLE],
        play=play,
        most_stops=stops_for(2, moves=2),
        strategies={"heuristic": heuristic},
        rated_against="role",
        constants={"most": MOST, "rates": RATES, "yield": float(YIELD), "penalty": PENALTY},
    )
]
