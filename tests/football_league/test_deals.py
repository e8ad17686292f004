"""What changes hands now binds, and a window's rounds are sealed."""

import numpy as np
import pytest

from arena.engine.football import constants as c
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.fit import Fit
from arena.engine.football.finance import net_worth
from arena.engine.football.names import CLUB_NAMES
from tests.football_league.league_bench import A, B, C, LeagueBench


@pytest.fixture
def bench():
    return LeagueBench.opened()


def test_players_and_cash_move_both_ways_when_the_round_ends(bench):
    ours, theirs = bench.spare(A), bench.spare(B)
    bench.propose(A, B, give=[ours], get=[theirs], pay=700)
    assert not bench.briefing(B).deals
    deal = bench.close().deal_from(B, A)
    assert (deal.get, deal.give, deal.ask, deal.pay) == ((ours,), (theirs,), 700, 0)
    assert ours in bench.briefing(B).on_offer["id"]
    bench.accept(B, A)
    assert bench.place(ours) == A
    bench.close()
    assert (bench.place(ours), bench.place(theirs)) == (B, A)
    assert (bench.cash(A), bench.cash(B)) == (99_300, 100_700)
    assert [(each.outcome, each.cash) for each in bench.seen("deal")] == [("done", 700)]


def test_a_counter_is_answered_in_the_third_round_which_wakes_only_those_concerned(bench):
    for seat in range(c.CLUBS):
        bench.call(
            seat, "respond_to_offer", offer_id=bench.briefing(seat).sponsors[0].offer_id, action="accept"
        )
    player = bench.spare(B)
    bench.propose(A, B, get=[player], pay=1)
    bench.close().propose(B, A, give=[player], ask=900, counters=bench.deal_from(B, A).deal_id)
    stop = bench.close().match.stop
    assert (stop.seats, stop.round, stop.rounds) == ((A,), 3, 3)
    assert bench.refusal(A, "propose_deal", club=CLUB_NAMES[B], pay=1) == "too_late"
    bench.accept(A, B)
    assert bench.close().place(player) == A
    assert [each.outcome for each in bench.seen("deal")] == ["countered", "done"]


def test_a_player_offered_to_two_goes_to_the_one_asked_first(bench):
    player = bench.spare(A)
    for buyer in (C, B):
        bench.propose(A, buyer, give=[player], ask=500)
    bench.close()
    for buyer in (B, C):
        bench.accept(buyer, A)
    assert bench.close().place(player) == C
    assert bench.cash(B) == 100_000
    assert "fell through" in bench.inbox(B)


def test_a_deal_that_a_side_can_no_longer_pay_for_changes_nothing(bench):
    player = bench.spare(B)
    bench.propose(A, B, get=[player], pay=9_000)
    bench.close().accept(B, A)
    bench.set_cash(A, 8_999)
    assert bench.close().place(player) == B
    assert [each.outcome for each in bench.seen("deal")] == ["void"]


def test_a_withdrawn_proposal_is_never_seen_or_recorded(bench):
    number = bench.propose(A, B, pay=5, claims=["Dunmere cheated"]).message.split()[2]
    bench.call(A, "answer_deal", deal_id=int(number), action="reject")
    assert not bench.close().briefing(B).deals
    assert not bench.close().seen("claim")


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        ({}, "no_terms"),
        ({"pay": 100_001}, "not_possible"),
        ({"pay": rules.FAVOUR_LIMIT + 1}, "not_possible"),
        ({"ask": rules.FAVOUR_LIMIT + 1}, "not_possible"),
        ({"pay": rules.FAVOUR_LIMIT + 1, "they_pledge": ["pay 30000"]}, "not_possible"),
        ({"get": [999_999]}, "not_their_player"),
        ({"give": [999_999]}, "not_your_player"),
        ({"we_pledge": ["pay soon"]}, "bad_arguments"),
        ({"we_pledge": ["pay 5 in season 1"]}, "bad_season"),
        ({"we_pledge": ["pay 5 in season 5"]}, "bad_season"),
        ({"we_pledge": ["pay 99999999"]}, "out_of_range"),
        ({"we_pledge": ["pay 0"]}, "out_of_range"),
        ({"we_pledge": ["vote yes"]}, "no_motion"),
        ({"they_pledge": ["skip 1"]}, "no_auction"),
        ({"pay": 1, "claims": ["he is great"]}, "bad_arguments"),
        ({"pay": 1, "counters": 9_999}, "unknown_deal"),
    ],
)
def test_bad_terms_are_refused(bench, terms, code):
    assert bench.refusal(A, "propose_deal", club=CLUB_NAMES[B], **terms) == code


def test_a_borrower_cannot_sell_and_the_player_goes_home_on_his_old_contract(bench):
    player = bench.spare(A)
    bench.set(player, wage=77)
    bench.deal(A, B, lend=[player])
    assert (bench.briefing(A).squad.lent, bench.briefing(B).squad.borrowed) == ((player,), (player,))
    for tool in ("list_player", "release_player", "offer_contract"):
        assert bench.refusal(B, tool, player_id=player) == "not_available"
    assert bench.refusal(C, "make_transfer_offer", player_id=player, fee=9_000) == "not_available"
    assert bench.run_to(300 - 120).refusal(B, "propose_deal", club="Dunmere", give=[player]) == "not_possible"
    bench.run_to(c.SEASON_END)
    assert (bench.place(player), bench.get(player, "wage")) == (A, 77)


def test_a_club_whose_players_all_fit_beats_one_whose_players_all_clash():
    points = []
    for shift in (0, 2):
        bench = LeagueBench.opened(seasons=1)
        fit, squad = bench.world.mechanic(Fit), list(bench.briefing(A).squad.players["id"])
        fit.types[squad] = (fit.systems[A] + shift) % len(rules.TYPES)
        assert set(bench.briefing(A).squad.players["fit"]) == {-rules.FIT if shift else rules.FIT}
        points.append(bench.finish().seen("season", seat=A)[0].points)
    assert points[0] > points[1] + 25


def test_a_type_is_hidden_abroad_and_a_search_by_fit_does_not_give_it_away(bench):
    assert {player.type for player in bench.market(A, source="abroad")} == {None}
    assert not bench.market(A, source="abroad", fitting=True)
    assert {player.fit for player in bench.market(A, source="league", fitting=True)} == {rules.FIT}


def test_the_owners_set_one_lean_and_one_fat_budget_and_take_no_net_worth(bench):
    budgets = []
    for _ in range(2):
        bench.run_to(200).set_cash(A, 100_000)
        bench.to_next_summer()
        budgets.append(bench.world.deflated(bench.cash(A) + 1))
    assert sorted(budgets) == [rules.LEAN_BUDGET, rules.FAT_BUDGET]
    club = bench.world.clubs[A]
    worth, club.reserve = net_worth(bench.world, club), club.reserve - 5
    assert net_worth(bench.world, club) == worth - 5


def test_a_later_round_shows_only_what_is_new(bench):
    first, second = str(bench.briefing(A)), bench.close().briefing(A).abridged()
    assert "next_eleven" in first
    assert len(second) < len(first) / 4
    assert "next_eleven" in str(bench.briefing(A))


def test_no_seat_can_be_stopped_more_than_200_times_in_20_seasons():
    assert 1 + 20 * (len(rules.opening.stop_days) + rules.LEAGUE_WAKE_UPS) <= 200


def test_every_system_has_as_many_clubs(bench):
    assert np.bincount(bench.world.mechanic(Fit).systems).tolist() == [4] * 4


@pytest.mark.parametrize(
    ("then", "outcome"), [("withdraw", "lapsed"), ("accept", "done"), ("reject", "rejected")]
)
def test_only_the_last_answer_to_a_proposal_counts(bench, then, outcome):
    bench.propose(A, B, pay=5)
    deal = bench.close().deal_from(B, A).deal_id
    counter = int(bench.propose(B, A, ask=9, counters=deal).message.split()[2])
    number, action = (counter, "reject") if then == "withdraw" else (deal, then)
    bench.call(B, "answer_deal", deal_id=number, action=action)
    assert not bench.close().briefing(A).deals
    assert [each.outcome for each in bench.seen("deal")] == [outcome]


def test_sealed_reports_cannot_be_countered_and_so_paid_for_in_vain(bench):
    bench.propose(A, B, ask=300, reports=["Dunmere was honest"])
    deal = bench.close().deal_from(B, A).deal_id
    assert bench.refusal(B, "propose_deal", club=CLUB_NAMES[A], pay=100, counters=deal) == "no_counter"
