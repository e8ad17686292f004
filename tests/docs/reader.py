"""A reader who follows a page from top to bottom, in the working folder, and checks each example."""

import inspect
import re
import shlex
import tomllib
from itertools import count
from pathlib import Path

import typer

import arena as api
from arena.agents import Agent, Memory
from arena.cli import app
from arena.experiments.bench import load_bench, load_suite
from arena.experiments.loading import load_tournament
from arena.experiments.spartan.design import load_study
from arena.website.boards.file import read_board_file
from tests.commands import arena, arena_here, run_here, write_games
from tests.docs.pages import ROOT

COMMANDS = typer.main.get_command(app).commands
PLAYS_ON_RAY = ("run", "bench", "enter", "review", "fork", "spartan")
PRESETS = {path.stem for path in ROOT.glob("tournaments/config/presets/*.toml")}
NUMBERS = count()
ORCHARD = ROOT / "examples/orchard"


class Reader:
    def __init__(self, is_tutorial):
        """A tutorial's commands run word for word. Other pages' skip Ray, which takes seconds to start."""
        self.is_tutorial = is_tutorial
        self.output = ""

    def follow(self, block):
        if block.file:
            Path(block.file).write_text(block.text)
        if block.language == "sh":
            self.output = "".join(map(self.type, block.text.replace("\\\n", "").splitlines()))
        elif block.language == "text" and self.is_tutorial:
            printed = [line.split() for line in self.output.splitlines()]
            assert [line for line in block.text.splitlines() if line.split() not in printed] == [], (
                self.output
            )
        elif block.language == "toml":
            check_toml(block.text)
        elif block.language == "python":
            # A class that the page saves, or enters from Python, is played by the page itself.
            run_python(block.text, plays_classes=not block.file and "arena.run(" not in block.text)
        elif block.language == "py":
            source = "".join(path.read_text() for path in sorted(ORCHARD.glob("orchard/*.py")))
            assert " ".join(block.text.split()) in " ".join(source.split())

    def type(self, line):
        """Run a line if it is an `arena` command, and return what it printed."""
        program, *words = shlex.split(line, comments=True)
        if program == "make":
            assert re.search(rf"^{words[0]}:", (ROOT / "Makefile").read_text(), re.MULTILINE), line
        if program != "arena":
            return ""
        words, to_file = (words[:-2], words[-1]) if ">" in words else (words, None)
        COMMANDS[words[0]].make_context(words[0], words[1:])
        result = self.run(words)
        status = re.search(r"# exits with (\d)", line)
        assert result.returncode == (int(status[1]) if status else 0), f"{line}\n{result.stderr}"
        if to_file:
            assert result.stdout, line
            Path(to_file).write_text(result.stdout)
        return result.stdout + result.stderr

    def run(self, words):
        command, *arguments = words
        wants_ray = command in PLAYS_ON_RAY and "--backend" not in words
        if self.is_tutorial:
            return (arena if wants_ray else arena_here)(*words)
        # These wait for a player or take minutes, and have tests of their own. What they name must exist.
        if command in ("play", "mcp"):
            return arena_here("games", arguments[0])
        if command == "view":
            return [arena_here("status", folder) for folder in arguments][-1]
        if command == "spartan":
            load_study(arguments[0])
            return arena_here("presets")
        if command == "run" and arguments[0] in PRESETS:
            return arena_here("presets", arguments[0])
        if "--address" in words:
            at = words.index("--address")
            words = words[:at] + words[at + 2 :]
        return arena_here(*words, *(["--backend", "local"] if wants_ray else []))


def check_toml(text):
    """Load a tournament, board or study file. A part of a tournament file is completed first."""
    table, file = tomllib.loads(text), Path("example.toml")
    if "project" in table:
        groups = tomllib.loads((ORCHARD / "pyproject.toml").read_text())["project"]["entry-points"]
        assert table["project"]["entry-points"].keys() <= groups.keys()
    elif "runs" in table:
        file.write_text(text)
        assert len(read_board_file(file).runs) == len(table["runs"])
    elif "tasks" in table:
        file.write_text(text)
        assert len(load_suite(file).tasks) == len(table["tasks"])
    elif "design" in table:
        file.write_text(text)
        assert load_study(file).file.design == table["design"]
    elif any(each.get("agent") == "best" for each in table.get("entrants", ())):
        assert load_bench(table, load_suite("quick-1")).starts
    else:
        needed = {"games": '["*"]', "entrants": '[{ name = "a", agent = "random" }]'}
        file.write_text(
            "".join(f"{key} = {value}\n" for key, value in needed.items() if key not in table) + text
        )
        assert load_tournament(file).games


def run_python(text, plays_classes):
    """Run the code. Each agent or memory class in it then plays a season, and must lose no stop."""
    names = {"__name__": "example"}
    exec(text, names)
    for name, value in names.items():
        # Under @ray.remote, the name holds a wrapper of the class.
        defined = getattr(value, "__ray_actor_class__", value)
        if not (plays_classes and inspect.isclass(defined) and defined.__module__ == "example"):
            continue
        # A module name that this process has imported from another folder would send the run to Ray.
        folder, file = Path(name), f"example_{next(NUMBERS)}.py"
        folder.mkdir()
        (folder / file).write_text(text)
        keys = 'model = "openai/gpt-5.4-mini"\n'
        if issubclass(defined, Memory):
            keys += f'memory = "{file}:{name}"'
        elif issubclass(defined, Agent):
            protocol = "text" if ".generate(" in text else "native"
            keys += f'agent = "{file}:{name}"\ntool_protocol = "{protocol}"'
        else:
            continue
        top = "seeds = 1\noptions.football-pro.seasons = 1"
        result = run_here(write_games(folder, ["football-pro"], {"example": keys}, top), f"runs/{name}")
        assert result.returncode == 0, result.stderr
        status = api.status(f"runs/{name}")
        assert status["stops"].item() > 0
        assert status["lost_stops"].item() == 0, arena_here("status", f"runs/{name}").stdout
