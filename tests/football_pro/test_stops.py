"""Decisions without chores: the selection policy, wake-ups and the briefing."""

import json

from arena.agents import Agent
from arena.agents.anchors.football.heuristic import Heuristic
from arena.engine.football import FOOTBALL, FOOTBALL_PRO
from arena.engine.football import constants as c
from arena.engine.football.pro import PRO
from arena.engine.football.pro.constants import WAKE_UPS_A_SEASON
from arena.tournaments.referee.referee import seat_tools
from arena.tournaments.referee.trial import play_trial
from benchmarks.pro.cost import bill
from tests.football.bench import Bench
from tests.tokens import count_tokens


def to_the_winter(bench):
    while bench.world.day < 180:
        bench.close()
    return {player.id: player.starts for player in bench.squad(0)}


def weakest_outfielder(bench):
    return min((each for each in bench.squad(0) if each.pos == "DF"), key=lambda each: each.ability).id


def test_a_first_choice_starts_however_weak_he_is():
    starts = []
    for named in (False, True):
        bench = Bench.drafted(game=FOOTBALL_PRO)
        bench.set(weak := weakest_outfielder(bench), ability=4_500, potential=4_500)
        bench.call(0, "set_selection", first_choices=[weak] * named, rest_at=101)
        starts.append(to_the_winter(bench)[weak])
    assert starts[0] <= 2
    assert starts[1] >= 10


def test_resting_early_spreads_the_starts():
    most = []
    for rest_at in (101, 15):
        bench = Bench.drafted(game=FOOTBALL_PRO)
        star = max((each for each in bench.squad(0) if each.pos == "MF"), key=lambda each: each.ability).id
        bench.call(0, "set_selection", first_choices=[star], rest_at=rest_at)
        bench.set(star, fit_on=0)
        most.append(to_the_winter(bench)[star])
    assert most[1] < most[0]


def test_a_youth_place_goes_to_a_youth(bench):
    bench.set(youth := weakest_outfielder(bench), ability=4_000, potential=4_000)
    for player in bench.squad(0):
        bench.set(player.id, age=19 if player.id == youth else 25)
    bench.call(0, "set_selection", youth_places=1, rest_at=101)
    assert to_the_winter(bench)[youth] >= 10


def test_a_policy_names_only_your_own_players(bench):
    assert bench.refusal(0, "set_selection", first_choices=[bench.squad(1)[0].id]) == "not_your_player"


def test_one_call_renews_several_contracts_and_each_player_answers_for_himself(bench):
    easy, hard, tied = (player.id for player in bench.squad(0)[2:5])
    for player, give, until in ((easy, 10, 2), (hard, 0, 2), (tied, 10, 5)):
        bench.set(player, give=give, until=until, wage=100, age=25)
    reply = bench.call(0, "renew_contracts", player_ids=[easy, hard, tied], percent=95)
    assert reply.players["accepted"] == (True, False, False)
    assert [bench.get(player, "until") for player in (easy, hard, tied)] == [4, 2, 5]
    assert bench.refusal(0, "renew_contracts", player_ids=[hard, bench.squad(1)[0].id]) == "not_your_player"


def test_a_bid_wakes_a_manager_only_from_the_price_that_he_set(bench):
    for seller, percent in ((1, 120), (2, 150)):
        bench.call(seller, "set_wake_up", bids_from=percent)
        player = min(bench.squad(seller), key=lambda each: each.value)
        bench.call(0, "make_transfer_offer", player_id=player.id, fee=player.value * 13 // 10)
    woken = bench.close().match.stop.seats
    assert (1 in woken, 2 in woken) == (True, False)
    assert bench.seen("bid", seat=0, outcome="lapsed")


def test_a_condition_wakes_once_while_it_lasts(bench):
    bench.call(0, "set_wake_up", cash_below=10**9)
    alerts = []
    while bench.world.season == 1:
        if 0 in bench.match.stop.seats:
            alerts += [line for line in bench.briefing(0).inbox if "cash_below" in line]
        bench.close()
    assert alerts == ["You asked to be woken: cash_below"]


def test_a_manager_who_asks_to_be_woken_for_everything_still_has_eight_stops_a_season():
    class Restless(Agent):
        async def play(self, turn):
            await turn.call("set_wake_up", bids_from=0, injured_from=1)
            for player in turn.briefing.squad.players if turn.briefing.squad else ():
                await turn.call("list_player", player_id=player.id, price=3 * player.value)

    stops = play_trial(FOOTBALL_PRO, 1, {"seasons": 3}, [Restless]).tallies[0].stops
    assert 20 <= stops <= 24
    assert FOOTBALL_PRO.options().seasons * (len(PRO.constants.stop_days) + WAKE_UPS_A_SEASON) == 160


def test_the_briefing_holds_what_the_queries_would_return(bench):
    briefing = str(bench.briefing(0))
    for tool in ("get_squad", "get_club_overview"):
        assert all(line.strip() in briefing for line in str(bench.call(0, tool)).splitlines())


def test_the_same_play_takes_at_most_two_fifths_of_the_requests():
    classic, pro = (bill(game, "heuristic", seed=1, seasons=4) for game in ("football", "football-pro"))
    assert pro[1] <= 0.4 * classic[1]


def test_the_rulebook_and_tools_fit_and_keep_every_classic_call():
    options = FOOTBALL_PRO.options()
    tools = {tool.name: tool for tool in seat_tools(FOOTBALL_PRO, options)}
    schemas = json.dumps([tool.to_json() for tool in tools.values()])
    assert count_tokens(FOOTBALL_PRO.rulebook(options)) + count_tokens(schemas) <= 5_000
    for old in seat_tools(FOOTBALL, FOOTBALL.options()):
        new = tools[old.name].parameters
        assert old.parameters["properties"].keys() <= new["properties"].keys()
        assert old.parameters.get("required") == new.get("required")


def test_an_agent_written_for_the_classic_game_plays_unchanged():
    trial = play_trial(FOOTBALL_PRO, 1, {"seasons": 3}, [Heuristic, "idle"])
    assert (trial.tallies[0].defaulted_stops, trial.outcomes[0].status) == (0, "completed")
    assert trial.outcomes[0].score > trial.outcomes[1].score


def test_drafted_players_are_unique_and_no_list_has_better_bargains():
    world = Bench(game=FOOTBALL_PRO).world
    lists = [[row.id for row in world.briefing(seat).draft_pool.players] for seat in range(c.CLUBS)]
    assert len({player for each in lists for player in each}) == sum(map(len, lists))
    rows = [[world.players.row_of[player] for player in each] for each in lists]
    assert len({tuple(sorted(world.players.market_bias[each])) for each in rows}) == 1
    assert len({tuple(sorted(world.players.potential[each])) for each in rows}) == c.CLUBS
