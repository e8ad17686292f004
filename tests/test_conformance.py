import pytest

from arena import conformance
from arena.engine.registry import all_games
from tests.games.playing import TABLE_GAMES
from tests.toy_game import AUCTION

SHORT = {"football": {"seasons": 2}, "cfo": {"months": 40}}
SHORT |= {"football-pro": {"seasons": 3}, "football-league": {"seasons": 3}, "cfo-pro": {"months": 40}}
CHECKS = [
    conformance.check_determinism,
    conformance.check_determinism_across_processes,
    conformance.check_seats_commute,
    conformance.check_secrets_stay,
    conformance.check_refusals_change_nothing,
]


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
@pytest.mark.parametrize("name", [name for name in all_games() if name not in TABLE_GAMES])
def test_every_long_world_keeps_the_rules(name, check):
    check(all_games()[name], SHORT.get(name))


def test_an_outside_game_can_be_checked():
    conformance.check_game(AUCTION, seeds=range(5))


@pytest.mark.parametrize(
    ("flaw", "check", "message"),
    [
        ("unseeded", conformance.check_determinism, "another state"),
        ("query-writes", conformance.check_determinism, "another state"),
        ("first-bid-wins-ties", conformance.check_seats_commute, "order of the seats"),
        ("sees-rivals", conformance.check_seats_commute, "saw what another seat"),
        ("briefing-leaks", conformance.check_secrets_stay, "briefing depends on a secret"),
        ("refusal-leaks", conformance.check_secrets_stay, "answer to .* depends on a secret"),
        ("alters-nothing", conformance.check_secrets_stay, "nothing was tested"),
        ("no-score", conformance.check_determinism, "could not store"),
        ("refusal-counts", conformance.check_refusals_change_nothing, "left a trace"),
    ],
)
def test_a_broken_world_is_caught(flaw, check, message):
    with pytest.raises(AssertionError, match=message):
        check(AUCTION, {"flaw": flaw})
