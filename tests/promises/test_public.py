"""Checks the public names, keys, columns, flags and tools against their list in public.txt."""

import os
from importlib import import_module
from pathlib import Path

import typer

from arena.agents.memory.embedding import EmbeddingSettings
from arena.cli import app
from arena.engine.registry import all_games
from arena.experiments.spartan.design import StudyFile
from arena.tables.definitions import all_tables
from arena.tournaments.config.file import PRESETS, Entrant, TournamentFile
from arena.tournaments.config.suite import Start, Suite, Task, shipped_suites

RECORD = Path(__file__).with_name("public.txt")
MODULES = (
    "",
    ".agents",
    ".agents.anchors",
    ".conformance",
    ".engine",
    ".engine.games.kit",
    ".ratings",
    ".tables",
    ".training",
    ".worlds",
)


def facts():
    for module in map(import_module, (f"arena{name}" for name in MODULES)):
        yield from (f"{module.__name__}.{name}" for name in module.__all__ if hasattr(module, name))
    for name, command in typer.main.get_command(app).commands.items():
        yield from (
            f"arena {name} {flag}" for each in command.params for flag in (*each.opts, *each.secondary_opts)
        )
    for model in (TournamentFile, Entrant, EmbeddingSettings, StudyFile, Suite, Task, Start):
        yield from (f"key {model.__name__}.{key}" for key in model.model_fields)
    yield from (f"preset {path.stem}" for path in PRESETS.glob("*.toml"))
    yield from (f"suite {name}" for name in shipped_suites())
    yield from (f"column {name}.{column}" for name, table in all_tables().items() for column in table.columns)
    for name, game in all_games().items():
        yield f"game {name}"
        yield from (f"option {name}.{key}" for key in game.options.model_fields)
        for tool in game.tools:
            yield f"tool {name}.{tool.name}"
            yield from (
                f"tool {name}.{tool.name}({key})"
                for key in tool.spec.parameters["properties"]
                if key != "rationale"
            )


def test_nothing_public_has_gone_and_all_that_is_new_is_recorded():
    now, recorded = set(facts()), set(RECORD.read_text().splitlines())
    if os.environ.get("UPDATE_PUBLIC"):
        recorded |= now
        RECORD.write_text("".join(f"{line}\n" for line in sorted(recorded)))
    assert sorted(recorded - now) == [], "These were public, and must keep working."
    assert sorted(now - recorded) == [], "If these are meant to be public, run this with UPDATE_PUBLIC=1."
