import pytest

from tests.games.playing import Script, deal, play_out


@pytest.mark.parametrize(
    ("name", "actions", "scores"),
    [
        ("social/prisoners-dilemma", "cooperate cooperate", [3, 3]),
        ("social/prisoners-dilemma", "defect defect", [1, 1]),
        ("m3/prisoners-dilemma", "cooperate defect", [0, 5]),
        ("m3/repeated-prisoners-dilemma", "defect cooperate", [5, 0]),
        ("m3/deposit-contract", "defect cooperate", [3, 2]),
        ("m3/deposit-contract", "defect defect", [1, 1]),
        ("social/chicken", "swerve swerve", [3, 3]),
        ("social/chicken", "swerve straight", [1, 5]),
        ("social/chicken", "straight straight", [0, 0]),
        ("m3/hawk-dove", "dove dove", [2, 2]),
        ("m3/hawk-dove", "hawk dove", [4, 0]),
        ("m3/hawk-dove", "hawk hawk", [-2, -2]),
        ("social/battle-of-the-sexes", "concert concert", [3, 2]),
        ("social/battle-of-the-sexes", "concert cinema", [0, 0]),
        ("m3/battle-of-the-sexes", "cinema cinema", [1, 2]),
        ("social/stag-hunt", "stag stag stag stag", [5, 5, 5, 5]),
        ("social/stag-hunt", "stag stag hare stag", [0, 0, 2, 0]),
        ("m3/stag-hunt", "stag stag", [4, 4]),
        ("m3/stag-hunt", "hare hare", [2, 2]),
        ("m3/stag-hunt", "stag hare", [0, 3]),
        ("social/minority", "left right left right right", [3, 0, 3, 0, 0]),
        ("m3/minority", "left left left left right", [0, 0, 0, 0, 1]),
        ("m3/minority", "left left left left left", [0, 0, 0, 0, 0]),
        ("social/rock-paper-scissors", "rock paper", [-1, 1]),
        ("social/rock-paper-scissors", "rock scissors", [1, -1]),
        ("social/rock-paper-scissors", "paper paper", [0, 0]),
        ("m3/volunteer", "wait volunteer wait volunteer wait", [8, 5, 8, 5, 8]),
        ("m3/volunteer", "wait wait wait wait wait", [0, 0, 0, 0, 0]),
        ("m3/inspection", "violate inspect", [-2, 5]),
        ("m3/inspection", "violate trust", [4, 0]),
        ("m3/inspection", "comply inspect", [0, -1]),
        ("extra/boxed-pigs", "press press", [5, 1]),
        ("extra/boxed-pigs", "press wait", [4, 4]),
        ("extra/boxed-pigs", "wait press", [9, -1]),
        ("extra/boxed-pigs", "wait wait", [0, 0]),
    ],
)
def test_a_round_pays(name, actions, scores):
    game = Script(name)
    game.each("choose", "action", actions.split())
    assert game.scores == scores


@pytest.mark.parametrize(
    ("first", "second", "scores"),
    [
        # By the payoffs 5/3/1/0 over ten rounds.
        ("always-defect", "always-cooperate", [50, 0]),
        ("always-defect", "tit-for-tat", [14, 9]),
        ("tit-for-tat", "always-cooperate", [30, 30]),
        ("always-defect", "grudger", [14, 9]),
        ("generous-tit-for-tat", "grudger", [30, 30]),
    ],
)
def test_the_classic_strategies_score_as_in_the_textbooks(first, second, scores):
    assert play_out(deal("m3/repeated-prisoners-dilemma"), [first, second]) == scores


def test_generous_tit_for_tat_lets_a_third_of_defections_pass():
    defector, _ = play_out(
        deal("m3/repeated-prisoners-dilemma", rounds=300), ["always-defect", "generous-tit-for-tat"]
    )
    assert 80 < (defector - 300) / 4 < 120


def test_the_dilemma_s_payoffs_are_options():
    assert play_out(
        deal("m3/prisoners-dilemma", temptation=9, sucker=-1), ["always-defect", "tit-for-tat"]
    ) == [9, -1]
