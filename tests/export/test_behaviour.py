"""The rule-based measures of hosted seats."""

import pytest

from arena.tables import export
from tests.ratings.stored_runs import StoredRun

ENTRANTS = [
    {"name": "model", "model": "m"},
    {"name": "quiet", "agent": "mine.py:Quiet"},
    {"name": "counting", "agent": "mine.py:Counting"},
]


@pytest.fixture
def measures(tmp_path):
    with StoredRun(tmp_path, entrants=ENTRANTS) as run:
        match = run.match(
            [(name, 0) for name in ("model", "quiet", "counting", "counting", "model", "model")]
        )
        run.turn(match, 0, 0, slips={"prose": 2, "cut_off": 1})
        run.turn(match, 0, 1, "gave_up", {"prose": 4})
        run.turn(match, 0, 2)
        run.turn(match, 0, 3, "crash")
        run.turn(match, 0, 4, "withdrawn")
        run.turn(match, 1, 0, "timeout")
        run.turn(match, 2, 0, slips={"Bad JSON!": 1, "badJson": 2})
        run.turn(match, 3, 0)
        run.turn(match, 4, 0, "withdrawn")
        run.turn(match, 5, 0, "crash")
    seats = export(tmp_path, "behaviour").groupby("seat")
    return {seat: dict(zip(rows["measure"], rows["value"], strict=True)) for seat, rows in seats}


def slip_rates(seat):
    return {measure: value for measure, value in seat.items() if measure.startswith("slip")}


def test_rates_are_per_stop_played(measures):
    assert {measure: value for measure, value in measures[0].items() if value} == pytest.approx(
        {
            "stops_played": 4,
            "lost_stop_rate": 0.5,
            "lost_stop_rate_gave_up": 0.25,
            "lost_stop_rate_crash": 0.25,
            "slip_rate": 7 / 3,
            "slip_rate_prose": 2,
            "slip_rate_cut_off": 1 / 3,
        }
    )
    assert measures[0]["slip_rate_empty"] == measures[0]["lost_stop_rate_timeout"] == 0


def test_what_cannot_be_computed_is_absent(measures):
    assert measures[1]["lost_stop_rate_timeout"] == 1
    assert slip_rates(measures[1]) == slip_rates(measures[5]) == {}
    assert 4 not in measures


def test_a_class_is_measured_on_the_slips_that_it_counts(measures):
    assert slip_rates(measures[2]) == {"slip_rate": 3, "slip_rate_bad_json": 3}
    assert slip_rates(measures[3]) == {"slip_rate": 0, "slip_rate_bad_json": 0}
