"""The site of a suite's results, in a real browser."""

import pytest
from playwright.sync_api import expect

import arena
from tests.site.conftest import HOSTILE_NAME, follow
from tests.suites.small import SKILLS, anchor, bench, player


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    table = bench(folder, anchor("best"), player(HOSTILE_NAME, dealing=0.0))
    other = bench(folder / "other", anchor("idle"))
    return arena.publish(folder / "run", other.attrs["files"]["idle"], site=folder / "site"), table


def test_profiles_stand_side_by_side_on_one_scale(published, page):
    index, table = published
    page.goto(index.as_uri())
    panels = page.locator("#profiles section")
    expect(panels.locator("h2")).to_have_text([skill.capitalize() for skill in SKILLS])

    def place(skill, row):
        return (
            panels.nth(SKILLS.index(skill))
            .locator("tbody tr")
            .nth(row)
            .locator(".interval b")
            .evaluate("b => parseFloat(b.style.left)")
        )

    assert place("planning", 0) == place("planning", 1) == place("dealing", 0) > place("dealing", 1)
    row = page.locator(".board").first.locator("tbody tr").nth(1)
    expect(row).to_contain_text(HOSTILE_NAME)
    expect(row.locator(".elo")).to_contain_text(f"{table.loc[HOSTILE_NAME, 'score']:.0f}")


def test_an_entrants_page_leads_to_its_result_and_its_matches_and_fits_a_phone(published, page):
    index, _ = published
    page.set_viewport_size({"width": 380, "height": 800})
    page.goto(index.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    follow(page.get_by_role("link", name=HOSTILE_NAME).first)
    expect(page.locator("#leads tr").first).to_contain_text("behind")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    with page.expect_download() as download:
        page.get_by_role("link", name="Result file").click()
    download.value.save_as(saved := index.parents[1] / "saved.json")
    assert list(arena.rate(saved)["entrant"]) == [HOSTILE_NAME]
    follow(page.locator("#tasks").get_by_role("link", name="Matches"))
    follow(page.locator("#found tbody a").first)
    expect(page.locator("main")).to_contain_text(HOSTILE_NAME)
