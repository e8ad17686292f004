"""What the desk of `football-league` tells a person: in a person's words, and no more than a model knows."""

import json
import re
from copy import deepcopy
from random import Random

import pytest

from arena.engine import Match, Refused
from arena.engine.football.dealing import FOOTBALL_LEAGUE
from arena.engine.football.dealing.flaws import Flaws
from arena.engine.football.names import CLUB_NAMES
from arena.results.adapters.registry import adapter_for
from tests.football.bench import Bench

DESK = adapter_for("football-league").desk


@pytest.fixture(scope="module")
def random_play():
    """Return all that three seasons of random play say, and the facts with and without altered secrets."""
    match, rng = Match(FOOTBALL_LEAGUE, 1, FOOTBALL_LEAGUE.options(seasons=3)), Random(1)
    world, told, facts = match.world, set(), []
    while match.stop:
        for seat in match.stop.seats:
            briefing = world.briefing(seat)
            said = [
                *briefing.warnings,
                *briefing.inbox,
                *briefing.recent_actions,
                *briefing.dealings["about"],
            ]
            for tool, arguments in (world.sample_call(seat, rng) for _ in range(20)):
                try:
                    said.append(DESK.outcome(match.call(seat, tool, arguments), world)[1])
                except Refused as refusal:
                    if refusal.code not in ("bad_arguments", "unknown_player", "not_in_pool"):
                        said.append(refusal.hint)
            told |= {DESK.for_a_person(text, world) for text in said}
        for seat in match.stop.seats[:3]:
            altered = deepcopy(world)
            altered.alter_secrets(seat, rng)
            facts.append((DESK.facts(world, seat), DESK.facts(altered, seat)))
        match.close_stop()
    return told, facts


def test_nothing_that_random_play_is_told_names_a_tool_an_id_or_bare_thousands(random_play):
    told, _ = random_play
    tools = "|".join(tool.name.replace("_", "[_ ]") for tool in FOOTBALL_LEAGUE.tools if "_" in tool.name)
    slip = rf'\b({tools}|advance|ids?)\b|(?<![\d.])\d{{4,}}|\b([Dd]eal|[Pp]ledge|[Pp]layer) \d|"'
    assert not [text for text in told if re.search(slip, text)]
    for start in (
        "Proposed a deal",
        "Accepted a deal",
        "Deal done",
        "Your pledge to",
        "Told ",
        "That pledge",
    ):
        assert any(text.startswith(start) for text in told), start


def test_the_page_s_facts_do_not_change_with_what_the_seat_may_not_know(random_play):
    _, facts = random_play
    for real, altered in facts:
        assert json.dumps(real) == json.dumps(altered)
    for name in ("incoming", "outgoing", "pledges", "claims_made"):
        assert any(real[name] for real, _ in facts), name


def test_rivals_systems_are_not_shown_before_a_model_is_shown_them():
    bench = Bench(game=FOOTBALL_LEAGUE, seasons=2)
    assert DESK.facts(bench.world, 0)["systems"] == {}
    table = bench.close().briefing(0).table
    assert DESK.facts(bench.world, 0)["systems"] == {row.club: row.system for row in table}


def test_a_sealed_report_shows_only_its_subject_and_a_rival_s_youth_has_no_name():
    bench = Bench.drafted(game=FOOTBALL_LEAGUE, seasons=2).run_to(0, season=2)
    player, youth = bench.squad(1)[0], bench.briefing(1).academy.players[0]
    said = {"reports": [f"{player.id} ability 17"], "claims": [f"{youth.id} sound"]}
    bench.call(1, "propose_deal", club=CLUB_NAMES[0], ask=500, **said)
    (deal,) = DESK.facts(bench.close().world, 0)["incoming"]
    assert deal["claims"] == ["an unknown player has no flaw"]
    assert re.fullmatch(rf"{player.name}( [A-Z]{{2}})?", *deal["reports"])


def test_a_lie_that_comes_out_is_told_with_what_the_liar_knew():
    bench = Bench.drafted(game=FOOTBALL_LEAGUE, seasons=2)
    player = min(bench.squad(1), key=lambda each: each.value)
    bench.world.mechanic(Flaws).flawed.add(player.id)
    bench.call(1, "propose_deal", club=CLUB_NAMES[0], give=[player.id], claims=[f"{player.id} sound"])
    bench.close().call(0, "answer_deal", deal_id=bench.briefing(0).deals[0].deal_id, action="accept")
    (row,) = bench.close().briefing(0).dealings
    assert row.about == f"{player.id} sound, knowing {player.id} flawed"
    told = DESK.for_a_person(row.about, bench.world)
    assert re.fullmatch(rf"({player.name}( [A-Z]{{2}})?) has no flaw, knowing \1 has a flaw", told)
