"""The ready entrants as npm installs them, each in the sandbox and against a double of its provider."""

import shutil
import subprocess

import pytest

import arena
from tests.commands import finished_run, model_keys, query, write_games
from tests.model_server import ModelServer
from tests.outside.ready import EXAMPLES, call_offered, counted, installed, ledger, manager, needs_npm
from tests.outside.sandbox import needs_sandbox

pytestmark = [needs_sandbox, needs_npm]
CLIS = ["codex", "claude-code"]


@pytest.fixture(scope="module")
def example(request, tmp_path_factory):
    with installed(request.param, tmp_path_factory.mktemp("ready") / request.param) as folder:
        yield folder


@pytest.mark.parametrize("example", [*CLIS, "typescript"], indirect=True)
def test_an_example_plays_its_cup_through_the_seats_tools_and_the_meter(example, tmp_path, monkeypatch):
    with ModelServer(manager) as server:
        for provider, address in (("OPENAI", server.base_url), ("ANTHROPIC", server.origin)):
            monkeypatch.setenv(f"{provider}_BASE_URL", address)
            monkeypatch.setenv(f"{provider}_API_KEY", "for-the-loopback-server")
        run = finished_run(example / "cup.toml", tmp_path / "run")
    endings = [ending for (ending,) in query(run, "SELECT ending FROM turns")]
    calls = arena.export(run, "calls").query("entrant == @example.name")
    assert set(endings) == {"done"}
    assert list(calls["tool"]) == ["get_squad", "advance"] * len(endings)
    assert calls["ok"].all()
    assert ledger(run, example.name) == counted(server.requests)
    assert server.request_count == 2 * len(endings)
    (briefing,) = query(run, "SELECT briefing FROM turns WHERE stop = 1")[0]
    assert briefing.strip() in server.requests[0].briefing
    assert arena.verify(run)["verified"].all()


@pytest.mark.parametrize("example", CLIS, indirect=True)
def test_a_cli_takes_a_model_that_it_does_not_know_and_its_shell_keeps_files(example, tmp_path):
    tool, argument = {"codex": ("exec_command", "cmd"), "claude-code": ("Bash", "command")}[example.name]

    def model(seen):
        if seen.results:
            return call_offered(seen, "advance")
        return call_offered(seen, tool, **{argument: "printf x >> tally; echo tally=$(cat tally)."})

    with ModelServer(model) as server:
        entrants = {"mine": f'command = ["sh", "play.sh"]\n{model_keys(server)}'}
        folder = tmp_path / "cup"
        file = write_games(folder, ["cfo"], entrants, "seeds = 1\noptions.cfo.months = 2")
        run = finished_run(shutil.copy(file, example / "other.toml"), tmp_path / "run")
    first, second = (seen.results[0] for seen in server.requests if seen.results)
    assert ("tally=x." in first, "tally=xx." in second) == (True, True)
    assert query(run, "SELECT tool FROM calls") == [("advance",)] * 2
    assert ledger(run, "mine") == counted(server.requests)


@pytest.mark.parametrize("name", CLIS)
def test_a_clis_wrapper_refuses_to_run_outside_the_sandbox(name, tmp_path):
    # With this PATH, no CLI could start even if the wrapper went on.
    environment = {"HOME": str(tmp_path), "PATH": str(tmp_path)}
    words = ["/bin/sh", EXAMPLES / name / "play.sh"]
    done = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, "only in the sandbox" in done.stderr) == (1, True)
