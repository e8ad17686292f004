"""The pages themselves: their links, the site that they build into, and whether the reference is whole."""

import json
import re
import runpy
import shutil
import subprocess
import sys

import pytest
import typer

from arena.agents.memory.embedding import EmbeddingSettings
from arena.cli import app
from arena.experiments.spartan.design import StudyFile
from arena.tables.definitions import all_tables
from arena.tournaments.config.file import Entrant, Position, TournamentFile
from arena.tournaments.config.suite import Start, Suite, Task
from arena.website.boards.file import BoardFile, EntrantEntry, RunEntry
from tests.docs.pages import PAGES, ROOT, name_of

REFERENCE = ROOT / "docs/reference"


def build(config, site):
    command = [sys.executable, "-m", "mkdocs", "build", "--config-file", config, "--site-dir", site]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_docs_build_into_a_searchable_site_that_loads_nothing_from_elsewhere(tmp_path):
    result = build(ROOT / "mkdocs.yml", tmp_path)
    assert result.returncode == 0, result.stderr
    index = json.loads((tmp_path / "search/search_index.json").read_text())
    assert "how-to/budgets.html#set-a-budget" in {entry["location"] for entry in index["docs"]}
    assert (tmp_path / "source/examples/cautious.py.txt").read_text() == (
        ROOT / "examples/cautious.py"
    ).read_text()
    from_elsewhere = r"""<(?:script|link|img|iframe)\b[^>]*(?:src|href)=["']?(?:https?:)?//"""
    assert [
        page.name for page in tmp_path.rglob("*.html") if re.search(from_elsewhere, page.read_text())
    ] == []


def test_a_broken_link_or_anchor_fails_the_build(tmp_path):
    (tmp_path / "docs/guides").mkdir(parents=True)
    shutil.copy(ROOT / "docs/mkdocs_hooks.py", tmp_path / "docs")
    (tmp_path / "mkdocs.yml").write_text((ROOT / "mkdocs.yml").read_text().partition("\nnav:")[0])
    (tmp_path / "docs/guides/a.md").write_text("[a](no-page.md) [b](a.md#no-anchor) [c](../../no_source.py)")
    result = build(tmp_path / "mkdocs.yml", tmp_path / "site")
    assert result.returncode != 0
    warned = re.findall(r"^WARNING.*?(no-page|no-anchor|no_source)", result.stderr, re.MULTILINE)
    assert sorted(warned) == ["no-anchor", "no-page", "no_source"]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_works_in_the_repository(page):
    for link in re.findall(r"\]\(([^)]+)\)", page.read_text()):
        target, _, anchor = link.partition("#")
        path = page.parent / target if target else page
        assert path.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], (
                link
            )


def test_no_page_holds_a_placeholder():
    assert [page.name for page in PAGES if re.search(r"@[A-Z]+@", page.read_text())] == []


def test_the_generated_pages_are_current():
    for name, page in runpy.run_path(str(REFERENCE / "generate.py"))["pages"]().items():
        assert (REFERENCE / name).read_text() == page, "Run python docs/reference/generate.py"


def test_the_reference_names_every_key():
    models = (
        TournamentFile,
        Entrant,
        EmbeddingSettings,
        Position,
        BoardFile,
        RunEntry,
        EntrantEntry,
        StudyFile,
        Suite,
        Task,
        Start,
    )
    named = set(re.findall(r"`(?:embedding\.)?(\w+)`", (REFERENCE / "keys.md").read_text()))
    assert {key for model in models for key in model.model_fields} - named == set()


def test_the_reference_names_every_command_and_option():
    page, commands = (REFERENCE / "commands.md").read_text(), typer.main.get_command(app).commands
    assert set(re.findall(r"`arena ([a-z]+)", page)) == set(commands)
    words = {
        word
        for each in commands.values()
        for option in each.params
        for word in option.opts + option.secondary_opts
    }
    options = {word for word in words if word.startswith("--")} | {"--help", "--version"}
    assert set(re.findall(r"--[a-z][\w-]*", page)) == options


def test_the_reference_names_every_exported_table():
    named = set(re.findall(r"^\| `(\w+)` \|", (REFERENCE / "tables.md").read_text(), re.MULTILINE))
    assert {name.rpartition(":")[2] for name in all_tables()} - named == set()
