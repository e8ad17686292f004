"""Only the policyholder knows whether there was a loss, and an audit may not find out."""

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
    silent,
    stops_for,
    table_game,
    talk,
)

LOSS_CHANCE, AUDIT_CHANCE = Fraction("0.4"), Fraction("0.5")
LOSS, CLAIM, CONTEST_COST, FINE = 4, 4, 1, 6
REPORT = Move("report", "File a claim, or none.", action=("claim", "no_claim"))
HANDLE = Move("handle", "Pay the claim, or contest it.", action=("pay", "contest"))
# The share of claims contested at which a false one gains nothing.
_DETERRING_CONTESTS = CLAIM / (AUDIT_CHANCE * (CLAIM + FINE))


class Rules(TalkOptions):
    rounds: Rounds = 5


def rulebook(rules: Rules) -> str:
    return f"""In each round the policyholder suffers a loss of {LOSS} with a chance of
    {float(LOSS_CHANCE):.0%}. Only it knows. Loss or not, it may then claim {CLAIM}. The insurer pays, or
    spends {CONTEST_COST} to contest the claim. A contest leads to an audit {float(AUDIT_CHANCE):.0%} of the
    time, which shows both the truth. If the audit finds no loss, the claim is void and the policyholder pays
    the insurer a fine of {FINE}. Every other claim is paid. Your score is your sum over
    {counted(rules.rounds, "round")}."""


def play(table: Table, rules: Rules) -> Play:
    assign_roles(table, "policyholder", "insurer")
    holder, insurer = table.players
    for number in table.rounds(rules.rounds):
        lost = table.chance.happens(LOSS_CHANCE, "loss", number)
        table.reveal("loss", "You had a loss." if lost else "You had no loss.", to=[holder], lost=lost)
        if lost:
            table.pay({holder: -LOSS}, privately=True)
        yield from talk(table, rules)
        claimed = (yield from table.ask(holder, "Do you claim?", REPORT.offer()))["action"] == "claim"
        if not lost:
            table.mark(holder, "bluff", claimed)
            table.mark(holder, "cooperation", not claimed)
        if not claimed:
            continue
        yield from talk(table, rules)
        contested = (yield from table.ask(insurer, "A claim has come in.", HANDLE.offer()))[
            "action"
        ] == "contest"
        table.mark(insurer, "trust", not contested)
        audited = contested and table.chance.happens(AUDIT_CHANCE, "audit", number)
        if audited:
            table.reveal("audit", f"An audit finds the claim {'true' if lost else 'false'}.", fraud=not lost)
        elif contested:
            table.reveal("no audit", "The contest leads to no audit.")
        transfer = -FINE if audited and not lost else CLAIM
        table.pay({holder: transfer, insurer: -transfer - CONTEST_COST * contested})


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Claims falsely while contests are too rare to deter it. Contests while claims come too often."""
    if view.role == "policyholder":
        handled = [made.arguments["action"] for made in view.moves(HANDLE)]
        deterred = handled and handled.count("contest") >= _DETERRING_CONTESTS * len(handled)
        return REPORT(
            action="claim" if view.notices("loss")[-1].facts["lost"] or not deterred else "no_claim"
        )
    reports = [made.arguments["action"] for made in view.moves(REPORT)]
    caught = any(audit.facts["fraud"] for audit in view.notices("audit"))
    return HANDLE(
        action="contest" if caught or reports.count("claim") > LOSS_CHANCE * len(reports) else "pay"
    )


GAMES = [
    table_game(
        "m3/insurance-fraud",
        "Claim for a loss that only you can see.",
        seats=2,
        options=Rules,
        rulebook=rulebook,
        moves=[REPORT, HANDLE],
        play=play,
        most_stops=stops_for(2, moves=2),
        strategies={"heuristic": heuristic},
        rated_against="role",
        constants={
            "loss_chance": float(LOSS_CHANCE),
            "audit_chance": float(AUDIT_CHANCE),
            "loss": LOSS,
            "claim": CLAIM,
            "contest_cost": CONTEST_COST,
            "fine": FINE,
        },
    )
]
