"""The time left follows the run's progress, and doesn't grow while a provider hangs."""

from arena.tournaments.runtime.pace import Pace


def test_a_resumed_run_is_timed_by_what_it_plays_now():
    pace = Pace(played=6, now=1_000)
    assert pace.seconds_left(6.05, 10, now=1_001) is None
    assert pace.seconds_left(7, 10, now=1_020) == 60


def test_a_hang_keeps_the_estimate_until_it_has_outlasted_it():
    pace = Pace(played=0, now=0)
    assert [pace.seconds_left(1, 4, now) for now in (10, 25, 39, 41, 500)] == [30, 30, 30, None, None]
    assert pace.seconds_left(2, 4, now=600) == 600
