from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from arena import rate
from tests.commands import query
from tests.site.conftest import HOSTILE_NAME, HOSTILE_TEXT, SEEDS, follow


def names(page):
    return page.locator(".board .entrant").all_text_contents()


def match_page(site):
    return next(site.glob(f"matches/football-s{SEEDS[0]}-*.html")).as_uri()


def test_the_leaderboard_shows_the_ratings_and_sorts(page, site, run):
    page.goto((site / "index.html").as_uri())
    ratings = rate(run)
    assert names(page) == list(ratings.entrant)
    assert page.locator(".elo").first.inner_text().startswith(f"{ratings.elo[0]:.0f}")
    dots = [dot.bounding_box()["x"] for dot in page.locator(".interval b").all()]
    assert dots == sorted(dots, reverse=True)
    assert dots[0] > dots[-1]

    page.get_by_role("button", name="Entrant").click()
    assert [name for name in names(page) if name != HOSTILE_NAME] == ["dice", "fragile", "steady"]
    for _ in ("descending", "ascending"):
        page.get_by_role("button", name="Cost").click()
        assert names(page)[0] == HOSTILE_NAME

    assert page.locator(".heat td[title]").count() == 12
    assert page.get_by_role("img", name="Elo by season").locator("polyline").count() == 4
    assert page.get_by_role("img", name="Elo against the cost").locator("circle").count() == 1


def test_an_entrant_s_page_is_reached_whatever_its_name(page, site):
    page.goto((site / "index.html").as_uri())
    follow(page.locator(".board").get_by_role("link", name=HOSTILE_NAME))
    expect(page.locator("h1")).to_have_text(HOSTILE_NAME)
    assert page.locator("main img").count() == 0
    follow(page.get_by_role("link", name=f"football-s{SEEDS[1]}"))
    expect(page.locator("h1")).to_contain_text(f"football-s{SEEDS[1]}")


def test_a_match_shows_each_season_s_table(page, site, run):
    page.goto(match_page(site))
    assert page.get_by_role("img", name="Cash by season").locator("polyline").count() == 16
    for season in (1, 2):
        page.get_by_label("Season", exact=True).select_option(str(season))
        ((champions,),) = query(
            run,
            """SELECT json_extract(data, '$.club') FROM events WHERE match = 1 AND kind = 'season'
               AND json_extract(data, '$.season') = ? AND json_extract(data, '$.position') = 1""",
            season,
        )
        expect(page.locator("[data-season]:visible tbody tr").first).to_contain_text(champions)
        assert page.locator("[data-season]:visible .transfers tbody tr").count() > 0


def test_the_viewer_loads_on_demand_and_shows_text_as_text(page, site, run):
    ((seat, stops),) = query(
        run, "SELECT seat, stops FROM seats WHERE match = 1 AND entrant = ?", HOSTILE_NAME
    )
    page.goto(match_page(site))
    assert not [url for url in page.loaded if "transcripts" in url]

    page.get_by_label("Seat").select_option(str(seat))
    expect(page.locator(".part.thought")).to_contain_text("Let me think.")
    assert page.locator(".part h3").all_text_contents()[:7] == [
        *("Briefing", "Reasoning", "Said", "Call", "Reply", "Call", "Refused")
    ]
    assert page.locator(".part.said pre").text_content() == HOSTILE_TEXT
    assert page.locator("#stop option").count() == stops
    assert not [url for url in page.loaded if url.endswith(f"/{seat}-1.js")]

    page.get_by_label("Next stop").click()
    expect(page.locator(".part.notes")).to_contain_text("Mind the wages.")
    expect(page.locator(".part.briefing th").first).to_have_text("offer_id")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_label("Previous stop")).to_be_disabled()
    page.locator("#stop").select_option(index=stops - 1)
    expect(page.locator(".part.briefing")).to_contain_text("season: 2")
    page.reload()
    expect(page.get_by_label("Next stop")).to_be_disabled()
    assert all(url.startswith(site.as_uri()) for url in page.loaded)


@pytest.mark.parametrize("pattern", ["*.html", "entrants/*", "matches/*"])
def test_no_page_is_wider_than_a_phone(page, site, pattern):
    page.set_viewport_size({"width": 360, "height": 740})
    for path in site.glob(pattern):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.loaded


def test_the_theme_follows_the_system_until_it_is_switched(page, site):
    def brightness():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").partition(",")[0])

    page.emulate_media(color_scheme="dark")
    page.goto((site / "index.html").as_uri())
    assert brightness() < 50
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    assert brightness() > 200


def test_it_works_under_a_path_on_a_web_host(page, site):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.parent)
    ) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{host.server_port}/site/")
        follow(page.get_by_role("link", name="Matches"))
        follow(page.get_by_role("link", name=f"football-s{SEEDS[0]}"))
        page.locator("#viewer").scroll_into_view_if_needed()
        expect(page.locator(".part.briefing")).to_contain_text("stop: draft")
        # The browser may still be fetching the icon.
        page.close()
        host.shutdown()
