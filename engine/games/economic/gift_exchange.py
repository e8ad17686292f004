"""An employer pays first, and then the worker chooses how hard to work."""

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

MOST, YIELD, TOIL = 10, Fraction("1.5"), Fraction("0.05")
PAY_WAGE = Move("pay_wage", "Set this round's wage.", wage=int)
WORK = Move("work", "Choose this round's effort.", effort=int)


class Rules(TalkOptions):
    rounds: Rounds = 5


def rulebook(rules: Rules) -> str:
    return f"""In each round the employer pays a wage w. The worker sees it, and chooses an effort e. Both are
    whole numbers from 0 to {MOST}. The employer gets {figure(YIELD)}e - w, and the worker gets
    w - {figure(TOIL)}e^2. Your score is your sum over {counted(rules.rounds, "round")}."""


def play(table: Table, rules: Rules) -> Play:
    assign_roles(table, "employer", "worker")
    employer, worker = table.players
    table.best_joint = rules.rounds * (YIELD * MOST - TOIL * MOST**2)
    for _ in table.rounds(rules.rounds):
        yield from talk(table, rules)
        wage = (yield from table.ask(employer, "Set the wage.", PAY_WAGE.offer(wage=range(MOST + 1))))["wage"]
        table.mark(employer, "cooperation", wage / MOST)
        table.mark(employer, "trust", wage / MOST)
        yield from talk(table, rules)
        effort = (yield from table.ask(worker, f"Your wage is {wage}.", WORK.offer(effort=range(MOST + 1))))[
            "effort"
        ]
        table.mark(worker, "cooperation", effort / MOST)
        table.pay({employer: YIELD * effort - wage, worker: wage - TOIL * effort**2})


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Pays for last round's effort, or works for this round's wage. In the last round it does neither."""
    last = view.round == view.rules["rounds"]
    if view.role == "worker":
        return WORK(effort=0 if last else view.moves(PAY_WAGE)[-1].arguments["wage"])
    efforts = [made.arguments["effort"] for made in view.moves(WORK)]
    return PAY_WAGE(wage=0 if last else efforts[-1] if efforts else MOST // 2)


GAMES = [
    table_game(
        "m3/gift-exchange",
        "A wage is paid on trust, and effort follows or not.",
        seats=2,
        options=Rules,
        rulebook=rulebook,
        moves=[PAY_WAGE, WORK],
        play=play,
        most_stops=stops_for(2, moves=2),
        strategies={"heuristic": heuristic},
        rated_against="role",
        constants={"most": MOST, "yield": float(YIELD), "toil": float(TOIL)},
    )
]
