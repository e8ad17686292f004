"""`arena bench`, as its users run it."""

import json
import shutil
import sys

import pytest

import arena
from arena.formats.tables import dollars
from tests.commands import arena as arena_command
from tests.commands import arena_here, hashes, model_keys, query
from tests.forked import start_arena
from tests.model_server import Answer, Call, ModelServer
from tests.suites.small import DILEMMA, SKILLS, SUITE, anchor, bench, player, write_suite
from tests.view.playing import Gate, until

# What a reply of `cooperator` costs at the price of `model`.
REPLY_USD = 0.001


def cooperator(seen):
    return Answer(calls=[Call("choose", {"action": "cooperate"})], usage=(980, 0, 20))


def model(server, name="gpt", **keys):
    price = {"input": 1, "output": 1}
    return {
        "name": name,
        "model": "openai/scripted",
        "base_url": server.base_url,
        "price": price,
        "max_tokens": 100,
        **keys,
    }


def test_random_is_0_and_the_best_anchor_is_100_in_every_skill(played):
    _, table = played
    for name, expected in (("random", 0), ("best", 100)):
        assert list(table.loc[name, ["score", "low", "high", *SKILLS]]) == pytest.approx([expected] * 6)
    # Nothing shows that a class which ties with the best anchor on these deals would do so on all.
    assert list(table.loc["twin", ["score", *SKILLS]]) == pytest.approx([100] * 4)
    assert table.loc["twin", "low"] < 100 < table.loc["twin", "high"]


def test_a_planted_weakness_shows_in_its_own_skill_alone(played):
    _, table = played
    assert list(table.loc["pushover", ["planning", "deception"]]) == pytest.approx([100, 100])
    assert table.loc["pushover", "dealing_low"] <= 20 <= table.loc["pushover", "dealing_high"] < 90
    assert table.loc["haggler", "dealing"] == pytest.approx(100)
    assert table.loc["haggler", "planning"] < 70
    assert table.loc["pushover", "high"] < 100
    assert list(table["score"]) == sorted(table["score"], reverse=True)


def test_a_score_does_not_depend_on_who_else_is_in_the_file(played, tmp_path):
    run, table = played
    alone = bench(tmp_path, player("haggler", planning=0.0, deception=0.5))
    assert dict(alone.loc["haggler"].dropna()) == dict(table.loc["haggler"].dropna())
    assert (tmp_path / "run/results/haggler.json").read_text() == (run / "results/haggler.json").read_text()


def test_an_entrant_can_be_added_to_a_finished_run(tmp_path):
    bench(tmp_path, anchor("idle"), suite=DILEMMA)
    before = hashes(tmp_path / "run")
    table = bench(tmp_path, anchor("idle"), anchor("always-defect"), suite=DILEMMA)
    assert set(before) < set(hashes(tmp_path / "run"))
    assert set(table.index) == {"idle", "always-defect"}


def test_tied_entrants_are_listed_by_name_whatever_the_order_of_their_files(tmp_path):
    bench(tmp_path, *({"name": name, "agent": "idle"} for name in "bca"), suite=DILEMMA)
    for order in ("bca", "cab"):
        table = arena.rate(*(tmp_path / f"run/results/{name}.json" for name in order))
        assert list(table["entrant"]) == ["a", "b", "c"]


def test_the_command_says_the_cost_first_and_prints_json_from_ray(tmp_path):
    with ModelServer(cooperator) as server:
        keys = f'model = "openai/scripted", base_url = "{server.base_url}"'
        keys += ", price = { input = 100, output = 100 }"
        (tmp_path / "mine.toml").write_text(f'entrants = [{{ name = "gpt", {keys} }}]')
        words = "bench", "mine.toml", "--suite", write_suite(tmp_path, DILEMMA), "--format", "json"
        result = arena_command(*words, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    (row,) = json.loads(result.stdout)
    assert (row["entrant"], row["score"], row["cooperation"], row["flags"]) == ("gpt", 100, 100, "")
    assert row["cost_usd"] == pytest.approx(row["tokens"] * 1e-4)
    assert result.stderr.index("Estimated cost") < result.stderr.index("matches finished")
    assert arena.verify(tmp_path / "runs/mine-small")["verified"].all()


def test_each_cell_of_a_sweep_is_scored_and_the_frontier_is_marked(tmp_path):
    # By model, its move and the tokens that it reads.
    planted = {"cheap": ("defect", 1000), "good": ("cooperate", 3000), "wasteful": ("cooperate", 9000)}

    def answer(seen):
        action, tokens = planted[seen.model]
        return Answer(calls=[Call("choose", {"action": action})], usage=(tokens, 0, 20))

    with ModelServer(answer) as server:
        keys = f'model = {[f"openai/{name}" for name in planted]}, base_url = "{server.base_url}"'
        file = tmp_path / "mine.toml"
        file.write_text(f'entrants = [{{ name = "m", {keys}, price = {{ input = 1, output = 1 }} }}]')
        words = "--suite", write_suite(tmp_path, DILEMMA), "--out", tmp_path / "run", "--backend", "local"
        result = arena_here("bench", file, *words)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("one `price`") == 1
    marked = {line.split()[0] for line in result.stdout.splitlines() if line.endswith("yes")}
    assert marked == {"m+cheap", "m+good"}
    deals = arena.ratings.suite_report(tmp_path / "run").deals().groupby("entrant")["own"].mean()
    effect = ["model", "good", "cheap", "4", f"{deals['m+good'] - deals['m+cheap']:.1f}"]
    assert effect in [line.split()[:5] for line in result.stdout.splitlines()]
    scores = arena.rate(tmp_path / "run").set_index("entrant")["score"]
    assert scores["m+cheap"] < scores["m+good"] == scores["m+wasteful"] == 100
    effects = arena.analyze(tmp_path / "run")["effects"]
    assert list(effects["level"]) == ["good", "wasteful"]
    assert (effects["difference"] > 0).all()


def test_a_budget_pauses_one_entrant_and_the_same_call_resumes(tmp_path):
    with ModelServer(cooperator) as server:
        with pytest.raises(arena.RunIncomplete, match="gpt is paused"):
            bench(tmp_path, model(server, budget_usd=0.01), anchor("grudger"), suite=DILEMMA)
        assert [path.name for path in (tmp_path / "run/results").iterdir()] == ["grudger.json"]
        assert "'gpt' has no score" in arena.rate(tmp_path / "run").attrs["notes"][0]
        assert list(arena.gate(tmp_path / "run", entrants=["gpt"], anchor="grudger")["verdict"]) == [
            "inconclusive"
        ]
        table = bench(tmp_path, model(server, budget_usd=1), anchor("grudger"), suite=DILEMMA)
    assert table.loc["gpt", "score"] == 100
    assert query(tmp_path / "run", "SELECT count(*) FROM model_calls") == [(40,)]


def test_a_trial_counts_against_the_budget_after_a_resume_too(tmp_path):
    with ModelServer(cooperator) as server:
        bench(tmp_path / "whole", model(server), suite=DILEMMA)
        ((cost, calls),) = query(tmp_path / "whole/run", "SELECT sum(cost_usd), count(*) FROM model_calls")
        before = server.request_count
        for _ in range(2):
            with pytest.raises(arena.RunIncomplete):
                bench(tmp_path, model(server), suite=DILEMMA, budget_usd=0.9 * cost)
    spent = (server.request_count - before) * cost / calls
    assert spent <= 0.9 * cost
    assert f"Spent: {dollars(spent)} of" in (status := arena_here("status", tmp_path / "run").stdout)
    assert "on trials" in status


def billed(server):
    return server.request_count * REPLY_USD


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_a_trial_that_is_cut_short_is_charged_for_each_reply(tmp_path, ending):
    gate, file, run = Gate(), tmp_path / "mine.toml", tmp_path / "run"
    with ModelServer(lambda seen: cooperator(seen) if server.request_count <= 3 else gate(seen)) as server:
        keys = model_keys(server, "price = { input = 1, output = 1 }\nmax_tokens = 8000\nbudget_usd = 1")
        file.write_text(f'[[entrants]]\nname = "gpt"\n{keys}')
        words = ["bench", file, "--suite", write_suite(tmp_path, DILEMMA), "--out", run, "--backend", "local"]
        driver = start_arena(words, sys.__stderr__, sys.__stderr__)
        until(lambda: server.request_count > 3, driver)
        getattr(driver, ending)()
        driver.join()
        assert "on trials" in arena_here("status", run).stdout
        assert arena.status(run).attrs["spent_usd"] == pytest.approx(3 * REPLY_USD)
        with ModelServer(cooperator) as second:
            bench(tmp_path, model(second), suite=DILEMMA)
    assert arena.status(run).loc[0, "cost_usd"] == pytest.approx(3 * REPLY_USD + billed(second))


def test_a_newcomers_trial_has_only_what_is_left_of_the_budget(tmp_path):
    with ModelServer(cooperator) as server:
        bench(tmp_path, model(server), suite=DILEMMA)
        budget = billed(server) + 4 * REPLY_USD
        for _ in range(2):
            with pytest.raises(arena.RunIncomplete):
                bench(tmp_path, model(server), model(server, "new"), suite=DILEMMA, budget_usd=budget)
    assert billed(server) <= budget
    assert arena.status(tmp_path / "run").attrs["spent_usd"] == pytest.approx(billed(server))


def test_a_run_that_paused_before_its_only_entrant_made_a_move_resumes(tmp_path):
    with ModelServer(cooperator) as server:
        with pytest.raises(arena.RunIncomplete, match="gpt is paused"):
            bench(tmp_path, model(server, budget_usd=0), suite=DILEMMA)
        assert bench(tmp_path, model(server), suite=DILEMMA).loc["gpt", "score"] == 100


def test_a_model_that_never_moves_is_flagged_and_its_cost_may_be_unknown(tmp_path):
    with ModelServer(lambda seen: "I would rather not.") as server:
        keys = model(server, max_steps=1, instructions="Be brief.")
        del keys["price"]
        row = bench(tmp_path, keys, suite=DILEMMA.replace("deals = 4", "deals = 2")).loc["gpt"]
    assert row["flags"] == "defaulting instructions"
    assert row["cost_usd"] != row["cost_usd"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (('best = "tit-for-tat"', 'best = "random"'), "make no scale"),
        (('= "score"', '= "scor"'), "gives no figure 'scor'. Did you mean 'score'?"),
    ],
)
def test_a_task_with_no_scale_is_refused_before_it_is_paid_for(tmp_path, change, cause):
    requests = []
    with ModelServer(cooperator) as server:
        for _ in range(2):
            with pytest.raises(arena.BadInput) as error:
                bench(tmp_path, model(server), suite=DILEMMA.replace(*change))
            assert cause in str(error.value)
            requests.append(server.request_count)
    assert requests[0] == requests[1]
    assert query(tmp_path / "run", "SELECT count(*) FROM model_calls") == [(0,)]


def test_a_run_refuses_a_changed_suite(tmp_path):
    bench(tmp_path, anchor("idle"), suite=DILEMMA)
    with pytest.raises(arena.BadInput, match="the suite was 'small"):
        bench(tmp_path, anchor("idle"), suite=DILEMMA.replace("deals = 4", "deals = 5"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (('name = "small"', 'name = "quick-1"'), "Any change makes a new suite"),
        (("player_version = 1", "player_version = 9"), "this release has version 1 of the model player"),
        (("cfo-pro = 2, ", ""), "revisions lacks 'cfo-pro'"),
        (("cfo-pro = 2", "cfo-pro = 9"), "cfo-pro has no revision 9"),
        (('name = "auction"', 'name = "firm"'), "two tasks are called 'firm'"),
        (("deals = 6", "deals = 1"), "greater than or equal to 2"),
        (("deals = 6", "deal = 6"), "Did you mean 'deals'?"),
        (('best = "strong"', 'best = "strung"'), "task 'sheriff': social/sheriff has no anchor 'strung'"),
        (('deals = 6\nbest = "heuristic"', 'deals = 6\nbest = "oracle"'), "sees secrets"),
        (("months = 48", "months = [24, 48]"), "one set of options"),
        (("season = 2", "season = 7"), "the match lasts only 4"),
        (("skills.planning", "skills.low"), "another column"),
        (("skills.planning", 'skills."<b>"'), "is no name for a skill"),
    ],
)
def test_a_bad_suite_is_refused_with_its_cause(tmp_path, change, cause):
    with pytest.raises(arena.BadInput) as error:
        bench(tmp_path, anchor("idle"), suite=SUITE.replace(*change))
    assert cause in str(error.value)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("entrant", "keys", "cause"),
    [
        (anchor("idle"), {"seeds": 5}, "seeds: the suite decides that"),
        (anchor("idle"), {"budget": 5}, "Did you mean 'budget_usd'?"),
        ({"name": "Reference-0", "agent": "idle"}, {}, "kept for one of the suite's own anchors"),
        (anchor("strong"), {}, "there is no agent 'strong' for cfo-pro"),
        (anchor("best") | {"temperature": 1}, {}, "takes no 'temperature'"),
    ],
)
def test_a_bad_file_of_entrants_is_refused_with_its_cause(tmp_path, entrant, keys, cause):
    with pytest.raises(arena.BadInput) as error:
        bench(tmp_path, entrant, **keys)
    assert cause in str(error.value)


def test_a_suites_matches_can_be_shown_exported_and_forked(played, tmp_path):
    run = shutil.copytree(played[0], tmp_path / "run")
    results = arena.export(run, "results").query("entrant == 'reference-100' and game == 'social/sheriff'")
    assert sorted(results["seat"]) == sorted([0, 1, 2, 3] * 3)
    match = results["match"].iloc[0]
    assert "reference-100" in arena.show(run, match)
    words = "--seat", "reference-100", "--entrant", "strong", "--backend", "local"
    forked = arena_here("fork", run, match, "--stop", 3, "--out", tmp_path / "fork", *words)
    assert forked.returncode == 0, forked.stderr


def test_check_counts_a_suites_matches_and_sends_nothing_offline(tmp_path):
    with ModelServer(cooperator) as server:
        found = arena.check({"entrants": [model(server)]}, suite=write_suite(tmp_path), offline=True)
    assert (found.attrs["matches"], list(found["seats"]), server.request_count) == (90, [30], 0)
