import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena as api
from arena.agents.memory.notebook import MODES
from arena.agents.memory.tokens import clip, count_tokens
from tests import tokens as cl100k
from tests.commands import model_keys, query, run_here, write_games, write_tournament
from tests.model_server import Answer, Call, ModelServer, call

CAP = 600
SCRIBE = """
class Scribe(Agent):
    async def play(self, turn):
        tools = {tool.name for tool in turn.tools}
        note = f"Secret of seat {turn.seat}, written at stop {turn.stop}."
        try:
            if "append_note" in tools:
                await turn.call("append_note", text=note)
            elif "rewrite_notes" in tools and turn.stop == 2:
                await turn.call("rewrite_notes", text=note)
        except Refused:
            pass
        if turn.game == "football":
            await turn.call("get_history")
            await turn.call("get_history", topic="transfers")
            await turn.call("get_inbox")
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """All seven modes share five seasons of football, and each has a CFO match too."""
    folder = tmp_path_factory.mktemp("modes")
    keys = f'agent = "agents.py:Scribe"\nmemory = {list(MODES)}\nmemory_tokens = {CAP}'
    top = "seeds = 1\noptions.football.seasons = 5\noptions.cfo.months = 26"
    result = run_here(write_games(folder, ["football", "cfo"], {"scribe": keys}, top, SCRIBE), folder / "run")
    assert result.returncode == 0, result.stderr
    assert "lost stop" not in result.stderr
    return folder / "run"


def shown(run, mode, game="football"):
    """Each stop's label and memory."""
    return query(
        run,
        """SELECT label, turns.memory FROM turns JOIN seats USING (match, seat) JOIN matches ON id = match
           WHERE entrant = ? AND game = ? ORDER BY stop""",
        f"scribe+{mode}",
        game,
    )


@pytest.mark.parametrize("game", ["football", "cfo"])
@pytest.mark.parametrize("mode", MODES)
def test_a_memory_stays_under_its_cap_and_holds_only_its_own_seat_s_past(run, mode, game):
    texts = [text for _, text in shown(run, mode, game)]
    assert max(map(cl100k.count_tokens, texts)) <= max(map(count_tokens, texts)) <= CAP
    assert len(set(re.findall(r"seat (\d+),", " ".join(texts)))) == (mode != "none")
    for stop, text in enumerate(texts, 1):
        assert all(int(written) < stop for written in re.findall(r"at stop (\d+)\.", text))


def test_a_full_notebook_refuses_and_a_full_archive_lets_its_oldest_go(run):
    notebook, archive = (shown(run, mode) for mode in ("notebook", "archive"))
    assert "at stop 1." in notebook[-1][1]
    assert notebook[-1][1] == notebook[-2][1]
    assert "at stop 1." not in archive[-1][1]
    assert archive[-1][1].endswith(f"at stop {len(archive) - 1}.")


def test_a_plan_from_an_earlier_season_asks_to_be_rewritten(run):
    for label, text in shown(run, "plan")[2:]:
        assert "at stop 2." in text
        assert ("earlier season" in text) != label.startswith("season 1,")


def test_a_window_holds_three_summaries_and_hybrid_holds_all_three_parts(run):
    def parts(mode):
        label, text = shown(run, mode)[-1]
        return int(label.split()[1][0]), set(re.findall(r"^\[(\w+), season (\d)\]", text, re.MULTILINE))

    season, window = parts("window")
    assert season == 5
    assert window == {("summary", "2"), ("summary", "3"), ("summary", "4"), ("note", "5")}
    season, hybrid = parts("hybrid")
    assert {("summary", str(season - 1)), ("note", str(season))} <= hybrid
    assert any(kind != "summary" and int(written) < season for kind, written in hybrid)


def test_without_memory_the_archive_tools_keep_to_this_season(run):
    def seasons_on_file(mode):
        calls = api.export(run, "calls").query(f"entrant == 'scribe+{mode}' and tool.str.startswith('get_')")
        in_season_two = [
            stop for (stop,) in query(run, "SELECT stop FROM turns WHERE label LIKE 'season 2,%'")
        ]
        replies = calls.loc[calls["stop"].isin(in_season_two), "reply"]
        return set(re.findall(r"^(\d+)\|", "\n".join(replies), re.MULTILINE))

    assert (seasons_on_file("none"), seasons_on_file("notebook")) == ({"2"}, {"1", "2"})


def test_every_read_and_write_is_logged_and_the_run_verifies(run):
    log = api.export(run, "memory")
    assert set(log["entrant"]) == {f"scribe+{mode}" for mode in MODES[1:]}
    own = log[(log["entrant"] == "scribe+vector") & log["match"].str.startswith("cfo")]
    read = own.query("action == 'read' and stop == 26")
    lines = [f"[{row.kind}, season {row.season}] {row.text}" for row in read.itertuples()]
    assert "\n".join(lines) == shown(run, "vector", "cfo")[-1][1]
    assert read["relevance"].notna().all()
    assert own.query("action == 'write'")["kind"].value_counts().to_dict() == {"episode": 25, "note": 25}
    assert api.verify(run).verified.all()


@given(st.text(), st.integers(3, 40))
def test_clipping_keeps_any_text_within_its_tokens(text, tokens):
    assert count_tokens(clip(text, tokens)) <= tokens


def test_a_model_can_write_the_season_s_review(tmp_path):
    def model(seen):
        return call("advance") if seen.tools else Answer("Cash fell all year.")

    with ModelServer(model) as server:
        keys = model_keys(server, 'memory = "window"\nmemory_reviews = true')
        file = write_games(tmp_path, ["cfo"], {"model": keys}, "seeds = 1\noptions.cfo.months = 13")
        assert run_here(file, tmp_path / "run").returncode == 0
    review, last = server.requests[-2:]
    assert "Season 1 is over" in review.briefing
    assert "Month 12," in review.briefing
    assert last.briefing.endswith("[summary, season 1] Cash fell all year.")
    assert len(api.export(tmp_path / "run", "model_calls")) == 14


OWN_MEMORY = """
class Setbacks(Memory):
    async def record(self, episode, now):
        if episode.went_badly:
            self.keep("setback", " ".join(episode.failures), episode)

    async def recall(self, now):
        return reversed(self.items)

class Unfinished(Memory):
    def recall(self, now): ...
"""


def test_a_user_s_own_memory_class(tmp_path):
    def model(seen):
        return Answer(
            calls=[Call("request_funding", {"kind": "debt", "amount": -len(seen.briefing)}), Call("advance")]
        )

    with ModelServer(model) as server:
        keys = model_keys(server, 'memory = ["agents.py:Setbacks"]\nmemory_tokens = 200')
        file = write_games(tmp_path, ["cfo"], {"m": keys}, "seeds = 1\noptions.cfo.months = 9", OWN_MEMORY)
        assert run_here(file, tmp_path / "run").returncode == 0
        assert server.requests[-1].briefing.count("[setback, season 1] request_funding(kind=debt") == 3
        assert api.export(tmp_path / "run", "results")["entrant"].tolist() == ["m+Setbacks"]
        (tmp_path / "agents.py").write_text((tmp_path / "agents.py").read_text() + "# edited")
        assert "the code of agents.py:Setbacks has changed" in run_here(file, tmp_path / "run").stderr


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            'memory = "hybird"',
            "key memory: 'hybird' is neither a mode nor a class.*Did you mean 'hybrid'\\?$",
        ),
        ("memory = []", "`memory` lists no value"),
        ('memory = ["none", "none"]', "`memory` lists 'none' twice"),
        ('memory = "agents.py:Unfinished"', "must define `async def recall\\(self, now\\)`"),
        ('memory = "vector"\nembedding = { base_url = "http://127.0.0.1:9" }', "either `onnx`, or `model`"),
        (
            'memory = "vector"\nembedding = { model = "openai/text-embedding-3-small" }',
            "embedding: .*OPENAI_API_KEY",
        ),
        ('memory = "vector"\nembedding = { onnx = "/no/such/folder" }', "Can't get tokenizer.json"),
    ],
)
def test_a_bad_memory_setting_is_refused_before_anything_is_played(tmp_path, keys, message):
    model = f'model = "openai/m"\nbase_url = "http://127.0.0.1:9/v1"\n{keys}'
    result = run_here(write_tournament(tmp_path, {"m": model}, agents=OWN_MEMORY), tmp_path / "run")
    assert result.returncode == 2
    assert re.search(message, result.stderr.strip()), result.stderr


def test_a_missing_extra_is_named_with_its_install_command(tmp_path, monkeypatch):
    # How Python marks a package that can't be imported.
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    keys = 'agent = "agents.py:Scribe"\nmemory = "vector"'
    result = run_here(write_tournament(tmp_path, {"m": keys}, agents=SCRIBE), tmp_path / "run")
    assert (result.returncode, "pip install 'touchline-arena[embeddings]'" in result.stderr) == (2, True)
    assert not (tmp_path / "run").exists()
