"""What a model reads: lean, and with a way forward after every mistake."""

import json
from contextlib import suppress
from statistics import median

import pytest

from arena.agents.anchors.football.heuristic import Heuristic
from arena.engine import Refused
from arena.engine.football import FOOTBALL
from arena.engine.football import constants as c
from arena.engine.football.players import ABROAD
from arena.tournaments.referee.referee import seat_tools
from arena.tournaments.referee.trial import play_trial
from tests.football.bench import Bench
from tests.tokens import count_tokens

QUERIES = [(tool.name, {}) for tool in FOOTBALL.tools if tool.read_only]
QUERIES += [("get_history", {"topic": "transfers"})]


def reply_sizes(bench):
    sizes = {}
    someone = bench.market(0)[0].id
    for tool, arguments in [*QUERIES, ("get_player", {"player_id": someone})]:
        with suppress(Refused):
            sizes[tool, *arguments] = count_tokens(str(bench.call(0, tool, **arguments)))
    return sizes


def test_the_rulebook_and_all_26_tools_fit():
    tools = seat_tools(FOOTBALL, FOOTBALL.options())
    assert len(tools) == 26
    assert [tool.name for tool in tools if tool.ends_stop] == ["advance"]
    schemas = json.dumps([tool.to_json() for tool in tools])
    assert count_tokens(FOOTBALL.rulebook(FOOTBALL.options())) + count_tokens(schemas) <= 4_000


def test_briefings_and_squads_are_lean_in_play():
    briefings, squads = [], []

    class Measured(Heuristic):
        async def play(self, turn):
            briefings.append(count_tokens(str(turn.briefing)))
            squads.append(count_tokens(str(await turn.call("get_squad"))))
            await super().play(turn)

    play_trial(FOOTBALL, 1, {"seasons": 4}, [Measured])
    assert median(briefings) <= 300
    assert max(briefings) <= 600
    assert max(squads) <= 1_100


def test_no_reply_is_long_even_for_a_full_squad_and_a_busy_club():
    bench = Bench()
    assert max(reply_sizes(bench).values()) <= 2_000
    bench.close().run_to(0, season=2)
    world = bench.world
    for player in world.players.id[world.players.place >= ABROAD][:8].tolist():
        bench.set(player, place=0, wage=12_345, until=4)
    assert len(bench.squad(0)) == c.LARGEST_SQUAD
    assert count_tokens(str(bench.call(0, "get_squad"))) <= 1_100

    # Prices as they stand in the last season allowed.
    world.price_index *= 400
    for seat in range(c.CLUBS):
        bench.set_cash(seat, 10**9)
    bench.run_to(180)
    for seat in range(1, c.CLUBS):
        for player in bench.market(seat, source="abroad", page=seat)[:2]:
            bench.call(seat, "make_transfer_offer", player_id=player.id, fee=player.value * 2)
    for player in bench.squad(0):
        bench.call(0, "list_player", player_id=player.id)
    world.clubs[0].history *= c.SEASONS_REMEMBERED
    world.clubs[0].inbox = [
        (0, "Valford (123456), Northgate, value 12345678, fee 12345678: " + "word " * 14)
    ] * 40
    assert len(bench.close().briefing(0).offers) > 15
    assert count_tokens(str(bench.briefing(0))) <= 2_000
    sizes = reply_sizes(bench)
    # Two are refused: the draft pool, and get_player without an id. get_player with one is added.
    assert len(sizes) == len(QUERIES) - 1
    assert max(sizes.values()) <= 2_000


@pytest.mark.parametrize(
    "junk", [10**30, -1, "x" * 10_000, list(range(10_000))], ids=["huge", "minus", "text", "list"]
)
def test_wild_arguments_get_a_short_refusal(bench, junk):
    for tool in FOOTBALL.tools:
        for name in tool.spec.parameters["properties"]:
            with pytest.raises(Refused, match=name) as caught:
                bench.call(0, tool.name, **{name: junk})
            assert len(caught.value.hint) < 400


def test_the_market_filters_sorts_and_pages(bench):
    found = bench.market(0, position="MF", source="abroad", max_age=25, max_value=9_000, min_ability=60)
    assert found
    assert all(p.pos == "MF" and p.age <= 25 and p.value <= 9_000 and p.ability >= 60 for p in found)
    first, second = (bench.market(0, sort="potential", page=page) for page in (1, 2))
    potentials = [player.potential for player in first + second]
    assert potentials == sorted(potentials, reverse=True)
    assert len({player.id for player in first + second}) == 2 * c.PAGE
    assert bench.refusal(0, "get_transfer_market", page=999) == "no_such_page"


def test_messages_are_briefed_once_and_stay_in_the_inbox(bench):
    assert "board picked the squad" in str(bench.briefing(0))
    bench.call(0, "set_tactics", formation="4-3-3")
    briefing = str(bench.run_to(15).briefing(0))
    assert "board picked the squad" not in briefing
    assert "4-3-3" in briefing
    assert "board picked the squad" in str(bench.call(0, "get_inbox"))


def test_the_rulebook_holds_the_rules_that_cost_money():
    rules = FOOTBALL.rulebook(FOOTBALL.options())
    for words in (
        "2 a far too low bid or declined counter",
        "35% less in a player's first year",
        "ends the sale",
    ):
        assert words in rules
