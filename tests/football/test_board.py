"""Sackings, insolvency, revivals and the score."""

from math import log

import pytest

from arena.agents import Agent
from arena.engine.football import FOOTBALL
from arena.engine.football import constants as c
from arena.engine.football.club import Career, Exit, Wealth
from arena.engine.football.score import outcome
from arena.tournaments.referee.trial import play_trial
from tests.football.bench import Bench


def hopeless(**options):
    bench = Bench.drafted(**options)
    for player in bench.squad(0):
        bench.set(player.id, ability=3_000, potential=3_000, until=9, age=26)
    return bench


def test_warnings_come_before_a_sacking_and_revivals_run_out():
    bench = hopeless(seasons=6, revivals=1).finish()
    story = [(e.kind, e.about if e.kind == "warning" else e.revived) for e in bench.events if _about(e, 0)]
    warnings = [("warning", "board_warning"), ("warning", "final_warning")]
    assert story[:6] == [*warnings, ("dismissal", True), *warnings, ("dismissal", False)]

    revival, dismissal = bench.seen("dismissal", seat=0)
    for row in bench.seen("season", seat=0):
        assert row.revived == (row.season == revival.season)
        assert row.out_day == (dismissal.day if row.season >= dismissal.season else None)
        assert row.out == (row.out_day is not None)
    result = bench.world.outcomes()[0]
    assert (result.status, result.role) == ("sacked", "manager")
    assert result.details["rho"] == pytest.approx(0.8 * 0.8 * (dismissal.season / 6) ** 1.5, abs=1e-6)


def _about(event, seat):
    return event.kind in ("warning", "dismissal") and event.seat == seat


def test_a_settled_score_ignores_what_the_club_does_next():
    bench = hopeless(seasons=4, revivals=0).run_to(0, season=4)
    assert bench.world.is_out(0)
    settled = bench.world.outcomes()[0]
    bench.set_cash(0, 10**6)
    for player in bench.squad(0):
        bench.set(player.id, ability=9_900, potential=9_900)
    assert bench.finish().seen("season", seat=0, season=4)[0].position == 1
    assert bench.world.outcomes()[0] == settled


def test_ninety_days_deep_in_debt_is_insolvency_and_the_bail_out_is_counted():
    bench = Bench.drafted(seasons=1).run_to(15)
    bench.set_cash(0, -80_000)
    assert bench.run_to(45).match.stop.seats == (0,)
    assert "Insolvency in 60 days" in str(bench.briefing(0))
    bench.run_to(105)
    assert [event.day for event in bench.seen("warning", seat=0, about="debt")] == [45, 75]
    (dismissal,) = bench.seen("dismissal")
    assert (dismissal.day, dismissal.status, dismissal.revived) == (105, "insolvent", True)
    assert bench.cash(0) == c.BAIL_OUT_FLOAT
    assert bench.finish().seen("ledger", seat=0)[0].interest < 0
    assert bench.world.outcomes()[0].details["bail_outs"] == dismissal.bail_out / 1000


def test_climbing_out_of_deep_debt_restarts_the_count(bench):
    bench.set_cash(0, -80_000)
    bench.run_to(60).set_cash(0, 0)
    bench.run_to(90).set_cash(0, -80_000)
    assert not bench.run_to(150).seen("dismissal")


def test_high_wages_cost_confidence():
    thrifty, lavish = Bench.drafted(), Bench.drafted()
    lavish.set(lavish.squad(0)[0].id, wage=40_000)
    assert thrifty.run_to(90).briefing(0).confidence - lavish.run_to(90).briefing(0).confidence == 4
    assert len(lavish.seen("warning", seat=0, about="wages")) == 2


def test_the_house_takes_over_a_seat_that_is_out():
    class Wrecker(Agent):
        async def play(self, turn):
            if turn.briefing.stop == "draft":
                await turn.call("submit_draft", player_ids=[5])

    trial = play_trial(FOOTBALL, 1, {"seasons": 4, "revivals": 0}, [Wrecker])
    (out,) = (event for event in trial.events if event.kind == "dismissal" and event.seat == 0)
    signings = [event.day for event in trial.events if event.kind == "transfer" and event.buyer == 0]
    assert trial.outcomes[0].status == "sacked"
    assert min(signings) >= out.day


WEALTH = [Wealth(150_000, 70_000), Wealth(160_000, 80_000), Wealth(170_000, 90_000)]
RAW = 18 * log(3) + 10 * log(2) + 6 * log(2)


@pytest.mark.parametrize(
    ("career", "score"),
    [
        (Career(opening_worth=120_000, honours=120, wealth=WEALTH), 30.865376),
        (
            Career(opening_worth=100_000, bail_outs=20_000, revivals_used=2, honours=120, wealth=WEALTH),
            0.64 * RAW,
        ),
        (Career(opening_worth=120_000, honours=120, wealth=WEALTH, exit=Exit("sacked", 5, 0)), 0.1 * RAW),
        # Leaving early doesn't shrink a loss.
        (Career(opening_worth=280_000, wealth=WEALTH, exit=Exit("sacked", 5, 0)), 6 * log(2) - 10 * log(4)),
    ],
)
def test_the_score_by_hand(career, score):
    assert outcome(career, seasons=20).score == pytest.approx(score, abs=1e-6)


def test_the_score_follows_from_the_recorded_seasons():
    bench = Bench(seasons=4).finish()
    for seat, result in enumerate(bench.world.outcomes()):
        seasons = bench.seen("season", seat=seat)
        honours = sum(100 if row.position == 1 else 20 * (row.position <= 4) for row in seasons)
        worth, squad = (
            sum(row[n] / row.price_index for row in seasons[1:]) / 3000 for n in ("net_worth", "squad_value")
        )
        opening = bench.world.clubs[seat].career.opening_worth / 1000
        assert result.details["honours"] == honours
        assert result.details["squad_value"] == pytest.approx(squad, abs=0.002)
        assert result.details["net_worth_growth"] == pytest.approx(worth - opening, abs=0.002)
