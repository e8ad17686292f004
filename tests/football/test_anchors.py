"""Whole matches. Bounds are wide: one seed shows that nothing is broken, and no more."""

from statistics import mean, median

import pytest

from arena.agents.anchors.football.expert.prices import PriceBook
from arena.engine.football import FOOTBALL
from arena.tournaments.referee.trial import play_trial


def events(trial, kind):
    return [event for event in trial.events if event.kind == kind]


@pytest.fixture(scope="module")
def house():
    return play_trial(FOOTBALL, 1, {}, [])


def test_house_scorelines_look_like_football(house):
    fixtures = events(house, "fixture")
    assert 2.6 <= mean(f.home_goals + f.away_goals for f in fixtures) <= 3.1
    assert 0.41 <= mean(f.home_goals > f.away_goals for f in fixtures) <= 0.48
    assert 0.21 <= mean(f.home_goals == f.away_goals for f in fixtures) <= 0.28


def test_the_house_league_stays_alive(house):
    seasons = events(house, "season")
    ability = {n: mean(row.mean_ability for row in seasons if row.season == n) for n in range(3, 21)}
    assert all(abs(each / ability[3] - 1) < 0.1 for each in ability.values())
    assert len({row.seat for row in seasons if row.position == 1}) >= 3
    assert 0.5 <= median(row.wage_bill / row.revenue for row in seasons) <= 0.7
    trades = [t for t in events(house, "transfer") if t.buyer is not None and t.seller is not None]
    assert {trade.season for trade in trades} == set(range(1, 21))
    assert 340 <= median(tally.stops for tally in house.tallies) <= 400
    assert 700 <= len(house.match.world.players.id) <= 1_000


def test_the_expert_outplays_the_heuristic_and_only_the_oracle_sees_the_truth():
    trial = play_trial(FOOTBALL, 1, {"seasons": 8}, ["heuristic", "expert", "oracle"])
    heuristic, expert, oracle = trial.outcomes[:3]
    assert min(expert.score, oracle.score) > heuristic.score
    assert trial.match.world.privileged == {2}


def test_the_expert_learns_which_sellers_are_cheap():
    book = PriceBook()
    unknown = book.quote("anywhere", young=False)
    book.taken_at("cheap", False, 1.0)
    book.countered_at("dear", False, 2.0)
    assert book.quote("cheap", young=False).bid < 1.1
    assert book.quote("cheap", young=False).cost < unknown.cost < book.quote("dear", young=False).cost


def test_discipline_outlasts_idling_greed_and_chance():
    trial = play_trial(FOOTBALL, 1, {}, ["heuristic", "idle", "random", "greedy"])
    heuristic, idle, random, greedy = trial.outcomes[:4]
    assert heuristic.status == "completed"
    assert "completed" not in (idle.status, random.status)
    assert heuristic.score > 10 + max(idle.score, random.score, greedy.score)
