"""The arithmetic of a suite's score, on figures whose right answer is known."""

import numpy as np
import pytest
from scipy import stats

from arena.ratings.suites.scoring import Measure, lead, score


def measure(own, task="a", skill="a", random=None, best=None):
    random, best = (
        np.broadcast_to(each, len(own))
        for each in (0 if random is None else random, 100 if best is None else best)
    )
    return Measure(task=task, skill=skill, own=list(own), random=list(random), best=list(best))


def test_one_task_against_steady_anchors_gives_students_interval_with_room_for_an_unseen_deal():
    own = [20, 45, 30, 70]
    low, high = stats.t.interval(0.95, 3, np.mean(own), np.hypot(stats.sem(own), 100 / 4))
    assert score([measure(own)]) == pytest.approx((41.25, low, high))


def test_a_games_units_change_nothing():
    own, random, best = np.array([[3, 9, 4], [1, 2, 0], [8, 9, 12]])
    scaled = measure(1e6 * own - 7, random=1e6 * random - 7, best=1e6 * best - 7)
    assert score([scaled]) == pytest.approx(score([measure(own, random=random, best=best)]))


def test_each_skill_counts_equally_however_many_tasks_it_has():
    many = [measure([90, 90], task, "talk") for task in "abc"]
    assert score([*many, measure([10, 10], "d", "thrift")]).score == pytest.approx(50)


@pytest.mark.parametrize(("wild", "expected"), [([9e3, 1e4, 1.1e4], 115), ([-9e3, -1e4, -1.1e4], 15)])
def test_no_one_game_swamps_the_score_or_its_interval(wild, expected):
    figure = score([measure(wild), measure([80] * 50, "b", "b")])
    steady = score([measure([80] * 50)])
    assert figure.score == pytest.approx(expected)
    assert figure.high - figure.low == pytest.approx((steady.high - steady.low) / 2)


def test_luck_that_two_entrants_share_cancels_in_their_gap():
    luck = np.array([-30, 25, 5, 0, 40, -40])
    one, other = [measure(55 + luck)], [measure(50 + luck)]
    assert score(one).low < score(other).score
    assert lead(one, other) == pytest.approx(lead([measure([55] * 6)], [measure([50] * 6)]))
    assert lead(one, other).score == pytest.approx(5)


@pytest.mark.parametrize(("deals", "reach"), [(3, 63.2), (300, 1.0)])
def test_a_tie_on_every_deal_shows_as_much_as_the_number_of_deals_allows(deals, reach):
    tied = [measure([100] * deals)]
    assert lead(tied, tied) == pytest.approx((0, -reach, reach), abs=0.1)


def test_matching_the_best_anchor_on_a_few_deals_is_no_proof_of_matching_it_on_all():
    assert score([measure([100] * 4)]).low < 50


def test_two_measures_of_one_match_are_not_counted_as_independent():
    own = [20, 45, 30, 70]
    assert score([measure(own), measure(own, skill="b")]) == pytest.approx(score([measure(own)]))


def test_intervals_hold_the_score_of_an_entrant_that_is_now_and_then_ruined():
    rng = np.random.default_rng(1)
    samples = (np.where(rng.random(6) < 0.2, -40, rng.normal(90, 5, 6)) for _ in range(400))
    figures = [score([measure(own)]) for own in samples]
    assert np.mean([each.low <= 64 <= each.high for each in figures]) >= 0.93


def test_intervals_hold_a_planted_score_and_twins_are_seldom_told_apart():
    rng, held, parted, trials = np.random.default_rng(1), 0, 0, 400

    # With so many deals the room for an unseen one is small, so an interval must not be too wide either.
    def draw(deals):
        luck = rng.normal(0, 30, deals)
        return [luck + mean + rng.normal(0, 15, deals) for mean in (0, 100, 60, 60)]

    for _ in range(trials):
        tasks = {name: draw(deals) for name, deals in {"a": 100, "b": 100, "c": 200, "d": 400}.items()}
        one, twin = (
            [measure(rows[whose], name, name, *rows[:2]) for name, rows in tasks.items()] for whose in (2, 3)
        )
        held += score(one).low <= 60 <= score(one).high
        parted += not lead(one, twin).low <= 0 <= lead(one, twin).high
    assert 0.93 <= held / trials <= 0.99
    assert parted / trials <= 0.07


@pytest.mark.parametrize(("deals", "gap", "truth"), [(2, 0.4, 50), (6, 0.1, 130), (20, 0.1, -30)])
def test_intervals_hold_when_the_anchors_are_too_close_to_make_a_firm_scale(deals, gap, truth):
    rng, hits = np.random.default_rng(1), []

    def twins():
        while True:
            random, best, *own = rng.normal([[0], [gap], *[[gap * truth / 100]] * 2], 1, (4, deals))
            if best.mean() > random.mean():
                return [[measure(each, random=random, best=best)] for each in own]

    for _ in range(200):
        (one, twin), (on_other_deals, _) = twins(), twins()
        figures = (score(one), truth), (lead(one, twin), 0), (lead(one, on_other_deals), 0)
        hits.append([figure.low <= right <= figure.high for figure, right in figures])
    assert np.mean(hits, axis=0).min() >= 0.93


def test_figures_that_would_overflow_in_points_are_refused():
    with pytest.raises(ValueError, match="too large for the gap"):
        measure([1e99, 0], best=1e-300)
