"""A suite that takes a second, and entrants with planted weaknesses."""

from pathlib import Path

import arena

SUITE = """
name = "small"
player_version = 1
first_seed = 40
revisions = { cfo-pro = 2, "m3/auction" = 1, "social/sheriff" = 1 }

[[tasks]]
name = "firm"
game = "cfo-pro"
options.months = 48
position = { season = 2, seasons = 2 }
deals = 6
best = "heuristic"
skills.planning = "score"

[[tasks]]
name = "auction"
game = "m3/auction"
deals = 12
best = "heuristic"
skills.dealing = "score"

[[tasks]]
name = "sheriff"
game = "social/sheriff"
options.talk = false
house = "strong"
deals = 12
best = "strong"
skills.deception = "score"
"""
DILEMMA = """
player_version = 1
revisions = { "m3/repeated-prisoners-dilemma" = 1 }

[[tasks]]
name = "dilemma"
game = "m3/repeated-prisoners-dilemma"
house = "grudger"
deals = 4
best = "tit-for-tat"
skills.cooperation = "score"
"""
SKILLS = ["planning", "dealing", "deception"]
FIELD = Path(__file__).parents[2] / "benchmarks/suites/field.py"


def player(name, **strengths):
    return {"name": name, "agent": f"{FIELD}:Player", "params": {"strengths": strengths}}


def anchor(name):
    return {"name": name, "agent": name}


def write_suite(folder, text=SUITE):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "small.toml").write_text(text)
    return folder / "small.toml"


def bench(folder, *entrants, suite=SUITE, **keys):
    """Play into `folder`/run, and return the table by entrant."""
    table = arena.bench(
        {"entrants": list(entrants), **keys}, write_suite(folder, suite), folder / "run", backend="local"
    )
    return table.set_index("entrant", drop=False)
