"""The secrecy check must really change secrets, and must catch a game that lets one out."""

from random import Random

import pytest

from arena.conformance import check_secrets_stay
from arena.engine.games.kit import Move, Options, deal_roles, holders, table_game
from arena.engine.games.kit.twins import find_twin
from tests.games.playing import Script, deal

WITH_SECRETS = [
    *(
        "social/liars-dice",
        "social/skull",
        "social/coup",
        "social/sheriff",
        "social/werewolves",
        "social/resistance",
    ),
    *("social/spyfall", "social/chameleon", "social/undercover", "social/insider", "m3/insurance-fraud"),
    *("m3/networked-trust", "m3/auction", "m3/committee", "m3/hidden-traitor", "m3/hidden-informant"),
    *("m3/werewolf", "m3/kuhn-poker"),
]
POINT = Move("point", "Point at a player.", player=str)


@pytest.mark.parametrize("name", WITH_SECRETS)
def test_a_seat_can_t_tell_its_match_from_one_with_other_secrets(name):
    compared, rng = 0, Random(1)
    for seed in range(6):
        match = deal(name, seed)
        while match.stop and match.stop_number < 40:
            seat = rng.choice(match.stop.seats)
            if rng.random() < 0.5 and (twin := find_twin(match.world, match.world.table.players[seat], rng)):
                assert twin.state() != match.world.state()
                assert twin.briefing(seat) == match.world.briefing(seat)
                compared += 1
            match.close_stop()
    assert compared >= 10


def leaky(leak):
    def play(table, rules):
        deal_roles(table, ["wolf", "sheep", "sheep", "sheep"], {"wolf": "wolf", "sheep": "sheep"})
        (wolf,) = holders(table, "wolf")
        sheep = holders(table, "sheep")
        table.show(lambda player: {"flock": sheep} if leak == "standing facts" else {})
        for _ in table.rounds(4):
            bite = yield from table.ask(wolf, "Bite.", POINT.offer(player=table.players), seen_by=())
            if leak == "text":
                table.announce("night", f"{wolf} was up late.")
            elif leak == "data":
                table.announce("night", "A quiet night.", bitten=bite["player"])
            elif leak == "hidden steps" and bite["player"] == wolf:
                table.announce("night", "Another hour passes.")
            elif leak == "who is woken":
                yield from table.ask(wolf, "Wake up.", POINT.offer(player=["Ash"]))
            yield from table.ask_all(
                table.players, "Point.", POINT.offer(player=sheep if leak == "choices" else table.players)
            )

    return table_game(
        "toy/leak",
        "",
        seats=4,
        options=Options,
        rulebook=str,
        moves=[POINT],
        play=play,
        most_stops=lambda rules: 12,
        teams=True,
    )


def check_on_some_deals(game):
    for seed in range(5):
        check_secrets_stay(game, seed=seed)


@pytest.mark.parametrize(
    "leak", ["text", "data", "hidden steps", "who is woken", "choices", "standing facts"]
)
def test_a_leak_is_caught(leak):
    check_on_some_deals(leaky(None))
    with pytest.raises(AssertionError, match="depends on a secret"):
        check_on_some_deals(leaky(leak))


def test_a_villager_learns_nothing_of_who_was_up_at_night():
    game = Script("social/werewolves")
    victim, villager = game.holders("villager")
    game.play("kill", player=victim)
    game.play("inspect", player=villager, rationale="A hunch.")
    game.play("rest")
    seen = game.seen_by(villager)
    assert f"Dead in the night: {victim}." in seen
    assert not [
        word for word in ("kill", "inspect", "rest", "hunch", "wolves", "seer", "witch") if word in seen
    ]
    assert 'reasons: "A hunch."' in game.seen_by(game.holders("seer")[0])
