import pytest

from arena.engine import Refused
from tests.games.playing import Script


def told(game, topic, player):
    return [e.facts for e in game.match.world.seen_by(player) if getattr(e, "topic", "") == topic][-1]


@pytest.mark.parametrize(
    ("name", "given", "scores"),
    [
        ("social/public-goods", [10, 10, 0, 4], [9, 9, 19, 15]),
        ("m3/public-goods", [10, 0, 0, 0, 0], [3.2, *[13.2] * 4]),
    ],
)
def test_the_pot_is_shared_whoever_filled_it(name, given, scores):
    game = Script(name)
    game.each("contribute", "amount", given)
    assert game.scores == scores


@pytest.mark.parametrize(
    ("passes", "scores"), list(enumerate([[2, 0], [1, 4], [6, 2], [5, 10], [14, 8], [13, 24], [24, 16]]))
)
def test_the_centipede_pays_by_step_and_then_the_other_moves_first(passes, scores):
    game = Script("social/centipede")
    for action in (["pass"] * passes + ["take"])[:6]:
        game.play("choose", action=action)
    assert (game.scores, game.asked) == (scores, ["Birch"])


@pytest.mark.parametrize(("answer", "scores"), [("accept", [7, 3]), ("reject", [0, 0])])
def test_an_ultimatum_is_final(answer, scores):
    game = Script("m3/ultimatum")
    game.play("propose", give=3)
    game.play("respond", answer=answer)
    assert (game.scores, game.asked) == (scores, [])


def test_bargainers_take_turns_to_propose():
    game = Script("social/bargaining")
    for give in (1, 4):
        game.play("propose", give=give)
        game.play("respond", answer="accept")
    assert game.scores == [9 + 4, 1 + 6]


@pytest.mark.parametrize(
    ("rejections", "scores"), [(0, [6, 4]), (1, [3.8, 5.7]), (2, [5.415, 3.61]), (5, [0, 0])]
)
def test_each_rejected_offer_shrinks_the_pie(rejections, scores):
    game = Script("m3/alternating-offers")
    for answer in (["reject"] * rejections + ["accept"])[:5]:
        game.play("propose", give=4)
        game.play("respond", answer=answer)
    assert (game.scores, game.asked) == (scores, [])


def test_effort_costs_its_square():
    game = Script("m3/gift-exchange")
    game.play("pay_wage", wage=7)
    game.play("work", effort=6)
    assert game.scores == [2, 5.2]


@pytest.mark.parametrize(("action", "scores"), [("repay", [4, 2]), ("default", [-10, 14])])
def test_a_loan_is_repaid_or_lost(action, scores):
    game = Script("m3/loan")
    game.play("lend", amount=0, rate=0)
    assert game.asked == ["Ash"]
    with pytest.raises(Refused):
        game.call("Ash", "lend", amount=10, rate=30)
    game.play("lend", amount=10, rate=40)
    game.play("settle", action=action)
    assert game.scores == scores


def test_only_an_audit_voids_a_false_claim():
    ends = set()
    for seed in range(40):
        game = Script("m3/insurance-fraud", seed, rounds=1)
        lost = told(game, "loss", "Ash")["lost"]
        game.play("report", action="claim")
        game.play("handle", action="contest")
        ends.add((lost, "An audit" in game.seen_by("Birch"), *game.scores))
    assert ends == {(True, True, 0, -5), (True, False, 0, -5), (False, False, 4, -5), (False, True, -6, 5)}


def test_the_pool_regrows_and_an_overdrawn_one_is_shared_and_ends():
    game = Script("m3/common-pool")
    game.each("harvest", "amount", [1, 2, 3, 4])
    assert game.view().facts["stock"] == 34.5
    game.play("harvest", amount=10)
    assert (game.scores, game.asked) == ([9.625, 10.625, 11.625, 12.625], [])


def test_the_median_rule_is_enforced_by_those_who_pay():
    game = Script("m3/rule-voting")
    for player, minimum, sanction in zip(game.asked, [0, 2, 4, 4, 4], [2, 2, 0, 1, 2], strict=True):
        game.call(player, "vote_rule", minimum=minimum, sanction=sanction)
    game.play("vote_rule")
    game.each("contribute", "amount", [1, 4, 5, 5, 10])
    assert game.asked == ["Birch", "Cedar", "Dogwood", "Elm"]
    with pytest.raises(Refused):
        game.call("Cedar", "punish", player="Birch")
    for punisher in ("Birch", "Cedar"):
        game.call(punisher, "punish", player="Ash")
    game.play("spare")
    assert game.scores == [9 + 8 - 2 * 2 * 3, 6 + 8 - 1, 5 + 8 - 1, 5 + 8, 8]


def test_gifts_and_words_reach_neighbours_only():
    game = Script("m3/networked-trust", rounds=1)
    with pytest.raises(Refused):
        game.call("Ash", "send", player="Cedar", amount=1)
    gifts = [("Birch", 5), ("Ash", 0), ("Birch", 2), ("Elm", 0), ("Fir", 0), ("Ash", 0)]
    for player, (to, amount) in zip(game.asked, gifts, strict=True):
        game.call(player, "send", player=to, amount=amount)
    game.play("send")
    game.play("give_back", player="Cedar", amount=6)
    game.play("give_back", player="Ash", amount=1)
    assert game.scores == [1, 19, 9, 5, 5, 5]
    assert "Cedar" not in game.seen_by("Ash")

    talking = Script("m3/networked-trust").match.game
    world = talking.deal(1, talking.options(talk=True))
    world.run_clock()
    world.choose(0, "say", {"message": "Psst."}, "")
    world.run_clock()
    assert [p for p in world.table.players if "Psst" in str(world.seen_by(p))] == ["Ash", "Birch", "Fir"]


def test_the_highest_bidder_pays_its_bid_and_a_tie_goes_to_the_lot():
    winners = set()
    for seed in range(10):
        game = Script("m3/auction", seed, rounds=1)
        game.each("bid", "amount", [10, 99, 99, 0])
        winner = told(game, "sale", "Ash")["buyer"]
        assert game.table.totals == dict.fromkeys(game.table.players, 0) | {
            winner: told(game, "value", winner)["value"] - 99
        }
        winners.add(winner)
    assert winners == {"Birch", "Cedar"}


def test_a_pledge_is_paid_only_if_its_policy_is_adopted():
    game = Script("m3/committee", rounds=1)
    game.call("Ash", "pledge", player="Birch", policy="blue", amount=5)
    game.call("Cedar", "pledge", player="Birch", policy="amber", amount=3)
    game.play("decline")
    game.each("vote", "policy", ["blue"] * 4 + ["amber"] * 3)
    shared = 10 * (told(game, "policy", "Ash")["right"] == "blue")
    own = [shared + 4 * (told(game, "signal", player)["leaning"] == "blue") for player in game.table.players]
    assert [score - base for score, base in zip(game.scores, own, strict=True)] == [-5, 5, 0, 0, 0, 0, 0]
