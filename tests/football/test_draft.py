import numpy as np
import pytest

from arena.engine.football import constants as c
from arena.engine.football import draft
from arena.engine.football.arithmetic import Luck
from tests.football.bench import Bench


def test_a_legal_squad_always_fits_and_the_best_eleven_never_does():
    for seed in range(200):
        pool = draft.deal_pool(Luck(seed), 1)
        best = []
        for position, count in enumerate(c.FORMATIONS["4-4-2"]):
            line = np.flatnonzero(pool.position == position)
            best += pool.id[line[np.argsort(-pool.ability[line])[:count]]].tolist()
        assert draft.cost(pool, draft.completed(pool, best)) > c.DRAFT_BUDGET
        assert draft.cost(pool, draft.default_picks(pool)) <= c.DRAFT_BUDGET
        assert len(draft.default_picks(pool)) >= c.SMALLEST_SQUAD


def test_clubs_get_their_own_copies_and_keep_the_change():
    bench = Bench()
    pool = {player.id: player for player in bench.call(0, "get_draft_pool").players}
    for seat in (0, 1):
        bench.call(seat, "submit_draft", player_ids=[1, 6, 23])
    picks = bench.squad(0)
    assert {1, 6, 23} < {player.id for player in picks}
    assert [sum(player.pos == position for player in picks) for position in c.POSITIONS] == [2, 5, 5, 4]

    bench.close()
    first, second = bench.squad(0), bench.squad(1)
    assert [player.name for player in first] == [player.name for player in second] == [p.name for p in picks]
    assert not {player.id for player in first} & {player.id for player in second}
    assert bench.world.clubs[0].ledger.year["fees"] == -sum(pool[player.id].price for player in picks)
    assert bench.cash(0) == bench.cash(1) != bench.cash(2)


def test_a_seat_owes_its_draft_and_gets_a_default_without_one():
    bench = Bench()
    assert bench.squad(0) == []
    bench.call(1, "submit_draft", player_ids=[5])
    assert [bench.world.owes_move(seat) for seat in (0, 1)] == [True, False]
    bench.close()
    assert len(bench.squad(0)) == 20
    assert not bench.world.owes_move(0)
    assert bench.refusal(0, "submit_draft", player_ids=[5]) == "draft_over"


def test_picking_a_player_gives_no_closer_look_at_him():
    bench = Bench()
    scouted = {player.id: player.ability for player in bench.call(0, "get_draft_pool").players}
    bench.call(0, "submit_draft", player_ids=[1])
    assert all(player.ability == scouted[player.id] for player in bench.squad(0))
    assert bench.call(0, "get_player", player_id=1).ability == scouted[1]


@pytest.mark.parametrize(
    ("picks", "code"),
    [
        ([], "not_in_pool"),
        ([51], "not_in_pool"),
        ([3, 3], "repeated_player"),
        (list(range(1, 41)), "squad_full"),
        ([1, 2, 6, 7, 8, 9, 23, 24, 25, 26, 40, 41], "not_enough_cash"),
    ],
)
def test_bad_drafts_are_refused(picks, code):
    assert Bench().refusal(0, "submit_draft", player_ids=picks) == code


def test_a_cheap_draft_does_not_lower_the_net_worth_to_beat():
    bench = Bench()
    bench.call(0, "submit_draft", player_ids=[5])
    bench.close()
    cheap, usual = (bench.world.clubs[seat].career.opening_worth for seat in (0, 1))
    assert c.DRAFT_BUDGET > cheap > usual
