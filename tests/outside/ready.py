"""Installs the ready entrants from npm, and scripts a model that plays through any of them."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.commands import query
from tests.model_server import call

EXAMPLES = Path(__file__).parents[2] / "examples/programs"
needs_npm = pytest.mark.skipif(
    not (shutil.which("node") and shutil.which("npm")), reason="Node.js and npm are not installed"
)
# For the models that it knows, Codex offers one tool that runs JavaScript, and the rest as its functions.
_CODEX_SCRIPT = "functions__exec"


@contextmanager
def installed(name, folder):
    """Copy an example to a new folder, run `npm install` there, and yield the folder."""
    shutil.copytree(
        EXAMPLES / name, folder, ignore=shutil.ignore_patterns("node_modules", "runs", "*-lock.*")
    )
    try:
        words = ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", "--no-update-notifier"]
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        yield folder
    finally:
        # A CLI takes hundreds of megabytes, and pytest keeps the folders of its last runs.
        shutil.rmtree(folder / "node_modules", ignore_errors=True)


def call_offered(seen, tool, **arguments):
    """Call a tool in the way that the request offers it. It is an error if the request doesn't."""
    names = (tool, f"mcp__arena__{tool}")
    if _CODEX_SCRIPT in seen.tools:
        (name,) = (name for name in names if f" {name}(args" in json.dumps(seen.body["tools"]))
        return call(_CODEX_SCRIPT, input=f"text(await tools.{name}({json.dumps(arguments)}))")
    (name,) = (name for name in names if name in seen.tools)
    return call(name, **arguments)


def has_looked(seen):
    """Tell whether the model has made a call at this stop. A conversation may go on from the last."""
    return bool(seen.calls) and "advance" not in str(seen.calls[-1])


def manager(seen):
    """Look at the squad, and then end the stop."""
    return call_offered(seen, "advance" if has_looked(seen) else "get_squad")


def ledger(run, entrant):
    """Return the number of an entrant's stored requests, and the sum of their prompts' tokens."""
    return query(run, "SELECT count(*), sum(input_tokens) FROM model_calls WHERE entrant = ?", entrant)[0]


def counted(requests):
    """Return the same two figures as `ledger`, from the requests that the double has answered."""
    return len(requests), sum(len(seen.raw) // 4 for seen in requests)
