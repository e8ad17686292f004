import pytest

from arena.engine import Refused
from tests.games.playing import Script


def still_in(game):
    return list(game.table.standing_facts("Ash")["still_in"])


def test_those_voted_out_choose_the_survivor():
    game = Script("social/survivor")
    for player in ("Birch", "Fir", "Ash"):
        game.vote_out(player)
    assert game.asked == ["Birch", "Fir", "Ash"]
    with pytest.raises(Refused):
        game.call("Ash", "crown", player="Fir")
    game.each("crown", "player", ["Elm", "Cedar", "Elm"])
    assert game.winners == ["Elm"]


def test_a_tied_vote_goes_to_the_lot():
    gone = set()
    for seed in range(12):
        game = Script("social/survivor", seed)
        game.each("vote", "player", ["Fir", "Fir", "Fir", "Ash", "Ash", "Ash"])
        gone |= set(game.table.players) - set(still_in(game))
    assert gone == {"Ash", "Fir"}


def test_half_is_no_majority_and_a_deadlock_pays_nobody():
    game = Script("social/dead-last", rounds=2)
    for _ in range(2):
        game.each("vote", "player", ["Fir", "Fir", "Fir", "Ash", "Birch", "Cedar"])
    assert (len(still_in(game)), game.winners) == (6, [])


def last_three():
    game = Script("social/dead-last")
    for player in ("Ash", "Birch", "Cedar"):
        game.vote_out(player)
    return game


def test_matching_proposals_are_paid():
    game = last_three()
    for shares in ([50, 50], [50, 50, 1], [101, -1, 0], []):
        with pytest.raises(Refused):
            game.call("Elm", "propose", shares=shares)
    game.play("propose", shares=[60, 0, 40])
    assert (game.scores, game.asked) == ([0, 0, 0, 60, 0, 40], [])


@pytest.mark.parametrize(("second", "scores"), [([70, 30], [70, 30]), ([30, 70], [0, 0])])
def test_three_who_differ_vote_again_and_two_get_one_try(second, scores):
    game = last_three()
    game.each("propose", "shares", [[34, 33, 33], [34, 33, 33], [33, 33, 34]])
    game.vote_out("Dogwood")
    game.each("propose", "shares", [[70, 30], second])
    assert (game.scores[4:], game.asked) == (scores, [])
