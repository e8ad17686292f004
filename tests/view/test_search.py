"""Searching what seats saw, thought and did."""

import re
import shutil

import pytest

import arena
from arena.viewer import indexing
from tests.commands import finished_run, model_keys, query, write_games, write_tournament
from tests.model_server import Answer, Call, ModelServer, call
from tests.view.playing import Gate, playing, until
from tests.view.reading import Viewer


@pytest.fixture(scope="module")
def viewer(solo, tmp_path_factory):
    return Viewer(tmp_path_factory.mktemp("search"), solo).index()


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ({"words": "WALRUS", "entrant": "bold"}, "Reasoning .* A thought of bold: walrus."),
        ({"words": "walr*", "entrant": "calm"}, "thought of calm"),
        ({"words": '"of twin" walrus'}, "thought of twin"),
        ({"words": "que sera", "entrant": "bold"}, "Said .* Qué será."),
        ({"words": "zebra", "tool": "append_note", "entrant": "bold"}, "Call .* zebra crossing"),
        ({"words": "get_draft_pool", "kind": "briefing", "entrant": "bold"}, "Stop 1: .* Briefing"),
        ({"failure": "refusal", "tool": "get_player", "entrant": "calm"}, "Refused: get_player"),
        ({"failure": "lost"}, "fragile .* Lost the stop .* Traceback"),
        ({"words": "private detail"}, "fragile .* ValueError: private detail"),
        ({"words": "aloud", "failure": "any"}, "fragile .* Printed"),
        ({"tool": "submit_draft"}, "steady Stop 1 Call"),
    ],
)
def test_a_search_finds_the_one_text_that_fits(viewer, asked, found):
    ((_, text),) = viewer.hits(**asked)
    assert re.search(found, text), text


def test_a_hit_leads_to_its_stop_and_a_season_holds_only_its_own(viewer, solo):
    direct = (
        "SELECT name, seat, stop FROM calls JOIN matches ON id = match WHERE arguments = ? AND reply NOTNULL"
    )
    wanted = {
        f"matches/{match}.html#seat={seat}&stop={stop}"
        for match, seat, stop in query(solo, direct, '{"style":"direct"}')
    }
    asked = {"words": "direct", "kind": "call", "entrant": "bold"}
    assert {address for address, _ in viewer.hits(season=2, **asked)} == wanted != set()
    assert viewer.hits(season=1, **asked) == []


def test_pages_of_hits_leave_none_out(viewer, solo):
    ((turns,),) = query(solo, "SELECT count(*) FROM turns")
    pages = [viewer.hits(kind="briefing", page=page) for page in range(1, turns // 50 + 2)]
    assert len(pages) > 1
    assert len({address for page in pages for address, _ in page}) == turns


@pytest.mark.parametrize(
    "words",
    ["walrus OR zebra", "walrus NOT x", "text:walrus", "NEAR(walrus", '"', "*", '""', "<>", "a\x00b'; --"],
)
def test_words_are_never_read_as_a_query_language(viewer, words):
    assert "0 hits" in viewer.text("search.html", words=words)


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"entrant": "blod"}, "There is no entrant 'blod'. Did you mean"),
        ({"season": "1 OR 1"}, "season must be a whole number"),
        ({"page": "0"}, "page must be a whole number"),
        ({"failure": "true"}, "There is no failure"),
        ({"words": "a" * 501}, "at most 500 characters"),
    ],
)
def test_a_bad_search_says_what_is_wrong(viewer, asked, said):
    assert said in viewer.text("search.html", 400, **asked)


def test_an_index_that_is_built_in_the_smallest_steps_is_the_same(viewer, solo, tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "_SECONDS_IN_A_STEP", 0)
    stepwise = Viewer(tmp_path, solo)
    assert not stepwise.indexer.step()
    assert "of the stops are indexed so far" in stepwise.text("search.html")
    assert stepwise.index().hits(tool="set_tactics", season=2) == viewer.hits(tool="set_tactics", season=2)
    assert "indexed so far" not in stepwise.text("search.html")


def test_an_open_stop_is_searched_and_is_found_once_when_it_has_ended(tmp_path):
    run, gate = tmp_path / "run", Gate()

    def model(seen):
        is_first = server.request_count == 1
        return Answer(calls=[Call("get_squad")], thinking="A lone narwhal.") if is_first else gate(seen)

    with (
        ModelServer(model) as server,
        playing(write_tournament(tmp_path, {"gpt": model_keys(server)}), run) as driver,
    ):
        viewer = Viewer(tmp_path, run)
        early = until(lambda: viewer.index().hits(words="narwhal"), driver)
        assert viewer.hits(tool="get_squad") == []
        gate.open()
        driver.join()
    assert [address for address, _ in viewer.index().hits(words="narwhal")] == [early[0][0]]
    assert [address for address, _ in viewer.hits(tool="get_squad")] == [early[0][0]]


def test_a_message_is_found_where_it_was_sent_and_where_it_was_read(tmp_path):
    def model(seen):
        if "say" not in seen.briefing.rpartition("Call one of:")[2]:
            return call("choose", action="cooperate")
        return call("say", message=f"I am a {seen.body['model']}.")

    with ModelServer(model) as server:
        entrants = {name: model_keys(server).replace("scripted", name) for name in ("puffin", "gannet")}
        top = 'seeds = 1\noptions."m3/prisoners-dilemma".talk = true'
        run = finished_run(write_games(tmp_path, ["m3/prisoners-dilemma"], entrants, top), tmp_path / "run")
    viewer = Viewer(tmp_path, run).index()
    assert viewer.hits(words="puffin", entrant="puffin", tool="say") != []
    assert viewer.hits(words="puffin", entrant="gannet", kind="briefing") != []
    assert viewer.hits(words="puffin", entrant="gannet", tool="say") == []


def test_a_run_that_takes_the_place_of_another_is_indexed_afresh(solo, tmp_path):
    run = shutil.copytree(solo, tmp_path / "run")
    query(run, "UPDATE meta SET value = '\"2020-01-01T00:00:00+00:00\"' WHERE key = 'created'")
    viewer = Viewer(tmp_path, run).index()
    assert len(viewer.hits(words="walrus")) == 3
    shutil.rmtree(run)
    assert "is not a run" in viewer.text("live.html", 503)
    entrants = [{"name": name, "agent": name} for name in ("heuristic", "random")]
    arena.run({"games": ["m3/prisoners-dilemma"], "seeds": 1, "entrants": entrants}, run, backend="local")
    assert viewer.index().hits(words="walrus") == []
    address, _ = viewer.hits(entrant="random")[0]
    page, _, place = address.partition("#")
    assert f'id="{place}"' in viewer.get(page)
