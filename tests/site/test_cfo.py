import pytest

import arena as api
from tests.commands import arena_here, run_here, write_games


@pytest.fixture(scope="session")
def cfo_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cfo")
    anchors = {name: f'agent = "{name}"' for name in ("oracle", "heuristic", "idle")}
    assert run_here(write_games(folder, ["cfo"], anchors, "seeds = 3"), folder / "run").returncode == 0
    result = arena_here("publish", folder / "run", "--site", folder / "site", "--score", "founders_value")
    assert result.returncode == 0, result.stderr
    return folder / "site"


def test_survival_curves_end_at_each_entrant_s_survival_rate(page, cfo_site):
    page.goto((cfo_site / "index.html").as_uri())
    chart = page.get_by_role("img", name="Survival by month")
    ends = {
        name: chart.locator(f'[data-series="{name}"]').get_attribute("points").split()[-1]
        for name in ("oracle", "idle")
    }
    assert ends["oracle"] == "100.0,0.0"
    assert ends["idle"].endswith(",100.0")
    assert page.locator(".board .entrant").all_text_contents() == ["oracle", "heuristic", "idle"]
    assert page.locator(".firms tbody tr").count() == 3


def test_a_match_shows_its_cash_closes_and_raises(page, cfo_site):
    months = api.export(cfo_site.with_name("run"), "months").query("entrant == 'heuristic'")
    match, own = next(iter(months.groupby("match")))
    page.goto((cfo_site / f"matches/{match}.html").as_uri())
    chart, actions = page.get_by_role("img", name="Cash by month"), own["action"].value_counts()
    assert len(chart.locator("polyline").get_attribute("points").split()) == len(own) + 1
    assert chart.locator(".close").count() == actions["close"]
    assert chart.locator(".raise").count() == page.locator(".raises tbody tr").count() == actions["raise"]
