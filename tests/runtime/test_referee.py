"""The referee, stepped by hand."""

from arena.agents.host.protocol import Closing
from arena.engine.registry import find_game
from arena.tournaments.plan import MatchPlan, Occupant, house_occupant
from arena.tournaments.referee.referee import Referee

GAME = find_game("m3/repeated-prisoners-dilemma")


def play_on(referee, action, until=None):
    while referee.match.stop and referee.match.stop_number != until:
        for turn in referee.open_stop():
            referee.take_call(turn, "choose", {"action": action})
            referee.finish(turn, Closing())
        record = referee.close_stop()
    return record.checkpoint


def test_a_copy_goes_on_as_its_original_would_or_otherwise_without_touching_it():
    seats = (Occupant("me", "hosted"), house_occupant(GAME, 1))
    referee = Referee(GAME, MatchPlan("m", GAME.name, {}, "solo", 1, 1, 0, seats))
    play_on(referee, "cooperate", until=5)
    same, other = referee.copy(), referee.copy()
    assert same.match.state_hash() == referee.match.state_hash()
    fork = play_on(other, "defect")
    assert play_on(same, "cooperate") == play_on(referee, "cooperate") != fork
    assert same.results() == referee.results() != other.results()
