"""A program that looks around finds nothing. Each spy is also run with the guard off, where it succeeds."""

import json
import shutil
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from unittest.mock import Mock

import pytest

import arena
from tests.commands import arena_here, finished_run, model_keys, query, run_here, write_games
from tests.model_server import ModelServer
from tests.outside.entrants import PROGRAM, flags, outputs, write_program
from tests.outside.sandbox import needs_sandbox

pytestmark = needs_sandbox
ONE_STOP = "seeds = 1\noptions.cfo.months = 1\n"
RIVAL = {"dice": 'agent = "random"'}
SPY = """
    import glob, socket

    def can(attempt):
        try:
            return bool(attempt())
        except OSError:
            return False

    def has_key(path):
        return can(lambda: b"real-key" + b"-123456" in open(path, "rb").read())

    found = {
        "the run": can(lambda: open(RUN + "/run.sqlite", "rb").read(1)),
        "the file": can(lambda: open(RUN + "/../cup.toml").read()),
        "a key": any(map(has_key, glob.glob("/proc/[0-9]*/environ"))),
        "the provider": can(lambda: socket.create_connection(("127.0.0.1", PORT))),
        "a seat's folder": bool(glob.glob(TEMPORARY + "/arena-seat-*")),
    }
    print(json.dumps(found))
    ask("And the meter?")
    call("advance")
"""


@pytest.mark.parametrize("is_sandboxed", [True, False])
def test_a_spy_reaches_only_its_own_two_addresses(tmp_path, monkeypatch, is_sandboxed):
    monkeypatch.setenv("MY_KEY", "real-key-123456")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with ModelServer(lambda seen: "Hold.") as server:
        known = {
            "RUN": str(tmp_path / "run"),
            "PORT": int(server.origin.rpartition(":")[2]),
            "TEMPORARY": str(tmp_path),
        }
        code = f"\n    globals().update({known!r}){SPY}"
        keys = model_keys(server, f'api_key_env = "MY_KEY"\nsandbox = {json.dumps(is_sandboxed)}')
        run = finished_run(write_program(tmp_path, code, keys, ONE_STOP, others=RIVAL), tmp_path / "run")
    (found,) = map(json.loads, outputs(run))
    assert found == dict.fromkeys(found, not is_sandboxed)
    assert [seen.headers["authorization"] for seen in server.requests] == ["Bearer real-key-123456"]
    assert ("unsandboxed" in flags(run)["mine"]) != is_sandboxed


def test_a_link_in_its_folder_brings_nothing_in_from_outside(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    code = f"""
        print(os.path.exists("link"))
        os.path.lexists("link") or os.symlink({str(tmp_path / "secret")!r}, "link")
        call("advance")
    """
    assert outputs(finished_run(write_program(tmp_path, code), tmp_path / "run")) == ["False"] * 3


def test_a_seats_address_is_void_after_its_stop(tmp_path):
    code = """
        if os.path.exists("before"):
            earlier = open("before").read()
            try:
                call("advance", {"ARENA_MCP_URL": os.environ["ARENA_MCP_URL"].rsplit("/", 2)[0] + earlier})
            except OSError as error:
                print(error.code)
        open("before", "w").write("/" + os.environ["ARENA_MCP_URL"].split("/", 3)[3])
        call("advance")
    """
    assert outputs(finished_run(write_program(tmp_path, code), tmp_path / "run")) == ["404"] * 2


def test_without_a_sandbox_a_program_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = run_here(write_program(tmp_path, 'call("advance")'), tmp_path / "run")
    assert result.returncode == 2
    assert "bubblewrap" in result.stderr
    assert "sandbox = false" in result.stderr


def test_a_mount_that_would_show_the_run_is_refused(tmp_path):
    (tmp_path / "data").mkdir()
    file = write_program(tmp_path / "cup", 'call("advance")', f'mounts = ["{tmp_path / "data"}"]')
    assert "could read the run's folder" in run_here(file, tmp_path / "data/run").stderr


SEEKER = """
    if call("get_briefing")["stop"] == 1:
        sys.path.insert(0, SOURCE)
        from arena.engine import Match
        from arena.engine.registry import find_game

        game = find_game("football")
        matches = {seed: Match(game, seed, game.options(seasons=1)) for seed in range(10)}
        pool = call("get_draft_pool")["data"]
        print([seed for seed, match in matches.items() if any(
            match.call(seat, "get_draft_pool", {}).to_json() == pool for seat in range(16)
        )])
"""


@pytest.mark.parametrize(("salt", "found"), [("", []), ("salt = false", [7])])
def test_a_program_cannot_find_its_seed_unless_the_salt_is_declined(tmp_path, salt, found):
    # The engine is public, so the program is given a copy.
    source = tmp_path / "source"
    (source / "arena").mkdir(parents=True)
    (source / "arena/__init__.py").touch()
    shutil.copytree(Path(arena.engine.__file__).parent, source / "arena/engine")
    top = f"seeds = [7]\n{salt}\noptions.football.seasons = 1"
    code = SEEKER.replace("SOURCE", repr(str(source)))
    run = finished_run(
        write_program(tmp_path / "cup", code, f'mounts = ["{source}"]', top, "football", RIVAL),
        tmp_path / "run",
    )
    assert list(map(json.loads, outputs(run))) == [found]
    assert ("unsalted" in flags(run)["mine"]) == bool(found)
    assert len(query(run, "SELECT DISTINCT deal_seed FROM matches")) == 1


def test_a_program_cannot_join_worlds_that_were_dealt_with_no_salt(tmp_path):
    run = finished_run(write_games(tmp_path, ["cfo"], RIVAL, ONE_STOP), tmp_path / "run")
    refused = run_here(write_program(tmp_path, 'call("advance")', "", ONE_STOP, others=RIVAL), run)
    assert (refused.returncode, "could find its world" in refused.stderr) == (2, True)
    finished_run(
        write_program(tmp_path, 'call("advance")', "", f"salt = false\n{ONE_STOP}", others=RIVAL), run
    )
    assert {"program", "unsalted"} <= flags(run)["mine"]


@pytest.mark.parametrize(("seed", "status"), [(7, 2), (734_201_958_117_406_523, 0)])
def test_a_program_plays_a_position_only_if_its_seed_is_past_finding(tmp_path, seed, status):
    position = f'positions = [{{ name = "late", seed = {seed}, season = 1 }}]'
    top = f'format = "solo"\nseeds = 1\n{position}\noptions.football.seasons = 1'
    file = write_program(tmp_path, 'call("advance")', "", top, "football")
    assert run_here(file, tmp_path / "run").returncode == status


SUITE = """
player_version = 1
revisions = { "m3/auction" = 1 }

[[tasks]]
name = "auction"
game = "m3/auction"
options.rounds = 1
deals = 24
best = "heuristic"
skills.dealing = "score"
"""
# It bids as the best anchor does, so it must score about 100.
BIDDER = 'call("bid", amount=call("get_briefing")["data"]["history"][1]["facts"]["value"] * 3 // 4)'
SCRIPT = '[[entrants]]\nname = "script"\nagent = "heuristic"\n'
BOTH = f'{SCRIPT}[[entrants]]\nname = "mine"\n{PROGRAM}'


def bench_here(folder, entrants):
    (file := folder / "mine.toml").write_text(entrants)
    words = "--suite", folder / "suite.toml", "--out", folder / "run", "--backend", "local"
    return arena_here("bench", file, *words)


def test_in_a_suite_a_program_gets_fresh_deals_on_the_same_scale(tmp_path):
    (tmp_path / "suite.toml").write_text(SUITE)
    write_program(tmp_path, BIDDER)
    (tmp_path / "mine.toml").write_text(BOTH)
    run = tmp_path / "run"
    table = arena.bench(tmp_path / "mine.toml", tmp_path / "suite.toml", run, backend="local").set_index(
        "entrant"
    )
    assert table.loc["mine", "score"] == pytest.approx(100, abs=10)
    assert (table.loc["mine", "flags"], table.loc["script", "flags"]) == ("program fresh", "")

    def deals(entrant):
        return set(
            query(run, "SELECT deal_seed FROM matches JOIN seats ON match = id WHERE entrant = ?", entrant)
        )

    assert min(deals("mine")) > (2**32,)
    assert deals("script") == {(seed,) for seed in range(1, 25)}
    assert deals("reference-100") == deals("mine") | deals("script")
    assert arena_here("verify", run, "--result", run / "results/mine.json").returncode == 0
    assert len(arena.rate(*(run / "results").glob("*.json"))) == 2


def test_fresh_deals_with_no_scale_are_drawn_again_and_the_run_is_not_harmed(tmp_path, monkeypatch):
    (tmp_path / "suite.toml").write_text(SUITE.replace("deals = 24", "deals = 2"))
    write_program(tmp_path, BIDDER)
    run = tmp_path / "run"

    def bench(entrants, *salts):
        draws = chain(salts[:-1], repeat(salts[-1]))
        monkeypatch.setattr("arena.tournaments.schedule.salts.secrets", Mock(token_hex=lambda _: next(draws)))
        return bench_here(tmp_path, entrants)

    # On two deals, `random` beats the best anchor under the first salt, and loses under the second.
    unlucky, lucky = "salt 12", "salt 13"
    assert bench(SCRIPT, unlucky).returncode == 0
    assert "Give the tasks more deals" in bench(BOTH, unlucky).stderr
    assert bench(SCRIPT, unlucky).returncode == 0
    result = bench(BOTH, unlucky, unlucky, lucky)
    assert result.returncode == 0, result.stderr
    assert "Drawing them again" in result.stderr
    assert arena_here("verify", run, "--result", run / "results/mine.json").returncode == 0


def test_a_suites_run_goes_on_without_a_program_that_never_started(tmp_path):
    (tmp_path / "suite.toml").write_text(SUITE)
    write_program(tmp_path, "raise SystemExit(1)")
    run = tmp_path / "run"
    bench = partial(bench_here, tmp_path)

    assert bench(BOTH).returncode == 3
    assert "'mine' is gone (keep it in the file, and stop it with `arena withdraw`)" in bench(SCRIPT).stderr
    assert arena_here("withdraw", run, "mine").returncode == 0
    result = bench(BOTH)
    assert result.returncode == 0, result.stderr
    assert [path.name for path in (run / "results").iterdir()] == ["script.json"]
