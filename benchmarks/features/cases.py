"""The features to time. Each case takes a release and an input, and returns a measure."""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from shutil import copytree
from typing import Any
from uuid import uuid4

import tomlkit
from mcp import Client, StdioServerParameters
from playwright.sync_api import sync_playwright

from benchmarks.features.measuring import Measure, Release, measuring
from tests.model_server import ModelServer, call
from tests.site.browser import QUIET, find_browser

_PROGRAMS = Path(__file__).with_name("programs.py")
_DILEMMA = "m3/repeated-prisoners-dilemma"
_NEWCOMER = """
from arena.agents import Agent

class Newcomer(Agent):
    async def play(self, turn):
        await turn.call("choose", action="defect")
"""


@dataclass(frozen=True)
class Input:
    """A size, which is 1 or 10, and a seed that nothing was tuned on."""

    size: int
    seed: int

    def tournament(self, kind: str, base_url: str = "") -> dict[str, Any]:
        """Return the keys of one long `world`, of many small `games`, or of a `model` that plays those."""
        anchors = [{"name": name, "agent": name} for name in ("heuristic", "random")]
        if kind == "world":
            options = {"football-pro": {"seasons": 2 * self.size}}
            return {"games": ["football-pro"], "seeds": [self.seed], "options": options, "entrants": anchors}
        price = {"input": 1, "output": 4}
        model = {"name": "model", "model": "openai/scripted", "base_url": base_url, "price": price}
        third, seeds = (model, 4) if kind == "model" else ({"name": "kind", "agent": "tit-for-tat"}, 20)
        seeds_played = list(range(self.seed, self.seed + seeds * self.size))
        return {"games": [_DILEMMA], "seeds": seeds_played, "entrants": [*anchors, third]}

    def file(self, release: Release, kind: str, base_url: str = "http://127.0.0.1:9/v1") -> str:
        path = release.folder / f"{kind}.toml"
        path.write_text(tomlkit.dumps(self.tournament(kind, base_url)))
        return str(path)

    def stored(self, release: Release, kind: str) -> str:
        """Return a copy of a finished run, since a review is kept beside its run."""
        run = release.folder / f"{kind}-{self.size}"
        if not run.exists():
            release.finish("-m", "arena", "run", self.file(release, kind), "--out", run, "--backend", "local")
        return str(copytree(run, _new(release)))

    def board(self, release: Release) -> str:
        """Return the file of a board of two games, with as many newcomers as the size."""
        folder = release.folder / f"board-{self.size}"
        if not folder.exists():
            folder.mkdir()
            first = Input(1, self.seed).tournament("games") | {"games": [_DILEMMA, "m3/deposit-contract"]}
            entrants = [{"name": f"new-{at}", "agent": "newcomer.py:Newcomer"} for at in range(self.size)]
            board = {"title": "Board", "anchor": "heuristic", "runs": [{"path": "first"}]}
            for name, keys in {"first": first, "new": {"entrants": entrants}, "board": board}.items():
                (folder / f"{name}.toml").write_text(tomlkit.dumps(keys))
            (folder / "newcomer.py").write_text(_NEWCOMER)
            local = "--backend", "local"
            release.finish("-m", "arena", "run", folder / "first.toml", "--out", folder / "first", *local)
            release.finish("-m", "arena", "enter", folder / "board.toml", folder / "new.toml", *local)
        return str(folder / "board.toml")


Case = Callable[[Release, Input], Measure]
# Given a release and an input: the arguments and the options of a command, and so of its function.
Arguments = Callable[[Release, Input], tuple[list[Any], dict[str, Any]]]


def _new(release: Release) -> str:
    return str(release.folder / uuid4().hex)


def _command(name: str, arguments: Arguments, release: Release, given: Input) -> Measure:
    words, options = arguments(release, given)
    flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in options.items()]
    with measuring() as measure:
        release.finish("-m", "arena", name, *words, *flags)
    return measure


def _program(release: Release, *words: object) -> Measure:
    with measuring() as measure:
        measure.seconds = float(release.finish(_PROGRAMS, *words).split()[-1])
    return measure


def _function(name: str, arguments: Arguments, release: Release, given: Input) -> Measure:
    return _program(release, "function", name, *map(json.dumps, arguments(release, given)))


def _playing(kind: str) -> Arguments:
    return lambda release, given: ([given.file(release, kind)], {"out": _new(release), "backend": "local"})


def _reading(kind: str, *words: str, **options: object) -> Arguments:
    def arguments(release: Release, given: Input) -> tuple[list[Any], dict[str, Any]]:
        folders = {key: _new(release) for key, value in options.items() if value is Path}
        return [given.stored(release, kind), *words], options | folders

    return arguments


_COMMANDS: dict[str, tuple[str, Arguments]] = {
    "run a world": ("run", _playing("world")),
    "run small games": ("run", _playing("games")),
    "check": ("check", lambda release, given: ([given.file(release, "model")], {"offline": True})),
    "plan": ("plan", lambda release, given: ([given.file(release, "model")], {})),
    "status": ("status", _reading("games")),
    "rate": ("rate", _reading("games")),
    "show": ("show", _reading("world", "football-pro", seat="heuristic")),
    "verify": ("verify", _reading("world")),
    "analyze": ("analyze", _reading("world")),
    "export": ("export", _reading("world", "events")),
    "publish": ("publish", _reading("games", site=Path)),
    "publish a board": ("publish", lambda release, given: ([given.board(release)], {"site": _new(release)})),
    "fork": ("fork", _reading("world", "football-pro", stop=3, reseed=1, out=Path, backend="local")),
    "review": ("review", _reading("world", "football-pro", seat="heuristic", backend="local")),
}


def _model_on_ray(release: Release, given: Input, *, until_first_request: bool) -> Measure:
    asked_at: list[float] = []

    def model(seen: object) -> object:
        asked_at.append(time.perf_counter())
        return call("choose", action="cooperate")

    with ModelServer(model, keep_requests=False) as server:
        file = given.file(release, "model", server.base_url)
        with measuring() as measure:
            began = time.perf_counter()
            release.finish("-m", "arena", "run", file, "--out", _new(release))
            if until_first_request:
                measure.seconds = asked_at[0] - began
    return measure


def _mcp(release: Release, given: Input) -> Measure:
    rounds = 10 * given.size
    words = ["-m", "arena", "mcp", _DILEMMA, "--out", _new(release), "--option", f"rounds={rounds}"]

    async def play() -> None:
        server = StdioServerParameters(
            command=release.python, args=words, env=release.environment, cwd=release.folder
        )
        async with Client(server) as client:
            for _ in range(rounds):
                assert not (await client.call_tool("choose", {"action": "cooperate"})).is_error

    with measuring() as measure:
        asyncio.run(play())
    return measure


def _in_a_browser(open_pages: Callable[[Any], None]) -> Measure:
    with measuring() as measure, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_browser(), args=QUIET).new_page()
        began = time.perf_counter()
        open_pages(page)
        measure.seconds = time.perf_counter() - began
    return measure


def _desk(release: Release, given: Input) -> Measure:
    def open_draft(page: Any) -> None:
        options = "--seed", given.seed, "--option", f"seasons={2 * given.size}", "--no-browser"
        with release.start("-m", "arena", "play", "football-pro", "--out", _new(release), *options) as desk:
            assert desk.stdout is not None
            try:
                page.goto(desk.stdout.readline().strip())
                page.get_by_role("checkbox").first.wait_for()
            finally:
                desk.kill()

    return _in_a_browser(open_draft)


def _site(release: Release, given: Input) -> Measure:
    site = Path(_new(release))
    release.finish("-m", "arena", "publish", given.stored(release, "world"), "--site", site)

    def open_all(page: Any) -> None:
        for path in sorted(site.rglob("*.html")):
            page.goto(path.as_uri())

    return _in_a_browser(open_all)


# By feature and interface.
CASES: dict[tuple[str, str], Case] = {
    **{
        (feature, interface): partial(timed, *command)
        for feature, command in _COMMANDS.items()
        for interface, timed in (("command", _command), ("Python", _function))
    },
    ("run a model on Ray", "command"): partial(_model_on_ray, until_first_request=False),
    ("first request on Ray", "command"): partial(_model_on_ray, until_first_request=True),
    ("training", "ChatEnv"): lambda release, given: _program(
        release, "chat_env", given.seed, 50 * given.size
    ),
    ("training", "PettingZoo"): lambda release, given: _program(
        release, "parallel_env", given.seed, 50 * given.size
    ),
    ("a guest's match", "MCP"): _mcp,
    ("open the draft", "desk"): _desk,
    ("open every page", "site"): _site,
}
