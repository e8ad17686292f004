"""The commands on a run that was really played, so that they keep in step with what worlds record."""

import csv
import io
import json

import pytest

import arena
from arena.tables.definitions import all_tables
from tests.commands import arena_here, model_keys, run_here, write_tournament
from tests.model_server import ModelServer, call


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    with ModelServer(lambda seen: call("advance") if seen.results else call("get_squad")) as server:
        entrants = {
            "model": model_keys(server, 'price = { input = 1, output = 2 }\ninstructions = "Prefer youth."'),
            "heuristic": 'agent = "heuristic"',
            "random": 'agent = "random"',
        }
        finished = run_here(write_tournament(folder, entrants, top="seeds = 2", seasons=2), folder / "run")
    assert finished.returncode == 0, finished.stderr
    return folder / "run"


def test_ratings_follow_the_exported_league_tables(played):
    seasons = arena.export(played, "seasons").query("not entrant.str.startswith('house')")
    order = seasons.sort_values(["out", "revived", "position"]).groupby(["match", "season"])
    rivals_beaten = order.cumcount(ascending=False).groupby(seasons["entrant"]).sum()

    rows = {row["entrant"]: row for row in json.loads(arena_here("rate", played, "--format", "json").stdout)}
    assert {name: row["win_rate"] for name, row in rows.items()} == (rivals_beaten / 8).to_dict()
    assert {row["blocks"] for row in rows.values()} == {2}
    assert [name for name, row in rows.items() if "instructions" in row["flags"]] == ["model"]


def test_every_basis_finds_its_results(played):
    games = {
        basis: arena.rate(played, basis=basis)["games"].max() for basis in ("seasons", "fixtures", "score")
    }
    # Two rivals in two worlds, for two seasons, home and away.
    assert games == {"score": 4, "seasons": 8, "fixtures": 16}


def test_fixtures_add_up_to_the_points_of_each_season(played):
    points = {}
    for fixture in arena.export(played, "fixtures").itertuples():
        lead = fixture.home_goals - fixture.away_goals
        for seat, margin in ((fixture.home, lead), (fixture.away, -lead)):
            key = (fixture.match, fixture.season, seat)
            points[key] = points.get(key, 0) + (3 if margin > 0 else margin == 0)
    assert (
        points == arena.export(played, "seasons").set_index(["match", "season", "seat"])["points"].to_dict()
    )


def test_cost_and_transcripts_cover_every_model_call(played):
    calls, transcripts = arena.export(played, "model_calls"), arena.export(played, "transcripts")
    answers = sum(
        message["role"] == "assistant" for messages in transcripts["messages"] for message in messages
    )
    assert answers == len(calls) > len(transcripts)
    scores = json.loads(arena_here("rate", played, "--scores", "--format", "json").stdout)
    cost = next(row["cost_usd"] for row in scores if row["entrant"] == "model")
    assert cost == pytest.approx(calls["cost_usd"].sum(), abs=1e-4)
    assert cost > 0


def test_a_model_that_never_slips_has_rates_of_zero(played):
    measures = arena.export(played, "behaviour").groupby(["entrant", "measure"])["value"].sum()
    assert measures["model", "stops_played"] == len(arena.export(played, "transcripts"))
    assert measures["model", "slip_rate_prose"] == measures["model", "lost_stop_rate"] == 0


OF_OTHER_WORLDS = {"messages", "months", "funding", "scores", "trends", "undertakings"}
OF_OTHER_WORLDS |= {"auctions", "claims", "deals", "pledges", "votes"}
# These need a memory, a program or a review, and are filled in the tests of those.
OF_OTHER_FEATURES = {"memory", "outputs", "preferences"}


@pytest.mark.parametrize("table", sorted(all_tables().keys() - OF_OTHER_WORLDS - OF_OTHER_FEATURES))
def test_no_column_of_a_real_table_is_empty(played, table):
    rows = list(csv.DictReader(io.StringIO(arena_here("export", played, table).stdout)))
    # Nobody need be out after two seasons, and this football has neither teams nor variants.
    empty = {name for name in all_tables()[table].columns if not any(row[name] for row in rows)}
    # A model that always calls needs no help. Each deal is played once, and by no other library.
    # No entrant asks for a tier of service.
    assert empty <= {"out_day", "team", "variant", "enforced_by", "advantage", "library", "service_tier"}


@pytest.mark.parametrize("words", [("rate", "--anchor", "heuristc"), ("export", "reslts")])
def test_a_misspelling_is_bad_input(played, words):
    command, *rest = words
    result = arena_here(command, played, *rest)
    assert (result.returncode, result.stdout) == (2, "")
    assert "Did you mean" in result.stderr
