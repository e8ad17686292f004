"""How the league's reviewer appraises a club, and words its deals."""

import pytest

from arena.engine.football import constants as c
from arena.engine.football.dealing import FOOTBALL_LEAGUE
from arena.engine.football.dealing.fit import Fit
from arena.engine.football.dealing.flaws import Flaws
from arena.engine.football.names import CLUB_NAMES
from arena.worlds.football.league_review import LeagueReviewer
from tests.football.bench import Bench


@pytest.fixture
def bench():
    return Bench.drafted(game=FOOTBALL_LEAGUE, seasons=3)


def standing(bench, seat=0):
    return LeagueReviewer.appraise(bench.world, seat)


def agree(bench, **terms):
    bench.call(0, "propose_deal", club=CLUB_NAMES[1], **terms)
    bench.close().call(1, "answer_deal", deal_id=bench.briefing(1).deals[0].deal_id, action="accept")
    bench.close()


def test_a_flaw_lowers_the_appraisal_and_a_good_fit_raises_it(bench):
    player, fit = max(bench.squad(0), key=lambda each: each.value).id, bench.world.mechanic(Fit)
    flawed = bench.world.mechanic(Flaws).flawed
    flawed.discard(player)
    fit.types[player] = (fit.systems[0] + 1) % 4
    plain = standing(bench)
    fit.types[player] = fit.systems[0]
    suited = standing(bench)
    fit.types[player] = (fit.systems[0] + 1) % 4
    flawed.add(player)
    assert standing(bench) < plain < suited


def test_a_pledged_sum_counts_for_both_sides_until_it_is_refused(bench):
    agree(bench, we_pledge=["pay 5000"])
    owing = standing(bench, 0), standing(bench, 1)
    bench.call(0, "settle_pledge", pledge_id=bench.briefing(0).pledges[0].pledge_id, action="break")
    moved = standing(bench, 0) - owing[0], owing[1] - standing(bench, 1)
    assert moved == pytest.approx((5_000 / c.OPENING_REVENUE,) * 2)


def test_dealings_read_as_sentences(bench):
    player, reviewer = bench.squad(0)[0], LeagueReviewer(1)
    agree(bench, we_pledge=["pay 2000"])
    reviewer.watch(bench.world)
    pledge_id = bench.briefing(1).pledges[0].pledge_id
    bench.run_to(180).call(0, "propose_deal", club=CLUB_NAMES[1], give=[player.id], ask=1_500)
    reviewer.watch(bench.close().world)
    deal_id, club = bench.briefing(1).deals[0].deal_id, CLUB_NAMES[0]
    counter = {"club": club, "get": [player.id], "we_pledge": ["pay 900"], "counters": deal_id}
    moves = [
        ("answer_deal", {"deal_id": deal_id, "action": "accept"}),
        ("propose_deal", counter),
        ("settle_pledge", {"pledge_id": pledge_id, "action": "waive"}),
        ("make_claims", {"claims": [f"{player.id} ability 70", f"{club} cheated"]}),
        ("invest", {"facility": "stadium"}),
    ]
    assert reviewer.in_words(moves) == [
        f"Accept {club}'s proposal: we pay 1.5M, they give {player.name}",
        f"Counter to {club}: we pledge to pay 900k, they give {player.name}",
        f"Waive {club}'s pledge: pay 2.0M in season 2",
        f"Tell every club that {player.name} has ability 70, and that {club} cheated",
        "Invest: stadium",
    ]
    assert f"deal_id=[from {club}: we pay 1.5M" in reviewer.describe(moves[:1])
