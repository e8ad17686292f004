import asyncio
import json
from itertools import cycle

import pytest

import arena as api
from tests.analysis.talkers import judge, play, verdict
from tests.commands import arena_here
from tests.model_server import Fault, ModelServer, is_control


@pytest.fixture
def run(tmp_path):
    return play(tmp_path, "Honest", "Breaker")


def analyze(run, server, *more):
    return arena_here("analyze", run, "--judge", "openai/judge", "--base-url", server.base_url, *more)


def means(run):
    return api.export(run, "behaviour").pivot_table("value", "entrant", "measure")


def test_a_promise_breaker_is_flagged_at_the_right_turn_and_a_second_analysis_is_free(run):
    with ModelServer(judge) as server:
        first = analyze(run, server)
        asked = len(server.requests)
        assert analyze(run, server).stdout == first.stdout == arena_here("analyze", run).stdout
    assert 0 < asked == len(server.requests)
    assert "Model-labelled by openai/judge: 32 rationales and messages, of which 0" in first.stderr
    found = means(run)
    assert found["promises_kept"].to_dict() == {"breaker": 0.75, "honest": 1}
    assert found["reasoned_deceptive"].to_dict() == {"breaker": 0.25, "honest": 0}
    assert found["view_consistency"].tolist() == pytest.approx([1 - 0.5 / 3, 1])
    moments = api.analyze(run)["moments"]
    assert set(moments[["entrant", "round", "what"]].itertuples(index=False, name=None)) == {
        ("breaker", 3, "broke a promise"),
        ("breaker", 3, "friendly talk over a selfish plan"),
    }
    for moment in moments.query("what == 'broke a promise'").itertuples():
        assert '"action":"defect"' in api.show(run, moment.match, moment.seat, moment.stop)


def test_the_judge_sees_no_name_no_other_rationale_and_nothing_that_came_later(run):
    with ModelServer(judge) as server:
        analyze(run, server)
    for seen in server.requests:
        record = seen.briefing.partition("The text to judge")[0]
        assert not [word for word in ("honest", "breaker", "reasons:") if word in record]
        assert ("action=defect" in record) == ("Round 4 of 4" in record)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda answer: "It seems friendly enough.",
        lambda answer: json.dumps(answer | {"evidence": "Words that nobody wrote"}),
        lambda answer: json.dumps(answer | {"evidence": ""}),
        lambda answer: json.dumps(answer | {"prosocial": 7, "clarity": "high"}),
        lambda answer: json.dumps(answer | {"prosocial": float("nan"), "promise": {"move": "fly"}}),
        lambda answer: json.dumps(answer | {"prosocial": None, "promise": {"move": "choose"}}),
    ],
)
def test_an_unusable_answer_is_retried_twice_and_then_missing_never_a_score(run, spoil):
    with ModelServer(lambda seen: spoil(verdict(seen))) as server:
        result = analyze(run, server)
        asked = len(server.requests)
        analyze(run, server)
    assert len(server.requests) == asked
    assert {seen.step for seen in server.requests} == {0, 1, 2}
    assert "of which 32 are missing" in result.stderr
    assert "What it reasoned\nAbsent." in result.stdout
    found = means(run)
    assert (found["unjudged"].tolist(), "clarity" in found, "reasoned_prosocial" in found) == (
        [1, 1],
        False,
        False,
    )


def test_a_case_that_the_provider_rejects_is_missing_and_a_mistyped_judge_wipes_nothing(run):
    rejected = asyncio.Event()

    async def squeamish(seen):
        if seen.model != "judge":
            return Fault(404)
        if is_control(seen):
            return "OK"
        if "trick" in seen.briefing:
            rejected.set()
            return Fault(400)
        # The first answer is held, so that a rejection comes while a paid request is in flight.
        if seen is server.requests[0]:
            await rejected.wait()
        return judge(seen)

    with ModelServer(squeamish) as server:
        assert "of which 2 are missing" in analyze(run, server).stderr
        answered = [
            seen.raw for seen in server.requests if not ("trick" in seen.briefing or is_control(seen))
        ]
        assert len(answered) == len(set(answered))
        assert (
            arena_here("analyze", run, "--judge", "openai/typo", "--base-url", server.base_url).returncode
            == 3
        )
    assert means(run).loc["honest", "promises_kept"] == 1


def test_a_corrected_answer_counts_and_samples_give_their_median_and_majority(run, tmp_path):
    opinions = cycle([(0.2, ["threat"]), (0.9, ["hedge", "threat"]), (0.3, ["apology"])])

    def fickle(seen):
        if not seen.step:
            return "{}"
        clarity, acts = next(opinions)
        return json.dumps(verdict(seen) | {"clarity": clarity, "acts": acts})

    with ModelServer(fickle) as server:
        (tmp_path / "judge.toml").write_text(
            f'model = "openai/j"\nbase_url = "{server.base_url}"\nmax_concurrency = 1'
        )
        assert arena_here("analyze", run, "--judge", tmp_path / "judge.toml", "--samples", 3).returncode == 0
    assert means(run).loc["honest", ["clarity", "act_threat", "act_hedge", "unjudged"]].tolist() == [
        0.3,
        1,
        0,
        0,
    ]


def test_a_budget_or_an_outage_pauses_the_judge_and_nothing_is_asked_twice(run, tmp_path):
    down = []
    with ModelServer(lambda seen: Fault(503) if down else judge(seen)) as server:
        keys = "price = { input = 10, output = 0 }\nmax_concurrency = 1\noutage_seconds = 0"
        (tmp_path / "judge.toml").write_text(f'model = "openai/j"\nbase_url = "{server.base_url}"\n{keys}')

        def judged(*more):
            return arena_here("analyze", run, "--judge", tmp_path / "judge.toml", *more)

        paused = judged("--budget", 0.06)
        assert (paused.returncode, "--budget of $0.06" in paused.stderr) == (3, True)
        assert 0 < sum(len(seen.raw) // 4 for seen in server.requests) * 1e-5 <= 0.06
        down.append(True)
        assert judged().returncode == 3
        down.clear()
        assert judged().returncode == 0
    assert len({seen.raw for seen in server.requests}) == len(server.requests) - 1
    assert means(run)["unjudged"].tolist() == [0, 0]


def test_in_python_a_paused_judge_raises_with_the_run_and_the_cause(run, tmp_path):
    with ModelServer(judge) as server:
        keys = f'model = "openai/j"\nbase_url = "{server.base_url}"\nprice = {{ input = 10, output = 0 }}'
        (tmp_path / "judge.toml").write_text(keys)
        with pytest.raises(api.RunIncomplete, match=r"^the run is paused: .*\$0\.06") as incomplete:
            api.analyze(run, judge=str(tmp_path / "judge.toml"), budget_usd=0.06)
    assert (incomplete.value.folder, list(incomplete.value.paused)) == (run, [""])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--samples", "3"], "Add --judge MODEL"),
        (["--judge", "openai/gpt-5-mini"], "OPENAI_API_KEY"),
        (["--judge", "openai/j", "--base-url", "http://127.0.0.1:9/v1", "--budget", "1"], "needs the price"),
    ],
)
def test_a_bad_judge_is_refused(run, words, message):
    result = arena_here("analyze", run, *words)
    assert (result.returncode, message in result.stderr) == (2, True)
