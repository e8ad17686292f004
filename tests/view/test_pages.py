"""The viewer's pages are the site's own, for every kind of run, and go only to the holder of its token."""

import json
import os
import posixpath
import socket
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

import arena
from tests.commands import arena_here, query
from tests.promises.test_stored_runs import PAUSED, STORED, unpacked
from tests.site.desk import serving_command
from tests.suites.small import anchor, bench
from tests.survival.processes import is_alive
from tests.view.playing import until
from tests.view.reading import Viewer, links_in

OLDEST = [path for path in STORED if path.parent.name == "format-1"]


def crawled(viewer):
    """Return every page that can be reached from the front, by its path."""
    pages, left = {}, {"live.html"}
    while left:
        path = left.pop()
        pages[path] = page = viewer.get(path)
        links = (urlsplit(link).path for link in links_in(page) if path.endswith(".html"))
        found = {posixpath.normpath(posixpath.join(posixpath.dirname(path), link)) for link in links if link}
        left |= {each for each in found if not each.startswith("static/")} - pages.keys()
    return pages


def main_of(page):
    return page.partition("<main>")[2] or page


def test_its_pages_are_those_that_would_be_published_and_never_show_the_salt(solo, tmp_path):
    viewer = Viewer(tmp_path, solo).index()
    assert "being worked out" in viewer.text("index.html")
    viewer.rater.step()
    site = arena.publish(solo, site=tmp_path / "site").parent
    paths = [path.relative_to(site).as_posix() for path in site.rglob("*.*") if path.parent.name != "static"]
    served = {path: viewer.get(path) for path in paths if not path.startswith(".")}
    differing = [
        path for path, page in served.items() if main_of(page) != main_of((site / path).read_bytes().decode())
    ]
    # Only its owner is shown why a stop was lost, and what an agent printed.
    assert differing
    assert all(path.startswith("transcripts/") and "printed aloud" in served[path] for path in differing)

    compared = viewer.get("compare.html", a="bold", b="calm")
    shown = "".join(
        [*served.values(), *crawled(viewer).values(), compared, viewer.get("search.html", words="a*")]
    )
    ((salt, deal),) = query(solo, "SELECT DISTINCT value, deal_seed FROM meta, matches WHERE key = 'salt'")
    assert json.loads(salt) not in shown
    assert str(deal) not in shown


@pytest.mark.parametrize("stored", [*OLDEST, PAUSED[0]], ids=lambda path: "/".join(path.parts[-2:]))
def test_a_run_of_an_earlier_format_is_shown_from_a_folder_that_can_only_be_read(
    stored, tmp_path, monkeypatch
):
    run = unpacked(stored, tmp_path)
    before = {path.name: path.read_bytes() for path in run.iterdir()}
    # The superuser may write anywhere, so the folder's own mode would not do.
    monkeypatch.setattr(os, "access", lambda path, mode, real=os.access: path != run and real(path, mode))
    viewer = Viewer(tmp_path, run).index()
    viewer.rater.step()
    pages = crawled(viewer)
    assert any(path.startswith("matches/") for path in pages)
    assert viewer.hits(kind="briefing")
    assert ("paused" in viewer.text("live.html")) == (stored in PAUSED)
    assert (run / "run.sqlite").read_bytes() == before["run.sqlite"]
    assert [path.name for path in run.glob("run.*")] == ["run.sqlite"]


def test_a_run_of_a_suite_has_the_suites_leaderboard_and_its_deals_to_compare(tmp_path):
    bench(tmp_path, anchor("best"), anchor("idle"))
    viewer = Viewer(tmp_path, tmp_path / "run")
    viewer.rater.step()
    assert "Random play scores 0" in crawled(viewer)["index.html"]
    assert "They first part at" in viewer.text("compare.html", a="best", b="idle")


def test_the_server_answers_only_its_own_page_and_leaves_nothing_behind_when_it_is_killed(solo, tmp_path):
    with (
        serving_command("view", solo, "--no-browser", env={"TMPDIR": str(tmp_path)}) as server,
        httpx.Client(base_url=server.address, trust_env=False) as http,
    ):
        url = urlsplit(server.address)
        front = http.get("")
        assert (url.hostname, front.status_code) == ("127.0.0.1", 200)
        assert front.headers["Referrer-Policy"] == "no-referrer"
        assert "frame-ancestors 'none'" in front.headers["Content-Security-Policy"]
        for path in ("/", "/live.html", f"/{'x' * 32}/search.html", f"/{'x' * 32}/static/site.css"):
            assert http.get(f"http://{url.netloc}{path}").status_code == 403
        assert http.get("", headers={"Origin": "http://127.0.0.1:1"}).status_code == 403
        assert http.get("", headers={"Host": f"elsewhere.test:{url.port}"}).status_code == 403
        assert http.post("live.html").status_code == 405
        until(lambda: "indexed so far" not in http.get("search.html").text, server)
        until(lambda: "being worked out" not in http.get("index.html").text, server)
        for path in (
            "..%2Fsearch.sqlite",
            "data%2F..%2F..%2Frating.json",
            "matches/none.html",
            "a%00",
            "x" * 999,
        ):
            assert http.get(path).status_code == 404

        (scratch,) = tmp_path.glob("arena-view-*")
        assert scratch.stat().st_mode & 0o077 == 0
        rater, indexer = sorted(
            psutil.Process(server.pid).children(), key=lambda job: "indexing" in job.cmdline()
        )
        indexer.kill()
        until(lambda: "does the indexing has died" in http.get("search.html").text, server)
        server.kill()
        until(lambda: not is_alive(rater))
    assert not scratch.exists()


def test_a_folder_that_is_no_run_and_a_port_that_is_taken_are_refused(solo, tmp_path):
    result = arena_here("view", solo, tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert f"{tmp_path} is not a run" in result.stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Can't listen on port {port}" in arena_here("view", solo, "--port", port).stderr
