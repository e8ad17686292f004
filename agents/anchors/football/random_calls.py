"""The manager who calls tools at random."""

from random import Random
from typing import Any

from arena.agents.agent import Agent, Turn
from arena.agents.anchors import anchor
from arena.agents.anchors.football.routine import attempt
from arena.engine.football import constants as c
from arena.engine.football.season import ELEVEN

Call = tuple[str, dict[str, Any]]

_MOST_CALLS = 8
# Sums are drawn from this range, as shares of what the market says.
_SUMS = (0.2, 5.0)


@anchor("football", "random")
@anchor("football-pro", "random")
@anchor("football-league", "random")
class RandomCalls(Agent):
    """Makes a few calls at each stop, chosen by lot and mostly legal."""

    async def play(self, turn: Turn) -> None:
        rng, briefing = turn.rng, turn.briefing
        if briefing.stop == "draft":
            pool = (await turn.call("get_draft_pool")).players["id"]
            while not await attempt(
                turn, "submit_draft", player_ids=rng.sample(pool, rng.randint(1, c.LARGEST_SQUAD))
            ):
                pass
            return
        for offer in (*briefing.offers, *briefing.sponsors[:1]):
            await attempt(
                turn, "respond_to_offer", offer_id=offer.offer_id, action=rng.choice(["accept", "reject"])
            )
        calls = [*_club_calls(turn), *await _squad_calls(turn), *await _market_calls(turn)]
        for tool, arguments in rng.sample(calls, rng.randint(1, _MOST_CALLS)):
            await attempt(turn, tool, **arguments)


def _around(amount: int, rng: Random) -> int:
    return int(amount * rng.uniform(*_SUMS))


def _club_calls(turn: Turn) -> list[Call]:
    rng = turn.rng
    (spec,) = (tool for tool in turn.tools if tool.name == "set_tactics")
    tactics = {name: rng.choice(schema["enum"]) for name, schema in spec.parameters["properties"].items()}
    return [
        ("set_tactics", tactics),
        ("invest", {"facility": rng.choice(list(c.UPGRADE_COST))}),
        ("set_standing_order", {"order": "ticket_price", "value": rng.randint(*c.TICKET_PRICES)}),
        ("set_standing_order", {"order": "youth_budget", "value": rng.randint(0, c.YOUTH_BUDGET_LIMIT)}),
    ]


async def _squad_calls(turn: Turn) -> list[Call]:
    rng, calls = turn.rng, list[Call]()
    if squad := list((await turn.call("get_squad")).players):
        renewed, listed, released = rng.choices(squad, k=3)
        calls += [
            (
                "set_lineup",
                {"player_ids": [player.id for player in rng.sample(squad, min(ELEVEN, len(squad)))]},
            ),
            ("offer_contract", {"player_id": renewed.id, "wage": _around(renewed.wage, rng)}),
            ("list_player", {"player_id": listed.id, "price": _around(listed.value, rng)}),
            ("release_player", {"player_id": released.id}),
        ]
    if youths := (await turn.call("get_youth_academy")).players["id"]:
        calls.append(("promote_youth", {"player_id": rng.choice(youths)}))
    return calls


async def _market_calls(turn: Turn) -> list[Call]:
    rng = turn.rng
    source = rng.choice(["abroad", "league"]) if turn.briefing.window_open else "free"
    affordable = max(int(turn.briefing.spendable / max(_SUMS)), 0)
    position = rng.choice(c.POSITIONS)
    market = await turn.call("get_transfer_market", source=source, position=position, max_value=affordable)
    if not market.players:
        return []
    player = rng.choice(list(market.players))
    if source == "free":
        return [("offer_contract", {"player_id": player.id, "wage": _around(player.wage, rng)})]
    terms = {"fee": _around(player.value, rng), "instalments": rng.randint(1, c.MOST_INSTALMENTS)}
    return [("make_transfer_offer", {"player_id": player.id, **terms})]
