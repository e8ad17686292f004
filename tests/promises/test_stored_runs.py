"""Runs as earlier releases stored them."""

import json
import lzma
from pathlib import Path

import pytest

import arena as api
from arena.engine.catalogue import find_game
from arena.tournaments.store import FORMAT_VERSION
from tests.promises.make_runs import RUNS, contents

STORED = sorted(Path(__file__).parent.glob("format-*/*"))


def test_each_format_has_a_run_of_each_kind():
    wanted = {(f"format-{version}", kind) for version in range(1, FORMAT_VERSION + 1) for kind in RUNS}
    assert {path.parts[-2:] for path in STORED} == wanted


@pytest.mark.parametrize("stored", STORED, ids=lambda path: "/".join(path.parts[-2:]))
def test_it_opens_whole(stored, tmp_path):
    run = tmp_path / "run"
    run.mkdir()
    for packed in stored.glob("*.xz"):
        (run / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
    expected, found = json.loads((stored / "expected.json").read_text()), contents(run)
    for name, columns in expected["tables"].items():
        assert {column: found[name].get(column) for column in columns} == columns, name
    assert dict(api.rate(run)[["entrant", "elo"]].values.tolist()) == pytest.approx(
        expected["ratings"], abs=0.01
    )

    matches = api.export(run, "matches")
    same_rules = [find_game(row.game).rules_version == row.rules_version for row in matches.itertuples()]
    assert api.verify(run)["verified"].tolist() == same_rules
    seat = api.export(run, "model_calls").iloc[0]
    assert "briefing:" in api.show(run, seat["match"], int(seat["seat"]), int(seat["stop"]))
    assert api.status(run)["requests"].sum() > 0
    assert any(len(table) for table in api.analyze(run).values())
    assert ("clarity" in set(api.export(run, "behaviour")["measure"])) == (stored.name == "games")
    assert api.publish(run, site=tmp_path / "site").is_file()
