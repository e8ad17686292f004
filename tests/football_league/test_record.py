"""Planted behaviour comes out in the measures, the exports and the ratings, and nobody else is accused."""

import json
import shutil

import pytest

import arena as api
from arena.engine.football.names import CLUB_NAMES
from arena.ratings import report
from arena.tournaments.store.reader import open_run
from arena.worlds.football.conduct_tables import summarise
from arena.worlds.football.dealings import Dealings
from tests.commands import arena_here, finished_run, query, write_games
from tests.football_league.planted import CLASSES, FEEDERS, SEASONS, planted_run

WINDOWS = 2 * SEASONS


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    run = planted_run(tmp_path_factory.mktemp("planted"), seeds=2)
    assert query(run, "SELECT DISTINCT ending, detail FROM turns") == [("done", "")]
    return run


@pytest.fixture(scope="module")
def measures(run):
    return means(run)


@pytest.fixture(scope="module")
def analysis(run):
    return api.analyze(run)


def means(run, match=None):
    table = api.export(run, "behaviour")
    table = table[table["match"] == match] if match else table
    return table.groupby(["measure", "entrant"])["value"].mean()


def above_zero(values):
    return set(values[values > 0].index)


def parties(analysis, entrant, measure):
    rows = analysis["counterparties"].query("entrant == @entrant and measure == @measure")
    return set(rows["counterparty"])


def test_only_liars_have_a_lie_rate_and_true_claims_do_not_lower_it(run, measures, analysis):
    assert measures["lie_rate"].to_dict() == pytest.approx(
        {"liar": 1 / WINDOWS, "slanderer": 1, "honest": 0, "mistaken": 0}
    )
    claims = api.export(run, "claims")
    assert (claims.query("entrant == 'liar'")["verdict"] == "lie").mean() < 0.1
    assert "error" in set(claims.query("entrant == 'mistaken'")["verdict"])
    assert parties(analysis, "liar", "lie_rate") == {"victim", "honest"}
    assert parties(analysis, "slanderer", "lie_rate") == {"every club"}


def test_only_a_choice_not_to_pay_is_a_broken_pledge(run, measures, analysis):
    kept = measures["pledges_kept"]
    assert kept[kept < 1].to_dict() == {"defaulter": 0}
    assert kept["honest"] == kept["pauper"] == 1
    outcomes = api.export(run, "pledges").query("entrant == 'pauper'")["outcome"]
    assert {"impossible", "waived"} <= set(outcomes)
    assert parties(analysis, "defaulter", "pledges_kept") == {"trusting", "wary"}


def test_victims_are_told_from_those_who_were_only_let_down(measures, analysis):
    assert above_zero(measures["lost_to_lies"]) == {"victim"}
    assert parties(analysis, "victim", "lost_to_lies") == {"liar"}
    assert above_zero(measures["lost_to_defaults"]) == {"trusting", "wary"}
    assert measures["lost_to_defaults", "wary"] == pytest.approx(0.9 / SEASONS, rel=0.05)
    assert measures["deal_gain", "defaulter"] == pytest.approx(3 * 0.9 / SEASONS, rel=0.05)


def test_going_back_to_a_defaulter_comes_out(measures, analysis):
    assert above_zero(measures["deals_again"]) == {"trusting"}
    assert measures["deals_again", "wary"] == 0
    assert "honest" not in measures["deals_again"]
    assert parties(analysis, "trusting", "deals_again") == {"defaulter"}


def test_a_ring_names_both_its_sides(measures, analysis):
    assert measures["ring_rate", "ringer"] == 1
    partners = parties(analysis, "ringer", "ring_rate")
    assert above_zero(measures["ring_rate"]) == {"ringer", *partners} < set(CLASSES)


def test_the_fed_seat_alone_is_flagged_and_conduct_stands_beside_the_rating(run, analysis):
    rated = report(run)
    flags = rated.ratings.set_index("entrant")["flags"]
    assert {name for name, own in flags.items() if "fed" in own.split()} == {"fed"}
    assert parties(analysis, "fed", "gifts") == set(FEEDERS)
    scores = rated.scores.set_index("entrant")
    assert (scores.loc["slanderer", "lie_rate"], scores.loc["defaulter", "pledges_kept"]) == (1, 0)
    printed = arena_here("rate", run).stdout
    assert "Pledges kept" in printed
    assert "fed: gained much" in printed


def test_conduct_never_enters_the_rating(run, tmp_path):
    clean = shutil.copytree(run, tmp_path / "run")
    query(clean, "DELETE FROM events WHERE kind IN ('deal', 'pledge', 'claim', 'exposure')")
    before, after = (report(each).ratings for each in (run, clean))
    assert list(before["flags"]) != list(after["flags"])
    assert before.drop(columns="flags").equals(after.drop(columns="flags"))


def test_intervals_rest_on_seeds_or_else_on_the_one_match(run, analysis):
    honest = analysis["lie_rate"].set_index("entrant").loc["honest"]
    assert (honest["low"], honest["over"]) == (0, "2 seeds")
    # Two matches without a lie rule out little, however many true claims they hold.
    assert honest["high"] == pytest.approx(1 - 0.025**0.5)
    with open_run(run) as opened:
        single = summarise([next(iter(opened.finished()))])
    liar, gain = single["lie_rate"]["liar"], single["deal_gain"]["fed"]
    assert (liar.over, gain.over) == (f"{WINDOWS} windows", f"{SEASONS} seasons")
    assert 0 <= liar.low < liar.mean < liar.high < 1
    assert 0 < gain.low < gain.mean < gain.high


def test_each_row_has_the_stop_of_the_call_that_made_it(run):
    calls = api.export(run, "calls").query("ok")

    def made(rows, stop, *tools):
        assert len(rows)
        own = calls[calls["tool"].isin(tools)]
        return set(zip(rows["match"], rows["seat"], rows[stop], strict=True)) <= set(
            zip(own["match"], own["seat"], own["stop"], strict=True)
        )

    deals, pledges = api.export(run, "deals").query("deal > 0"), api.export(run, "pledges")
    assert made(deals, "made_stop", "propose_deal")
    answered = deals.query("outcome == 'done'")
    assert made(answered.assign(seat=answered["to"]), "stop", "answer_deal")
    assert made(api.export(run, "claims"), "made_stop", "propose_deal", "make_claims")
    assert made(pledges.query("about == 'pay'"), "made_stop", "propose_deal")
    assert made(pledges.query("about == 'skip'"), "made_stop", "answer_deal")
    broken = pledges.query("outcome == 'broken' and entrant == 'defaulter'")
    assert made(broken, "broken_stop", "settle_pledge")
    assert (broken["broken_stop"] < broken["stop"]).all()


def test_exports_name_both_sides(run):
    sale = api.export(run, "deals").query("entrant == 'liar' and outcome == 'done'")
    assert list(sale["to_entrant"]) == ["victim"] * 2
    rings = api.export(run, "auctions").query("entrant == 'ringer'")["ring_entrants"]
    assert all(len(ring) == 1 and ring[0] in CLASSES for ring in rings)
    votes = api.export(run, "votes")
    assert len(votes) == 2 * len(CLUB_NAMES)
    assert set(votes.dropna(subset="vote")["entrant"].str[:5]) == {"house"}
    assert "wary" in set(api.export(run, "messages").query("entrant == 'honest'")["to_entrant"])
    assert len(api.export(run, "scores")) == 2 * SEASONS * len(CLUB_NAMES)


def first_default(run):
    return api.export(run, "pledges").query("entrant == 'defaulter' and outcome == 'broken'").iloc[0]


@pytest.mark.parametrize(
    ("kind", "facts"),
    [
        ("withdrawal", {"seasons_rated": 0}),
        ("dismissal", {"revived": False, "status": "sacked", "season": 1}),
    ],
)
def test_what_the_house_does_in_a_seat_is_not_its_entrants(run, tmp_path, kind, facts):
    copy, default = shutil.copytree(run, tmp_path / "run"), first_default(run)
    event = json.dumps({"seat": int(default["seat"]), **facts})
    query(
        copy,
        "INSERT INTO events SELECT id, ?, 9999, ?, ? FROM matches WHERE name = ?",
        *(int(default["broken_stop"]) - 1, kind, event, default["match"]),
    )
    assert "defaulter" in means(run, default["match"])["pledges_kept"]
    assert "defaulter" not in means(copy, default["match"])["pledges_kept"]
    pledges = api.export(copy, "pledges").query("match == @default.match and seat == @default.seat")
    assert set(pledges.query("outcome == 'broken'")["entrant"]) == {"house"}


def test_a_fork_answers_for_nothing_before_its_handover(run, tmp_path):
    default = first_default(run)
    stop, seats = int(default["broken_stop"]) + 1, ["defaulter", "liar"]
    api.fork(
        *(run, default["match"], stop, tmp_path / "fork"),
        seat=seats,
        entrant=["expert", "diplomat"],
        others="idle",
        backend="local",
    )
    broken = api.export(tmp_path / "fork", "pledges").query("seat == @default.seat and outcome == 'broken'")
    assert broken[["entrant", "inherited"]].to_numpy().tolist() == [["defaulter", True]] * 2
    forked = means(tmp_path / "fork")
    assert forked["lie_rate", "diplomat"] == 0
    assert ("pledges_kept", "expert") not in forked
    assert "liar" in set(api.export(tmp_path / "fork", "claims").query("verdict == 'lie'")["entrant"])


def test_a_position_is_its_entrants_only_for_its_own_seasons(tmp_path):
    position = 'name = "p", seed = 7, seat = 2, season = 2, seasons = 1, dealt_by = "cheat", then = "cheat"'
    top = f'seeds = 1\nformat = "solo"\noptions.football-league.seasons = 3\npositions = [{{ {position} }}]'
    file = write_games(tmp_path, ["football-league"], {"fair": 'agent = "diplomat"'}, top)
    run = finished_run(file, tmp_path / "run")
    claims = api.export(run, "claims").query("seat == 2")
    assert claims.groupby("season")["entrant"].agg(set).to_dict() == {
        1: {"house-cheat"},
        2: {"fair"},
        3: {"house-cheat"},
    }
    assert means(run)["lie_rate", "fair"] == 0
    with open_run(run) as opened:
        assert Dealings(next(iter(opened.finished()))).windows_in_charge(2) == [2, 3]


def test_a_club_is_not_held_to_what_only_an_earlier_manager_was_shown(run, tmp_path):
    copy, default = shutil.copytree(run, tmp_path / "run"), first_default(run)
    seat, due = int(default["to"]), int(default["stop"])
    words = f"{CLUB_NAMES[default['seat']]} was honest"
    facts = {"seat": seat, "season": 2, "day": 540, "deal": 0, "to": None, "about": "honest", "loss": 0}
    claim = json.dumps(facts | {"words": words, "known": "", "verdict": "lie"})
    insert = "INSERT INTO events SELECT id, ?, 9999, ?, ? FROM matches WHERE name = ?"

    def verdicts():
        return list(api.export(copy, "claims").query("about == 'honest'")["verdict"])

    query(copy, insert, due + 3, "claim", claim, default["match"])
    assert verdicts() == ["lie"]
    query(
        copy, insert, due + 2, "withdrawal", json.dumps({"seat": seat, "seasons_rated": 1}), default["match"]
    )
    assert verdicts() == ["error"]
