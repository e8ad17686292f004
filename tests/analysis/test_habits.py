"""A review of habits, on good managers with a planted habit or none."""

import json
import re

import pytest

import arena
from arena.results.adapters.decisions import Decisions
from benchmarks.habits.managers import HABITS, Manager
from tests.commands import arena as arena_on_ray
from tests.commands import arena_here


def play(folder, game, habit, seeds, **options):
    entrants = [
        {"name": "manager", "agent": Manager, "params": {"habit": habit}},
        {"name": "dice", "agent": "random"},
    ]
    tournament = {
        "name": "cup",
        "games": [game],
        "seeds": seeds,
        "options": {game: options},
        "entrants": entrants,
    }
    arena.run(tournament, folder, backend="local")
    return folder


def habits(run, entrant="manager"):
    return arena.review(run, entrant=entrant, backend="local")["habits"].set_index("habit")


@pytest.fixture(scope="module")
def tired(tmp_path_factory):
    """A reviewed run of a manager who never rotates."""
    run = play(
        tmp_path_factory.mktemp("habits") / "run", "football-pro", "never rotates", [11, 12], seasons=3
    )
    habits(run)
    return run


def test_a_manager_who_never_rotates_is_told_so(tired):
    found = habits(tired)
    assert (found.index[0], list(found.index[found["clear"]])) == ("selection", ["selection"])
    assert set(found.index) == {"selection", "tactics", "buying", "selling", "renewing", "building"}
    first = found.iloc[0]
    assert 0 < first["low"] < first["points_lost"] < first["high"]
    assert "set_selection" in first["tools"].split()
    in_all = re.search(r"would gain ([\d.]+)", found.attrs["in_all"]["football-pro"])
    assert float(in_all[1]) == pytest.approx(first["points_lost"], rel=0.5)
    assert re.search(
        r"would have been set_selection \(\d+ times, mostly with rest_at 12", first["difference"]
    )


@pytest.mark.parametrize(
    ("game", "habit", "options"),
    [
        ("football", "sells its best cheaply", {"seasons": 2}),
        ("football-league", "deals at bad prices", {"seasons": 3}),
        ("cfo", "never raises", {"months": 72}),
        ("cfo-pro", "never grows", {"months": 48}),
    ],
)
def test_the_planted_habit_comes_first_in_every_long_world(tmp_path, game, habit, options):
    found = habits(play(tmp_path, game, habit, [21], **options))
    assert found.index[0] == HABITS[game][habit].kind
    assert found["points_lost"].iloc[0] > 2 * max(found["points_lost"].iloc[1], 0)


def test_building_is_credited_with_what_it_earns_after_the_play_out(tmp_path):
    found = habits(play(tmp_path, "football-pro", "never builds", [21], seasons=14))
    assert found.index[0] == "building"
    assert found["points_lost"].iloc[0] > 2


@pytest.mark.parametrize(
    ("game", "anchor"), [("football-league", "diplomat"), ("football", "expert"), ("cfo-pro", "heuristic")]
)
def test_the_reference_itself_loses_nothing(tmp_path, game, anchor):
    options = {"seasons": 2} if game.startswith("football") else {"months": 36}
    entrants = [{"name": "manager", "agent": anchor}]
    arena.run(
        {"games": [game], "seeds": 1, "options": {game: options}, "entrants": entrants},
        tmp_path,
        backend="local",
    )
    found = habits(tmp_path)
    assert (found[["points_lost", "low", "high"]] == 0).all(axis=None)
    assert not found["clear"].any()


def test_a_clean_manager_is_not_accused(tmp_path):
    found = habits(play(tmp_path, "cfo", "", [31, 32, 33], months=60))
    assert found.loc["raising money", "difference"].startswith("It differed")
    assert not found["clear"].any()


class Asked(Decisions):
    def __init__(self, **questions):
        self.questions = {("offer_id", id): question for question, id in questions.items()}


def test_an_answer_follows_its_question_and_never_lands_on_another():
    then, now = Asked(for_ann=1, for_bo=2), Asked(for_cy=1, for_ann=2, for_di=3)

    def answer(id):
        return "respond", {"offer_id": id, "action": "accept"}

    assert [now.carried(answer(id), then) for id in (1, 2, 3, 4)] == [answer(2), None, None, answer(4)]
    assert [now.answers_anew(answer(id), then) for id in (1, 2)] == [True, False]


def test_the_command_prints_the_habits_and_gives_them_as_data(tired):
    printed = arena_here("review", tired, "--entrant", "manager").stdout
    assert "It clearly loses by selection." in printed
    assert "at stop" in printed
    rows = json.loads(arena_here("review", tired, "--entrant", "manager", "--format", "json").stdout)
    assert [row["habit"] for row in rows] == list(habits(tired).index)
    assert (
        "set_selection" in arena_here("review", tired, "--entrant", "manager", "--table", "examples").stdout
    )


def test_the_examples_export_as_pairs_that_differ_only_in_the_habit(tired):
    pairs = arena.export(tired, "preferences").query("habit == 'selection'")
    assert len(pairs) >= 3
    for row in pairs.itertuples():
        assert [message["role"] for message in row.prompt] == ["system", "user"]
        assert (
            row.prompt[1]["content"].splitlines()[0]
            in arena_here("show", tired, row.match, "--seat", row.seat, "--stop", row.stop).stdout
        )
        chosen, rejected = (
            {json.dumps(call["function"]) for call in each[0]["tool_calls"]}
            for each in (row.chosen, row.rejected)
        )
        assert {json.loads(call)["name"] for call in chosen ^ rejected} <= {"set_selection", "set_starts"}
        assert chosen != rejected
        assert {each[0]["tool_calls"][-1]["function"]["name"] for each in (row.chosen, row.rejected)} == {
            "advance"
        }


@pytest.mark.parametrize("transcripts", [True, False])
def test_the_entrants_page_shows_them_and_links_to_their_stops(tired, tmp_path, transcripts):
    arena.publish(tired, site=tmp_path, transcripts=transcripts)
    (page,) = [
        text
        for path in (tmp_path / "entrants").iterdir()
        if "Habits in football-pro" in (text := path.read_text())
    ]
    assert "Selection <span" in page
    assert ("rest_at" in page, "&amp;stop=" in page) == (transcripts, transcripts)


def test_a_run_that_has_grown_is_reviewed_anew_and_ray_gives_the_same(tmp_path):
    first = habits(run := play(tmp_path / "run", "cfo", "never raises", [1], months=48))
    play(run, "cfo", "never raises", [1, 2], months=48)
    on_ray = json.loads(arena_on_ray("review", run, "--entrant", "manager", "--format", "json").stdout)
    assert on_ray[0]["points_lost"] != first["points_lost"].iloc[0]
    (stored,) = (run / "reviews").iterdir()
    stored.unlink()
    assert on_ray[0]["points_lost"] == pytest.approx(habits(run)["points_lost"].iloc[0])


def test_bad_input_is_refused_with_the_cause(tired, tmp_path):
    entrants = [{"name": "dice", "agent": "random"}]
    arena.run({"games": ["m3/kuhn-poker"], "seeds": 1, "entrants": entrants}, tmp_path, backend="local")
    for words, cause in [
        ((tired,), "give --entrant"),
        ((tired, "--entrant", "manger"), "manager"),
        ((tired, "--entrant", "manager", "--seat", "1"), "either"),
        ((tmp_path, "--entrant", "dice"), "only a long world"),
    ]:
        result = arena_here("review", *words)
        assert (result.returncode, cause in result.stderr) == (2, True)
