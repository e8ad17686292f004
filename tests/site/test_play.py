"""`arena play`, as a person uses it."""

import json
import re
import signal
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect

import arena as api
from tests.commands import ARENA, query
from tests.site.conftest import HOSTILE_TEXT


@contextmanager
def serving(game, folder, *more):
    command = [ARENA, "play", game, "--out", folder, *more]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.address = server.stdout.readline().strip()
            yield server
        finally:
            server.send_signal(signal.SIGTERM)
            server.printed = server.stdout.read()


def click(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def act(page, name, scope=None):
    """Click, and wait for the page that answers."""
    with page.expect_response("**/call") as answered:
        click(scope or page, name)
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    return answered.value.json()["answer"]


def tab(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.locator(".tabs [aria-current]")).to_have_text(name)


def draft(page):
    expect(page.locator("h2")).to_have_text("The draft")
    for position, count in (("GK", 2), ("DF", 7), ("MF", 7), ("FW", 4)):
        boxes = page.locator("tr", has=page.locator(f".pos.{position}")).get_by_role("checkbox")
        for number in range(count):
            boxes.nth(boxes.count() - 1 - number).check()
    page.reload()
    expect(page.locator(".bar-line")).to_contain_text("20 picked (2 GK, 7 DF, 7 MF, 4 FW)")
    assert act(page, "Submit draft")["ok"]


def test_a_person_manages_a_season_through_a_closed_tab_and_a_killed_server(page, tmp_path):
    with serving("football", tmp_path, "--option", "seasons=1") as server:
        page.goto(server.address)
        draft(page)
        act(page, "Continue")
        assert act(page, "Accept", page.locator(".card", has_text="Sponsors"))["ok"]
        tab(page, "Squad")
        assert page.locator(".band").count() == 20
        tab(page, "Lineup")
        assert act(page, "Save lineup")["ok"]
        page.get_by_label("Style").select_option("counter")
        assert act(page, "Set tactics")["ok"]
        tab(page, "Market")
        page.get_by_label("Max value").fill("5000")
        unfiltered = page.locator("#page table").element_handle()
        with page.expect_response("**/call"):
            click(page, "Search")
        unfiltered.wait_for_element_state("hidden")
        expect(page.get_by_label("Max value")).to_have_value("5000")
        click(page, "Bid")
        assert act(page, "Make transfer offer", page.locator("dialog"))["ok"]
        tab(page, "Notes")
        page.get_by_label("Notes").fill(HOSTILE_TEXT)
        left = page.locator("#corner small").inner_text()
        page.goto("about:blank")
        while not query(tmp_path, "SELECT 1 FROM open_calls WHERE tool = 'rewrite_notes'"):
            page.wait_for_timeout(50)
        server.kill()

    with serving("football", tmp_path) as server:
        page.goto(f"{server.address}#notes")
        expect(page.get_by_label("Notes")).to_have_value(HOSTILE_TEXT)
        expect(page.locator("#corner small")).to_have_text(left)
        for name, heading in (
            ("Table", "League table"),
            ("Finances", "Accounts"),
            ("Club", "Academy"),
            ("Tools", "Every tool"),
        ):
            tab(page, name)
            expect(page.get_by_role("heading", name=heading)).to_be_visible()
        while page.get_by_role("button", name="Continue").count():
            act(page, "Continue")
        expect(page.locator("h1")).to_have_text("The match is over")
        while "human: is a person" not in server.stdout.readline():
            assert server.poll() is None
    assert server.returncode == 0
    calls = api.export(tmp_path, "calls").query("entrant == 'human' and ok")
    assert {"submit_draft", "respond_to_offer", "set_lineup", "set_tactics", "make_transfer_offer"} < set(
        calls["tool"]
    )
    assert api.verify(tmp_path).verified.tolist() == [True] * 3
    assert "human" in api.rate(tmp_path).set_index("entrant").loc["human", "flags"]


def test_a_small_game_has_its_transcript_and_forms(page, tmp_path):
    with serving("social/resistance", tmp_path) as server:
        page.goto(server.address)
        expect(page.locator("#transcript")).to_contain_text("your role")
        while page.locator("form").count():
            move = page.locator(".tool").first
            if team := re.search(r"a list of (\d)", move.inner_text()):
                for number in range(int(team[1])):
                    move.get_by_role("checkbox").nth(number).check()
            if move.get_by_label("Message").count():
                move.get_by_label("Message").fill("<b>Trust me</b>")
            assert act(page, move.locator("button").inner_text())["ok"]
        expect(page.locator("#transcript")).to_contain_text("Won by")
        expect(page.locator("#transcript")).to_contain_text("Trust me")
        assert page.locator("#transcript b").count() == 0
    assert api.export(tmp_path, "results").query("entrant == 'human'")["defaulted_stops"].tolist() == [0]


def test_a_split_is_proposed_as_a_number_for_each_player(page, tmp_path):
    with serving("social/dead-last", tmp_path, "--option", "talk=false") as server:
        page.goto(server.address)
        expect(page.locator("form")).to_be_visible()
        while not page.get_by_role("spinbutton").count():
            assert act(page, "Vote")["ok"]
        page.get_by_role("spinbutton").first.fill("100")
        assert act(page, page.locator("form button").inner_text())["ok"]
        expect(page.locator("#transcript")).to_contain_text("shares=100,0")


def test_the_cfo_world_has_forms_for_its_tools(page, tmp_path):
    with serving("cfo", tmp_path) as server:
        page.goto(server.address)
        act(page, "Forecast cash")
        assert page.locator(".card", has_text="Month ends").locator("tbody tr").count() == 6
        page.get_by_label("Amount").fill("5")
        act(page, "Request funding")
        expect(page.get_by_role("status")).to_contain_text("Ask for 100,000")
        act(page, "Close books")
        expect(page.locator("h1")).to_have_text("Stop 2")
    assert server.returncode == 3


def test_the_server_is_on_loopback_and_refuses_other_origins_and_requests_without_its_token(tmp_path):
    with serving("cfo", tmp_path) as server:
        url = urlsplit(server.address)

        def status(path, body=None, method="GET", **headers):
            connection = HTTPConnection(url.hostname, url.port)
            connection.request("POST" if body else method, path, body, headers)
            return connection.getresponse().status

        listening = [
            each.laddr.ip for each in psutil.Process(server.pid).net_connections() if each.status == "LISTEN"
        ]
        assert listening == ["127.0.0.1"]
        move = json.dumps({"tool": "advance", "arguments": {}, "stop": 1})
        assert [status(path) for path in ("/", "/state", "/wrong/state", f"{url.path}state")] == [
            403,
            403,
            403,
            200,
        ]
        assert status("/wrong/call", move) == status("*", method="OPTIONS") == 403
        assert status(f"{url.path}call", "{}", **{"Content-Type": "application/json; charset=nope"}) == 400
        assert status(f"{url.path}call", move, Origin="http://127.0.0.1:1") == 403
        assert status(f"{url.path}call", move, Host=f"elsewhere.test:{url.port}") == 403
        assert status(f"{url.path}..%2Fweb.py") == 404
        assert [status(f"{url.path}call", body) for body in ("[", "{}", "x" * 300_000)] == [400, 400, 413]
        # The second is a double click, meant for a stop that has gone.
        assert [status(f"{url.path}call", move) for _ in range(2)] == [200, 200]
    assert api.export(tmp_path, "calls").query("entrant == 'human'")["tool"].tolist() == ["advance"]
