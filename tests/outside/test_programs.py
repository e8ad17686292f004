"""An entrant that gives a `command`: what it is told, how its stops end, and what it keeps."""

import json
import shutil
import signal
import subprocess
import time
import uuid

import psutil
import pytest

import arena
from tests.commands import ARENA, arena_here, finished_run, model_keys, query, run_here, write_games
from tests.model_server import Answer, ModelServer
from tests.outside.entrants import THREE_STOPS, flags, outputs, processes_with, write_program
from tests.outside.sandbox import needs_sandbox

pytestmark = needs_sandbox
PRICE = "price = { input = 1.0, output = 1.0 }\n"


def endings(run):
    return [ending for (ending,) in query(run, "SELECT ending FROM turns ORDER BY match, stop")]


def tools_called(run):
    return [tool for (tool,) in query(run, "SELECT tool FROM calls ORDER BY match, stop, step")]


def test_a_program_reads_its_stop_and_acts_through_its_tools(tmp_path):
    code = """
        given = sys.stdin.read()
        print(call("get_rules")["text"] in given, call("get_briefing")["text"] in given)
        print(call("verify_cash")["failed"], call("no_such_tool")["failed"], call("advance")["ended"])
        print(call("close_books")["code"], file=sys.stderr)
    """
    run = finished_run(write_program(tmp_path, code, others={"dice": 'agent = "random"'}), tmp_path / "run")
    assert [sorted(each.splitlines()) for each in outputs(run)] == [
        ["False True True", "True True", "stop_ended"]
    ] * 3
    mine = arena.export(run, "calls").query("entrant == 'mine'")
    assert list(mine["tool"]) == ["verify_cash", "no_such_tool", "advance"] * 3
    assert arena.verify(run)["verified"].all()
    assert "program" in flags(run)["mine"]
    assert not {"unsalted", "unsandboxed"} & flags(run)["mine"]


def test_the_official_mcp_client_needs_only_the_address(tmp_path):
    code = """
        import asyncio, mcp

        async def main():
            async with mcp.Client(os.environ["ARENA_MCP_URL"]) as client:
                print("advance" in [tool.name for tool in (await client.list_tools()).tools])
                await client.call_tool("close_books", {})

        asyncio.run(main())
    """
    run = finished_run(
        write_program(tmp_path, code, top="seeds = 1\noptions.cfo.months = 1"), tmp_path / "run"
    )
    assert (outputs(run), tools_called(run)) == (["True"], ["close_books"])


def test_its_requests_go_through_the_meter_and_its_budget_pauses_it(tmp_path):
    code = """
        print(ask("Well?"), os.environ["OPENAI_API_KEY"] == os.environ["ANTHROPIC_API_KEY"])
        call("advance")
    """
    with ModelServer(lambda seen: Answer("Hold.", usage=(1_000_000, 0, 0))) as server:
        keys = model_keys(server, f"{PRICE}max_tokens = 10\n")
        file = write_program(tmp_path, code, f"{keys}budget_usd = 1.5")
        assert "budget" in (paused := run_here(file, tmp_path / "run")).stderr
        assert (paused.returncode, server.request_count, endings(tmp_path / "run")) == (3, 1, ["done"])
        run = finished_run(write_program(tmp_path, code, f"{keys}budget_usd = 9"), tmp_path / "run")
    assert outputs(run) == ["Hold. True"] * 3
    assert (server.request_count, arena.export(run, "model_calls")["cost_usd"].sum()) == (
        3,
        pytest.approx(3, abs=1e-4),
    )


def test_a_stop_ends_when_the_program_exits_and_is_lost_when_it_fails(tmp_path):
    code = """
        stop = call("get_briefing")["stop"]
        if stop == 2:
            sys.exit("I give up.")
        if stop == 3:
            time.sleep(600)
    """
    run = finished_run(write_program(tmp_path, code, "stop_timeout = 3"), tmp_path / "run")
    assert endings(run) == ["done", "error", "timeout"]
    assert "I give up." in arena_here("show", run, "cfo", "--stop", 2).stdout


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["no-such-program"], "no-such-program can't be started"),
        (["python", "-c", "import nothing"], "nothing"),
    ],
)
def test_a_program_that_cannot_start_pauses_its_entrant_and_loses_nothing(tmp_path, command, cause):
    file = write_games(tmp_path, ["cfo"], {"mine": f"command = {json.dumps(command)}"}, THREE_STOPS)
    result = run_here(file, tmp_path / "run")
    assert (result.returncode, endings(tmp_path / "run")) == (3, [])
    assert cause in result.stderr
    assert endings(finished_run(write_program(tmp_path, 'call("advance")'), tmp_path / "run")) == ["done"] * 3


COUNTER = """
    from pathlib import Path

    Path("notes").mkdir(exist_ok=True)
    with open("notes/count", "a") as count:
        count.write("x")
    print(Path("notes/count").read_text())
    ask("Well?")
    call("advance")
"""


def test_its_folder_lasts_for_the_match_and_a_stop_that_is_begun_again_finds_it_as_it_was(tmp_path):
    top = "seeds = 2\nconcurrent_matches = 1\noptions.cfo.months = 3\n"
    with ModelServer(lambda seen: Answer("Hold.", usage=(1_000_000, 0, 0))) as server:
        keys = model_keys(server, f"{PRICE}max_tokens = 10\n")
        assert (
            run_here(
                write_program(tmp_path, COUNTER, f"{keys}budget_usd = 1.5", top), tmp_path / "run"
            ).returncode
            == 3
        )
        run = finished_run(write_program(tmp_path, COUNTER, keys, top), tmp_path / "run")
    assert outputs(run) == ["x", "xx", "xxx"] * 2


def test_a_folder_or_an_output_past_its_limit_is_cut_back(tmp_path):
    code = """
        if call("get_briefing")["stop"] == 1:
            open("large", "wb").write(bytes(6_000_000))
        print("first", os.path.exists("large"), "x" * 500_000, "last")
        call("advance")
    """
    run = finished_run(write_program(tmp_path, code), tmp_path / "run")
    assert endings(run) == ["error", "done", "done"]
    second = outputs(run)[1]
    assert (second[:11], second[-4:]) == ("first False", "last")
    assert len(second) <= 64_000


def test_a_persistent_program_is_one_process_for_the_match(tmp_path):
    code = """
        for stops in range(1, 99):
            print(stops, call("get_briefing")["stop"], flush=True)
            time.sleep(0.1)
            call("advance")
    """
    run = finished_run(write_program(tmp_path, code, "persistent = true"), tmp_path / "run")
    assert outputs(run) == ["1 1", "2 2", "3 3"]


LEAVES_CHILDREN = """
    import subprocess

    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", MARK], start_new_session=True)
    call("verify_cash")
"""


@pytest.mark.parametrize("keys", ["", "sandbox = false", "persistent = true"])
def test_no_process_outlives_the_run(tmp_path, keys):
    mark = uuid.uuid4().hex
    code = LEAVES_CHILDREN.replace("MARK", repr(mark)) + '    call("advance")\n    call("get_briefing")'
    finished_run(write_program(tmp_path, code, keys, "seeds = 1\noptions.cfo.months = 1"), tmp_path / "run")
    assert processes_with(mark) == []


@pytest.mark.parametrize("keys", ["", "sandbox = false"])
def test_no_process_outlives_a_run_that_is_killed(tmp_path, keys):
    mark = uuid.uuid4().hex
    file = write_program(tmp_path, LEAVES_CHILDREN.replace("MARK", repr(mark)) + "    time.sleep(600)", keys)
    with subprocess.Popen([ARENA, "run", file, "--out", tmp_path / "run", "--backend", "local"]) as driver:
        while not processes_with(mark):
            assert driver.poll() is None
            time.sleep(0.05)
        driver.send_signal(signal.SIGKILL)
    while processes_with(mark):
        time.sleep(0.05)
    assert endings(tmp_path / "run") == []


def test_no_process_outlives_a_run_on_ray_that_is_interrupted(tmp_path):
    mark = uuid.uuid4().hex
    code = LEAVES_CHILDREN.replace("MARK", repr(mark)) + "    time.sleep(600)"
    file = write_program(tmp_path, code, "sandbox = false")
    with subprocess.Popen([ARENA, "run", file, "--out", tmp_path / "run"]) as driver:
        while not processes_with(mark):
            assert driver.poll() is None
            time.sleep(0.05)
        driver.send_signal(signal.SIGINT)
    assert psutil.wait_procs(processes_with(mark), timeout=30)[1] == []


def test_the_files_that_it_names_and_imports_are_part_of_its_identity(tmp_path):
    code = 'print(open("prompts/style.txt").read()); call("advance")'
    file = write_program(tmp_path, code, 'files = ["prompts"]')
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts/style.txt").write_text("Be brief.")
    run = finished_run(file, tmp_path / "run")
    assert outputs(run) == ["Be brief."] * 3
    for name in ("agent.py", "seat.py", "prompts/style.txt"):
        before = (tmp_path / name).read_text()
        (tmp_path / name).write_text(f"{before}\n# More.")
        refused = run_here(file, run)
        assert (refused.returncode, "one of its files has changed" in refused.stderr) == (2, True)
        (tmp_path / name).write_text(before)
    shutil.move(tmp_path / "prompts", tmp_path / "elsewhere")
    assert "there is no 'prompts'" in run_here(file, run).stderr


def test_a_site_shows_neither_its_output_nor_its_arguments(tmp_path):
    file = write_program(
        tmp_path, 'print("printed-secret"); call("advance")', others={"dice": 'agent = "random"'}
    )
    file.write_text(file.read_text().replace('"agent.py"', '"agent.py", "--token=given-secret"'))
    arena.publish(finished_run(file, tmp_path / "run"), site=tmp_path / "site")
    published = b"".join(path.read_bytes() for path in (tmp_path / "site").rglob("*") if path.is_file())
    assert b"(a program)" in published
    assert b"printed-secret" not in published
    assert b"given-secret" not in published


def test_a_check_tries_a_program_and_measures_its_cost(tmp_path):
    with ModelServer(lambda seen: Answer("Hold.", usage=(1000, 0, 10))) as server:
        keys = model_keys(server, PRICE)
        file = write_program(
            tmp_path, 'ask("Well?"); call("advance")', keys, "seeds = 3\noptions.cfo.months = 6"
        )
        (row,) = arena.check(file).itertuples()
    assert row.ok
    assert row.cost_usd_low <= 18 * 1010 / 1e6 <= row.cost_usd_high
    (row,) = arena.check(write_program(tmp_path, "import nothing")).itertuples()
    assert not row.ok
    assert "No module named 'nothing'" in row.trial


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('command = "node agent.mjs"', "is a list of words"),
        ("command = []", "command"),
        ('command = ["x"]\nagent = "random"', "only one of"),
        ('command = ["x"]\nurl = "http://127.0.0.1:1"', "only one of"),
        ('agent = "random"\nsandbox = false', "`sandbox` is for a program"),
        ('command = ["x"]\nparams.x = 1', "takes no `params`"),
        ('command = ["x"]\nfiles = ["../x"]', "inside the tournament's folder"),
        ('command = ["x"]\nmounts = ["nothing"]', "mounts: there is no"),
        ('url = "ftp://127.0.0.1"', "must begin with"),
        ('url = "https://user:secret@127.0.0.1"', "holds a secret"),
        ('url = "https://agent.invalid"', "can't reach its seat on loopback"),
        ('agent = "human"\nmodel = "openai/x"', "a person takes no `model`"),
        ('agent = "human"\nlisten = "a/b"', "listen is an address"),
    ],
)
def test_a_bad_entrant_is_refused_with_the_cause(tmp_path, keys, cause):
    result = run_here(write_games(tmp_path, ["cfo"], {"mine": keys}, THREE_STOPS), tmp_path / "run")
    assert result.returncode == 2
    assert cause in result.stderr
