"""What a scripted manager makes of gossip."""

from types import SimpleNamespace

from arena.agents.anchors.football.dealing.manner import Manner
from arena.agents.anchors.football.dealing.trust import Trust
from arena.engine.football.names import CLUB_NAMES

OWN, ACCUSER, WITNESS, *OTHERS = CLUB_NAMES


def after(*stops):
    trust = Trust(Manner())
    for dealings in stops:
        trust.read(
            SimpleNamespace(club=OWN, season=1, round=1, squad=None, letters=[], deals=[], dealings=dealings)
        )
    return trust


def accuses(accuser, *clubs):
    return [(accuser, "says", f"{club} cheated") for club in clubs]


def test_one_accusation_raises_a_doubt_and_a_second_makes_it_shun_the_club():
    once = after(accuses(ACCUSER, OTHERS[0]))
    assert (once.believes(OTHERS[0]), once.shuns(OTHERS[0])) == (False, False)
    assert after(accuses(ACCUSER, OTHERS[0]), accuses(WITNESS, OTHERS[0])).shuns(OTHERS[0])


def test_a_club_that_accuses_three_in_one_breath_is_never_heeded():
    trust = after(accuses(ACCUSER, *OTHERS[:3]), accuses(ACCUSER, OTHERS[3]))
    assert all(map(trust.believes, OTHERS))


def test_a_club_that_has_falsely_accused_it_is_not_heeded():
    assert after(accuses(ACCUSER, OWN), accuses(ACCUSER, OTHERS[0])).believes(OTHERS[0])


def test_a_kept_pledge_outweighs_one_accusation_but_not_two():
    stops = [[(OTHERS[0], "kept", "pay 5000 in season 1")], accuses(ACCUSER, OTHERS[0])]
    assert after(*stops).believes(OTHERS[0])
    assert not after(*stops, accuses(WITNESS, OTHERS[0])).believes(OTHERS[0])
