"""The shipped suites never change, and the shipped results stay true of them."""

from pathlib import Path

import pytest

import arena
from arena.experiments.bench import load_suite
from arena.ratings.suites.result import read_result
from arena.tournaments.config.suite import shipped_suites
from benchmarks.suites.field import SKILLS
from benchmarks.suites.playing import measures, play

RESULTS = Path(__file__).parents[2] / "examples/results"
DIGESTS = {"full-1": "b6cb83c825ef882a", "quick-1": "fb0fa4f18ff8c544"}


def test_no_shipped_suite_has_changed():
    assert {name: load_suite(name).digest for name in shipped_suites()} == DIGESTS


@pytest.mark.parametrize("name", DIGESTS)
def test_a_suite_covers_every_skill_and_comes_with_its_anchors_results(name):
    table = arena.rate(*(RESULTS / name).glob("*.json")).set_index("entrant")
    assert set(SKILLS) < set(table.columns)
    assert table.loc["best", SKILLS].tolist() == pytest.approx([100] * len(SKILLS))
    assert table.loc["random", SKILLS].tolist() == pytest.approx([0] * len(SKILLS))
    assert table.loc["idle", "high"] < table.loc["heuristic", "low"] < table.loc["heuristic", "high"] < 100


def test_this_release_plays_the_quick_suites_first_deals_as_the_shipped_result_has_them():
    suite, shipped = load_suite("quick-1"), read_result(RESULTS / "quick-1/best.json")
    found = []
    for task, seeds in suite.seeds():
        first = suite.model_copy(
            update={"tasks": [task.model_copy(update={"deals": 1})], "first_seed": seeds[0]}
        )
        (best,) = play(first, ["best"])
        found += [each.own for each in measures(first, best, best, best)]
    assert found == [each.own[:1] for each in shipped.measures]
