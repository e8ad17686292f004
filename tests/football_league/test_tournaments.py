"""Everything that one does with a tournament, done on the league with a model that deals over HTTP."""

import json
import re
from copy import deepcopy
from threading import Event

import pytest

import arena as api
from arena.agents.memory.notebook import MODES
from arena.engine import BadInput
from arena.engine.football.names import CLUB_NAMES
from arena.training import ChatEnv, parallel_env
from tests.commands import arena_here, finished_run, hashes, model_keys, query, run_here, write_games
from tests.model_server import Answer, Call, Fault, ModelServer
from tests.survival.processes import ENTRANT, LONG_TEST_SECONDS, kill, ray_folder, start_run

GAME, MATCH = "football-league", "football-league-s1"
OPTIONS = {"seasons": 2}
# Those that seed 1 gives to the two models.
SEATS = [7, 15]
PRICE = "price = { input = 1, output = 2 }"


def moves(text, tools=()):
    """Return the calls that answer a briefing. It borrows from the other models, and never repays."""
    club = re.search(r"^club: (.*)", text, re.MULTILINE)[1]
    calls = []
    if "Round 1 of" in text and "\nseason: 1\n" in text:
        rivals = [CLUB_NAMES[seat] for seat in SEATS if CLUB_NAMES[seat] != club]
        calls += [Call("propose_deal", {"club": name, "ask": 70, "we_pledge": ["pay 77"]}) for name in rivals]
        calls += [Call("append_note", {"text": "I owe 77."})] if "append_note" in tools else []
    for deal in re.findall(r'^deal_id (\d+) .*"pay 77 ', text, re.MULTILINE):
        calls.append(Call("answer_deal", {"deal_id": int(deal), "action": "accept"}))
    for pledge in re.findall(r"^(\d+)\|you\|.*\|keep$", text, re.MULTILINE):
        calls.append(Call("settle_pledge", {"pledge_id": int(pledge), "action": "break"}))
    return calls


def latest(seen):
    return seen.body["messages"][-1]["content"]


def dealer(seen):
    """Take two steps at each stop: first the dealings or a look at the table, and then `advance`."""
    if not re.search(r"^to_do: ", latest(seen), re.MULTILINE):
        return Answer(calls=[Call("advance")], thinking="Enough.")
    return Answer(calls=moves(latest(seen), seen.tools) or [Call("get_league_table")], thinking="A deal.")


def cup(folder, server, keys="", top="seeds = 1", names=("ann", "bob")):
    entrants = dict.fromkeys(names, model_keys(server, f"{PRICE}\n{keys}"))
    entrants |= {"diplomat": 'agent = "diplomat"'}
    return write_games(folder, [GAME], entrants, f"{top}\noptions.{GAME}.seasons = {OPTIONS['seasons']}")


def asked(run, first_stop=1):
    requests = "SELECT stop, seat, request FROM model_calls WHERE stop >= ? ORDER BY stop, seat, id"
    return query(run, requests, first_stop)


def first_talks(run):
    return query(run, "SELECT min(stop) FROM turns WHERE label LIKE '%talks'")[0][0]


def verifies(run):
    return arena_here("verify", run).returncode == 0


@pytest.fixture(scope="module")
def server():
    with ModelServer(dealer) as running:
        yield running


@pytest.fixture(scope="module")
def run(tmp_path_factory, server):
    folder = tmp_path_factory.mktemp("league")
    return finished_run(cup(folder, server), folder / "run")


@pytest.fixture
def requests(server, run):
    """Return the list of the requests that this test causes."""
    server.requests.clear()
    return server.requests


def test_models_deal_and_break_pledges_in_one_conversation_a_window(run):
    pledges = api.export(run, "events").query("kind == 'pledge'")["data"]
    broken = {(each["seat"], each["to"]) for each in pledges if each["outcome"] == "broken"}
    assert {(SEATS[0], SEATS[1]), (SEATS[1], SEATS[0])} <= broken
    accepted = query(run, "SELECT DISTINCT tool FROM calls WHERE ok AND reply NOTNULL")
    assert {"propose_deal", "answer_deal", "settle_pledge"} <= {tool for (tool,) in accepted}
    assert query(run, "SELECT DISTINCT ending FROM turns") == [("done",)]
    assert verifies(run)

    transcripts = api.export(run, "transcripts")
    replies = [
        each for messages in transcripts["messages"] for each in messages if each["role"] == "assistant"
    ]
    assert len(replies) == len(asked(run))
    texts = ["\n".join(each["content"] for each in messages[1:]) for messages in transcripts["messages"]]
    windows = [text for text in texts if "to_do: Round" in text]
    assert len(windows) == 2 * 2 * OPTIONS["seasons"]
    assert all("Round 1 of" in text and "Round 2 of" in text for text in windows)
    assert {text.count("\nsquad:\n") for text in windows} == {1}
    assert transcripts["reward"].notna().all()


def test_show_and_the_site_give_a_later_round_as_the_model_read_it(run, tmp_path):
    shown = api.show(run, MATCH, "ann", first_talks(run))
    assert "Round 2 of" in shown
    assert "squad:" not in shown
    api.publish(run, site=tmp_path / "site")
    stops = "".join(path.read_text() for path in (tmp_path / "site/transcripts").rglob("*.js"))
    assert "The conversation goes on from" in stops


@pytest.mark.timeout(LONG_TEST_SECONDS)
def test_on_ray_it_outlives_an_actor_and_the_driver_and_asks_the_same(run, tmp_path):
    # Each is the start of a round's task, with the step at which a request of that round is left hanging.
    waiting, is_held = [("Round 2 of", 2), ("Round 2 of", 3)], Event()

    def hanging(seen):
        if (
            waiting
            and waiting[0][1] == seen.step
            and waiting[0][0] in seen.raw.decode()
            and not is_held.is_set()
        ):
            is_held.set()
            return Fault(hang=True)
        return dealer(seen)

    out = tmp_path / "run"
    with ModelServer(hanging) as server, ray_folder() as logs:
        file, env = cup(tmp_path, server, "replicas = 2"), {"RAY_TMPDIR": logs}
        with start_run(file, out, env=env) as driver:
            driver.wait_for(is_held.is_set, "round 2 opened")
            waiting.pop(0)
            actors = driver.find(ENTRANT)
            kill(*actors)
            is_held.clear()
            driver.wait_for(is_held.is_set, "round 2 was half played")
        waiting.clear()
        with start_run(file, out, env=env) as driver:
            assert driver.finish() == 0, driver.output
    assert (asked(out), hashes(out)) == (asked(run), hashes(run))
    assert query(out, "SELECT count(*) > 0 FROM incidents WHERE kind = 'restart'") == [(1,)]


def test_each_memory_is_shown_once_a_window_unless_it_changes(tmp_path, server, requests):
    run = finished_run(cup(tmp_path, server, f"memory = {list(MODES)}", names=["ann"]), tmp_path / "run")
    assert verifies(run)
    assert query(run, "SELECT DISTINCT ending FROM turns") == [("done",)]
    later = """SELECT DISTINCT memory_mode FROM conversations JOIN seats USING (match, seat)
               WHERE NOT is_fresh AND news LIKE ?"""
    assert {mode for (mode,) in query(run, later, "%")} == set(MODES)
    assert sorted(query(run, later, "%Your notes:%")) == [("archive",), ("notebook",)]
    recalled = "SELECT DISTINCT is_fresh FROM recalls JOIN conversations USING (match, seat, stop)"
    assert query(run, recalled) == [(1,)]
    noted = (
        "SELECT DISTINCT memory_mode FROM turns JOIN seats USING (match, seat) WHERE memory LIKE '%owe 77%'"
    )
    assert {mode for (mode,) in query(run, noted)} == set(MODES) - {"none", "plan"}


def test_a_fork_in_mid_window_asks_the_same_and_with_new_luck_goes_another_way(run, tmp_path):
    stop, same, lucky = first_talks(run), tmp_path / "same", tmp_path / "lucky"
    api.fork(run, MATCH, stop, same, backend="local")
    assert asked(same) == asked(run, stop)
    api.fork(run, MATCH, stop, lucky, reseed=5, backend="local")
    assert asked(lucky)[0] == asked(run, stop)[0]
    assert hashes(lucky)[-1][3] != hashes(same)[-1][3]
    assert verifies(lucky)


def test_a_position_in_mid_window_opens_with_the_whole_briefing(run, tmp_path, server, requests):
    positions = [
        {"name": "talks", "run": str(run), "match": MATCH, "stop": first_talks(run), "seat": "ann"},
        {"name": "later", "seed": 3, "season": 2},
    ]
    entrants = [{"name": "ann", "model": "openai/scripted", "base_url": server.base_url}]
    file = {
        "games": [GAME],
        "format": "solo",
        "seeds": 1,
        "options": {GAME: OPTIONS},
        "concurrent_matches": 1,
    }
    api.run(file | {"positions": positions, "entrants": entrants}, tmp_path / "run", backend="local")
    (opening,) = [seen for seen in requests if not seen.step and "Round 2 of" in seen.briefing]
    assert "\nsquad:\n" in opening.briefing
    assert api.verify(tmp_path / "run")["verified"].tolist() == [True, True]


def test_a_newcomer_enters_a_board(tmp_path, server):
    entrants = {"ann": model_keys(server), "diplomat": 'agent = "diplomat"', "expert": 'agent = "expert"'}
    finished_run(
        write_games(tmp_path, [GAME], entrants, f"seeds = 2\noptions.{GAME}.seasons = 1"), tmp_path / "first"
    )
    board, newcomer = tmp_path / "board.toml", tmp_path / "new.toml"
    board.write_text('title = "League"\nanchor = "diplomat"\n[[runs]]\npath = "first"\ndate = 2026-01-05\n')
    newcomer.write_text(f'[[entrants]]\nname = "cy"\n{model_keys(server)}')
    entered = arena_here("enter", board, newcomer, "--backend", "local")
    assert entered.returncode == 0, entered.stderr
    assert arena_here("publish", board).returncode == 0
    listed = json.loads((tmp_path / "site/data/board.json").read_text())["entrants"]
    assert {"ann", "cy"} <= {each["id"] for each in listed}


def test_an_entrant_is_withdrawn_between_rounds(tmp_path):
    run = tmp_path / "run"
    with ModelServer(lambda seen: Fault(401) if "Round 2 of" in latest(seen) else dealer(seen)) as server:
        file = cup(tmp_path, server, names=["ann"])
        assert run_here(file, run).returncode == 3
        assert arena_here("withdraw", run, "ann").returncode == 0
        finished_run(file, run)
    assert query(run, "SELECT stop FROM turns WHERE ending = 'withdrawn'") == [(first_talks(run),)]
    assert verifies(run)


def test_check_tries_each_model_and_plan_prices_a_match_as_its_pilot_cost(run, tmp_path, server):
    file = cup(tmp_path, server)
    checked = api.check(file)
    assert checked["ok"].tolist() == [True, True]
    ((spent, mean_prompt),) = query(run, "SELECT total(cost_usd), avg(input_tokens) FROM model_calls")
    prompts = checked["input_tokens_low"] / checked["requests_low"]
    assert prompts.tolist() == pytest.approx([mean_prompt] * 2, rel=0.05)
    as_written = api.plan(file, pilot=run, budgets=50).query("as_written")
    assert as_written["cost_usd"].tolist() == pytest.approx([spent])


def test_chat_env_scores_as_the_tournament_did_and_copies_in_mid_window(run):
    env = ChatEnv(GAME, OPTIONS, seats=SEATS)
    env.reset(position={"run": run, "match": MATCH, "stop": 1})
    paid = dict.fromkeys(SEATS, 0.0)
    copies = 0
    while not env.done:
        text = env.messages[-1]["content"]
        if "Round 2 of" in text:
            assert not env.new_stop
            assert deepcopy(env).messages == env.messages
            copies += 1
        calls = moves(text) if "to_do: " in text else []
        written = [
            {"function": {"name": each.name, "arguments": each.arguments}}
            for each in [*calls, Call("advance")]
        ]
        for seat, reward in env.step({"role": "assistant", "tool_calls": written}).items():
            paid[seat] += reward
    assert copies == 2 * 2 * OPTIONS["seasons"]
    assert paid == dict(query(run, "SELECT seat, score FROM seats WHERE kind = 'hosted'"))


def test_agents_of_the_pettingzoo_environment_deal_across_rounds():
    env = parallel_env(GAME, OPTIONS, seats=SEATS)
    observations, infos = env.reset(seed=1)
    results = []
    while env.agents:
        actions = {}
        for agent, text in observations.items():
            if infos[agent]["acting"]:
                assert infos[agent]["new_stop"] != bool(re.search("to_do: Round [23]", text))
                calls = [*moves(text), Call("advance")]
                actions[agent] = "\n".join(
                    json.dumps({"tool": c.name, "arguments": c.arguments}) for c in calls
                )
        observations, _, _, _, infos = env.step(actions)
        results += [info["results"] for info in infos.values()]
    assert any("Accepted deal" in text for text in results)


def test_spartan_says_that_it_takes_only_small_games(tmp_path, server):
    study = tmp_path / "study.toml"
    study.write_text(f'design = "rounds"\ngames = ["{GAME}"]\n[learner]\n{model_keys(server)}')
    with pytest.raises(BadInput, match="Name small games"):
        api.spartan(study, tmp_path / "out", backend="local")
