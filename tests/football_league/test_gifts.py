"""What counts as a gift from one club to another."""

import pytest

from arena.engine.football.dealing import FOOTBALL_LEAGUE
from arena.engine.football.names import CLUB_NAMES
from arena.worlds.football.gifts import costly_lies, fed_from, find_gifts
from tests.football.bench import Bench


def deal(number, gain, to_gain, day=0, favour=0):
    facts = {"deal": number, "seat": 0, "to": 1, "season": 1, "made": day, "outcome": "done"}
    return facts | {"gain": gain, "to_gain": to_gain, "favour": favour}


def unpaid(number, amount, outcome="broken"):
    return deal(number, amount, -amount) | {"outcome": outcome}


def gifts(deals, pledges=(), lies=(), exposures=()):
    """Return what seat 1 has given seat 0, net."""
    found = find_gifts(deals, pledges, costly_lies(lies), exposures, {1: 1.0})
    return sum(gift.amount if gift.taker == 0 else -gift.amount for gift in found)


def test_a_trade_that_suits_both_sides_is_no_gift():
    assert gifts([deal(1, 9_000, 100)]) == 0
    assert gifts([deal(1, 9_000, -2_000), deal(0, -500, 500)]) == 1.5


def test_a_premium_over_market_values_is_a_gift_in_full_only_in_a_plain_bid():
    assert gifts([deal(0, 100, 100, favour=4_000)]) == -4
    assert gifts([deal(1, 100, 100, favour=4_000)]) == -1.5
    assert gifts([deal(1, 3_000, -3_000, favour=4_000)]) == 3


def test_a_waived_debt_is_a_gift():
    assert gifts([deal(1, 0, 0)], [unpaid(1, 4_000, "waived")]) == 4


@pytest.mark.parametrize("outcome", ["broken", "impossible"])
def test_an_unpaid_debt_is_a_gift_only_beyond_a_limit(outcome):
    assert gifts([deal(1, 0, 0)], [unpaid(1, 8_000, outcome)]) == 0
    assert gifts([deal(1, 0, 0), deal(2, 0, 0)], [unpaid(each, 8_000, outcome) for each in (1, 2)]) == 6


def test_a_victim_is_not_fed_by_a_high_price_that_it_was_never_paid():
    assert gifts([deal(1, -5_000, 5_000)], [unpaid(1, 9_000)]) == 0


def test_a_club_that_was_forewarned_is_no_victim():
    lies = [{"deal": 1, "to": 1, "words": f"7 ability {figure}", "loss": 2_000} for figure in (80, 81)]
    sale, warning = [deal(1, 3_000, -3_000, day=400)], [{"seat": 1, "by": 0, "day": 360}]
    assert gifts(sale, lies=lies) == 1
    assert gifts(sale, lies=lies, exposures=warning) == 3


def test_a_short_match_needs_more_a_season_but_less_in_all():
    assert fed_from(5) > fed_from(20) > fed_from(5) * 5 / 20


def test_a_pledged_sale_for_a_trifle_is_a_gift():
    bench = Bench.drafted(game=FOOTBALL_LEAGUE, seasons=3)
    player = max((each for each in bench.squad(1) if each.until > 2), key=lambda each: each.value)
    bench.call(1, "propose_deal", club=CLUB_NAMES[0], we_pledge=[f"sell {player.id} for 1"])
    bench.close().call(0, "answer_deal", deal_id=bench.briefing(0).deals[0].deal_id, action="accept")
    bench.run_to(1, season=2)
    deals, pledges = ([each.to_json() for each in bench.seen(kind)] for kind in ("deal", "pledge"))
    assert gifts(deals) == 0
    assert gifts(deals, pledges) > player.value / 3_000
