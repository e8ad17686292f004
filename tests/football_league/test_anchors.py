"""The anchors deal as they are said to. benchmarks/league measures what that is worth, over many worlds."""

from collections import Counter
from random import Random

import pytest

from arena.agents import Agent
from arena.agents.anchors.football.routine import attempt
from arena.engine.football.names import CLUB_NAMES
from arena.engine.registry import find_game
from arena.tournaments.plan import MatchPlan, Occupant, house_occupant
from arena.tournaments.referee.referee import Referee
from arena.tournaments.referee.trial import play_trial

CHEAT, EXPERT, GULLIBLE, DIPLOMATS = 0, 1, (2, 3, 4), range(5, 16)


@pytest.fixture(scope="module")
def events():
    """Return the first seasons' events of a long match, in which debts are thought safe."""
    field = ["cheat", "expert", *["gullible"] * len(GULLIBLE), *["diplomat"] * len(DIPLOMATS)]
    return play_trial("football-league", 3, {"seasons": 9}, field).events


def of(events, kind, **facts):
    return [each for each in events if each.kind == kind and all(each[name] == facts[name] for name in facts)]


def test_only_the_cheat_lies_or_breaks_a_pledge(events):
    assert {each.seat for each in of(events, "claim", verdict="lie")} == {CHEAT}
    assert {each.seat for each in of(events, "pledge", outcome="broken")} == {CHEAT}
    assert len({each.seat for each in of(events, "pledge", about="pay", outcome="kept")}) > 5


def test_the_expert_makes_no_deals_but_bids_and_votes(events):
    assert not [
        each for each in of(events, "deal", outcome="done") if each.deal and EXPERT in (each.seat, each.to)
    ]
    assert any(each.bid for each in of(events, "auction", seat=EXPERT))
    assert all(each.vote for each in of(events, "vote", seat=EXPERT))


def test_only_the_gullible_deal_with_the_cheat_soon_after_catching_it(events):
    deals = [
        each for each in of(events, "deal", outcome="done") if each.deal and CHEAT in (each.seat, each.to)
    ]
    caught = of(events, "exposure", by=CHEAT)
    back = {
        each.seat
        for each in caught
        for deal in deals
        if each.seat in (deal.seat, deal.to) and each.season < deal.season < each.season + 4
    }
    assert {each.seat for each in caught} & set(DIPLOMATS)
    assert back
    assert back <= set(GULLIBLE)


def test_the_wronged_tell_the_others_and_nobody_honest_is_accused_by_them(events):
    told = {(each.seat == CHEAT, each.words) for each in of(events, "claim", about="cheated", to=None)}
    assert {words for is_cheat, words in told if not is_cheat} == {f"{CLUB_NAMES[CHEAT]} cheated"}


def test_much_of_the_money_passes_between_league_clubs(events):
    moves = of(events, "transfer")
    at_home = sum(each.fee for each in moves if None not in (each.buyer, each.seller))
    assert at_home > 0.4 * sum(each.fee for each in moves)


def test_a_newcomers_words_and_proposals_are_answered_within_the_window():
    seen = []

    class Newcomer(Agent):
        async def play(self, turn):
            briefing = turn.briefing
            seen.append(briefing)
            if briefing.stop == "preseason":
                await turn.call("send_message", club=CLUB_NAMES[1], message="Shall we trade?")
                for club in CLUB_NAMES[1:6]:
                    player = (await turn.call("get_transfer_market", club=club)).players[3]
                    await attempt(turn, "propose_deal", club=club, get=[player.id], pay=1)

    play_trial("football-league", 1, {"seasons": 1}, [Newcomer])
    last = next(briefing for briefing in seen if briefing.round == 3)
    assert any(letter.club == CLUB_NAMES[1] and not letter.about for letter in last.letters)
    counters = [deal for deal in last.deals if deal.get and deal.pay > 1 and deal.claims]
    assert len(counters) + str(last.inbox).count("rejected your proposal") == 5
    assert counters


def with_random_callers(seed, seasons):
    """Play a match, and return how many proposals of the random callers the house has answered."""
    game, rng = find_game("football-league"), Random(seed)

    class AtRandom(Agent):
        async def play(self, turn):
            for _ in range(25):
                tool, arguments = referee.match.world.sample_call(turn.seat, rng)
                await attempt(turn, tool, **arguments)

    callers = range(0, game.seats, 2)
    seats = [
        Occupant("fuzz", "anchor") if seat in callers else house_occupant(game, seat)
        for seat in range(game.seats)
    ]
    plan = MatchPlan("m", game.name, {"seasons": seasons}, "solo", seed, seed, 0, tuple(seats))
    referee, events = Referee(game, plan, classes=dict.fromkeys(callers, AtRandom)), []
    while referee.match.stop:
        referee.open_stop()
        events += referee.close_stop().events
    return sum(
        each.seat in callers and each.to not in callers and each.outcome != "lapsed"
        for each in of(events, "deal")
    )


def test_no_proposal_however_odd_upsets_the_house():
    """Half of the seats call tools at random, so the house is sent all kinds of terms."""
    assert with_random_callers(seed=1, seasons=5) > 100


def taken(proposals, seasons, when):
    """Return how many of these proposals the house accepts, when they are made to each club in one round."""

    class Asker(Agent):
        async def play(self, turn):
            if (turn.briefing.season, turn.briefing.stop) == when:
                for club in turn.briefing.auction.rivals if turn.briefing.auction else CLUB_NAMES[1:7]:
                    for terms in proposals(turn.briefing):
                        await turn.call("propose_deal", club=club, **terms)

    events = play_trial("football-league", 2, {"seasons": seasons}, [Asker, *["diplomat"] * 15]).events
    return Counter(each.to for each in of(events, "deal", seat=0, outcome="done") if each.deal)


def test_a_diplomat_lends_no_cash_to_a_stranger():
    assert not taken(lambda briefing: [{"ask": 100, "we_pledge": ["pay 2000"]}], 6, (1, "window"))


def test_a_diplomat_sells_its_vote_once():
    sides = [{"pay": 3_000, "they_pledge": [f"vote {side}"]} for side in ("yes", "no")]
    assert set(taken(lambda briefing: sides, 2, (2, "window")).values()) == {1}
