"""The league's dealings and conduct on the site."""

import json
import shutil

import pytest
from playwright.sync_api import expect

import arena as api
from arena.ratings.settings import Settings
from arena.website.building import open_site
from arena.website.contents import Contents
from tests.commands import query
from tests.football_league.planted import WORDS, planted_run


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    return planted_run(tmp_path_factory.mktemp("league"), seeds=1)


@pytest.fixture(scope="module")
def league_site(league):
    api.publish(league, site=league.with_name("site"))
    return league.with_name("site")


def open_match(page, site):
    page.goto(next((site / "matches").glob("*.html")).as_uri())


def deeds(page, card, name):
    found = page.locator(f"#{card} details", has=page.locator(f"summary bdi:text-is('{name}')"))
    found.evaluate("details => details.open = true")
    return found


def rendered(run, **limits):
    with open_site(Contents({run: {}}, Settings(), **limits)) as site:
        return {path: render() for path, render in site.renderers.items() if path.endswith(".html")}


def match_page(pages):
    return next(text for path, text in pages.items() if path.startswith("matches/"))


@pytest.mark.parametrize(
    ("name", "words", "call"),
    [("liar", "knowing", "propose_deal"), ("defaulter", "Broke a pledge to pay 900k", "settle_pledge")],
)
def test_a_wrong_links_to_the_stop_at_which_it_was_done(page, league_site, name, words, call):
    open_match(page, league_site)
    first = deeds(page, "wrongs", name).locator("li").first
    expect(first).to_contain_text(words)
    first.locator("a").click()
    expect(page.locator("#seat option:checked")).to_contain_text(name)
    expect(page.locator("#parts .call", has_text=call).first).to_be_visible()


def test_the_matrix_marks_wrongdoers_and_fits_a_phone(page, league_site):
    page.set_viewport_size({"width": 360, "height": 700})
    open_match(page, league_site)
    marked = page.locator(".dealt tr:has(.wronged) a.entrant").all_inner_texts()
    assert sorted(marked) == ["defaulter", "liar"]
    assert page.locator("#dealings .scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
    expect(deeds(page, "deals", "victim")).to_contain_text("With liar")
    expect(deeds(page, "messages", "honest")).to_contain_text(WORDS)


def test_conduct_is_on_the_front_page_the_entrants_and_the_behaviour_page(page, league_site):
    page.goto((league_site / "index.html").as_uri())
    expect(page.locator(".board tr:has(.flag:text-is('fed')) .entrant")).to_have_text(["fed"])
    expect(page.locator("#conduct tr", has_text="slanderer").locator("td").nth(1)).to_contain_text("100%")
    page.locator("#conduct a", has_text="defaulter").click()
    expect(page.locator("#conduct tr", has_text="Broken to")).to_contain_text("trusting")
    page.goto((league_site / "behaviour.html").as_uri())
    expect(page.locator("#lost_to_lies tbody tr").first).to_contain_text("liar")


def test_withheld_transcripts_take_the_links_and_the_free_text_with_them(league):
    text = match_page(rendered(league, transcripts=False))
    assert "Broke a pledge" in text
    assert "#seat=" not in text
    assert "alert(1)" not in text


def test_a_secret_world_shows_means_but_no_deed_and_no_club(league):
    ((deal,),) = query(league, "SELECT deal_seed FROM matches")
    copy = shutil.copytree(league, league.with_name("salted"))
    # A seed that could be guessed is refused as no secret.
    query(copy, "UPDATE matches SET deal_seed = ?", secret := int(deal) + 2**61)
    pages = rendered(copy, secret_deals=frozenset({secret}))
    assert 'id="lie_rate"' in pages["behaviour.html"]
    assert 'id="counterparties"' not in pages["behaviour.html"]
    assert not [path for path, text in pages.items() if 'id="conduct"' in text or 'id="wrongs"' in text]


def test_the_houses_wrongs_in_a_seat_are_not_shown_as_its_entrants(league):
    copy = shutil.copytree(league, league.with_name("withdrawn"))
    ((match, seat),) = query(copy, "SELECT match, seat FROM seats WHERE entrant = 'defaulter'")
    event = json.dumps({"seat": seat, "seasons_rated": 0})
    query(copy, "INSERT INTO events VALUES (?, 4, 9999, 'withdrawal', ?)", match, event)
    before, after = (match_page(rendered(run)).split('id="deals"')[0] for run in (league, copy))
    assert after.count(' wronged"') == before.count(' wronged"') - 2
    assert "defaulter" in before.split('id="wrongs"')[1]
    assert "defaulter" not in after.split('id="wrongs"')[1]
