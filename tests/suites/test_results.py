"""Result files: comparing, gating and verifying them, and putting them on a board."""

import json
import shutil

import pytest

import arena
from arena.ratings import suite_report
from tests.commands import arena_here, query, run_here, write_games
from tests.suites.small import SUITE, anchor, bench, player, write_suite


@pytest.fixture
def run(played, tmp_path):
    return shutil.copytree(played[0], tmp_path / "run")


def file_of(run, name):
    return run / f"results/{name}.json"


def edit(path, change):
    keys = json.loads(path.read_text())
    change(keys)
    path.write_text(json.dumps(keys))
    return path


def test_a_result_is_a_small_file_that_gives_the_runs_row(played):
    run, table = played
    keys = json.loads(file_of(run, "pushover").read_text())
    assert (keys["suite"], keys["entrant"], keys["score"]) == (
        "small",
        "pushover",
        round(table.loc["pushover", "score"], 2),
    )
    assert file_of(run, "pushover").stat().st_size < 4000
    assert dict(arena.rate(file_of(run, "pushover")).iloc[0].dropna()) == dict(table.loc["pushover"].dropna())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_result_reads_as_an_editor_saves_it(run, encoding):
    path = file_of(run, "best")
    path.write_text(
        json.dumps(json.loads(path.read_text()), indent=4, sort_keys=True), encoding, newline="\r\n"
    )
    assert list(arena.rate(path)["score"]) == [pytest.approx(100)]


def test_two_labs_results_compare_deal_by_deal_under_one_name(played, tmp_path):
    bench(tmp_path, player("twin", dealing=0.2))
    files = file_of(played[0], "twin"), file_of(tmp_path / "run", "twin")
    report = suite_report(*files, played[0] / "results/twin.json")
    assert list(report.results) == ["twin", "twin (2)"]
    deals = report.deals().pivot(index=["task", "deal"], columns="entrant", values="own")
    assert set(deals[deals["twin"] != deals["twin (2)"]].index.get_level_values("task")) == {"auction"}
    gap = report.head_to_head().iloc[0]
    assert (gap["entrant"], 0 < gap["low"] < gap["gap"] < gap["high"]) == ("twin", True)
    for option, heading in (("--head-to-head", "Leads"), ("--scores", "Deal by deal")):
        assert heading in arena_here("rate", *files, option).stdout


def test_the_gate_passes_a_twin_fails_a_weaker_one_and_may_be_undecided(played, tmp_path):
    run, _ = played
    verdicts = arena.gate(run, entrants=["twin", "random"], anchor="best")
    assert list(verdicts["verdict"]) == ["passed", "failed"]
    gap = arena.gate(run, entrants=["pushover"], anchor="best")["gap"][0]
    close = arena_here("rate", run, "--gate", "pushover", "--anchor", "best", "--tolerance", -gap)
    assert (close.returncode, f"{gap:+.1f} points" in close.stderr) == (4, True)
    bench(tmp_path, player("twin", dealing=0.0, planning=0.0, deception=0.0))
    worse = arena_here("rate", tmp_path / "run", "--gate", "twin", "--baseline", file_of(run, "twin"))
    assert worse.returncode == 1, worse.stderr


def test_results_of_other_suites_and_elo_options_are_refused(run, tmp_path):
    bench(tmp_path / "other", anchor("idle"), suite=SUITE.replace("first_seed = 40", "first_seed = 90"))
    cup = write_games(tmp_path / "cup", ["m3/auction"], {"a": 'agent = "random"'})
    run_here(cup, tmp_path / "cup/run")
    for words, cause in [
        ([tmp_path / "other/run"], "another suite of that name"),
        ([tmp_path / "cup/run"], "only with other results of that suite"),
        (["--by", "game"], "--by is for Elo ratings"),
        (["--anchor", "best"], "--anchor is for Elo ratings"),
    ]:
        result = arena_here("rate", run, *words)
        assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda keys: keys.update(score=99.0), "its deals come to"),
        (lambda keys: keys.update(suite="quick-1"), "is not the one that has that name"),
        (lambda keys: keys.update(arena_result=2), "needs a later release"),
        (lambda keys: keys.update(flags=["<b>"]), "there is no flag"),
        (lambda keys: keys["measures"][0]["own"].pop(), "a figure for every deal"),
        (lambda keys: keys["measures"][0].update(own=[float("nan")] * 6), "finite"),
        (lambda keys: keys.pop("measures"), "measures: this key is required"),
    ],
)
def test_a_broken_result_is_refused_with_its_cause(run, change, cause):
    with pytest.raises(arena.BadInput, match=cause):
        arena.rate(edit(file_of(run, "pushover"), change))


def test_a_result_verifies_with_its_run_and_an_edited_one_does_not(run, tmp_path):
    good = shutil.copy(file_of(run, "twin"), tmp_path / "good.json")
    flattered = shutil.copy(file_of(run, "twin"), tmp_path / "flattered.json")
    edit(flattered, lambda keys: keys.update(entrant="pushover"))
    rows = arena.verify(run, [good, flattered])
    assert list(rows.loc[~rows["verified"], "match"]) == [str(flattered)]
    assert "measures" in rows["problem"].iloc[-1]


def test_verify_finds_a_changed_deal_and_then_vouches_for_no_result(tmp_path):
    bench(tmp_path, anchor("idle"))
    run = tmp_path / "run"
    assert arena_here("verify", run).returncode == 0
    # Each still replays as it is stored, but on the other's deal.
    query(run, "UPDATE matches SET name = name || '-' WHERE seed IN (50, 51)")
    result = arena_here("verify", run)
    assert result.returncode == 1
    assert "it is no match of the suite" in result.stdout
    assert "idle.json: its run does not replay" in result.stdout


BOARD = """
title = "Our board"
suite = "small.toml"

[[runs]]
path = "run/results/pushover.json"

[[runs]]
path = "run/results/haggler.json"
source = "Far Lab"

[entrants.pushover]
display = "Push Over"
"""


def board_rows(board):
    site = arena.publish(board).parent
    return {row["entrant"]: row for row in json.loads((site / "data/scores.json").read_text())}


def test_a_board_lists_results_and_a_newcomer_moves_nobody(run, tmp_path):
    write_suite(tmp_path)
    (board := tmp_path / "board.toml").write_text(BOARD)
    before = board_rows(board)
    assert {name: row["flags"] for name, row in before.items()} == {"Push Over": "", "haggler": "unverified"}
    assert (
        f"{before['Push Over']['score']:.1f} on small" in (tmp_path / "site/badges/pushover.svg").read_text()
    )
    (new := tmp_path / "new.toml").write_text('entrants = [{ name = "plain", agent = "heuristic" }]')
    for _ in range(2):
        entered = arena_here("enter", board, new, "--backend", "local")
        assert (entered.returncode, "Push Over" in entered.stdout) == (0, True), entered.stderr
    after = board_rows(board)
    assert after.keys() - before.keys() == {"plain"}
    assert all(after[name] == row for name, row in before.items())
    new.write_text('entrants = [{ name = "haggler", agent = "heuristic" }]')
    assert "on the board already" in arena_here("enter", board, new, "--backend", "local").stderr
    new.write_text('entrants = [{ name = "next", agent = "idle" }]')
    for _ in range(2):
        assert arena_here("enter", board, new, "--backend", "local").returncode == 0
    assert board_rows(board).keys() - after.keys() == {"next"}


def test_a_board_replays_another_teams_run_and_refuses_a_doctored_one(tmp_path):
    bench(tmp_path, player("theirs", dealing=0.5))
    (board := tmp_path / "board.toml").write_text(
        'suite = "small.toml"\n[[runs]]\npath = "run"\nsource = "Far Lab"'
    )
    assert board_rows(board)["theirs"]["flags"] == "submitted"
    query(tmp_path / "run", "UPDATE seats SET score = score - 1 WHERE entrant = 'reference-100'")
    with pytest.raises(arena.BadInput, match="is stored as"):
        arena.publish(board)


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ('suite = "quick-1"', "another suite than the board's"),
        ('anchor = "best"', "belongs on a board that has the key `suite`"),
        ('suite = "small.toml"\nprior = 2.0', "prior: this is for a board of Elo ratings"),
    ],
)
def test_a_board_holds_one_kind_of_result(run, tmp_path, top, cause):
    (tmp_path / "board.toml").write_text(f'{top}\n[[runs]]\npath = "run"')
    with pytest.raises(arena.BadInput, match=cause):
        arena.publish(tmp_path / "board.toml")
