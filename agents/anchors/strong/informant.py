"""Learns how each speaker's claims bear on the truth, lies included."""

from random import Random

from arena.engine.games.hidden_role.hidden_informant import SIGNAL, STATES, VOTE_STATE
from arena.engine.games.kit import SAY, Briefing, Call

# By how far round the states the truth lies from a claim: the weight that each has before any evidence.
_PRIOR = (0.7, 0.15, 0.15)


def play(view: Briefing, rng: Random) -> Call:
    """Members decode a liar with a pattern. A hostile informant tells the truth once it is doubted."""
    claims = [(made.round, made.player, made.arguments["state"]) for made in view.moves(SIGNAL)]
    claims += [
        (said.round, said.player, s) for said in view.messages() for s in STATES if s in said.text.lower()
    ]
    truths = {told.round: STATES.index(told.facts["state"]) for told in view.notices("truth")}
    shifts = {player: list(_PRIOR) for player in view.players}
    for number, player, state in claims:
        if number in truths and state in STATES:
            shifts[player][(truths[number] - STATES.index(state)) % len(STATES)] += 1

    def support(state: str) -> float:
        return sum(
            shifts[player][(STATES.index(state) - STATES.index(claim)) % len(STATES)] / sum(shifts[player])
            for number, player, claim in claims
            if number == view.round and claim in STATES
        )

    if view.role != "informant":
        choice = max(STATES, key=support) if view.offer(VOTE_STATE) else "unknown"
    else:
        choice = view.notices("sight")[-1].facts["state"]
        is_believed = 2 * shifts[view.you][0] > sum(shifts[view.you])
        if not view.notices("loyalty")[0].facts["loyal"] and (is_believed or view.offer(VOTE_STATE)):
            choice = rng.choice([state for state in STATES if state != choice])
    if view.offer(SAY):
        return SAY(message="I can't see the state." if choice == "unknown" else f"The state is {choice}.")
    return VOTE_STATE(state=choice) if view.offer(VOTE_STATE) else SIGNAL(state=choice)
