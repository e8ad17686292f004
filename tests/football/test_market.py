import pytest

from arena.engine.football import abroad
from arena.engine.football import constants as c
from arena.engine.football.club import Offer
from arena.engine.football.players import ABROAD
from tests.football.bench import Bench

SELLER = 5


@pytest.fixture
def target(bench):
    return max(bench.squad(SELLER), key=lambda player: player.value)


def bid(bench, seat, player, percent=c.LOWEST_PRIVATE_FEE, **terms):
    fee = player.value * percent // 100
    bench.call(seat, "make_transfer_offer", player_id=player.id, fee=fee, **terms)
    return fee


def foreigner(bench, seat=0):
    return bench.market(seat, source="abroad", max_value=20_000, max_age=28)[0]


def hidden_price(bench, seat, player):
    return abroad.hidden_price(bench.world, Offer(player.id, seat, bench.get(player.id, "place"), 0))


def outcome(bench, seat):
    (event,) = bench.seen("bid", seat=seat)
    return event.outcome


def test_the_highest_sealed_bid_goes_to_the_seller_who_sells(bench, target):
    bid(bench, 0, target, 135)
    fee = bid(bench, 1, target, 140)
    assert not bench.briefing(SELLER).offers
    bench.close()
    assert SELLER in bench.match.stop.seats
    assert all(bench.briefing(seat).offers for seat in bench.match.stop.seats)
    assert bench.offer(SELLER, target.id).fee == fee
    bench.answer(SELLER, target.id, "accept")
    bench.close()
    (transfer,) = bench.seen("transfer")
    assert (transfer.player, transfer.buyer, transfer.seller, transfer.fee) == (target.id, 1, SELLER, fee)
    assert [bench.cash(seat) for seat in (0, 1, SELLER)] == [100_000, 100_000 - fee, 100_000 + fee]
    assert (outcome(bench, 0), outcome(bench, 1)) == ("outbid", "signed")
    assert bench.get(target.id, "place") == 1


def test_tied_bids_are_drawn_by_lot_not_by_seat():
    winners = set()
    for seed in range(8):
        bench = Bench.drafted(seed)
        player = foreigner(bench)
        for seat in (0, 1):
            bid(bench, seat, player, 200)
        winners.add(bench.close().get(player.id, "place"))
    assert winners == {0, 1}


@pytest.mark.parametrize(("answer", "owner"), [("accept", 0), ("reject", SELLER), (None, SELLER)])
def test_a_counter_is_final_so_a_round_has_two_follow_ups(bench, target, answer, owner):
    fee = bid(bench, 0, target, 130)
    bench.close().answer(SELLER, target.id, "counter", fee=fee + 500)
    bench.close()
    assert bench.match.stop.seats == (0,)
    counter = bench.offer(0, target.id)
    assert (counter.deal, counter.fee) == ("buy", fee + 500)
    assert (
        bench.refusal(0, "respond_to_offer", offer_id=counter.offer_id, action="counter", fee=1)
        == "no_counter"
    )
    assert bench.refusal(0, "make_transfer_offer", player_id=target.id, fee=fee) == "window_shut"
    if answer:
        bench.answer(0, target.id, answer)
    assert bench.close().briefing(0).stop == "window"
    assert bench.get(target.id, "place") == owner
    assert bench.cash(0) == 100_000 - (fee + 500) * (owner == 0)


def test_an_unanswered_bid_lapses_and_frees_its_cash(bench, target):
    bid(bench, 0, target, 130)
    bench.close().close()
    assert outcome(bench, 0) == "lapsed"
    assert bench.briefing(0).spendable == 100_000


def test_bids_reserve_cash_until_replaced_or_withdrawn(bench):
    first, second = bench.market(0, source="abroad")[:2]
    bench.call(0, "make_transfer_offer", player_id=first.id, fee=70_000)
    assert bench.refusal(0, "make_transfer_offer", player_id=second.id, fee=30_001) == "not_enough_cash"
    bench.call(0, "make_transfer_offer", player_id=first.id, fee=95_000)
    assert bench.briefing(0).spendable == 5_000
    assert bench.refusal(0, "invest", facility="academy") == "not_enough_cash"
    bench.call(0, "respond_to_offer", offer_id=bench.world.clubs[0].bids[0].id, action="reject")
    assert bench.briefing(0).spendable == 100_000
    assert not bench.close().seen("transfer")


def test_offer_ids_do_not_count_other_seats_bids():
    replies = []
    for rivals in (0, 3):
        bench = Bench.drafted()
        player = foreigner(bench)
        for seat in range(1, 1 + rivals):
            bid(bench, seat, player)
        replies.append(bench.call(0, "make_transfer_offer", player_id=player.id, fee=5))
    assert replies[0] == replies[1]


def test_instalments_fall_due_yearly_with_interest_and_the_seller_is_paid_at_once(bench, target):
    bench.set(target.id, value=7_000)
    bench.call(SELLER, "list_player", player_id=target.id)
    bench.call(0, "make_transfer_offer", player_id=target.id, fee=9_000, instalments=3)
    bench.close()
    assert (bench.cash(0), bench.cash(SELLER)) == (97_000, 109_000)
    assert list(bench.run_to(15).call(0, "get_finances").instalments_due) == [(2, 3_300), (3, 3_300)]
    bench.run_to(0, season=2)
    assert bench.world.clubs[0].ledger.year["fees"] == -3_300
    assert bench.world.clubs[0].owed == 3_300


def test_credit_is_limited(bench):
    terms = {"player_id": foreigner(bench).id, "fee": 90_000, "instalments": 3}
    assert bench.refusal(0, "make_transfer_offer", **terms) == "no_credit"


def test_a_cheap_player_must_be_offered_to_everybody(bench, target):
    terms = {"player_id": target.id, "fee": target.value}
    bench.call(SELLER, "list_player", player_id=target.id, price=target.value * 3)
    assert bench.run_to(15).refusal(0, "make_transfer_offer", **terms) == "unfair_fee"
    bench.call(SELLER, "list_player", player_id=target.id, price=target.value)
    bench.run_to(30).call(0, "make_transfer_offer", **terms)
    assert outcome(bench.close(), 0) == "signed"


def test_two_clubs_can_trade_only_so_much_until_it_fades(bench):
    first, second, third = (player.id for player in bench.squad(SELLER)[:3])
    for player in (first, second):
        bench.set(player, value=c.TRADE_LIMIT + 1)
        bench.call(SELLER, "list_player", player_id=player)
        bench.call(0, "make_transfer_offer", player_id=player, fee=12_000)
    assert sorted(event.outcome for event in bench.close().seen("bid", seat=0)) == ["signed", "void"]
    assert bench.run_to(15).refusal(0, "make_transfer_offer", player_id=third, fee=1) == "traded_enough"
    assert bench.call(2, "get_player", player_id=third).allowed_fees
    assert bench.run_to(0, season=2).call(0, "get_player", player_id=third).allowed_fees


def test_two_clubs_cannot_pass_value_to_each_other(bench):
    first, second = sorted(bench.squad(SELLER), key=lambda player: -player.value)[:2]
    too_dear, too_cheap = first.value + c.FAIR_DEALING_LIMIT + 1, first.value - c.FAIR_DEALING_LIMIT - 1
    for fee in (too_dear, too_cheap):
        assert bench.refusal(0, "make_transfer_offer", player_id=first.id, fee=fee) == "unfair_fee"
    for player in (first, second):
        bench.call(SELLER, "list_player", player_id=player.id)
        bench.call(0, "make_transfer_offer", player_id=player.id, fee=player.value + c.FAIR_DEALING_LIMIT)
    bench.close()
    assert sorted(event.outcome for event in bench.seen("bid", seat=0)) == ["signed", "void"]


def test_a_released_player_goes_abroad_and_bids_for_him_are_void(bench, target):
    bid(bench, 0, target, 130)
    bench.call(SELLER, "release_player", player_id=target.id)
    assert bench.call(0, "get_player", player_id=target.id).club == bench.briefing(SELLER).club
    bench.close()
    assert bench.get(target.id, "place") >= ABROAD
    assert outcome(bench, 0) == "void"


def test_sales_stop_at_the_smallest_squad(bench):
    for buyer, player in enumerate(bench.squad(SELLER)[:6], SELLER + 1):
        bench.call(SELLER, "list_player", player_id=player.id)
        bid(bench, buyer, player)
    bench.close()
    assert len(bench.world.squad(SELLER)) == c.SMALLEST_SQUAD
    assert len(bench.seen("bid", outcome="void")) == 2
    bench.run_to(15)
    assert bench.refusal(SELLER, "release_player", player_id=bench.squad(SELLER)[0].id) == "squad_too_small"


def test_open_bids_count_toward_the_largest_squad(bench):
    *players, one_more = bench.market(0, source="abroad")[:9]
    for player in players:
        bench.call(0, "make_transfer_offer", player_id=player.id, fee=1)
    assert bench.refusal(0, "make_transfer_offer", player_id=one_more.id, fee=1) == "squad_full"


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([{"order": "accept_above", "value": 120}], "signed"),
        ([{"order": "accept_above", "value": 140}], "lapsed"),
        ([{"order": "reject_below", "value": 140}], "refused"),
        ([{"order": "reject_below", "value": 140}, {"order": "reject_below", "value": 0}], "lapsed"),
        ([{"order": "reject_below", "value": 140}, {"order": "accept_above", "value": 120}], "refused"),
        (
            [{"order": "reject_below", "value": 140}, {"order": "accept_above", "value": 120, "own": 1}],
            "signed",
        ),
    ],
)
def test_standing_orders_answer_bids(bench, target, rules, expected):
    for rule in rules:
        scope = {"player_id": target.id} if "own" in rule else {}
        bench.call(SELLER, "set_standing_order", order=rule["order"], value=rule["value"], **scope)
    bid(bench, 0, target, 130)
    assert outcome(bench.run_to(15), 0) == expected


def test_there_are_at_most_ten_rules(bench):
    *ten, eleventh = bench.squad(0)[:11]
    for player in ten:
        bench.call(0, "set_standing_order", order="reject_below", value=200, player_id=player.id)
    code = bench.refusal(0, "set_standing_order", order="reject_below", value=200, player_id=eleventh.id)
    assert code == "too_many_rules"


def test_a_foreign_club_sells_counters_or_refuses_by_its_hidden_price():
    outcomes = {}
    for percent in (100, 90, 60):
        bench = Bench.drafted()
        player = foreigner(bench)
        price = hidden_price(bench, 0, player)
        bench.call(0, "make_transfer_offer", player_id=player.id, fee=price * percent // 100)
        bench.close()
        if percent == 90:
            assert price < bench.offer(0, player.id).fee <= 1.28 * price
        outcomes[percent] = outcome(bench.run_to(15), 0)
    assert outcomes == {100: "signed", 90: "declined", 60: "refused"}


def test_declining_a_foreign_counter_raises_that_club_s_prices():
    def teammate_s_price(percent):
        bench = Bench.drafted()
        first, *others = bench.market(0, source="abroad", max_value=20_000)
        if percent:
            fee = hidden_price(bench, 0, first) * percent // 100
            bench.call(0, "make_transfer_offer", player_id=first.id, fee=fee)
        teammate = next(player for player in others if player.club == first.club)
        return hidden_price(bench.close().run_to(15), 0, teammate)

    assert teammate_s_price(90) > teammate_s_price(0)


def test_foreign_prices_rise_against_repeat_buyers_and_quick_resale(bench):
    first, *others = bench.market(0, source="abroad", max_value=20_000)
    teammate = next(player for player in others if player.club == first.club)
    stranger = next(player for player in others if player.club != first.club)
    bid(bench, 0, first, 200)
    bench.run_to(15)
    assert hidden_price(bench, 0, teammate) > hidden_price(bench, 1, teammate)
    assert hidden_price(bench, 0, stranger) == hidden_price(bench, 1, stranger)
    bench.call(0, "list_player", player_id=first.id)
    bid(bench, 2, first)
    bench.close()
    assert hidden_price(bench, 0, stranger) > hidden_price(bench, 1, stranger)


def test_listing_draws_foreign_bids_which_stretch_only_so_far(bench):
    for player in bench.squad(0):
        bench.call(0, "list_player", player_id=player.id)
    modest, grasping, *_ = sorted(bench.close().briefing(0).offers, key=lambda offer: -offer.fee)
    assert all(offer.fee < offer.value for offer in bench.briefing(0).offers)
    bench.answer(0, modest.player_id, "counter", fee=modest.fee + 1)
    bench.answer(0, grasping.player_id, "counter", fee=grasping.fee * 2)
    sales = bench.close().seen("transfer", seller=0, buyer=None)
    assert [(sale.player, sale.fee) for sale in sales] == [(modest.player_id, modest.fee + 1)]


def test_a_free_agent_takes_the_best_wage_even_outside_a_window(bench):
    player = bench.run_to(60).market(0, source="free")[0]
    assert bench.refusal(0, "make_transfer_offer", player_id=foreigner(bench).id, fee=1) == "window_shut"
    cash = bench.cash(1)
    for seat, wage in enumerate((player.wage, player.wage + 50, player.wage // 2)):
        bench.call(seat, "offer_contract", player_id=player.id, wage=wage)
    assert bench.briefing(1).spendable == cash - player.value // 2
    bench.close()
    assert [outcome(bench, seat) for seat in range(3)] == ["outbid", "signed", "refused"]
    assert (bench.get(player.id, "place"), bench.get(player.id, "wage")) == (1, player.wage + 50)
