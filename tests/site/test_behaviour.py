import pytest
from playwright.sync_api import expect

import arena as api
from tests.analysis.talkers import judge, play
from tests.model_server import ModelServer
from tests.site.conftest import follow


# For every test here, since a run can't be played once the browser's event loop is going.
@pytest.fixture(scope="session", autouse=True)
def judged_site(tmp_path_factory):
    run = play(tmp_path_factory.mktemp("judged"), "Honest", "Breaker")
    with ModelServer(judge) as server:
        api.analyze(run, judge="openai/judge", base_url=server.base_url)
    api.publish(run, site=run.with_name("quiet"), transcripts=False)
    return api.publish(run, site=run.with_name("site")).parent


def test_football_has_its_capability_matrix_and_curves(page, site, run):
    page.goto((site / "index.html").as_uri())
    follow(page.get_by_role("link", name="Behaviour"))
    assert page.url.endswith("/behaviour.html")
    table = api.analyze(run)["capabilities"].set_index("entrant")
    expect(page.locator("#capabilities tr", has_text="steady")).to_contain_text(
        f"{table.loc['steady', 'idle_cash']:.0%}"
    )
    assert page.locator("#capabilities tbody tr").count() == 4
    assert page.get_by_role("img", name="Mean position by season").locator("polyline").count() == 4


def test_a_moment_links_to_its_place_in_the_transcript(page, judged_site):
    page.goto((judged_site / "behaviour.html").as_uri())
    expect(page.locator("main")).to_contain_text("Model-labelled by openai/judge")
    follow(page.locator("#moments tr", has_text="broke a promise").first.get_by_role("link", name="m3-"))
    assert "/matches/" in page.url
    assert "plays: choose(" in page.locator("#transcript :target").inner_text()
    assert "action=defect" in "".join(page.locator(":target, :target + li").all_inner_texts())
    assert "I promise" not in (judged_site.with_name("quiet") / "behaviour.html").read_text()
