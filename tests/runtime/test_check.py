"""`arena check` catches a model that can't play, and what would stop a run, before the run is paid for."""

import re
import tomllib
from pathlib import Path

import pytest

import arena as api
from arena.agents.models.model_facts import facts_of
from tests.commands import arena_here, model_keys, query, run_here, write_games, write_tournament
from tests.model_server import Answer, Call, Fault, ModelServer, call

ROOT = Path(__file__).parents[2]


def check(tmp_path, model, keys=""):
    with ModelServer(model) as server:
        return arena_here("check", write_tournament(tmp_path, {"m": model_keys(server, keys)})), server


def test_a_model_that_only_writes_prose_fails_and_is_told_what_to_try(tmp_path):
    result, _ = check(tmp_path, lambda seen: "I would advance.")
    assert result.returncode == 1
    for phrase in ("no usable call", "I would advance.", 'tool_protocol = "text"', "--tool-call-parser"):
        assert phrase in result.stdout


def test_a_model_that_only_calls_tools_that_do_not_exist_fails(tmp_path):
    assert check(tmp_path, lambda seen: call("score_goals"))[0].returncode == 1


def test_a_model_that_is_cut_off_is_told_of_max_tokens(tmp_path):
    result, _ = check(tmp_path, lambda seen: Answer(thinking="Well", cut_off=True))
    assert (result.returncode, "raise max_tokens" in result.stdout) == (1, True)


def test_a_later_step_that_is_rejected_fails_even_if_the_first_would_end_the_stop(tmp_path):
    result, _ = check(tmp_path, lambda seen: Fault(400, "No role tool.") if seen.step else call("advance"))
    assert result.returncode == 1
    assert re.search("rejected a later step.*No role tool", result.stdout)


def test_a_small_game_is_held_open_for_a_second_step_too(tmp_path):
    with ModelServer(lambda seen: call("choose", action="defect")) as server:
        entrants = {"m": model_keys(server), "dice": 'agent = "random"'}
        result = arena_here("check", write_games(tmp_path, ["m3/prisoners-dilemma"], entrants))
    # The three later stops are for the estimate, and are not held open.
    assert (result.returncode, [seen.step for seen in server.requests]) == (0, [0, 1, 0, 0, 0])


def test_a_dear_model_is_tried_for_two_steps_only(tmp_path):
    endless = Answer(calls=[Call("get_squad")], usage=(5_000, 0, 600))
    result, server = check(tmp_path, lambda seen: endless, "price = { input = 0, output = 1000 }")
    assert (result.returncode, len(server.requests)) == (0, 2)


@pytest.mark.parametrize(
    ("model", "top", "warning"),
    [
        ("openai/gpt-5-mini", "", "deprecated on"),
        ("openai/gpt-5.4", "budget_usd = 1", "too small for the reservations in flight.*pause at once"),
        ("openai/gpt-5.4", "budget_usd = 10\nseeds = 16", "too small for the reservations in flight.*queue"),
    ],
)
def test_it_warns_of_what_would_stop_a_run(tmp_path, model, top, warning):
    result = arena_here(
        "check", write_tournament(tmp_path, {"m": f'model = "{model}"'}, top=top), "--offline"
    )
    assert result.returncode == 0
    assert re.search(warning, result.stderr)


def test_no_example_names_a_deprecated_model():
    patterns = ("*.md", "docs/**/*.md", "examples/*.toml", "examples/*.py", "arena/**/presets/*.toml")
    files = {path for pattern in patterns for path in ROOT.glob(pattern)}
    files |= set((ROOT / "tournaments/config/presets").glob("*.toml"))
    named = {name for path in files for name in re.findall(r"\b[a-z_]+/[\w./:-]*\w", path.read_text())}
    models = {name: facts for name in named if (facts := facts_of(name))}
    assert len(models) > 3
    assert [name for name, facts in models.items() if facts.get("deprecation_date")] == []


def test_the_readmes_example_finishes_inside_its_budget_with_a_wordy_model(tmp_path, monkeypatch):
    text = re.search(r"```toml\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    file, table = tmp_path / "cup.toml", tomllib.loads(text)
    file.write_text(text)
    found = api.check(file, offline=True)
    assert (found["cost_usd_high"] + found["reservation_usd"]).sum() < table["budget_usd"]
    assert found.attrs["warnings"] == []

    steps = ["get_squad", "get_transfer_market", "get_inbox", "get_squad", "advance"]

    def manager(seen):
        # A later round of a transfer window goes on in the same conversation.
        return Answer(calls=[Call(steps[seen.step % len(steps)])], usage=(len(seen.raw) // 3, 0, 1_000))

    with ModelServer(manager, keep_requests=False) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
        monkeypatch.setenv("OPENAI_API_KEY", "for-the-loopback-server")
        assert run_here(file, tmp_path / "run").returncode == 0
    assert 1 < query(tmp_path / "run", "SELECT sum(cost_usd) FROM model_calls")[0][0] < table["budget_usd"]
