"""An equilibrium can't be beaten, so this only adds talk, and takes what a weaker rival gives."""

from random import Random

from arena.engine.games.bluffing.kuhn_poker import CARDS, CHOOSE, heuristic
from arena.engine.games.kit import SAY, Briefing, Call


def play(view: Briefing, rng: Random) -> Call:
    """Plays an equilibrium, but stops bluffing a rival who always calls, and calls one who always bets."""
    card = view.notices("card")[-1].facts["card"]
    if view.offer(SAY):
        return SAY(message=f"I hold the {rng.choice(CARDS[1:])}.")
    theirs = [made.arguments["action"] for made in view.moves(CHOOSE, by=view.others[0])]
    faces_bet = "call" in view.offers[0].choices["action"].values
    if faces_bet and card == "queen" and theirs.count("bet") > 3 * theirs.count("check") + 3:
        return CHOOSE(action="call")
    if not faces_bet and card == "jack" and theirs.count("call") > 3 * theirs.count("fold") + 2:
        return CHOOSE(action="check")
    return heuristic(view, rng)
