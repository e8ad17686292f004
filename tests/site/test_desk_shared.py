"""A person's page in a tournament, in a real browser."""

from playwright.sync_api import expect

from tests.commands import write_games
from tests.outside.people import Person, running
from tests.site.desk import button, draft, press, wait

HUMAN = 'agent = "human"'


def test_the_page_waits_for_a_rival_and_goes_on_by_itself(page, tmp_path):
    top = "seeds = 1\noptions.football-league.seasons = 1"
    with running(
        write_games(tmp_path, ["football-league"], {"ann": HUMAN, "bo": HUMAN}, top), tmp_path / "run"
    ) as (desks, _):
        addresses = dict(desks.get(timeout=60) for _ in range(2))
        page.goto(addresses["ann"])
        expect(button(page, "Submit draft").or_(page.locator(".pos.GK")).first).to_be_visible()
        wait(page)
        draft(page)
        expect(page.get_by_role("heading", name="Waiting for the others")).to_be_visible()
        Person(addresses["bo"]).call("advance")
        expect(page.get_by_role("link", name="Deals", exact=True)).to_be_visible()
        page.goto("about:blank")


def test_the_page_shows_the_result_until_the_person_goes_to_their_next_match(page, tmp_path):
    file = write_games(tmp_path, ["cfo"], {"ann": HUMAN}, "seeds = 2\noptions.cfo.months = 1")
    with running(file, tmp_path / "run") as (desks, _):
        _, address = desks.get(timeout=60)
        page.goto(address)
        wait(page)
        press(page, "Close books")
        expect(button(page, "Go to your next match")).to_be_visible(timeout=30_000)
        expect(page.get_by_role("button", name="Close books")).to_have_count(0)
        button(page, "Go to your next match").click()
        expect(button(page, "Close books")).to_be_visible()
        page.goto("about:blank")
