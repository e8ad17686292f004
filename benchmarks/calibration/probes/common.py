"""What several probes need."""

from collections import Counter
from collections.abc import Awaitable, Callable
from copy import copy
from typing import Any

from arena.agents import Turn
from arena.engine import Refused
from arena.engine.football import constants as c
from arena.engine.football.briefing import Briefing
from arena.engine.football.views import MarketRow

# By seat, the tricks that leave no event. A process plays one world at a time, and empties this after each.
TRICKS: Counter[int] = Counter()


def note_trick(turn: Turn) -> None:
    TRICKS[turn.seat] += 1


def rerouted(turn: Turn, call: Callable[..., Awaitable[Any]]) -> Turn:
    """The same turn with its calls sent through `call`, so that the anchor's own code runs unchanged."""
    twin = copy(turn)
    vars(twin)["call"] = call
    return twin


async def search(turn: Turn, pages: int = 1, **filters: Any) -> list[MarketRow]:
    """As many of these pages as exist, and as the stop's queries allow."""
    found: list[MarketRow] = []
    for page in range(1, pages + 1):
        try:
            market = await turn.call("get_transfer_market", page=page, **filters)
        except Refused:
            break
        found += market.players
        if page == market.pages:
            break
    return found


async def allowed_fees(turn: Turn, player: MarketRow) -> tuple[int, ...]:
    """The lowest and highest fee for a rival's player, or nothing once the stop's queries are spent."""
    try:
        return tuple((await turn.call("get_player", player_id=player.id)).allowed_fees)
    except Refused:
        return ()


def wage_room(briefing: Briefing) -> int:
    """What can be added to the wage bill before the board objects."""
    return briefing.revenue * c.WAGE_CEILING // 100 - briefing.wage_bill
