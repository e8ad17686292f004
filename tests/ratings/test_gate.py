import pytest

import arena as api
from tests.commands import arena_here, query
from tests.ratings.stored_runs import StoredRun


def solo(folder, **scores):
    with StoredRun(folder) as run:
        for name, each in scores.items():
            for seed, score in enumerate(each):
                run.match([(name, score)], seed=seed, format="solo")
    return folder


@pytest.mark.parametrize(("wins", "status"), [(2, 1), (8, 0), (20, 0), (0, 1)])
def test_it_fails_only_when_the_whole_interval_is_below_the_anchor(tmp_path, wins, status):
    run = solo(tmp_path, mine=[9] * wins + [1] * (20 - wins), anchor=[5] * 20)
    result = arena_here("rate", run, "--anchor", "anchor", "--gate", "mine", "--format", "json")
    assert (result.returncode, ("Gate passed", "Gate FAILED")[status] in result.stderr) == (status, True)
    assert result.stdout.startswith("[")


def test_it_compares_an_entrant_with_its_earlier_self_seed_by_seed(tmp_path):
    before = solo(tmp_path / "before", mine=range(10, 200, 10), anchor=[5] * 19)
    same = solo(tmp_path / "same", mine=range(10, 200, 10), anchor=[5] * 19)
    worse = solo(tmp_path / "worse", mine=range(9, 199, 10), anchor=[5] * 19)
    assert api.gate(same, entrants=["mine"], baseline=before)[["gap", "passed"]].values.tolist() == [
        [pytest.approx(0, abs=1e-6), True]
    ]
    verdicts = api.gate(worse, entrants=["mine"], anchor="anchor", baseline=before)
    assert verdicts[["against", "passed"]].values.tolist() == [["anchor", True], ["mine (baseline)", False]]
    assert arena_here("rate", worse, "--gate", "mine", "--baseline", before).returncode == 1
    assert arena_here("rate", before, "--gate", "mine", "--baseline", worse).returncode == 0


def shared(folder, wins, rival="random"):
    with StoredRun(folder, entrants=[{"name": "rival", "agent": rival}]) as run:
        for seed in range(30):
            run.match([("mine", int(seed < wins)), ("rival", 0.5)], seed=seed)
    return folder


def test_a_fall_from_an_unbeaten_baseline_fails_and_a_changed_rival_is_no_link(tmp_path):
    before = shared(tmp_path / "before", 30)
    assert not api.gate(shared(tmp_path / "worse", 10), entrants=["mine"], baseline=before)["passed"].any()
    with pytest.raises(api.BadInput, match="no result links"):
        api.gate(shared(tmp_path / "easier", 30, "idle"), entrants=["mine"], baseline=before)


def test_an_unfinished_run_does_not_pass(tmp_path):
    query(shared(tmp_path, 20), "UPDATE matches SET status = 'failed' WHERE seed > 19")
    with pytest.raises(api.BadInput, match="10 matches still to play"):
        api.gate(tmp_path, entrants=["mine"], anchor="rival")


def test_comparison_files_are_linked_through_their_common_rivals(tmp_path):
    for name, wins in (("before", 180), ("after", 100)):
        (tmp_path / f"{name}.csv").write_text(f"winner,loser,count\nmine,old,{wins}\nold,mine,{200 - wins}\n")
    assert (
        arena_here(
            "rate", tmp_path / "after.csv", "--gate", "mine", "--baseline", tmp_path / "before.csv"
        ).returncode
        == 1
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--gate", "mine"], "--anchor NAME, --baseline RUN"),
        (["--gate", "mien", "--anchor", "anchor"], "Did you mean 'mine'"),
        (["--gate", "mine", "--anchor", "anchor"], "has no interval"),
        (["--baseline", "."], "Add --gate"),
    ],
)
def test_a_gate_that_can_t_decide_does_not_pass(tmp_path, words, message):
    result = arena_here("rate", solo(tmp_path, mine=[1], anchor=[5]), *words)
    assert (result.returncode, message in result.stderr) == (2, True)


@pytest.mark.parametrize("seeds", [1, 3])
@pytest.mark.parametrize("more", [[], ["--tolerance", "10000"]])
def test_a_defaulting_entrant_fails_whatever_it_scored(tmp_path, seeds, more):
    before, after = (solo(tmp_path / name, mine=range(n, n + seeds)) for name, n in (("old", 0), ("new", 9)))
    query(after, "UPDATE seats SET defaulted_stops = stops")
    result = arena_here("rate", after, "--gate", "mine", "--baseline", before, *more)
    assert (result.returncode, "It is defaulting" in result.stderr) == (1, True)


def noisy(folder, behind, seeds):
    """The gap in score is `behind`, give or take 2."""
    with StoredRun(folder, options={"seasons": 20}) as run:
        for seed in range(seeds):
            run.match([("mine", 2 * (-1) ** seed - behind), ("anchor", 0)], game="football-pro", seed=seed)
    return folder


@pytest.mark.parametrize(
    ("behind", "seeds", "status", "words"),
    [
        (1, 20, 0, "passed: mine against anchor, -30 Elo (-59 to -1). It is shown to be no more than 90 Elo"),
        (6, 20, 1, "shown to be more than 90 Elo worse"),
        (1, 4, 2, "more seeds would decide"),
        (1, 1, 2, "Try 5 more seeds"),
        (3, 20, 2, "no likely number of seeds"),
    ],
)
def test_with_a_tolerance_a_pass_needs_evidence(tmp_path, behind, seeds, status, words):
    run = noisy(tmp_path, behind, seeds)
    result = arena_here("rate", run, "--gate", "mine", "--anchor", "anchor", "--tolerance", 90)
    assert result.returncode == status
    assert words in result.stderr


def test_the_seeds_that_an_inconclusive_gate_asks_for_decide_it(tmp_path):
    def verdict(seeds):
        run = noisy(tmp_path / str(seeds), 2, seeds)
        return api.gate(run, entrants=["mine"], anchor="anchor", tolerance=90).iloc[0]

    more = verdict(10)["more_seeds"]
    assert verdict(10 + more + more % 2)["verdict"] == "passed"
    assert verdict(10 + more // 4 * 2)["verdict"] == "inconclusive"


def test_without_a_tolerance_a_pass_says_how_little_it_means(tmp_path):
    result = arena_here("rate", noisy(tmp_path, 1, 4), "--gate", "mine", "--anchor", "anchor")
    assert (result.returncode, "only a lack of evidence" in result.stderr) == (0, True)
