"""A sweep whose costs and scores are planted, in the table, on the site and on a board."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

import arena as api
from tests.commands import arena_here, finished_run, write_games
from tests.model_server import Answer, Call, ModelServer

# By model: how often it looks at the cash each month, at $5,000 a look, and the tokens that it reads.
MODELS = {"small": (2, 100), "wasteful": (1, 9000), "large": (0, 2000), "best-buy": (0, 50)}
TOP = "seeds = 3\noptions.cfo.months = 3"


def model(seen):
    looks, tokens = MODELS[seen.model.rpartition("/")[2]]
    return Answer(calls=[*[Call("verify_cash")] * looks, Call("advance")], usage=(tokens, 0, 0))


@pytest.fixture(scope="module")
def server():
    with ModelServer(model) as server:
        yield server


def keys(server, *models, more="price = { input = 1, output = 1 }"):
    return (
        f'model = {[f"openai//home/ann/{each}" for each in models]}\nbase_url = "{server.base_url}"\n{more}'
    )


@pytest.fixture(scope="module")
def run(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    entrants = {
        "m": keys(server, "small", "wasteful", "large"),
        "unpriced": keys(server, "best-buy", more=""),
        "script": 'agent = "heuristic"',
    }
    return finished_run(write_games(folder, ["cfo"], entrants, TOP), folder / "run")


def marked(table):
    return set(table.loc[table["frontier"], "entrant"])


def test_the_table_marks_those_that_give_most_for_their_cost(run):
    table = api.rate(run)
    assert marked(table) == marked(api.rate(run, by="game")) == {"m+small", "m+large"}
    spent = api.export(run, "model_calls").query("entrant == 'm+large'")["cost_usd"].sum()
    costs = table.set_index("entrant")["cost_per_match"]
    assert (costs["m+large"], costs["script"]) == (pytest.approx(spent / 3), 0)
    assert pd.isna(costs["unpriced+best-buy"])
    lines = arena_here("rate", run).stdout.splitlines()
    assert {line.split()[1] for line in lines if "* $" in line} == {"m+small", "m+large"}


def test_cached_replies_are_not_taken_for_a_low_cost(server, tmp_path):
    def play(name, seeds, *models):
        top = f'seeds = {seeds}\noptions.cfo.months = 3\nreply_cache = "cache"'
        return finished_run(
            write_games(tmp_path, ["cfo"], {"m": keys(server, *models)}, top), tmp_path / name
        )

    play("first", 1, "best-buy")
    assert marked(api.rate(play("second", 2, "best-buy", "small", "large"))) == {"m+small", "m+large"}


def test_the_site_shows_the_frontier_and_the_effects_and_no_folder(run, page, tmp_path):
    api.publish(run, site=tmp_path / "site")
    assert marked(pd.read_csv(tmp_path / "site/data/ratings.csv")) == {"m+small", "m+large"}
    page.goto((tmp_path / "site/index.html").as_uri())
    expect(page.locator("td.name:has(.frontier) a")).to_have_text(["m+large", "m+small"])
    expect(page.locator("circle.frontier")).to_have_count(2)
    page.goto((tmp_path / "site/behaviour.html").as_uri())
    expect(page.locator("#effects tbody tr")).to_contain_text(["wasteful", "large"])
    files = [path for path in (tmp_path / "site").rglob("*") if path.is_file()]
    assert [path for path in files if b"home/ann" in path.read_bytes()] == []


def test_a_board_enters_each_cell_and_a_newcomer_can_take_the_frontier(server, run, tmp_path):
    shutil.copytree(run, tmp_path / "first")
    board = tmp_path / "board.toml"
    board.write_text('title = "B"\nanchor = "script"\n[[runs]]\npath = "first"\ndate = 2026-01-05\n')
    newcomers = write_games(tmp_path, ["cfo"], {"new": keys(server, "best-buy", "wasteful")}, "")
    entered = arena_here("enter", board, newcomers, "--backend", "local")
    assert entered.returncode == 0, entered.stderr
    api.publish(board, site=tmp_path / "site")
    table = pd.read_csv(tmp_path / "site/data/ratings.csv")
    assert "new+wasteful" in set(table["entrant"])
    assert marked(table) == {"new+best-buy"}
