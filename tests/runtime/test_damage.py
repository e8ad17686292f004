"""A damaged store is named as such, with what can be saved."""

import re
import shutil

import pytest

import arena as api
from tests.commands import arena_here, model_keys, query, run_here, write_tournament
from tests.model_server import Answer, Call, ModelServer

PAGE = 4096


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    with ModelServer(lambda seen: Answer("Onward. " * 100, [Call("advance")])) as server:
        file = write_tournament(folder, {"model": model_keys(server), "idle": 'agent = "idle"'})
        assert run_here(file, folder / "run").returncode == 0
    return folder


def with_a_page_zeroed(played, tmp_path, table, kind):
    run = shutil.copytree(played / "run", tmp_path / "run")
    ((page,),) = query(run, "SELECT max(pageno) FROM dbstat WHERE name = ? AND pagetype = ?", table, kind)
    with (run / "run.sqlite").open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(bytes(PAGE))
    return run


@pytest.mark.parametrize(
    ("table", "kind"),
    [("model_calls", "leaf"), ("model_calls_by_stop", "leaf"), ("texts", "overflow"), ("incidents", "leaf")],
)
def test_verify_checks_the_whole_store(played, tmp_path, table, kind):
    result = arena_here("verify", with_a_page_zeroed(played, tmp_path, table, kind))
    assert result.returncode == 1
    assert f"damaged, in {table.removesuffix('_by_stop')}." in result.stdout


@pytest.mark.parametrize(
    "command",
    [
        "status {run}",
        "rate {run}",
        "analyze {run}",
        "show {run} football --seat model",
        "export {run} model_calls",
        "publish {run} --site {run}-site",
        "withdraw {run} model",
        "run {file} --out {run} --backend local",
    ],
)
def test_each_command_names_the_damage_and_changes_nothing(played, tmp_path, command):
    run = with_a_page_zeroed(played, tmp_path, "model_calls", "leaf")
    before = (run / "run.sqlite").read_bytes()
    result = arena_here(*command.format(run=run, file=played / "cup.toml").split())
    assert (result.returncode, (run / "run.sqlite").read_bytes()) == (2, before)
    assert "run.sqlite is damaged, in model_calls." in result.stderr


def test_what_is_said_to_be_saved_can_be(played, tmp_path):
    run = with_a_page_zeroed(played, tmp_path, "model_calls", "leaf")
    tables = re.search(r"can still save (.*?)\. ", arena_here("status", run).stderr)[1].split(", ")
    assert ("results" in tables, "model_calls" in tables) == (True, False)
    for table in tables:
        assert api.export(run, table).equals(api.export(played / "run", table))
