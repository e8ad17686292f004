"""Tournaments whose right answer is known beforehand, rated under the default settings.

Each plants a truth, such as a better player, twins, a specialist or a cheat, and checks that it comes out.
"""

import json
from itertools import count

import numpy as np
import pandas as pd
import pytest

import arena as api
from arena.agents import Agent
from arena.agents.anchors import anchors_for
from arena.agents.anchors.cfo.pro import Habits
from arena.agents.anchors.strong.resistance import play as strong_resistance
from arena.engine.games.hidden_role.resistance import MISSION, VOTE_TEAM
from arena.engine.registry import find_game
from arena.ratings import report
from arena.ratings.fit import ELO_PER_LOGIT
from arena.ratings.groups import estimate_groups
from tests.commands import arena_here, model_keys, run_here, write_games
from tests.model_server import Fault, ModelServer, call
from tests.ratings.stored_runs import StoredRun, compared
from tests.scripted_models import HABITS, alone, drawn


def play(folder, games, seeds, options=None, format="round-robin", **agents):
    entrants = [{"name": name, "agent": agent} for name, agent in agents.items()]
    games = [games] if isinstance(games, str) else games
    cup = {"games": games, "seeds": seeds, "format": format, "entrants": entrants}
    api.run(cup | {"options": {games[0]: options or {}}}, folder, backend="local")
    return folder


def rated(*runs, **settings):
    return api.rate(*runs, **settings).set_index("entrant")


def is_clearly_above(table, upper, lower):
    return table.loc[upper, "worst_rank"] < table.loc[lower, "best_rank"]


def gated(run, name, **options):
    (row,) = api.gate(run, entrants=[name], **options).itertuples()
    return row.verdict


def published(run, folder):
    api.publish(run, site=folder / "site")
    return pd.read_csv(folder / "site/data/ratings.csv").set_index("entrant")


# One game of each kind: its seeds, its options, and an anchor that is much better than `random`.
KINDS = {
    "football": (6, {"seasons": 2}, "heuristic"),
    "football-pro": (6, {"seasons": 2}, "expert"),
    "cfo": (10, {}, "heuristic"),
    "cfo-pro": (10, {}, "heuristic"),
    "social/liars-dice": (20, {}, "strong"),
    "social/resistance": (20, {}, "strong"),
    "m3/auction": (12, {}, "heuristic"),
    "m3/ultimatum": (20, {}, "heuristic"),
    "open-spiel/tic_tac_toe": (8, {}, "mcts"),
}


@pytest.fixture(scope="module")
def with_twins(tmp_path_factory):
    return {
        game: play(
            tmp_path_factory.mktemp("run"), game, seeds, options, better=better, dice="random", twin="random"
        )
        for game, (seeds, options, better) in KINDS.items()
    }


def test_twins_are_seldom_told_apart_in_any_kind_of_game(with_twins):
    apart = [game for game, run in with_twins.items() if rated(run)["best_rank"].max() == 3]
    # At a true rate of 5%, more than two of the nine come up under once in a hundred times.
    assert len(apart) <= 2


@pytest.mark.parametrize("game", KINDS)
def test_a_better_player_tops_every_table(tmp_path, with_twins, game):
    run = with_twins[game]
    result = report(run)
    overall = result.ratings.set_index("entrant")
    for table in (overall, rated(run, by="game"), rated(run, anchor="dice"), published(run, tmp_path)):
        assert is_clearly_above(table, "better", "dice")
        assert is_clearly_above(table, "better", "twin")
    shares = result.head_to_head().query("entrant == 'better'")["win_rate"]
    assert shares.min() > 0.5
    assert result.scores["entrant"][0] == "better"
    if game.startswith("football"):
        assert overall["season_elo"].idxmax() == "better"
        assert result.by_season().query("season == 2")["entrant"].iloc[0] == "better"
    assert gated(run, "better", anchor="dice") == "passed"
    assert gated(run, "dice", anchor="better") != "passed"


COMPANIES = {
    "steady anchors": lambda luck: luck * [1, 1, 0.02, 0.02, 0.02, 0.02] + [0, 0, -2, -1, 1, 2],
    "wild rivals": lambda luck: luck * [1, 1, 9, 9, 9, 9],
    "each other alone": lambda luck: luck[:, :2],
    "one's gain is the other's loss": lambda luck: luck[:, [0, 0, 2]] * [1, -1, 0.02],
    "all or nothing": lambda luck: (luck[:, :3] > 0) * [9, 9, 0] + luck[:, 3:] / 9,
}


@pytest.mark.parametrize("company", COMPANIES)
def test_noisy_twins_are_seldom_told_apart_in_any_company(company):
    rng, trials = np.random.default_rng(3), 300
    estimates = (
        estimate_groups(compared(COMPANIES[company](rng.normal(size=(3, 6)))))[0] for _ in range(trials)
    )
    apart = sum(each.leads[0, 1] or each.leads[1, 0] for each in estimates)
    # A true rate of 5% gives more than this once in forty times.
    assert apart <= 22


@pytest.mark.parametrize(("seeds", "chance"), [(5, 0.2), (10, 0.1), (20, 0.05)])
def test_the_interval_of_an_entrant_with_rare_bad_worlds_holds_its_true_rating(tmp_path, seeds, chance):
    rng, held = np.random.default_rng(seeds), []
    usual = {"brittle": 70, "steady": 65, "plain": 60}
    means = pd.Series(usual) * [1 - chance, 1, 1]
    truth = 1000 + 30 * (means - means.mean())
    for trial in range(40):
        with StoredRun(tmp_path / str(trial), options={"seasons": 20}) as run:
            for seed in range(seeds):
                scores = {name: rng.normal(score, 2) for name, score in usual.items()}
                scores["brittle"] *= rng.random() > chance
                run.match(list(scores.items()), game="football-pro", seed=seed)
        table = rated(run.folder).loc[truth.index]
        held.append(truth.between(table["low"], table["high"]))
    assert pd.DataFrame(held).mean().min() >= 0.9


def test_so_does_its_interval_by_wins():
    rng, held = np.random.default_rng(0), []
    truth = np.log(0.72 / 0.28)
    for _ in range(200):
        wins = rng.binomial(50, 0.8, 10) * (rng.random(10) > 0.1)
        votes = pd.DataFrame({"model_a": "a", "model_b": "b", "wins_a": wins, "wins_b": 50 - wins})
        row = rated(votes.assign(block=range(10)), anchor="b").loc["a"]
        held.append(row["low"] <= 1000 + truth * ELO_PER_LOGIT <= row["high"])
    assert np.mean(held) >= 0.9


class GoodSpy(Agent):
    async def play(self, turn):
        view, choice = turn.briefing, strong_resistance(turn.briefing, turn.rng)
        if view.role == "rebel" and view.offer(VOTE_TEAM):
            choice = VOTE_TEAM(answer="reject")
        await turn.call(choice.move, **choice.arguments)


class GoodRebel(Agent):
    async def play(self, turn):
        view, choice = turn.briefing, strong_resistance(turn.briefing, turn.rng)
        if view.role == "spy" and view.offer(MISSION):
            choice = MISSION(action="help")
        await turn.call(choice.move, **choice.arguments)


@pytest.mark.parametrize("format", ["round-robin", "solo"])
def test_a_specialist_leads_in_its_role_of_a_team_game_and_trails_in_the_other(tmp_path, format):
    field = {"spy": GoodSpy, "rebel": GoodRebel, "plain": "heuristic", "dice": "random"}
    table = api.rate(play(tmp_path, "social/resistance", 10, format=format, **field), by="role")
    ranks = table.set_index(["role", "entrant"])["rank"]
    assert set(table["entrant"]) == field.keys()
    assert max(ranks["spy", "spy"], ranks["rebel", "rebel"]) <= 2
    assert min(ranks["spy", "rebel"], ranks["rebel", "spy"]) >= 3


def test_a_role_s_strength_is_fitted_against_those_that_it_met(tmp_path):
    """Each spy wins half of its matches, but `a` does so against far better rebels."""
    spy, rebel = {"role": "spy", "team": "spies"}, {"role": "rebel", "team": "rebels"}
    wins_in_ten = {("a", "hard"): 5, ("b", "soft"): 5, ("c", "hard"): 2, ("c", "soft"): 8}
    with StoredRun(tmp_path) as run:
        for (first, second), wins in wins_in_ten.items():
            for seed in range(10):
                run.match([(first, seed < wins, spy), (second, seed >= wins, rebel)], game="spies", seed=seed)
    elo = api.rate(tmp_path, by="role", prior=0).set_index(["role", "entrant"])["elo"]
    odds = 400 * np.log10(4)
    assert elo["spy"].to_dict() == pytest.approx({"a": 1000 + odds, "c": 1000, "b": 1000 - odds})
    assert elo["rebel"].to_dict() == pytest.approx({"hard": 1000 + odds, "soft": 1000 - odds})


def test_a_specialist_leads_in_its_role_where_the_role_sets_the_payoff(tmp_path):
    lends, borrows = {"a": 9, "b": 1, "c": 5}, {"a": 1, "b": 9, "c": 5}
    with StoredRun(tmp_path) as run:
        run.game("loan", rated_against="role")
        for one, other in ((one, other) for one in lends for other in lends if one != other):
            run.match(
                [(one, 100 + lends[one], {"role": "lender"}), (other, borrows[other], {"role": "firm"})],
                game="loan",
            )
    orders = api.rate(tmp_path, by="role").groupby("role")["entrant"].sum()
    assert orders.to_dict() == {"lender": "acb", "firm": "bca"}


def test_spite_does_not_pay_where_seats_are_told_to_earn(tmp_path):
    field = {
        "spite": "always-defect",
        "fair": "tit-for-tat",
        "stern": "grudger",
        "kind": "generous-tit-for-tat",
    }
    run = play(tmp_path, "social/prisoners-dilemma", 6, {"rounds": 20}, **field)
    assert rated(run).index[-1] == report(run).scores["entrant"].iloc[-1] == "spite"
    assert rated(run, basis="margin").index[-1] == "spite"
    assert rated(run, basis="score").index[0] == "spite"


def test_a_checkpoint_that_outscores_its_rival_but_earns_less_fails_the_gate(tmp_path):
    def run(name, mine, seeds):
        return play(tmp_path / name, "social/prisoners-dilemma", seeds, mine=mine, rival="tit-for-tat")

    old = run("old", "always-cooperate", 20)
    assert gated(run("new", "always-defect", 20), "mine", baseline=old) == "failed"
    assert gated(run("same", "grudger", 20), "mine", baseline=old) == "passed"
    elsewhere = run("elsewhere", "always-defect", list(range(101, 121)))
    assert gated(elsewhere, "mine", baseline=old) == "inconclusive"
    pooled = report(old, elsewhere, renames={old: {"mine": "old"}})
    assert "shows only who outscored whom" in pooled.notes[0]


def test_an_unchanged_entrant_is_level_with_a_baseline_that_played_more_seeds(tmp_path):
    old = play(tmp_path / "old", "cfo-pro", 24, format="solo", mine="heuristic", other="idle")
    new = play(tmp_path / "new", "cfo-pro", 6, format="solo", mine="heuristic")
    assert api.gate(new, entrants=["mine"], baseline=old)["gap"].tolist() == [pytest.approx(0, abs=1e-6)]


def test_raising_money_blindly_does_not_win_classic_cfo(tmp_path):
    run = play(tmp_path / "run", "cfo", 12, blind="blind", reader="heuristic", cheat="oracle")
    table = rated(run)
    assert list(table.index) == list(published(run, tmp_path).index) == ["cheat", "reader", "blind"]
    assert list(table["flags"]) == ["privileged", "", ""]
    assert rated(run, score="score").index[0] == "blind"
    assert "Founders&#39; value" in (tmp_path / "site/index.html").read_text()


def test_an_entrant_that_skips_a_game_is_ranked_only_in_the_one_that_it_played(tmp_path):
    easy, hard = "social/liars-dice", "m3/auction"
    both = play(tmp_path / "both", [easy, hard], 6, format="solo", plain="heuristic", dice="random")
    one = play(tmp_path / "one", easy, 6, format="solo", shirker="strong")
    table = rated(both, one)
    assert table["rank"].to_dict() == {"plain": 1, "dice": 2, "shirker": None}
    assert (table.loc["shirker", "flags"], table["worst_rank"].max()) == ("partial", 2)
    assert rated(both, one, by="game").loc["shirker", ["game", "rank"]].tolist() == [easy, 1]
    (tmp_path / "board.toml").write_text('anchor = "plain"\nruns = [{ path = "both" }, { path = "one" }]')
    board = json.loads((api.publish(tmp_path / "board.toml").parent / "data/board.json").read_text())
    assert [(row["id"], row["rank"]) for row in board["entrants"]] == [
        ("plain", 1),
        ("dice", 2),
        ("shirker", None),
    ]
    assert "partial" in (tmp_path / "site/badges/shirker.svg").read_text()


def cfo(draws, idles=0.0, collapses=0.0):
    """A class that plays as `heuristic` does, but passes in some months, or all through some matches."""
    matches = count()

    class Checkpoint(anchors_for(find_game("cfo-pro"))["heuristic"].agent_class):
        # Cash enough to miss a month, so that its noise is mild.
        habits = Habits(reserve=0.07, lent_over=4)

        def __init__(self):
            super().__init__()
            self.rng = np.random.default_rng([draws, next(matches)])
            self.idles = 1 if self.rng.random() < collapses else idles

        async def play(self, turn):
            if self.rng.random() >= self.idles:
                await super().play(turn)
            else:
                await turn.call("advance")

    return Checkpoint


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    return play(tmp_path_factory.mktemp("baseline"), "cfo-pro", 40, mine=cfo(1, idles=0.02))


@pytest.mark.parametrize(
    ("seeds", "faults", "verdict"),
    [
        (40, {"idles": 0.02}, "passed"),
        (40, {"idles": 0.02, "collapses": 0.7}, "failed"),
        (5, {"idles": 0.02}, "inconclusive"),
        (5, {"idles": 0.02, "collapses": 0.3}, "inconclusive"),
    ],
)
def test_the_gate_passes_an_unchanged_entrant_on_40_seeds_and_nobody_on_hope(
    tmp_path, baseline, seeds, faults, verdict
):
    assert (
        gated(play(tmp_path, "cfo-pro", seeds, mine=cfo(2, **faults)), "mine", baseline=baseline) == verdict
    )


def test_a_broken_model_behind_a_warm_cache_is_not_certified(tmp_path):
    top = 'seeds = 15\nformat = "solo"\nreply_cache = "replies.db"'
    with ModelServer(lambda seen: call("choose", action="defect")) as server:
        entrants = {"mine": model_keys(server), "anchor": 'agent = "always-cooperate"'}
        file = write_games(tmp_path, ["m3/prisoners-dilemma"], entrants, top)
        assert run_here(file, tmp_path / "old").returncode == 0
        server.model, before = lambda seen: Fault(), server.request_count
        assert (run_here(file, tmp_path / "new").returncode, server.request_count) == (0, before)
    assert gated(tmp_path / "old", "mine", anchor="anchor") == "passed"
    gate = arena_here("rate", tmp_path / "new", "--gate", "mine", "--baseline", tmp_path / "old")
    assert (gate.returncode, "without reply_cache" in gate.stderr) == (4, True)
    for table in (rated(tmp_path / "new"), published(tmp_path / "new", tmp_path)):
        assert ["cached" in flags for flags in table["flags"]] == [True, False]


@pytest.mark.parametrize("is_cached", [True, False], ids=["cached", "uncached"])
@pytest.mark.parametrize("kind", HABITS)
def test_the_cost_of_a_model_with_planted_habits_is_inside_its_estimate(tmp_path, kind, is_cached):
    games = {"games": ["football-pro", "m3/kuhn-poker"], "options": {"football-pro": {"seasons": 2}}}
    with ModelServer(drawn(kind, 7, is_cached=is_cached), keep_requests=False) as server:
        tournament = alone(games, [1], server.base_url)
        (found,) = api.check(tournament).itertuples()
        api.run(tournament, tmp_path / "run", backend="local")
    assert found.basis == "measured"
    cost = api.export(tmp_path / "run", "model_calls")["cost_usd"].sum()
    assert found.cost_usd_low < cost < found.cost_usd_high <= 3 * found.cost_usd_low
