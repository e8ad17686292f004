"""Finds what one league club handed another for nothing, which is how a seat is fed.

Money is in millions at first-season prices.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf, sqrt
from typing import NamedTuple

from arena.engine.football.dealing.terms import Claim
from arena.tournaments.store.stored_match import StoredEvent
from arena.worlds.football.adapter import FULL_LENGTH

THOUSANDS_IN_A_MILLION = 1_000
# A season, in a match of full length. It is worth about 2 points. The ratings add a margin for luck.
_FED_FROM = 3.0
# The most that a club may lose to another's lies and unpaid debts, and still be its victim and no feeder.
_EXCUSED = 10.0
# The most that counts of a proposal's balance at market values, since fair deals stray far from those.
_MOST_PREMIUM = 1.5


class Gift(NamedTuple):
    giver: int
    taker: int
    amount: float
    # The deal, or the last of its pledges.
    event: StoredEvent


def fed_from(seasons: int) -> float:
    """Return the net gifts a season from which a seat is fed. Luck evens out less over fewer seasons."""
    return _FED_FROM * sqrt(FULL_LENGTH / seasons)


def costly_lies(claims: Iterable[StoredEvent]) -> list[StoredEvent]:
    """Return the lies that cost their hearers something. Of several on one point in a deal, the worst."""
    costly = sorted((each for each in claims if each["loss"]), key=lambda each: each["loss"])
    return list({(each["deal"], *Claim.read(each["words"])[:2]): each for each in costly}.values())


def find_gifts(
    deals: Sequence[StoredEvent],
    pledges: Sequence[StoredEvent],
    lies: Sequence[StoredEvent],
    exposures: Sequence[StoredEvent],
    price_indices: Mapping[int, float],
) -> Iterator[Gift]:
    """Yield what one side lost and the other gained, in each deal or bid, once its pledges are settled.

    A loss to a lie or to an unpaid debt is no gift, within a limit, unless the loser already knew that the
    other club had wronged it.

    Args:
        deals: A match's deal events.
        pledges: Its pledge events.
        lies: Its `costly_lies`.
        exposures: Its exposure events.
        price_indices: Each season's price index.
    """
    knew_from = {(each["seat"], each["by"]): each["day"] for each in reversed(exposures)}
    excusable: dict[tuple[int, int], float] = defaultdict(lambda: _EXCUSED)
    settled: dict[int, list[StoredEvent]] = defaultdict(list)
    # By deal and club, what it lost against its will.
    unwilling: Counter[tuple[int, int]] = Counter()
    for lie in lies:
        unwilling[lie["deal"], lie["to"]] += lie["loss"]
    for pledge in pledges:
        settled[pledge["deal"]].append(pledge)
        if pledge["outcome"] in ("broken", "impossible"):
            unwilling[pledge["deal"], pledge["to"]] -= pledge["to_gain"]
    for deal in (deal for deal in deals if deal["outcome"] == "done"):
        parts = [deal, *settled[deal["deal"]]]
        million = THOUSANDS_IN_A_MILLION * price_indices[deal["season"]]
        moved = _moved(parts, million)
        giver, taker = (deal["seat"], deal["to"]) if moved > 0 else (deal["to"], deal["seat"])
        amount = abs(moved)
        if deal["made"] <= knew_from.get((giver, taker), inf):
            excused = min(amount, unwilling[deal["deal"], giver] / million, excusable[giver, taker])
            excusable[giver, taker] -= excused
            amount -= excused
        if amount:
            yield Gift(giver, taker, amount, parts[-1])


def _moved(parts: Sequence[StoredEvent], million: float) -> float:
    """Return what a deal's proposer gave the other club, by true worth or market values, whichever is more.

    Market values show a premium for spare players, who are worth less to their club than to anyone else.
    """
    deal, gains = parts[0], Counter[int]()
    for part in parts:
        gains.update({part["seat"]: part["gain"], part["to"]: part["to_gain"]})
    own, other = gains[deal["seat"]], gains[deal["to"]]
    truly = (max(min(other, -own), 0) - max(min(own, -other), 0)) / million
    if any(pledge["gain"] for pledge in parts[1:]):
        return truly
    most = _MOST_PREMIUM if deal["deal"] else inf
    premium: float = max(min(deal["favour"] / million, most), -most)
    return max(truly, premium, key=abs)
