"""Two entrants side by side."""

from urllib.parse import parse_qsl, urlsplit

import pytest

import arena
from tests.commands import finished_run, query, write_tournament
from tests.view.reading import Viewer, links_in, text_of


@pytest.fixture(scope="module")
def viewer(solo, tmp_path_factory):
    return Viewer(tmp_path_factory.mktemp("compare"), solo)


def followed(viewer, link):
    return viewer.get("compare.html", **dict(parse_qsl(urlsplit(link).query)))


def first_pair(viewer, a, b):
    return followed(viewer, links_in(viewer.get("compare.html", a=a, b=b), "?")[0])


def test_they_part_at_the_first_decision_that_differs_in_meaning(viewer, solo):
    ((stop,),) = query(
        solo, """SELECT min(stop) FROM calls WHERE arguments = '{"style":"direct"}' AND reply NOTNULL"""
    )
    assert f"They first part at stop {stop}: season 2" in viewer.text("compare.html", a="bold", b="calm")
    page = first_pair(viewer, "bold", "calm")
    assert "They first part here. Both had the same briefing." in text_of(page)
    assert 'set_tactics style: "direct" calm' in text_of(page)
    assert 'set_tactics style: "possession"' in text_of(page)
    assert [link.rpartition("=")[2] for link in links_in(page, "matches/")] == [str(stop)] * 2

    _, previous, following, _ = links_in(page, "?")
    assert "They have not yet parted." in text_of(followed(viewer, previous))
    assert "They parted before this." in text_of(followed(viewer, following))


def test_two_that_play_alike_never_part_and_an_anchor_is_compared_by_its_calls(viewer):
    assert "They never part" in viewer.text("compare.html", a="calm", b="twin")
    page = text_of(first_pair(viewer, "steady", "calm"))
    assert "They first part here." in page
    assert "submit_draft" in page
    assert "Stop 1: season 1, 1 Jul: draft It changed nothing." in page


def test_a_fork_parts_from_its_original_no_earlier_than_where_it_begins(solo, tmp_path):
    own = "SELECT name, seat FROM seats JOIN matches ON id = match WHERE entrant = 'steady'"
    ((match, seat),) = query(solo, own)
    arena.fork(solo, match, 30, tmp_path / "fork", seat=seat, entrant="random", backend="local")
    viewer = Viewer(tmp_path, solo, tmp_path / "fork")
    page = first_pair(viewer, "steady (run)", "random (fork)")
    links = links_in(page, "matches/")
    assert "They first part here." in text_of(page)
    assert all(int(link.rpartition("=")[2]) >= 30 for link in links)
    assert ["random" in viewer.text(link.partition("#")[0]) for link in links] == [False, True]
    assert min(int(link.rpartition("=")[2]) for link, _ in viewer.index().hits(entrant="random")) >= 30


def test_rivals_in_one_world_are_compared_with_a_warning_and_other_deals_not_at_all(solo, tmp_path):
    entrants = {"steady": 'agent = "heuristic"', "dice": 'agent = "random"'}
    shared = finished_run(write_tournament(tmp_path, entrants), tmp_path / "shared")
    viewer = Viewer(tmp_path, shared, solo)
    assert "different seats of one match" in viewer.text(
        "compare.html", a="steady (shared)", b="dice (shared)"
    )
    assert "0 deals in common" in viewer.text("compare.html", a="steady (shared)", b="steady (run)")
    viewer.rater.step()
    assert "view these runs one at a time" in viewer.text("index.html")


def test_a_bad_comparison_says_what_is_wrong(viewer):
    assert "There is no entrant 'clam'" in viewer.text("compare.html", 400, a="bold", b="clam")
    assert "There is no shared deal" in viewer.text("compare.html", 400, a="bold", b="calm", deal="x")
    assert "two different entrants" in viewer.text("compare.html", a="bold", b="bold")
    asked = dict(parse_qsl(urlsplit(links_in(viewer.get("compare.html", a="bold", b="calm"), "?")[0]).query))
    assert "and no row 999" in viewer.text("compare.html", 400, row=999, **asked)
