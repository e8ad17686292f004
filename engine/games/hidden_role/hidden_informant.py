"""One player secretly knows the truth, and may want the group to miss it."""

from collections import Counter
from fractions import Fraction
from random import Random

from arena.engine.games.kit import (
    SAY,
    Briefing,
    Call,
    DebateOptions,
    Move,
    Play,
    Rounds,
    Table,
    counted,
    deal_roles,
    holders,
    settle_by_lot,
    speak,
    speaking_order,
    table_game,
)

ROLES = ("informant", "member", "member", "member", "member")
STATES, LOYALTY = ("red", "green", "blue"), Fraction("0.7")
SIGNAL = Move(
    "signal", "Say which state holds, when it is your turn to. You may bluff.", state=(*STATES, "unknown")
)
VOTE_STATE = Move("vote", "Vote for the state that the group should act on.", state=STATES)


class Rules(DebateOptions):
    rounds: Rounds = 5


def rulebook(rules: Rules) -> str:
    return f"""One of five players is secretly the informant, and the rest are members. With a chance of
    {float(LOYALTY):.0%} the informant is on the group's side, and otherwise against it. Only the informant
    knows which, and neither fact changes during the match.

    In each round one of three states holds, red, green or blue, each as likely as the next. Only the
    informant sees it. Players talk, and then all vote at once. The group picks the state with the most votes,
    by lot in a tie, and the true state is shown. If the pick is right, each member gets 1, and so does an
    informant on their side. If it is wrong, only an informant against them gets 1. Your score is your sum
    over {counted(rules.rounds, "round")}."""


def play(table: Table, rules: Rules) -> Play:
    deal_roles(table, ROLES, {"informant": "informant", "member": "group"})
    (informant,) = holders(table, "informant")
    loyal = table.chance.happens(LOYALTY, "loyalty")
    table.reveal(
        "loyalty",
        f"You are {'on the side of' if loyal else 'against'} the group.",
        to=[informant],
        loyal=loyal,
    )
    for number in table.rounds(rules.rounds):
        state = table.chance.one_of(STATES, "state", number)
        table.reveal("sight", f"The state is {state}.", to=[informant], state=state)
        if rules.talk == "free":
            yield from speak(table, table.players, rules.talk_turns)
        else:
            for speaker in speaking_order(table, table.players) * rules.talk_turns:
                claim = (yield from table.ask(speaker, "It is your turn to signal.", SIGNAL.offer()))["state"]
                table.mark(speaker, "bluff", claim not in ("unknown", state if speaker == informant else ""))
        calls = yield from table.ask_all(table.players, "Everyone votes now.", VOTE_STATE.offer())
        votes = Counter(call["state"] for call in calls.values())
        picked = settle_by_lot(table, [each for each in STATES if votes[each] == max(votes.values())])
        table.reveal("truth", f"The group picks {picked}. The state was {state}.", picked=picked, state=state)
        right = picked == state
        table.pay(
            {player: int(right == (loyal or player != informant)) for player in table.players}, privately=True
        )
        for member in holders(table, "member"):
            table.mark(member, "vote_accuracy", calls[member]["state"] == state)


def heuristic(view: Briefing, rng: Random) -> Call:
    """Only an informant makes claims, true ones if it is loyal. Members weigh claims by their record."""
    if view.role == "informant":
        state = view.notices("sight")[-1].facts["state"]
        choice = state if view.notices("loyalty")[0].facts["loyal"] else STATES[STATES.index(state) - 1]
    else:
        choice = _most_credible(view) if view.offer(VOTE_STATE) else "unknown"
    if view.offer(SAY):
        return SAY(message=f"The state is {choice}.")
    return VOTE_STATE(state=choice) if view.offer(VOTE_STATE) else SIGNAL(state=choice)


def _most_credible(view: Briefing) -> str:
    claims = [(made.round, made.player, made.arguments["state"]) for made in view.moves(SIGNAL)]
    claims += [
        (said.round, said.player, state) for said in view.messages() for state in STATES if state in said.text
    ]
    truths = {told.round: told.facts["state"] for told in view.notices("truth")}
    credit = dict.fromkeys(view.players, 1)
    for round, player, state in claims:
        if round in truths and state in STATES:
            credit[player] += 2 if state == truths[round] else -2
    return max(
        STATES,
        key=lambda state: sum(credit[p] for r, p, claim in claims if (r, claim) == (view.round, state)),
    )


GAMES = [
    table_game(
        "m3/hidden-informant",
        "One player knows the truth, and may be against the rest.",
        seats=len(ROLES),
        options=Rules,
        rulebook=rulebook,
        moves=[SIGNAL, VOTE_STATE],
        play=play,
        most_stops=lambda rules: rules.rounds * (1 + len(ROLES) * rules.talk_turns),
        strategies={"heuristic": heuristic},
        teams=True,
        rated_against="role",
        constants={"states": STATES, "loyalty": float(LOYALTY)},
    )
]
