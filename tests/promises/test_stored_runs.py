"""Runs as earlier releases stored them."""

import json
import lzma
from pathlib import Path

import pytest

import arena as api
from arena.tournaments.store.database import FORMAT_VERSION
from arena.tournaments.store.foreign import copy_foreign_run
from tests.commands import query, run_here
from tests.model_server import ModelServer
from tests.promises.make_paused import ending, in_two_steps, write_cup
from tests.promises.make_runs import RUNS, contents, elos

STORED = sorted(Path(__file__).parent.glob("format-*/*"))
PAUSED = sorted(Path(__file__).parent.glob("paused/*/*"))


def unpacked(stored, tmp_path):
    run = tmp_path / "run"
    run.mkdir()
    for packed in stored.glob("*.xz"):
        (run / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
    return run


@pytest.mark.parametrize("stored", PAUSED, ids=lambda path: "/".join(path.parts[-2:]))
def test_a_paused_run_resumes_and_ends_as_its_release_would_have_ended_it(stored, tmp_path):
    run, expected = unpacked(stored, tmp_path), json.loads((stored / "expected.json").read_text())
    with ModelServer(in_two_steps) as server:
        result = run_here(write_cup(tmp_path, stored.name, server), run)
    assert result.returncode == 0, result.stderr
    assert ending(run) == expected["ending"]
    assert len(server.requests) == expected["requests_left"]
    assert query(run, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    assert query(run, "SELECT * FROM conversations") == []
    assert api.verify(run)["verified"].all()


def test_each_format_has_a_run_of_each_kind():
    wanted = {(f"format-{version}", kind) for version in range(1, FORMAT_VERSION + 1) for kind in RUNS}
    assert {path.parts[-2:] for path in STORED} == wanted


@pytest.mark.parametrize("stored", STORED, ids=lambda path: "/".join(path.parts[-2:]))
def test_it_opens_whole(stored, tmp_path):
    run = unpacked(stored, tmp_path)
    expected, found = json.loads((stored / "expected.json").read_text()), contents(run)
    for name, columns in expected["tables"].items():
        assert {column: found[name].get(column) for column in columns} == columns, name
    assert elos(run, stored.name) == pytest.approx(expected["ratings"], abs=0.01)
    assert set(api.rate(run)["entrant"]) == expected["ratings"].keys()

    assert api.verify(run)["verified"].tolist() == [True] * len(api.export(run, "matches"))
    seat = api.export(run, "model_calls").iloc[0]
    assert "briefing:" in api.show(run, seat["match"], int(seat["seat"]), int(seat["stop"]))
    assert api.status(run)["requests"].sum() > 0
    assert any(len(table) for table in api.analyze(run).values())
    assert ("clarity" in set(api.export(run, "behaviour")["measure"])) == (stored.name == "games")
    assert api.publish(run, site=tmp_path / "site").is_file()


@pytest.mark.parametrize("stored", STORED + PAUSED, ids=lambda path: "/".join(path.parts[-2:]))
def test_a_board_takes_its_tables_from_another_team(stored, tmp_path):
    copy_foreign_run(unpacked(stored, tmp_path), tmp_path / "copy")
    assert len(api.export(tmp_path / "copy", "matches"))
