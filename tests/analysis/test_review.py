import json
from pathlib import Path
from unittest import mock

import pytest

import arena as api
from arena.agents.anchors import anchors_for
from arena.engine.registry import find_game
from arena.results.adapters.registry import adapter_for
from arena.results.review.replay import moments
from arena.tournaments.store.reader import open_run
from arena.worlds.cfo.review import CfoReviewer
from arena.worlds.football.review import FootballReviewer
from benchmarks import blunderers
from tests.commands import arena, arena_here, finished_run, run_here, write_games
from tests.football.bench import Bench


def played(folder, game, options, kind="", when=0, seed=1):
    keys = f'agent = "{Path(blunderers.__file__)}:Blunderer"\nparams = {{ kind = "{kind}", when = {when} }}'
    file = write_games(folder, [game], {"it": keys}, f"seeds = [{seed}]\noptions.{game}.{options}")
    assert run_here(file, folder / "run").returncode == 0
    planted = api.export(folder / "run", "memory").query("action == 'write'")
    return folder / "run", set(planted["stop"])


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Review a planted blunder, with fewer play-outs than usual, since it is so large."""
    run, (stop,) = played(tmp_path_factory.mktemp("review"), "football", "seasons = 2", "release", 2)
    with mock.patch.object(FootballReviewer, "rounds", ((2, 4), (1, 10))):
        result = arena_here(
            "review", run, "football", "--seat", "it", "--format", "json", "--backend", "local"
        )
    assert result.returncode == 0, result.stderr
    return run, stop, json.loads(result.stdout)


def test_releasing_the_best_players_is_the_costliest_stop(released):
    _, stop, (worst, *_) = released
    assert (worst["stop"], worst["clear"], worst["season"]) == (stop, True, 2)
    assert 1 < worst["low"] < worst["points_lost"] < worst["high"]
    assert "release_player" in worst["done"]
    assert "release_player" not in worst["reference"]


def test_the_account_agrees_with_the_record(released):
    run, stop, rows = released
    tables = api.review(run, "football", backend="local")
    assert list(tables["stops"]["stop"]) == [row["stop"] for row in rows]
    last = tables["seasons"].iloc[-1]
    (score,) = api.export(run, "results").query("entrant == 'it'")["score"]
    assert last["score"] == score == pytest.approx(last[["honours", "growth", "squad"]].sum())
    bought = api.export(run, "transfers").query("buyer_entrant == 'it'")
    assert tables["signings"]["fee"].sum() == pytest.approx(bought["fee"].sum() / 1000)
    books = api.export(run, "ledger").query("entrant == 'it'")
    assert 0 < tables["signings"]["wages"].sum() < -books["wages"].sum() / 1000
    assert tables["buildings"]["cost"].sum() == pytest.approx(-books["building"].sum() / 1000)
    assert tables["sales"]["severance"].sum() == pytest.approx(-books["severance"].sum() / 1000)
    assert set(tables["sales"].query("to == 'released'")["stop"]) == {stop}
    text = arena_here("review", run, "football").stdout
    assert text.index("The score by season") < text.index(f"Stop {stop}, season 2") < text.index("It assumes")


def test_the_match_page_marks_the_stop_and_links_to_it_unless_transcripts_are_withheld(released, tmp_path):
    run, stop, _ = released
    for name, transcripts in (("open", True), ("closed", False)):
        api.publish(run, site=tmp_path / name, transcripts=transcripts)
        page = next((tmp_path / name / "matches").iterdir()).read_text()
        assert 'class="mark clear"' in page
        assert (f'&amp;stop={stop}"' in page, "release_player" in page) == (transcripts, transcripts)


@pytest.mark.parametrize("game", ["football-pro", "cfo-pro"])
def test_on_ray_the_reference_itself_has_no_clear_blunder(tmp_path, game):
    anchor, options = ("expert", "seasons = 1") if game == "football-pro" else ("heuristic", "months = 30")
    file = write_games(
        tmp_path, [game], {"it": f'agent = "{anchor}"'}, f"seeds = 1\noptions.{game}.{options}"
    )
    finished_run(file, tmp_path / "run")
    assert "no clear blunder" in arena("review", tmp_path / "run", game).stdout


def gain_of(deed, seasons):
    """Return what a deed at the first preseason adds to the score of a play-out that ends there."""
    done, undone = Bench.drafted(seasons=seasons), Bench.drafted(seasons=seasons)
    deed(done)
    return FootballReviewer.score(done.match, 0) - FootballReviewer.score(undone.match, 0)


def test_an_upgrade_is_a_loss_only_if_it_has_no_time_to_earn_its_cost():
    def build(bench):
        bench.call(0, "invest", facility="stadium")

    assert gain_of(build, seasons=20) == 0
    assert gain_of(build, seasons=1) < 0


def test_an_early_title_counts_for_what_it_adds_to_a_whole_career():
    def win(bench):
        bench.world.clubs[0].career.honours += 100

    # By the score so far it is worth 17.7. To a career of 14 other titles it adds 18 ln(1560 / 1460).
    assert gain_of(win, seasons=20) == pytest.approx(1.19, abs=0.01)


def test_a_missed_funding_round_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(CfoReviewer, "rounds", ((60, 3), (2, 100)))
    run, planted = played(tmp_path, "cfo", "months = 48", "funding", 10)
    stops = api.review(run, "cfo", backend="local")["stops"]
    assert (stops["stop"][0] in planted, stops["clear"][0]) == (True, True)
    assert stops["reference"][0].startswith("request_funding")


def test_a_world_with_no_review_says_so(tmp_path):
    finished_run(write_games(tmp_path, ["m3/kuhn-poker"], {"a": 'agent = "random"'}), tmp_path / "run")
    assert "has no review" in arena_here("review", tmp_path / "run", "m3", "--seat", 0).stderr


def test_every_table_with_a_stop_has_its_season(released):
    run, *_ = released
    labels = api.export(run, "calls").query("entrant == 'it'").drop_duplicates("stop")
    for row in labels.iloc[::4].itertuples():
        assert f"season {row.season}," in api.show(run, "football", "it", row.stop)
    for name in ("events", "model_calls", "transcripts", "transfers"):
        assert {"stop", "season"} <= set(api.export(run, name))


def test_the_wages_of_all_players_add_up_to_the_ledgers(released):
    run, *_ = released
    with open_run(run) as stored:
        match = stored.find_match("football")
        reviewer = FootballReviewer(match.find_seat("it").seat)
        list(moments(stored, match, reviewer))
    paid = sum(
        reviewer._club_account._between(player, -1, 10**6)[0] for player in reviewer._club_account.names
    )
    # The ledger rounds each month's bill down.
    assert 0 <= paid + api.export(run, "ledger").query("entrant == 'it'")["wages"].sum() < 24


@pytest.mark.parametrize(
    ("game", "options", "stops", "pairs"),
    [
        ("football", "seasons = 1", 1, 1),
        ("football-pro", "seasons = 1", 1, 1),
        ("cfo", "months = 14", 14, 2),
        ("cfo-pro", "months = 14", 14, 2),
    ],
)
def test_every_anchor_of_a_long_world_can_be_reviewed_and_forked(tmp_path, game, options, stops, pairs):
    entrants = {f"the-{name}": f'agent = "{name}"' for name in anchors_for(find_game(game))}
    file, run = (
        write_games(tmp_path, [game], entrants, f"seeds = 1\noptions.{game}.{options}"),
        tmp_path / "run",
    )
    assert run_here(file, run).returncode == 0
    results = api.export(run, "results").query("entrant in @entrants")
    assert len(results) == len(entrants)
    stops_shown = 0
    with mock.patch.object(adapter_for(game).reviewer, "rounds", ((stops, pairs),)):
        for match, name, score in results[["match", "entrant", "score"]].to_numpy():
            tables = api.review(run, match, name, backend="local")
            assert tables["seasons"]["score"].iloc[-1] == pytest.approx(score)
            assert (tables["stops"]["done"] != tables["stops"]["reference"]).all()
            stops_shown += len(tables["stops"])
            fork = api.fork(run, match, 3, tmp_path / name, seat=name, entrant=name, backend="local")
            assert fork["score"].tolist() == fork["original_score"].tolist()
    assert stops_shown > 0
