"""Each page's examples, run in order in a folder that holds the files and runs that the page speaks of."""

import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import arena as api
from arena.worlds.football.review import FootballReviewer
from tests.analysis.talkers import judge, play
from tests.commands import run_here
from tests.docs.pages import PAGES, ROOT, Block, blocks, name_of
from tests.docs.reader import Reader
from tests.model_server import ModelServer, call
from tests.outside.sandbox import HAS_SANDBOX
from tests.suites.small import DILEMMA

GUIDES = [page for page in PAGES if page.parent.name != "tutorials" and any(blocks(page))]
MY_AGENTS = """
from arena.agents import LLMAgent

class Mine(LLMAgent): ...

class Local(LLMAgent):
    @classmethod
    def setup(cls, checkpoint): ...
"""
# What the examples call "your own code": a model that ends each stop at once.
MY_MODEL = SimpleNamespace(
    load=lambda checkpoint: SimpleNamespace(generate=lambda messages: '{"tool": "advance", "arguments": {}}'),
    ask=lambda messages, tools, **parameters: SimpleNamespace(
        text="", calls=[SimpleNamespace(name="advance", arguments={})], tokens_read=9, tokens_written=1
    ),
)


def model(seen):
    if "choose" in seen.tools:
        return call("choose", action="defect")
    if not seen.tools:
        return judge(seen)
    return call("advance") if seen.results or "Your notes:" in seen.briefing else call("get_squad")


@pytest.fixture(scope="module")
def server():
    """It answers in OpenAI's place, so that the examples can name real models."""
    with ModelServer(model, keep_requests=False) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_BASE_URL", server.base_url)
        patch.setenv("OPENAI_API_KEY", "for-the-loopback-server")
        yield server


@pytest.fixture(scope="module")
def stored(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    cup = next(block.text for block in blocks(ROOT / "docs/how-to/budgets.md") if block.file == "cup.toml")
    for name, text in (("cup", cup), ("spring-cup", f"seeds = [4]\n{cup}")):
        (folder / f"{name}.toml").write_text(text)
        assert run_here(folder / f"{name}.toml", folder / "runs" / name).returncode == 0
    shutil.move(play(folder / "talk", "Honest", "Breaker"), folder / "runs/talk")
    (folder / "my_agents.py").write_text(MY_AGENTS)
    for name, column in (("GS10", "GS10"), ("GDPC1", "GDPC1"), ("prices", "Index")):
        rows = (f"{1990 + n // 12}-{n % 12 + 1:02}-01,{60 + n / 10}\n" for n in range(300))
        (folder / f"{name}.csv").write_text(f"observation_date,{column}\n{''.join(rows)}")
    return folder


@pytest.fixture(autouse=True)
def _own_path(monkeypatch):
    """A class's folder is added to the path, where its modules would clash with another test's."""
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.fixture
def tutorial(server, tmp_path, monkeypatch):
    """Follows a tutorial in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def follow(name):
        reader = Reader(is_tutorial=True)
        for block in blocks(ROOT / "docs/tutorials" / name):
            reader.follow(block)

    return follow


def test_the_first_tutorial_publishes_a_table_with_no_key(tutorial, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    tutorial("first-tournament.md")
    ratings = json.loads(Path("site/data/ratings.json").read_text())
    assert [row["entrant"] for row in ratings] == ["expert", "careful", "spender"]
    assert "spender" in Path("site/index.html").read_text()


def test_the_second_tutorial_enters_a_model(tutorial):
    tutorial("first-model.md")
    status = api.status("runs/model").set_index("entrant").loc["gpt"]
    assert status["requests"] >= status["stops"] > 0
    assert status["lost_stops"] == 0
    assert 0 < status["cost_usd"] < 10
    assert "gpt" in Path("site/index.html").read_text()


def test_the_third_tutorial_writes_two_agents(tutorial):
    tutorial("first-agent.md")
    for run in ("dilemma", "dilemma-2", "advised"):
        assert api.export(f"runs/{run}", "results")["defaulted_stops"].sum() == 0
    moves = api.export("runs/advised", "calls").query("entrant == 'advised'")
    assert [arguments["action"] for arguments in moves["arguments"]] == ["defect"] * 20


@pytest.mark.parametrize("page", GUIDES, ids=name_of)
def test_a_pages_examples_work(page, stored, tmp_path, monkeypatch):
    if page.name == "programs.md" and not HAS_SANDBOX:
        pytest.skip("bubblewrap can't make a sandbox here")
    shutil.copytree(stored, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "my_model", MY_MODEL)
    # A full review takes minutes.
    monkeypatch.setattr(FootballReviewer, "rounds", ((1, 2),))
    # So does a shipped suite.
    (suites := tmp_path / "shipped").mkdir()
    (suites / "quick-1.toml").write_text(f'name = "quick-1"{DILEMMA}')
    monkeypatch.setattr("arena.tournaments.config.suite.SUITES", suites)
    reader = Reader(is_tutorial=False)
    for block in blocks(page):
        reader.follow(block)


@pytest.mark.parametrize(
    "block",
    [
        Block("sh", "arena show runs/cup no-such-match", None),
        Block("sh", "arena verify runs/cup  # exits with 1", None),
        Block("sh", "make nothing", None),
        Block("text", "Nothing printed this.", None),
        Block(
            "python", "from arena.agents import Agent\nclass Bad(Agent):\n async def play(s, t): 1/0", None
        ),
    ],
    ids=["command", "status", "target", "output", "class"],
)
def test_a_broken_example_is_caught(block, stored, tmp_path, monkeypatch):
    shutil.copytree(stored, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AssertionError):
        Reader(is_tutorial=True).follow(block)
