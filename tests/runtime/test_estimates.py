"""The estimate follows what a trial measures, says what it rests on, and counts the trial's own cost."""

from dataclasses import replace

import pytest

import arena as api
from arena.engine import registry
from arena.experiments.estimates.check import cost_in_words
from tests.model_server import Answer, Call, Fault, ModelServer, call
from tests.scripted_models import ScriptedModel, alone
from tests.suites.small import DILEMMA, write_suite
from tests.toy_game import AUCTION

POKER = {"games": ["m3/kuhn-poker"]}
SEEDS = list(range(12))


def cost_of_run(tournament, folder):
    api.run(tournament, folder, backend="local")
    return api.export(folder, "model_calls")["cost_usd"].sum()


def test_low_and_high_effort_get_ranges_of_their_own_that_hold_their_costs(tmp_path):
    models = {"low": ScriptedModel(thinking=200), "high": ScriptedModel(thinking=4_000)}
    ranges = {}
    with ModelServer(lambda seen: models[seen.body["reasoning_effort"]](seen)) as server:
        for effort in models:
            tournament = alone(POKER, SEEDS, server.base_url, reasoning_effort=effort)
            low, high = ranges[effort] = api.check(tournament).loc[0, ["cost_usd_low", "cost_usd_high"]]
            assert low < cost_of_run(tournament, tmp_path / effort) < high <= 3 * low
    assert ranges["low"]["cost_usd_high"] < ranges["high"]["cost_usd_low"]


def test_offline_the_range_follows_the_effort_and_is_said_to_be_assumed():
    with ModelServer("unasked") as server:
        low, high = (
            api.check(alone(POKER, SEEDS, server.base_url, reasoning_effort=effort), offline=True)
            for effort in ("low", "high")
        )
    assert (server.request_count, low["basis"].item()) == (0, "assumed")
    assert high["cost_usd_high"].item() > 2 * low["cost_usd_high"].item()
    assert "assumed and not measured" in cost_in_words(low)


def test_the_league_is_quoted_beside_football_pro_as_their_runs_compare(tmp_path):
    quoted, used = {}, {}
    with ModelServer(ScriptedModel(), keep_requests=False) as server:
        for game in ("football-league", "football-pro"):
            tournament = alone({"games": [game], "options": {game: {"seasons": 2}}}, [1], server.base_url)
            quoted[game] = [
                api.check(tournament, offline=each)["input_tokens_high"].item() for each in (True, False)
            ]
            api.run(tournament, tmp_path / game, backend="local")
            used[game] = api.export(tmp_path / game, "model_calls")["input_tokens"].sum()
    ratios = [league / pro for league, pro in zip(*quoted.values(), strict=True)]
    assert ratios == pytest.approx([used["football-league"] / used["football-pro"]] * 2, rel=0.35)


def test_a_position_is_charged_for_its_own_seasons_only(tmp_path):
    late = {"name": "late", "seed": 7, "season": 4}
    keys = {"games": ["football-pro"], "options": {"football-pro": {"seasons": 4}}, "positions": [late]}
    with ModelServer(ScriptedModel(), keep_requests=False) as server:
        tournament = alone(keys, [1, 2], server.base_url)
        (found,) = api.check(tournament).itertuples()
        cost = cost_of_run(tournament, tmp_path / "run")
    assert found.cost_usd_low < cost < found.cost_usd_high <= 3 * found.cost_usd_low


def test_a_trial_that_breaks_off_gives_a_wide_range_and_says_so():
    def model(seen):
        return ScriptedModel()(seen) if server.request_count <= 2 else Fault(401, "Bad key")

    with ModelServer(model) as server:
        found = api.check(alone(POKER, SEEDS, server.base_url))
    assert found["basis"].item() == "partly measured"
    assert found["cost_usd_high"].item() > 3 * found["cost_usd_low"].item()
    assert "The trial ended early" in found["trial"].item()
    assert "the range is wide" in cost_in_words(found)


def cent_a_reply(server, **keys):
    price = {"input": 0, "output": 100}
    return alone({}, [], server.base_url, price=price, max_tokens=100, **keys)["entrants"]


def cooperator(seen):
    return Answer(calls=[Call("choose", {"action": "cooperate"})], usage=(500, 0, 100))


def test_a_check_says_what_it_spent(tmp_path):
    with ModelServer(cooperator) as server:
        found = api.check({"entrants": cent_a_reply(server)}, suite=write_suite(tmp_path, DILEMMA))
    assert found["trial_cost_usd"].item() == pytest.approx(server.request_count / 100)
    assert server.request_count > 2


def test_bench_takes_its_trial_from_the_budget(tmp_path):
    suite = write_suite(tmp_path, DILEMMA)
    with ModelServer(cooperator) as server, pytest.raises(api.RunIncomplete):
        api.bench(
            {"entrants": cent_a_reply(server, budget_usd=0.155)}, suite, tmp_path / "run", backend="local"
        )
    assert 0 < len(api.export(tmp_path / "run", "model_calls")) < server.request_count == 15


def test_a_game_with_no_house_is_tried_and_estimated(monkeypatch):
    game = replace(AUCTION, name="toy/no-house", house=())
    games = registry._installed() | {game.name: {game.rules_version: game}}
    monkeypatch.setattr(registry, "_installed", lambda: games)
    with ModelServer(lambda seen: "Done." if seen.results else call("bid", amount=1)) as server:
        (model,) = cent_a_reply(server)
        entrants = [model | {"name": f"m{seat}"} for seat in range(game.seats)]
        found = api.check({"games": [game.name], "entrants": entrants})
    assert (set(found["ok"]), set(found["basis"])) == ({True}, {"measured"})
