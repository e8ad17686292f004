"""`arena view` in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.commands import model_keys, write_games, write_tournament
from tests.model_server import Answer, Call, ModelServer, call
from tests.site.conftest import HOSTILE_NAME, HOSTILE_TEXT, follow
from tests.site.desk import serving_command, stat
from tests.view.playing import Gate, playing

# A dollar for each reply.
PRICED = "price = { input = 0, output = 1000 }\nmax_tokens = 1000"


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    return page


def assert_fits_and_is_dark(page):
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(12, 15, 20)"


def test_it_follows_a_run_through_a_provider_that_hangs_and_a_budget_that_runs_out(phone, tmp_path):
    page, run = phone, tmp_path / "run"

    def model(seen):
        calls = [Call("set_tactics", {"style": "direct"}), Call("advance")]
        return Answer(calls=calls, usage=(10, 0, 1000))

    first, second = Gate(model), Gate(model)
    with (
        ModelServer(lambda seen: (second if "\nseason: 2\n" in seen.briefing else first)(seen)) as hanging,
        ModelServer(model) as sound,
    ):
        entrants = {
            "slow": model_keys(hanging, PRICED),
            "poor": model_keys(sound, f"{PRICED}\nbudget_usd = 25.5"),
        }
        with (
            playing(write_tournament(tmp_path, entrants, seasons=2), run) as driver,
            serving_command("view", run, "--no-browser") as server,
        ):
            page.goto(server.address)
            page.evaluate("window.isTheFirstLoad = true")
            waits = page.locator(".waits li")
            expect(waits).to_have_text([re.compile(r"slow\s+a reply\s+for \d+ s since \d\d:\d\d:\d\d")])
            expect(stat(page, "Spent")).to_have_text("$1.00")
            expect(page.locator(".hits li")).to_have_count(1)
            expect(page.get_by_text("Provisional standings")).to_have_count(0)

            first.open()
            expect(page.get_by_text("Provisional standings in football")).to_be_visible()
            expect(page.locator(".hits li").first).to_contain_text('set_tactics style: "direct"')
            expect(stat(page, "Spent")).not_to_have_text("$1.00")
            expect(waits).to_contain_text(["slow"])
            assert_fits_and_is_dark(page)

            second.open()
            expect(waits).to_have_text([re.compile(r"poor\s+a budget.*Raise the budget to go on", re.DOTALL)])
            driver.join()
            expect(page.locator(".eyebrow")).to_have_text("stopped")
            expect(page.locator(".in-play .state")).to_have_text("paused")
            expect(page.locator("tr", has_text="$25.50")).to_contain_text("$25.00")
            assert_fits_and_is_dark(page)
        expect(page.get_by_role("alert")).to_have_text("This page is out of date. The server has stopped.")
        assert page.evaluate("window.isTheFirstLoad")


def test_a_match_grows_on_its_page_and_the_ratings_come_when_it_ends(phone, tmp_path):
    page, run = phone, tmp_path / "run"
    gates = [Gate(lambda seen: call("choose", action="cooperate")) for _ in range(2)]

    def model(seen):
        return (
            gates[provider.request_count > 3](seen)
            if provider.request_count > 1
            else call("choose", action="defect")
        )

    with ModelServer(model) as provider:
        entrants = {"gpt": model_keys(provider), "steady": 'agent = "heuristic"'}
        file = write_games(
            tmp_path, ["m3/repeated-prisoners-dilemma"], entrants, "seeds = 1\nconcurrent_matches = 1"
        )
        with playing(file, run), serving_command("view", run, "--no-browser") as server:
            page.goto(f"{server.address}index.html")
            expect(page.get_by_role("heading", name="No ratings yet")).to_be_visible()
            follow(page.get_by_role("link", name="Live", exact=True))
            follow(page.get_by_role("link", name="its latest stop"))
            expect(page.locator("#parts")).to_contain_text("defect")
            expect(page.locator("#stop option")).to_have_count(1)
            lines = page.locator("#transcript li").count()

            gates[0].open()
            expect(page.locator("#stop option")).to_have_count(3)
            assert page.locator("#transcript li").count() > lines
            assert_fits_and_is_dark(page)

            gates[1].open()
            expect(page.get_by_role("heading", name="Result")).to_be_visible()
            page.goto(server.address)
            expect(page.locator("#standings .board tbody tr")).to_have_count(2)
            assert_fits_and_is_dark(page)
            page.goto("about:blank")


def test_a_search_and_a_comparison_open_their_stops_and_text_stays_text(phone, run):
    page = phone
    with serving_command("view", run, "--no-browser") as server:
        page.goto(f"{server.address}search.html")
        page.get_by_label("Words").fill("<b>bold</b>")
        page.get_by_label("Entrant").select_option(HOSTILE_NAME)
        follow(page.get_by_role("button", name="Search"))
        expect(page.locator("#found[data-live]")).to_have_count(0)
        expect(page.get_by_label("Words")).to_have_value("<b>bold</b>")
        expect(page.get_by_label("Entrant")).to_have_value(HOSTILE_NAME)
        page.get_by_label("Season").select_option("2")
        follow(page.get_by_role("button", name="Search"))
        hit = page.locator(".hits li").first
        expect(hit.locator(".excerpt")).to_have_text(HOSTILE_TEXT.replace("\u2028", r"\u2028"))
        expect(hit.locator("mark")).to_have_text("b>bold</b")
        assert_fits_and_is_dark(page)

        stop = (link := hit.get_by_role("link", name="Stop")).inner_text()
        follow(link)
        expect(page.locator("#stop option:checked")).to_have_text(stop)
        expect(page.locator(".part.said")).to_contain_text("<b>bold</b>")
        assert "season 2" in stop

        follow(page.get_by_role("link", name="Compare"))
        page.get_by_label("Entrant").select_option(HOSTILE_NAME)
        page.get_by_label("Beside").select_option("steady")
        follow(page.get_by_role("button", name="Compare"))
        assert_fits_and_is_dark(page)
        follow(page.locator(".shared h3 a").first)
        expect(page.locator(".verdict")).to_contain_text("They first part here.")
        expect(page.locator(".differs").first).to_contain_text("submit_draft")
        expect(page.locator(".part.said")).to_contain_text("<script>alert(2)</script>")
        assert_fits_and_is_dark(page)
