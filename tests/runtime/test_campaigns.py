"""Money and housekeeping over a long run: budgets, check, status, withdraw, the reply cache and gauntlets."""

import asyncio
import json

import pytest

import arena as api
from tests.commands import arena_here, finished_run, hashes, model_keys, query, run_here, write_tournament
from tests.model_server import Answer, Call, Fault, ModelServer

# A reply of ten tokens costs a cent, and so does the worst case.
PRICED = "price = { input = 0, output = 1000 }\nmax_tokens = 10"
ANCHOR = {"steady": 'agent = "heuristic"'}


def advancing(seen):
    return Answer(calls=[Call("advance")], usage=(100, 0, 10))


def spent(run):
    return dict(query(run, "SELECT entrant, round(sum(cost_usd), 6) FROM model_calls GROUP BY entrant"))


def progress(status):
    return {key: status.attrs[key] for key in ("playing", "matches", "standings")}


def test_concurrent_requests_cannot_overshoot_a_budget(tmp_path):
    six_are_out = asyncio.Event()

    async def crowded(seen):
        if server.request_count == 6:
            six_are_out.set()
        await six_are_out.wait()
        return advancing(seen)

    with ModelServer(crowded) as server:
        entrants = dict.fromkeys("abcdef", model_keys(server, PRICED))
        file = write_tournament(tmp_path, entrants, top="seeds = 3\nbudget_usd = 0.255")
        assert run_here(file, tmp_path / "run").returncode == 3
    assert server.most_in_flight > 5
    assert len(server.requests) == 25
    assert sum(spent(tmp_path / "run").values()) == pytest.approx(0.25)


def test_an_entrant_s_budget_pauses_only_its_own_matches(tmp_path):
    run = tmp_path / "run"
    with ModelServer(advancing) as server:
        entrants = {
            "poor": model_keys(server, f"{PRICED}\nbudget_usd = 0.055"),
            "rich": model_keys(server, PRICED),
        }
        file = write_tournament(tmp_path, entrants, top='seeds = 2\nformat = "solo"')
        with pytest.raises(api.RunIncomplete) as incomplete:
            api.run(file, run, backend="local")
    assert list(incomplete.value.paused) == ["poor"]
    assert spent(run)["poor"] == 0.05

    table = api.status(run)
    assert progress(table) == {"playing": False, "matches": {"finished": 2, "paused": 2}, "standings": []}
    assert table.set_index("entrant").requests.to_dict() == {"poor": 5, "rich": len(server.requests) - 5}
    page = arena_here("status", run).stdout
    assert "cup: stopped" in page
    assert "poor: paused" in page
    assert f"Spent: ${len(server.requests) / 100:.2f}" in page


def test_status_shows_a_live_run_and_the_latest_traceback(tmp_path):
    run, pages = tmp_path / "run", []

    def watching(seen):
        if server.request_count == 5:
            pages.append(progress(api.status(run)))
        return advancing(seen)

    broken = "class Broken(Agent):\n    async def play(self, turn): raise KeyError(turn.stop)"
    with ModelServer(watching) as server:
        entrants = {"model": model_keys(server), "broken": 'agent = "agents.py:Broken"'}
        file = write_tournament(tmp_path, entrants, top="seeds = 2\nconcurrent_matches = 1", agents=broken)
        assert run_here(file, run).returncode == 0
    assert pages == [{"playing": True, "matches": {"playing": 1, "not begun": 1}, "standings": []}]
    page = arena_here("status", run).stdout
    assert "cup: finished, 100% played" in page
    assert "broken: lost stop (error)" in page
    assert "raise KeyError(turn.stop)" in page


def test_check_plays_a_bounded_stop_with_each_model_and_stores_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    broken = "class Broken(Agent):\n    async def play(self, turn): 1 / 0"
    chatty = Answer(calls=[Call("get_squad")])
    with ModelServer(lambda seen: chatty) as good, ModelServer(lambda seen: Fault(401, "Bad key")) as bad:
        entrants = {
            "good": model_keys(good, PRICED),
            "bad": model_keys(bad),
            "broken": 'agent = "agents.py:Broken"',
        }
        file = write_tournament(tmp_path, entrants | ANCHOR, top="seeds = 12", agents=broken)
        result = arena_here("check", file)
        assert arena_here("check", file, "--offline").returncode == 0
    assert (result.returncode, len(bad.requests)) == (1, 1)
    # Six steps of the first stop, all of a later one, and as many of the next as the dollar covers.
    assert [seen.step for seen in good.requests] == [*range(6), *range(40), *range(4)]
    assert len(good.requests[0].tools) == 26
    for phrase in (
        "Matches: 12.",
        "and 2 more",
        "called get_squad",
        "The trial ended early: it had cost $1.",
        "Bad key",
        "ZeroDivisionError",
        "no known price",
    ):
        assert phrase in result.stdout
    assert not (tmp_path / "runs").exists()


def test_the_estimate_brackets_what_an_ordinary_manager_spends(tmp_path):
    def manager(seen):
        steps = [
            Call("get_squad"),
            Call("get_transfer_market"),
            Call("set_tactics", {"style": "direct"}),
            Call("advance"),
        ]
        return Answer(calls=[steps[seen.step]])

    with ModelServer(manager) as server:
        keys = model_keys(server, "price = { input = 1, output = 4, cached_input = 0.1 }")
        file = write_tournament(tmp_path, {"model": keys}, top="seeds = 2")
        (guess,) = api.check(file, offline=True).itertuples()
        assert server.requests == []
        finished_run(file, tmp_path / "run")
    assert guess.seats == 2
    assert guess.cost_usd_low < spent(tmp_path / "run")["model"] < guess.cost_usd_high
    assert guess.requests_low / 2 < len(server.requests) < guess.requests_high


def test_a_withdrawn_model_s_seats_go_to_the_house_and_its_later_seasons_are_unrated(tmp_path, monkeypatch):
    run = tmp_path / "run"
    monkeypatch.setenv("OLD_KEY", "sk-old")

    def retiring(seen):
        return Fault(404, "This model is retired.") if "season: 2" in seen.briefing else advancing(seen)

    with ModelServer(retiring) as server:
        entrants = {"old": model_keys(server, 'api_key_env = "OLD_KEY"')} | ANCHOR
        file = write_tournament(tmp_path, entrants, top="seeds = 2\nconcurrent_matches = 1", seasons=3)
        assert run_here(file, run).returncode == 3
        assert "Did you mean 'old'?" in arena_here("withdraw", run, "olde").stderr
        assert arena_here("withdraw", run, "steady").returncode == 2
        assert arena_here("withdraw", run, "old").returncode == 0
        monkeypatch.delenv("OLD_KEY")
        asked = len(server.requests)
        result = run_here(file, run)
    assert (result.returncode, len(server.requests)) == (0, asked)
    assert "No rating for 'old': a withdrawn seat has no final score" in result.stderr
    result = arena_here("rate", run, "--basis", "seasons")
    assert "withdrawn" in result.stdout
    handovers = query(run, "SELECT data FROM events WHERE kind = 'withdrawal' ORDER BY match")
    assert [json.loads(data)["seasons_rated"] for (data,) in handovers] == [1, 0]
    assert query(run, "SELECT DISTINCT status FROM seats WHERE entrant = 'old'") == [("withdrawn",)]
    assert "on 1 comparison" in result.stdout
    assert arena_here("verify", run).returncode == 0
    assert "the house plays its seat" in arena_here("show", run, "football-s1", "--seat", "old").stdout


def test_a_match_resumes_again_after_a_withdrawal(tmp_path):
    def play(folder, budgets):
        with ModelServer(advancing) as server:
            for budget in budgets:
                entrants = {
                    "old": model_keys(server, f"{PRICED}\nbudget_usd = 0.035"),
                    "new": model_keys(server, f"{PRICED}\nbudget_usd = {budget}"),
                }
                result = run_here(write_tournament(folder, entrants), folder / "run")
                api.withdraw(folder / "run", "old")
        assert result.returncode == 0
        return hashes(folder / "run")

    assert play(tmp_path / "twice", [9, 0.085, 9]) == play(tmp_path / "once", [9, 9])


def test_the_reply_cache_is_keyed_by_model_request_and_repeat(tmp_path):
    def play(out, top="", keys=""):
        before = len(server.requests)
        entrants = {"model": model_keys(server, f"{PRICED}\n{keys}")}
        file = write_tournament(tmp_path, entrants, top=f'seeds = 1\nreply_cache = "cache/replies.db"\n{top}')
        assert run_here(file, tmp_path / out).returncode == 0
        return len(server.requests) - before

    with ModelServer(advancing) as server:
        paid = play("first")
        assert paid > 10
        assert play("again", "budget_usd = 0") == 0
        assert play("repeated", "repeats = 2") == paid
        assert play("warmer", keys="temperature = 1.5") == paid
    assert hashes(tmp_path / "again") == hashes(tmp_path / "first")
    assert query(tmp_path / "again", "SELECT sum(from_cache), sum(cost_usd) FROM model_calls") == [(paid, 0)]
    assert len(api.export(tmp_path / "again", "transcripts")) == paid


def test_a_file_that_is_no_cache_is_left_alone(tmp_path):
    file = write_tournament(tmp_path, ANCHOR, top='reply_cache = "cup.toml"')
    before = file.read_text()
    result = run_here(file, tmp_path / "run")
    assert (result.returncode, file.read_text()) == (2, before)
    assert "reply_cache" in result.stderr


def test_a_gauntlet_adds_only_the_challenger_s_worlds_to_a_table(tmp_path):
    run, field = tmp_path / "run", {f"e{index}": 'agent = "idle"' for index in range(17)}
    assert run_here(write_tournament(tmp_path, field, top="seeds = 2"), run).returncode == 0
    published = hashes(run)
    top = 'seeds = 2\nformat = "gauntlet"\nchallengers = ["steady"]'
    assert run_here(write_tournament(tmp_path, field | ANCHOR, top=top), run).returncode == 0
    assert set(published) < set(hashes(run))
    assert query(run, "SELECT count(*) FROM matches") == [(6,)]
    assert query(run, "SELECT match FROM seats WHERE entrant = 'steady'") == [(5,), (6,)]
    assert len(api.rate(run)) == 18


def test_a_newcomer_joins_a_solo_table_without_anyone_playing_again(tmp_path):
    run, top = tmp_path / "run", 'seeds = 2\nformat = "solo"'
    with ModelServer(advancing) as server:
        field = {"model": model_keys(server)}
        finished_run(write_tournament(tmp_path, field, top=top), run)
        asked = len(server.requests)
        assert run_here(write_tournament(tmp_path, field | ANCHOR, top=top), run).returncode == 0
    assert len(server.requests) == asked
    assert sorted(api.rate(run).entrant) == ["model", "steady"]


@pytest.mark.parametrize(
    ("top", "phrase"),
    [
        ('format = "gauntlet"', "go together"),
        ('challengers = ["steady"]', "go together"),
        ('format = "gauntlet"\nchallengers = ["stedy"]', "Did you mean 'steady'?"),
    ],
)
def test_a_bad_gauntlet(tmp_path, top, phrase):
    result = run_here(write_tournament(tmp_path, ANCHOR, top=top), tmp_path / "run")
    assert result.returncode == 2
    assert phrase in result.stderr
