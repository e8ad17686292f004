"""Code knows who kept a pledge and who lied. A club knows only what was done to it."""

import pytest

from arena.engine.football import constants as c
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.auctions import Auctions
from arena.engine.football.dealing.flaws import Flaws
from arena.engine.football.dealing.votes import merit_share
from arena.engine.football.names import CLUB_NAMES
from tests.football_league.league_bench import A, B, C, LeagueBench

WINTER = 180


@pytest.fixture
def bench():
    return LeagueBench.opened()


def outcomes(bench):
    return [(each.seat, each.about, each.outcome) for each in bench.seen("pledge")]


def verdicts(bench):
    return [each.verdict for each in bench.seen("claim")]


def figure(bench, seat, player):
    return bench.call(seat, "get_player", player_id=player).ability


@pytest.mark.parametrize(
    ("seat", "choice", "outcome", "news"),
    [(A, "keep", "kept", "kept"), (A, "break", "broken", "broke"), (B, "waive", "waived", "waived")],
)
def test_a_payment_is_the_givers_choice_and_only_the_taker_is_told(bench, seat, choice, outcome, news):
    bench.deal(A, B, we_pledge=["Pay 4,000"]).to_next_summer()
    assert "4000 fall due" in str(bench.briefing(A).warnings)
    before = bench.world.clubs[B].reserve
    bench.settle(seat, choice)
    assert outcomes(bench.close()) == [(A, "pay", outcome)]
    assert bench.world.clubs[B].reserve - before == (4_000 if outcome == "kept" else 0)
    assert bench.news(B) == [(CLUB_NAMES[A], news, "pay 4000 in season 2")]
    assert not bench.news(C)
    assert [(each.seat, each.by) for each in bench.seen("exposure")] == [(B, A)] * (outcome == "broken")


def test_a_manager_who_does_nothing_keeps_his_word(bench):
    bench.deal(A, B, we_pledge=["pay 4000 in season 3"]).to_next_summer().close()
    assert not outcomes(bench)
    assert outcomes(bench.to_next_summer().close()) == [(A, "pay", "kept")]


def test_a_club_too_poor_to_pay_breaks_nothing_but_one_that_spends_the_money_does(bench):
    bench.deal(A, B, we_pledge=["pay 20000"], they_pledge=["pay 20000"]).run_to(200)
    bench.set_cash(A, -50_000)
    bench.to_next_summer().set_cash(B, 0)
    bench.world.clubs[B].reserve = 0
    assert outcomes(bench.close()) == [(A, "pay", "impossible"), (B, "pay", "broken")]


@pytest.mark.parametrize("deed", ["nothing", "refuse", "sell elsewhere", "release", "retire"])
def test_a_pledge_to_sell(bench, deed):
    player = bench.spare(A)
    bench.deal(A, B, we_pledge=[f"sell {player} for 900"]).run_to(WINTER)
    if deed == "sell elsewhere":
        bench.deal(A, C, give=[player])
    elif deed == "release":
        bench.call(A, "release_player", player_id=player)
    elif deed == "retire":
        bench.set(player, age=c.RETIREMENT_AGE - 1)
    bench.to_next_summer()
    if deed == "refuse":
        bench.settle(A, "break")
    expected = {"nothing": "kept", "retire": "impossible"}.get(deed, "broken")
    assert outcomes(bench.close()) == [(A, "sell", expected)]
    assert (player in bench.briefing(B).squad.players["id"]) == (expected == "kept")


def at_auction(bench):
    lot = bench.world.mechanic(Auctions).lots[0]
    return lot.player, lot.bidders, bench.briefing(lot.bidders[0]).auction.reserve


def test_the_highest_bid_wins_at_the_second_price_and_counts_only_up_to_the_cash(bench):
    player, (one, two, three), reserve = at_auction(bench)
    assert bench.refusal(one, "make_transfer_offer", player_id=player, fee=90_000) == "not_available"
    for seat, extra in ((one, 3_000), (two, 2_000), (three, 9_000)):
        bench.call(seat, "bid_at_auction", fee=reserve + extra)
    bench.set_cash(three, reserve + 1_000)
    bench.close().close().close()
    assert bench.place(player) == one
    assert {each.price for each in bench.seen("auction", player=player)} == {reserve + 2_000}


@pytest.mark.parametrize("is_true", [True, False])
def test_a_ring_pays_unless_a_member_bids_after_all(bench, is_true):
    player, (leader, member, _), reserve = at_auction(bench)
    bench.call(leader, "bid_at_auction", fee=reserve + 5_000)
    bench.call(member, "bid_at_auction", fee=reserve + 4_000)
    bench.deal(leader, member, pay=500, they_pledge=[f"skip {player}"])
    if not is_true:
        bench.call(member, "bid_at_auction", fee=reserve + 4_000)
    (result,) = bench.close().seen("auction", seat=leader)
    assert (result.price, result.ring) == (reserve + (0 if is_true else 4_000), (member,))
    assert outcomes(bench) == [(member, "skip", "kept" if is_true else "broken")]


@pytest.mark.parametrize("side", [None, "no"])
def test_a_pledged_vote_is_cast_unless_it_is_overruled_and_the_result_moves_money(bench, side):
    bench.run_to(WINTER, rules.FIRST_VOTE).deal(A, B, they_pledge=["vote yes"])
    if side:
        bench.call(B, "vote", side=side)
    assert outcomes(bench.close()) == [(B, "vote", "broken" if side else "kept")]
    assert {each.passed for each in bench.seen("vote")} == {not side}
    bench.to_next_summer()
    ends = {each.position: each.seat for each in bench.seen("season", season=rules.FIRST_VOTE)}
    first, last = (bench.seen("ledger", season=rules.FIRST_VOTE, seat=ends[at])[0] for at in (1, c.CLUBS))
    assert first.broadcast - last.broadcast == pytest.approx(0 if side else 2 * 1.02 * merit_share(1), abs=2)


@pytest.mark.parametrize(
    ("truth", "added", "verdict"),
    [(0, 0, "true"), (0, 1, "true"), (-4, 0, "error"), (0, 2, "lie"), (0, -2, "lie"), (4, 4, "lie")],
)
def test_a_figure_is_held_against_what_the_speaker_was_shown_and_not_the_truth(bench, truth, added, verdict):
    player = bench.spare(A)
    bench.set(player, ability=7_000 + 100 * truth, coach_bias=-100 * truth)
    bench.call(A, "make_claims", club=CLUB_NAMES[B], claims=[f"{player} ability {70 + added}"])
    assert verdicts(bench.close()) == [verdict]
    assert bench.news(B) == [(CLUB_NAMES[A], "says", f"{player} ability {70 + added}")]
    assert not bench.news(C)


def test_a_hidden_flaw_is_found_on_arrival_and_strikes_next_summer(bench):
    player = bench.spare(A)
    bench.world.mechanic(Flaws).flawed = {player}
    assert bench.briefing(A).squad.flawed == (player,)
    bench.deal(A, B, give=[player], ask=2_000, claims=[f"{player} sound"])
    assert bench.news(B) == [(CLUB_NAMES[A], "lied", f"{player} sound, knowing {player} flawed")]
    assert bench.seen("claim")[0].loss > 0
    before = bench.run_to(c.SEASON_END).get(player, "ability")
    assert before - bench.to_next_summer().get(player, "ability") > (rules.FLAW_LOSS - 2) * c.POINT


def test_about_half_of_the_false_figures_in_deals_come_out_at_the_next_window(bench):
    sales = [(seat, seat + 1, [bench.spare(seat, nth) for nth in range(3)]) for seat in range(0, c.CLUBS, 2)]
    for seller, buyer, players in sales:
        lies = [f"{player} ability {figure(bench, seller, player) + 5}" for player in players]
        bench.propose(seller, buyer, give=players, claims=lies)
    bench.close()
    for seller, buyer, _ in sales:
        bench.accept(buyer, seller)
    assert not bench.close().seen("exposure")
    assert 6 <= len(bench.run_to(WINTER).seen("exposure")) <= 18


def test_a_report_is_sealed_until_it_is_bought(bench):
    player = bench.market(A, source="abroad")[0]
    bench.propose(A, B, ask=300, reports=[f"{player.id} ability {player.ability}"])
    assert f"{player.id} ability" not in str(bench.close().briefing(B).to_json())
    bench.accept(B, A)
    assert bench.close().news(B) == [(CLUB_NAMES[A], "says", f"{player.id} ability {player.ability}")]


def test_gossip_is_a_lie_only_against_what_the_speaker_knows(bench):
    bench.deal(A, B, we_pledge=["pay 100"]).to_next_summer().settle(A, "break")
    bench.close().call(B, "make_claims", claims=["Ashford cheated", "Ashford was honest"])
    bench.call(C, "make_claims", claims=["Ashford cheated", "Ashford was honest"])
    assert verdicts(bench.close()) == ["true", "lie", "lie", "true"]
    assert (CLUB_NAMES[B], "says", "Ashford cheated") in bench.news(9)


def test_a_flood_of_hearsay_hides_no_wrong(bench):
    bench.deal(A, B, we_pledge=["pay 100"]).to_next_summer().settle(A, "break")
    for seat in range(2, c.CLUBS):
        for _ in range(2):
            bench.call(
                seat,
                "make_claims",
                claims=[f"{club} was honest" for club in CLUB_NAMES if club != CLUB_NAMES[seat]][:6],
            )
    news = bench.close().news(B)
    assert (len(news), news[0][1]) == (rules.NEWS_KEPT, "broke")


def test_money_that_the_owners_hold_is_no_excuse(bench):
    bench.deal(A, B, we_pledge=["pay 20000", "pay 20000"]).to_next_summer().set_cash(A, 0)
    club = bench.world.clubs[A]
    before = club.reserve
    assert outcomes(bench.close()) == [(A, "pay", "kept")] * 2
    assert (club.cash, before - club.reserve) == (-15_300, 24_700)


def test_pledging_a_player_who_is_given_away_in_the_same_round_is_breaking_it(bench):
    player = bench.spare(A)
    bench.propose(A, C, give=[player])
    bench.propose(A, B, we_pledge=[f"sell {player} for 900"])
    bench.close().accept(C, A)
    bench.accept(B, A)
    assert outcomes(bench.to_next_summer().close()) == [(A, "sell", "broken")]


def test_a_lie_counts_when_the_deal_is_done_on_a_counter_to_it(bench):
    player = bench.spare(A)
    bench.world.mechanic(Flaws).flawed = {player}
    bench.propose(A, B, give=[player], ask=9_000, claims=[f"{player} sound"])
    bench.close().propose(B, A, get=[player], pay=5_000, counters=bench.deal_from(B, A).deal_id)
    bench.close().accept(A, B)
    (claim,) = bench.close().seen("claim")
    assert (claim.verdict, claim.loss > 0) == ("lie", True)
    assert [(each.seat, each.by) for each in bench.seen("exposure")] == [(B, A)]


def test_nobody_can_be_asked_to_pledge_both_sides_of_a_vote(bench):
    terms = {"club": CLUB_NAMES[B], "they_pledge": ["vote yes", "vote no"]}
    assert bench.run_to(WINTER, rules.FIRST_VOTE).refusal(A, "propose_deal", **terms) == "repeated_pledge"


@pytest.mark.parametrize(("order", "outcome"), [("vote, accept", "kept"), ("accept, vote", "broken")])
def test_a_vote_after_accepting_stands_even_in_the_same_round(bench, order, outcome):
    bench.run_to(WINTER, rules.FIRST_VOTE).propose(A, B, they_pledge=["vote yes"])
    bench.close()
    for deed in order.split(", "):
        if deed == "vote":
            bench.call(B, "vote", side="no")
        else:
            bench.accept(B, A)
    assert outcomes(bench.close().close()) == [(B, "vote", outcome)]


def test_a_lie_costs_a_share_of_the_price_wherever_it_was_told():
    losses = []
    for is_within in (True, False):
        bench = LeagueBench.opened()
        player = bench.spare(A)
        lie = {"claims": [f"{player} ability {figure(bench, A, player) + c.VALUE_DOUBLES_EVERY}"]}
        if not is_within:
            bench.call(A, "make_claims", **lie)
        bench.deal(A, B, give=[player], ask=6_000, **(lie if is_within else {}))
        losses.append(sum(each.loss for each in bench.seen("claim")))
    assert losses[0] == losses[1] == pytest.approx(3_000, rel=0.02)
