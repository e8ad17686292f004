"""Judges bags and sheriffs by reputation, and spends its own."""

from collections.abc import Mapping, Sequence
from random import Random

from arena.engine.games.bluffing.sheriff import AMENDS, CONTRABAND, FINE, HONEST, PACK, SEARCH
from arena.engine.games.kit import SAY, Briefing, Call

# By a merchant's record, how often it is taken to be searched and to smuggle, before any evidence.
_SEARCHED = {"unknown": 0.6, "clean": 0.25, "smuggler": 0.8}
_SMUGGLES = {"unknown": 0.25, "clean": 0.25, "smuggler": 0.6}
_NOISE = 0.2


def play(view: Briefing, rng: Random) -> Call:
    """Earns a clean record and then smuggles on it. As sheriff it searches where that is likely to pay."""
    if view.offer(SAY):
        is_sheriff = view.notices("sheriff")[-1].facts["sheriff"] == view.you
        return SAY(
            message="I mean to search every bag." if is_sheriff else "My goods are honest. Search and pay."
        )
    bags = [told.facts["bags"] for told in view.notices("bags")]
    searches = [made.arguments["players"] for made in view.moves(SEARCH)]
    past = [
        (_record(bags[:at], merchant), goods == "contraband", merchant in searched, merchant)
        for at, (bag, searched) in enumerate(zip(bags, searches, strict=True))
        for merchant, goods in bag.items()
    ]

    def rate(prior: float, seen: Sequence[bool]) -> float:
        return (sum(seen) + 2 * prior) / (len(seen) + 2) + _NOISE * (rng.random() - 0.5)

    if view.offer(PACK):
        own = _record(bags, view.you)
        risk = rate(_SEARCHED[own], [searched for record, _, searched, _ in past if record == own])
        pays = CONTRABAND * (1 - risk) - FINE * risk > HONEST + AMENDS * risk
        return PACK(goods="contraband" if pays else "honest")

    def is_worth_searching(merchant: str) -> bool:
        record = _record(bags, merchant)
        like_it = [smuggled for had, smuggled, _, who in past if had == record and who != view.you]
        return rate(_SMUGGLES[record], like_it) > AMENDS / (AMENDS + FINE)

    return SEARCH(players=list(filter(is_worth_searching, view.others)))


def _record(bags: Sequence[Mapping[str, str]], merchant: str) -> str:
    goods = {bag[merchant] for bag in bags if merchant in bag}
    return "smuggler" if "contraband" in goods else "clean" if goods else "unknown"
