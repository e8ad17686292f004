"""Effects that are planted in a scripted model come out of a sweep, and a factor with none shows none."""

import io
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

import arena as api
from arena.results.analysis.arithmetic import stratified
from arena.results.analysis.effects import effect_sections
from arena.results.analysis.factors import contrasts_in
from tests.commands import arena_here, model_keys, run_here, write_games
from tests.model_server import Answer, ModelServer, call

# What one more token that a player keeps adds to its score, against the same house.
WORTH = {"social/public-goods": 1 - 1.5 / 4, "m3/public-goods": 1 - 1.6 / 5}
SWEEP = 'temperature = [0, 1]\ninstructions = ["", "Keep more."]\nprice = { input = 1, output = 0 }'


def giver():
    """Return a model that keeps 4 more tokens when told to, for twice the cost. Temperature does nothing."""
    luck = {}

    def model(seen):
        is_told = "Keep more." in seen.system
        cell = f"{seen.body['temperature']} {is_told}"
        amount = 7 - 4 * is_told + luck.setdefault(cell, Random(cell)).randint(-2, 2)
        return Answer(calls=call("contribute", amount=amount).calls, usage=(1000 * (1 + is_told), 0, 0))

    return model


def play(folder, game, top):
    with ModelServer(giver()) as server:
        top += '\nconcurrent_matches = 1\noptions."*".rounds = 1'
        result = run_here(write_games(folder, [game], {"m": model_keys(server, SWEEP)}, top), folder / "run")
    assert result.returncode == 0, result.stderr
    return result


def check(table, truth):
    told, warm = (table.set_index("factor").loc[factor] for factor in ("instructions", "temperature"))
    assert (told["level"], told["against"], told["cells"]) == ("keep-more", "no-instructions", 4)
    assert 0 < told["low"] < truth < told["high"] < 2 * truth
    assert (told["verdict"], warm["verdict"]) == ("better", "unclear")
    assert warm["low"] < 0 < warm["high"]
    assert (told["cost_ratio"], warm["cost_ratio"]) == pytest.approx((2, 1))


def test_a_planted_effect_is_found_in_a_shared_world(tmp_path):
    printed = play(tmp_path, "social/public-goods", 'seeds = 6\noptions."*".talk = false').stdout
    assert "The effect of each factor" in printed
    assert "in pairs" not in printed
    tables = api.analyze(tmp_path / "run")
    # All four cells share each pot, so they differ by just what they keep.
    check(tables["effects"], 4)
    assert list(tables["effects"]["seeds"]) == [6, 6]
    assert "overall_effects" not in tables
    data = arena_here("analyze", tmp_path / "run", "--table", "effects").stdout
    assert list(pd.read_csv(io.StringIO(data))["low"]) == list(tables["effects"]["low"].round(4))
    assert "keep-more" in arena_here("analyze", tmp_path / "run").stdout


def test_solo_games_with_seeds_of_their_own_and_variants_are_pooled(tmp_path):
    runs = []
    for game, seeds in zip(WORTH, ([1, 2, 3], [11, 12, 13, 14]), strict=True):
        folder = tmp_path / game.partition("/")[0]
        top = f'format = "solo"\nseeds = {seeds}\noptions."*".talk = false\noptions."*".talk_turns = [1, 2]'
        play(folder, game, top)
        runs.append(folder / "run")
    tables = api.analyze(*runs)
    assert tables["effects"]["played"].nunique() == 4
    for game, worth in WORTH.items():
        rows = tables["effects"].query(f"factor == 'instructions' and played.str.startswith('{game}')")
        assert rows["difference"].mean() == pytest.approx(4 * worth, rel=0.25)
    # The cells' variance is that of two at 0 and two at 4, and that of the model's luck over 4 or 5 seats.
    check(tables["overall_effects"], 4 / (16 / 3 + 2 / 4.5) ** 0.5)
    assert list(tables["overall_effects"]["seeds"]) == [7, 7]


def test_cells_that_were_written_by_hand_are_pooled_once_they_have_a_family(tmp_path):
    def run(more):
        entrants = {
            f"{text}{heat}": model_keys(server, f'temperature = {heat}\ninstructions = "{text}"\n{more}')
            for text in ("", "Keep more.")
            for heat in (0, 1)
        }
        top = 'seeds = 2\noptions."*".rounds = 1\noptions."*".talk = false'
        return run_here(
            write_games(tmp_path, ["social/public-goods"], entrants, top), tmp_path / "run"
        ).stdout

    with ModelServer(giver()) as server:
        assert "keep-more" not in run("")
        asked = server.request_count
        assert "keep-more" in run('family = "m"')
        assert server.request_count == asked > 0


def effects(family, rows):
    seats = pd.DataFrame(rows, columns=["game", "block", "entrant", "score"])
    seats = seats.assign(played=seats["game"], cost_usd=np.nan)
    return {each.name: each.table for each in effect_sections(seats, {"f": list(contrasts_in(family))})}


# Made by hand, so they have no labels.
FAMILY = [
    {"name": f"{model}{heat}", "model": f"openai//private/{model}", "temperature": heat}
    for model in "ab"
    for heat in (0, 1)
]


def test_a_missing_cell_and_a_lucky_deal_are_not_taken_for_an_effect():
    rows = [
        ("g", block, name, 1000 * block + 10 * name.startswith("b"))
        for block in range(8)
        for name in ("a0", "a1", "b0", "b1")
        if name != "b0" or block < 2
    ]
    table = effects(FAMILY, rows)["effects"]
    assert table[["level", "against", "difference", "verdict"]].to_numpy().tolist() == [
        ["b", "a", 10, "better"],
        ["t1", "t0", 0, "unclear"],
    ]


def test_cells_that_differ_in_another_setting_too_are_not_paired():
    family = [each | {"max_tokens": 100 if each["name"] < "b" else 200} for each in FAMILY]
    assert [(each.factor, each.pairs) for each in contrasts_in(family)] == [
        ("temperature", (("a1", "a0"), ("b1", "b0")))
    ]


def test_a_games_unit_does_not_weigh_on_the_overall_effect():
    def overall(unit):
        luck = Random(0)
        rows = [
            (game, block, each["name"], scale * (each["temperature"] + luck.gauss()))
            for game, scale in (("small", 1), ("large", unit))
            for block in range(5)
            for each in FAMILY
        ]
        return effects(FAMILY, rows)["overall_effects"][["difference", "low", "high"]].to_numpy()

    assert overall(1e6) == pytest.approx(overall(1))


def test_each_game_counts_the_same_with_welchs_interval():
    few, many = [1, 4, 2], [7, 9, 8, 12, 7, 10]
    welch = ttest_ind(few, np.negative(many), equal_var=False).confidence_interval()
    assert stratified([few, many])[2:4] == pytest.approx((welch.low / 2, welch.high / 2))
    assert stratified([[1], [2, 4]])[:3] == (3, 2, pytest.approx(2 - 12.706, abs=0.001))
    assert stratified([[1]]).low is stratified([[1, 1], [2, 2]]).low is None
