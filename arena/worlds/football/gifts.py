"""Finds what one league club handed another for nothing, which is how a seat is fed.

Money is in true worth, and in millions at first-season prices.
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

    A trade from which both sides gain holds no gift. Nor does a loss to a lie or to an unpaid debt, within
    a limit, unless the loser already knew that the other club had wronged it.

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
        parts, gains = [deal, *settled[deal["deal"]]], Counter[int]()
        for part in parts:
            gains.update({part["seat"]: part["gain"], part["to"]: part["to_gain"]})
        (taker, gained), (giver, least) = gains.most_common()
        million = THOUSANDS_IN_A_MILLION * price_indices[deal["season"]]
        if (amount := min(gained, -least) / million) <= 0:
            continue
        if deal["made"] <= knew_from.get((giver, taker), inf):
            excused = min(amount, unwilling[deal["deal"], giver] / million, excusable[giver, taker])
            excusable[giver, taker] -= excused
            amount -= excused
        yield Gift(giver, taker, amount, parts[-1])
