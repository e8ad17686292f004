from random import Random
from statistics import mean

import pytest

import arena
from arena.agents.anchors.strong import STRATEGIES
from arena.engine import BadInput, Match
from arena.engine.registry import find_game
from arena.tournaments.referee.trial import play_trial
from tests.commands import arena_here, query, run_here, write_games
from tests.games.test_every_game import margin

# Its `heuristic` is an equilibrium.
UNBEATABLE = "m3/kuhn-poker"


def moves_made(name, **options):
    game, rng = find_game(name), Random(1)
    for seed in range(8):
        match = Match(game, seed, game.options(**options))
        while match.stop:
            for seat in match.stop.seats:
                call = STRATEGIES[name](briefing := match.world.briefing(seat), rng)
                match.call(seat, call.move, call.arguments)
                yield briefing, call
            match.close_stop()


@pytest.mark.parametrize("name", sorted(STRATEGIES.keys() - {UNBEATABLE}))
def test_it_beats_the_heuristic(name):
    margins = [margin(name, seed, (STRATEGIES[name], "heuristic"), options={}) for seed in range(40)]
    assert sum(each > 0 for each in margins) > sum(each < 0 for each in margins)
    assert mean(margins) > 0


@pytest.mark.parametrize("name", STRATEGIES)
def test_its_moves_are_legal_in_silence_and_it_speaks_when_it_may(name):
    if "talk" not in find_game(name).options.model_fields:
        assert list(moves_made(name))
        return
    assert list(moves_made(name, talk=False))
    said = [call["message"] for _, call in moves_made(name, talk=True) if call.move == "say"]
    assert mean(map(bool, said)) > 0.5


def test_in_coup_it_bluffs_and_challenges():
    made = list(moves_made("social/coup"))
    assert any(call.move == "challenge" for _, call in made)
    assert any(
        call.arguments.get("action") == "tax" and "duke" not in view.facts["your_cards"]
        for view, call in made
    )


def solo(folder, house):
    top = f'format = "solo"\nseeds = 4\nhouse = "{house}"'
    return write_games(folder, ["social/coup"], {"a": 'agent = "heuristic"', "b": 'agent = "random"'}, top)


def test_a_solo_tournament_chooses_its_house(tmp_path):
    for house in ("strong", "random"):
        assert run_here(solo(tmp_path, house), tmp_path / house).returncode == 0
        assert arena_here("verify", tmp_path / house).returncode == 0
    game = find_game("social/coup")
    for house in ("strong", "random"):
        scores = query(
            tmp_path / house,
            "SELECT seed, seat, score FROM seats JOIN matches ON id = match WHERE entrant = 'a'",
        )
        for seed, seat, score in scores:
            agents = ["heuristic" if each == seat else house for each in range(game.seats)]
            assert play_trial(game, seed, {}, agents).outcomes[seat].score == score
    with pytest.raises(BadInput, match="house"):
        arena.rate(tmp_path / "strong", tmp_path / "random")
    assert "house" in run_here(solo(tmp_path, "random"), tmp_path / "strong").stderr


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"house": "strogn"}, "Did you mean 'strong'"),
        ({"house": "strong", "format": "round-robin"}, "goes with format"),
        ({"house": "strong", "games": ["m3/auction"]}, "m3/auction"),
        ({"house": "oracle", "games": ["football"]}, "sees secrets"),
    ],
)
def test_a_house_that_can_t_play_is_refused(keys, message):
    usual = {"games": ["social/coup"], "format": "solo", "entrants": [{"name": "a", "agent": "random"}]}
    with pytest.raises(BadInput, match=message):
        arena.plan(usual | keys)
