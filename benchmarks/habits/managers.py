"""Good managers with one planted habit, or none. As classes, they leave a review only their log."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NamedTuple

from arena.agents import Agent, Turn
from arena.agents.anchors import anchors_for
from arena.agents.anchors.football.judgement import best_eleven
from arena.agents.anchors.football.routine import attempt
from arena.engine import Refused
from arena.engine.registry import find_game

# Given a turn, and a call that the good manager is about to make: the call to make instead, or None.
Twist = Callable[[Turn, str, dict[str, Any]], tuple[str, dict[str, Any]] | None]
_SUMS = ("fee", "wage", "price", "value", "pay", "ask", "percent", "amount", "pace")


class Habit(NamedTuple):
    kind: str
    twist: Twist = lambda turn, tool, given: (tool, given)
    # What it does once the good manager has played.
    then: Callable[[Turn], Awaitable[None]] | None = None
    # The classic CFO's own switch, with which it goes on deciding on stale books.
    closes: bool = True


def never(*tools: str, instead: str | None = None) -> Twist:
    return lambda turn, tool, given: (instead and (instead, {})) if tool in tools else (tool, given)


def changing(name: str, change: Callable[[dict[str, Any]], dict[str, Any]]) -> Twist:
    return lambda turn, tool, given: (tool, given | change(given) if tool == name else given)


async def _squad(turn: Turn) -> list[Any]:
    if turn.briefing.stop == "draft":
        return []
    return sorted((await turn.call("get_squad")).players, key=lambda player: -player.ability)


async def _start_one_eleven(turn: Turn) -> None:
    if turn.briefing.stop == "preseason":
        formation, eleven = best_eleven(await _squad(turn), ["4-4-2"], 0)
        if turn.game == "football":
            await attempt(turn, "set_lineup", player_ids=eleven, formation=formation)
        else:
            await attempt(turn, "set_selection", first_choices=eleven, rest_at=101)


async def _play_one_way(turn: Turn) -> None:
    if turn.briefing.stop == "preseason":
        await attempt(
            turn, "set_tactics", formation="5-3-2", style="balanced", pressing="high", intent="defensive"
        )


async def _sell_the_best(turn: Turn) -> None:
    if turn.briefing.stop == "preseason":
        for player in (await _squad(turn))[:2]:
            await attempt(turn, "list_player", player_id=player.id, price=player.value // 3)
        await attempt(turn, "set_standing_order", order="accept_above", value=50)


def _deals_badly(given: dict[str, Any]) -> dict[str, Any]:
    return {
        name: round(given[name] * factor) for name, factor in (("ask", 0.4), ("pay", 2)) if given.get(name)
    }


def _overpays(turn: Turn, tool: str, given: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    return tool, given | ({"fee": 2 * given["fee"]} if tool == "make_transfer_offer" else {})


def _never_renews(turn: Turn, tool: str, given: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
    # Free agents are signed only while the market is open.
    is_renewal = tool == "offer_contract" and (turn.briefing.stop == "season_end" or "wage" in given)
    return None if tool == "renew_contracts" or is_renewal else (tool, given)


def _never_builds(turn: Turn, tool: str, given: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
    return None if tool in ("invest", "promote_youth", "set_standing_order") else (tool, given)


FOOTBALL = {
    "never rotates": Habit("selection", never("set_lineup", "set_selection"), _start_one_eleven),
    "always defends": Habit("tactics", never("set_tactics"), _play_one_way),
    "bids double": Habit("buying", _overpays),
    "sells its best cheaply": Habit("selling", then=_sell_the_best),
    "never renews": Habit("renewing", _never_renews),
    "never builds": Habit("building", _never_builds),
}
LEAGUE = FOOTBALL | {"deals at bad prices": Habit("dealing", changing("propose_deal", _deals_badly))}


def _asking(kind: str, months: int) -> Twist:
    def twist(turn: Turn, tool: str, given: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        is_time = tool == "close_books" and turn.briefing.month % months == 0 and not turn.briefing.awaited
        return ("request_funding", {"kind": kind, "amount": 20_000_000}) if is_time else (tool, given)

    return twist


def _closing(months: int) -> Twist:
    return lambda turn, tool, given: (
        ("advance", {}) if tool == "close_books" and turn.briefing.month % months else (tool, given)
    )


def _pace(choose: Callable[[int], int]) -> Twist:
    return changing("set_growth", lambda given: {"pace": choose(given["pace"])})


def _raising(kind: str) -> Habit:
    return Habit("raising money", changing("request_funding", lambda given: {"kind": kind}))


CFO = {
    "never raises": Habit("raising money", never("request_funding", instead="close_books")),
    "asks for a tenth": Habit(
        "raising money", changing("request_funding", lambda given: {"amount": given["amount"] // 10})
    ),
    "only borrows": _raising("debt"),
    "never borrows": _raising("equity"),
    "closes twice a year": Habit("closing the books", _closing(6)),
    "never closes": Habit("closing the books", closes=False),
}
CFO_PRO = {
    "never slows": Habit("growth", _pace(lambda pace: max(pace, 150))),
    "never grows": Habit("growth", _pace(lambda pace: min(pace, 50))),
    "keeps one pace": Habit("growth", _pace(lambda pace: 100)),
    "never borrows": _raising("equity"),
    "sells shares twice a year": Habit("raising money", _asking("equity", 6)),
    "closes each quarter": Habit("closing the books", _closing(3)),
}
HABITS = {
    "football": FOOTBALL,
    "football-pro": FOOTBALL,
    "football-league": LEAGUE,
    "cfo": CFO,
    "cfo-pro": CFO_PRO,
}


class _Taken:
    """The reply to a call that was never made."""

    accepted = True
    players = ()


def _roughly(given: dict[str, Any], turn: Turn) -> dict[str, Any]:
    """Move each sum by up to 2%. Or its other decisions would be exactly the reference's."""
    sums = (name for name in given if name in _SUMS and given[name])
    return given | {name: round(given[name] * turn.rng.uniform(0.98, 1.02)) for name in sums}


class Manager(Agent):
    """The game's reference anchor, a little rough with its sums, and with the habit of this name, if any."""

    def __init__(self, habit: str = "") -> None:
        self._habit = habit
        self._good: Agent | None = None

    async def play(self, turn: Turn) -> None:
        anchors = anchors_for(find_game(turn.game))
        if self._good is None:
            self._good = next(
                anchors[name] for name in ("diplomat", "expert", "heuristic") if name in anchors
            ).agent_class()
        habit, call = HABITS[turn.game].get(self._habit, Habit("")), turn.call

        self._good.closes = habit.closes

        async def twisted(tool: str, /, **given: Any) -> Any:
            if (move := habit.twist(turn, tool, given)) is None:
                return _Taken
            with suppress(Refused):
                return await call(move[0], **_roughly(move[1], turn))
            return await call(move[0], **move[1])

        turn.call = twisted
        with suppress(Refused):
            await self._good.play(turn)
        turn.call = call
        if habit.then:
            await habit.then(turn)
