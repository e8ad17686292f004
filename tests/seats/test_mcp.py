"""`arena mcp`, through the SDK's own client."""

import asyncio
import os
import re
from subprocess import PIPE, Popen

from mcp import Client, StdioServerParameters

import arena as api
from tests.commands import ARENA, arena_here, finished_run, model_keys, query, write_games
from tests.games.speaker import first_legal_move
from tests.model_server import ModelServer, call


def session(play, game, folder, *more):
    async def connected():
        words = ["mcp", game, "--out", str(folder), *map(str, more)]
        async with Client(StdioServerParameters(command=ARENA, args=words, env=dict(os.environ))) as client:

            async def use(tool, /, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.is_error, [part.text for part in result.content]

            return await play(client, use)

    return asyncio.run(connected())


def test_a_client_gets_a_model_s_views_and_budgets_and_resumes_in_mid_stop(tmp_path):
    with ModelServer(lambda seen: call("close_books")) as server:
        top = "seeds = [7]\nsalt = true\noptions.cfo.months = 3"
        finished_run(write_games(tmp_path, ["cfo"], {"model": model_keys(server)}, top), tmp_path / "models")
    seen = server.requests

    async def first(client, use):
        offered = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        given = {tool["function"]["name"]: tool["function"]["parameters"] for tool in seen[0].body["tools"]}
        assert offered.keys() - given.keys() == {"get_rules", "get_briefing"}
        assert all(offered[name] == schema for name, schema in given.items())
        assert (await use("get_rules"))[1][0].startswith(seen[0].system)
        assert await use("get_briefing") == (False, [seen[0].briefing])
        assert (await use("close_books"))[1][-1] == seen[1].briefing
        assert (await use("request_funding", kind="debt", amount="lots"))[0]
        refused, (hint,) = await use("close_book")
        assert (refused, "close_books" in hint) == (True, True)
        await use("append_note", text="Half way.")
        for _ in range(15):
            await use("verify_cash")

    async def second(client, use):
        assert (await use("get_briefing"))[1] == [seen[1].briefing]
        assert [(await use("verify_cash"))[0] for _ in range(6)] == [False] * 5 + [True]
        assert (await use("close_books"))[1][-1].endswith("Your notes:\nHalf way.")
        assert "The match is over (completed)" in (await use("close_books"))[1][-1]
        assert await use("advance") == (True, ["Refused (match_over): The match is over."])

    session(
        first,
        "cfo",
        tmp_path / "run",
        "--seed",
        7,
        "--option",
        "months=3",
        "--salt-from",
        tmp_path / "models",
    )
    session(second, "cfo", tmp_path / "run")
    assert api.verify(tmp_path / "run").verified.tolist() == [True] * 3
    scores = api.export(tmp_path / "run", "results").set_index("entrant")["score"]
    assert round(api.export(tmp_path / "models", "results")["score"][0] - scores["harness"]) == 20 * 5_000
    ratings = api.rate(tmp_path / "run", tmp_path / "models").set_index("entrant")
    assert set(ratings.index) == {"harness", "model", "heuristic", "random"}
    assert "harness" in ratings.loc["harness", "flags"]


def test_a_client_plays_one_seat_of_a_hidden_role_game_and_then_the_next_seed(tmp_path):
    async def play(client, use):
        (briefing,) = (await use("get_briefing"))[1]
        while "The match is over" not in briefing:
            move = first_legal_move(briefing)
            refused, (*_, briefing) = await use(move.name, **move.arguments)
            assert not refused

    for _ in range(2):
        session(play, "social/werewolves", tmp_path, "--name", "mine")
    results = api.export(tmp_path, "results").query("entrant == 'mine'")
    assert results[["seed", "defaulted_stops"]].values.tolist() == [[1, 0], [2, 0]]
    assert api.verify(tmp_path).verified.all()
    assert arena_here("publish", tmp_path, "--site", tmp_path.with_name("guest-site")).returncode == 0
    assert "mine" in arena_here("status", tmp_path).stdout


def test_a_client_deals_through_a_window_and_is_briefed_in_full_when_it_reconnects(tmp_path):
    def field(briefing, name):
        return re.search(rf"^{name}: (.*)", briefing, re.MULTILINE)[1]

    async def first(client, use):
        round_1 = (await use("advance"))[1][-1]
        rival = next(club for club in ("Ashford", "Dunmere") if club != field(round_1, "club"))
        assert not (await use("propose_deal", club=rival, we_pledge=["pay 1000"]))[0]
        round_2 = (await use("advance"))[1][-1]
        assert field(round_2, "to_do").startswith("Round 2 of 3")
        assert "\nsquad:" not in round_2
        return round_1, round_2, rival

    async def second(client, use):
        (whole,) = (await use("get_briefing"))[1]
        assert set(round_2.splitlines()) < set(whole.splitlines())
        assert field(whole, "system") == field(round_1, "system")
        assert re.search(r"\nsquad:\n.*\ntable:\n[^\n]*\|system\n", whole, re.DOTALL)
        assert f"to {rival}: you pledge" in field(whole, "recent_actions")
        round_3 = (await use("advance"))[1][-1]
        assert field(round_3, "to_do").startswith("Round 3 of 3")
        assert field((await use("advance"))[1][-1], "date") != field(round_3, "date")

    round_1, round_2, rival = session(first, "football-league", tmp_path, "--option", "seasons=2")
    session(second, "football-league", tmp_path)


def test_calls_batched_behind_the_end_of_a_stop_are_dropped(tmp_path):
    async def play(client, use):
        batch = await asyncio.gather(
            use("verify_cash"), use("advance"), use("close_books"), use("verify_cash")
        )
        assert [refused for refused, _ in batch] == [False, False, True, True]
        assert "so it was dropped" in batch[2][1][0]
        assert (await use("close_books"))[1][-1].startswith("month: 3")

    session(play, "cfo", tmp_path)
    calls = api.export(tmp_path, "calls").query("entrant == 'harness'")
    assert calls[["stop", "tool"]].values.tolist() == [[1, "verify_cash"], [1, "advance"], [2, "close_books"]]


def test_a_client_is_guided_in_few_words_and_loses_a_stop_to_a_loop_of_calls(tmp_path):
    async def play(client, use):
        tools = (await client.list_tools()).tools
        # Claude Code drops the rest of each.
        assert max(len(text) for text in (client.instructions, *(tool.description for tool in tools))) < 2048
        assert ("get_rules" in client.instructions, "send no call behind it" in client.instructions) == (
            True,
            True,
        )
        read_only = {tool.name for tool in tools if tool.annotations.read_only_hint}
        assert {"get_rules", "get_briefing", "get_squad"} <= read_only
        assert read_only.isdisjoint({"advance", "set_tactics", "append_note"})
        for _ in range(200):
            await use("append_note", text="")
        refused, (why, briefing) = await use("append_note", text="")
        assert (refused, "More than 200" in why, "season: 1" in briefing) == (True, True, True)

    session(play, "football", tmp_path, "--option", "seasons=1")
    assert query(tmp_path, "SELECT ending FROM turns") == [("call_limit",)]


def test_the_server_stops_on_a_signal_while_its_client_stays(tmp_path):
    with Popen([ARENA, "mcp", "cfo", "--out", tmp_path], stdin=PIPE, stdout=PIPE, text=True) as server:
        print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=server.stdin, flush=True)
        assert '"id":1' in server.stdout.readline()
        server.terminate()
        assert server.wait() == 3


def test_bad_input_is_refused_before_anything_is_written(tmp_path):
    finished_run(write_games(tmp_path, ["cfo"], {"i": 'agent = "idle"'}), tmp_path / "cup")
    for words, message in (
        (["footbal"], "Did you mean 'football'"),
        (["cfo", "--option", "month=3"], "Did you mean 'months'"),
        (["cfo", "--option", "months"], "KEY=VALUE"),
        (["cfo", "--name", "heuristic"], "is taken"),
        (["cfo", "--seed", "-1"], "seeds"),
        (["cfo", "--out", tmp_path / "cup"], "holds a tournament"),
    ):
        result = arena_here("mcp", "--out", tmp_path / "run", *words)
        assert (result.returncode, message in result.stderr) == (2, True), result.stderr
    assert not (tmp_path / "run").exists()


def test_a_client_s_world_is_salted_unless_it_is_told_otherwise(tmp_path):
    async def finish(client, use):
        await use("advance")

    def is_salted():
        return dict(query(tmp_path, "SELECT DISTINCT seed, seed != deal_seed FROM matches"))

    session(finish, "cfo", tmp_path, "--option", "months=1", "--name", "trusted", "--no-salt")
    session(finish, "cfo", tmp_path)
    assert is_salted() == {1: False, 2: True}
    session(finish, "cfo", tmp_path, "--name", "another")
    assert query(tmp_path, "SELECT count(DISTINCT deal_seed), count(*) FROM matches WHERE seed = 2") == [
        (1, 4)
    ]
    refused = arena_here("mcp", "cfo", "--out", tmp_path, "--seed", 1)
    assert (refused.returncode, "could work its world out" in refused.stderr) == (2, True)
