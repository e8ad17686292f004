from collections import Counter
from contextlib import suppress
from random import Random
from typing import get_args

import pytest

from arena.engine import Refused
from arena.engine.football import FOOTBALL
from arena.engine.football import constants as c
from arena.engine.football.club import Account, Instalment, Works
from arena.engine.football.finance import net_worth
from tests.football.bench import Bench


def books(bench, seat, season=1):
    (ledger,) = bench.seen("ledger", seat=seat, season=season)
    return ledger


def test_the_best_ticket_price_is_the_one_that_just_fills_the_ground(bench):
    for seat, price in enumerate((100, 124, 200)):
        bench.call(seat, "set_standing_order", order="ticket_price", value=price)
    bench.run_to(c.SEASON_END)
    # 15 fixtures, 50 a head at the standard price, and 24,000, 24,000 and 5,000 spectators.
    assert [books(bench, seat).gate for seat in range(3)] == [18_000, 22_320, 7_500]
    assert bench.refusal(0, "set_standing_order", order="ticket_price", value=20) == "out_of_range"


def test_sponsors_pay_on_the_terms_chosen(bench):
    for seat in range(3):
        offer_id = bench.briefing(seat).sponsors[seat].offer_id
        bench.call(seat, "respond_to_offer", offer_id=offer_id, action="accept")
    bench.run_to(0, season=2)
    wins = sum(f.home_goals > f.away_goals for f in bench.seen("fixture", home=1))
    wins += sum(f.home_goals < f.away_goals for f in bench.seen("fixture", away=1))
    assert [books(bench, seat).sponsor for seat in range(4)] == [12_000, 6_000 + 500 * wins, 12_360, 9_600]
    assert [len(bench.briefing(seat).sponsors) for seat in range(4)] == [3, 3, 0, 3]


def test_a_stadium_takes_two_years_and_then_earns_more(bench):
    bench.call(0, "invest", facility="stadium")
    assert bench.cash(0) == 88_000
    assert bench.refusal(0, "invest", facility="stadium") == "being_built"
    assert bench.run_to(c.SEASON_END, season=2).call(0, "get_club_overview").capacity == 24_000
    assert bench.close().call(0, "get_club_overview").capacity == 26_500
    for club in bench.world.clubs[:2]:
        club.fans = 30_000
    bench.run_to(c.SEASON_END)
    assert books(bench, 0, 3).gate / books(bench, 1, 3).gate == pytest.approx(26.5 / 24 * 1.08, abs=0.002)
    assert books(bench, 0, 3).upkeep < books(bench, 1, 3).upkeep
    bench.world.clubs[0].levels["stadium"] = c.TOP_LEVEL
    assert bench.refusal(0, "invest", facility="stadium") == "top_level"


def test_net_worth_by_hand(bench):
    club, squad = bench.world.clubs[0], bench.squad(0)
    for player in squad:
        bench.set(player.id, wage=1_000, going_wage=1_000, value=5_000)
    club.built, club.works = 10_000, {"stadium": Works(720, 16_000)}
    club.instalments = [Instalment(360, 7_000)]
    expected = (60_000 + 0.3 * 40_000) + 0.8 * 100_000 + 0.3 * (10_000 + 8_000) - 7_000
    assert net_worth(bench.world, club) == expected
    # A pay rise doesn't make idle cash count for more.
    bench.set(squad[0].id, wage=50_000)
    assert net_worth(bench.world, club) == expected


def test_squad_value_gains_nothing_from_a_promotion_and_little_from_a_late_signing(bench):
    world = bench.run_to(c.INTAKE_DAY).world
    before = world.squad_value(0)
    youth = bench.call(0, "get_youth_academy").players[0]
    bench.call(0, "promote_youth", player_id=youth.id)
    assert world.squad_value(0) == before
    bench.set(youth.id, value=youth.value + 1_000)
    assert world.squad_value(0) == before + 650


@pytest.mark.parametrize("seed", range(3))
def test_arbitrary_calls_keep_the_books_balanced_and_each_player_in_one_place(seed):
    bench, rng = Bench(seed, seasons=3), Random(seed)
    accepted, follow_ups = Counter(), 0
    while bench.match.stop:
        for seat in bench.match.stop.seats:
            for _ in range(5):
                tool, arguments = bench.world.sample_call(seat, rng)
                with suppress(Refused):
                    bench.call(seat, tool, **arguments)
                    accepted[tool] += 1
            assert bench.briefing(seat).spendable >= min(bench.cash(seat), 0)
            assert len(bench.world.squad(seat)) <= c.LARGEST_SQUAD
        follow_ups = (follow_ups + 1) * (bench.close().world.stop_kind == "follow_up")
        assert follow_ups <= 2
    assert set(accepted) == {tool.name for tool in FOOTBALL.tools} - {"advance"}

    for seat in range(c.CLUBS):
        cash = 0
        for ledger in bench.seen("ledger", seat=seat):
            assert ledger.opening == cash
            cash += sum(ledger[account] for account in get_args(Account))
            assert ledger.closing == cash
        sold = sum(transfer.fee for transfer in bench.seen("transfer", seller=seat))
        assert sum(ledger.sales for ledger in bench.seen("ledger", seat=seat)) == sold

        # The record alone must account for the final squad.
        squad = Counter(
            e.player for e in bench.seen("arrival", seat=seat) + bench.seen("transfer", buyer=seat)
        )
        squad.subtract(
            e.player for e in bench.seen("departure", seat=seat) + bench.seen("transfer", seller=seat)
        )
        assert squad == Counter(bench.world.players.id[bench.world.squad(seat)].tolist())
    assert len(set(bench.world.players.id)) == len(bench.world.players.id)
    assert any(t.buyer is not None and t.seller is not None for t in bench.seen("transfer"))
