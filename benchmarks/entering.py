"""How far a rating from `arena enter` falls from a round-robin's: python -m benchmarks.entering [CASE ...]

Scripts stand for models. Each plays a round-robin with the others, and then again under another name with
only the board's anchors for rivals, as a newcomer does. Both times it is rated on the same worlds.
"""

import json
import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import arena

_SEASONS = {"seasons": 5}
# The tournament's keys, the board's anchors, and the scripts that stand for models.
CASES: dict[str, tuple[dict[str, Any], list[str], list[str]]] = {
    "football": (
        {"games": ["football"], "seeds": 10, "options": {"football": _SEASONS}},
        ["heuristic", "random"],
        ["expert", "heuristic", "greedy", "idle"],
    ),
    "football-pro": (
        {"games": ["football-pro"], "seeds": 10, "options": {"football-pro": _SEASONS}},
        ["heuristic", "random"],
        ["expert", "heuristic", "greedy", "idle"],
    ),
    "football-league": (
        {"games": ["football-league"], "seeds": 10, "options": {"football-league": _SEASONS}},
        ["heuristic", "random"],
        ["diplomat", "expert", "heuristic", "idle"],
    ),
    "small-games": (
        {"games": ["social/*"], "seeds": 2},
        ["heuristic", "random"],
        ["heuristic", "random"],
    ),
}


def measure(case: str, folder: Path) -> None:
    keys, anchors, scripts = CASES[case]
    fixed = [{"name": name, "agent": name} for name in anchors]
    # Each twice, so that the round-robin's worlds differ from a newcomer's as a real field's would.
    field = [{"name": f"{script}-{n}", "agent": script} for script in scripts for n in (1, 2)]
    arena.run(keys | {"entrants": fixed + field}, folder / "field", backend="local")
    board = f'anchor = "{anchors[0]}"\ntranscripts = false\n[[runs]]\npath = "field"\n'
    for script in scripts:
        alone = {"format": "gauntlet", "challengers": [f"{script}-new"]}
        entrants = [*fixed, {"name": f"{script}-new", "agent": script}]
        arena.run(keys | alone | {"entrants": entrants}, folder / script, backend="local")
        board += f'[[runs]]\npath = "{script}"\nentered = true\n'
    (folder / "board.toml").write_text(board)
    data = json.loads((arena.publish(folder / "board.toml").parent / "data/board.json").read_text())
    rows = {row["id"]: row for row in data["entrants"]}
    pairs = [(rows[f"{each['agent']}-new"], rows[each["name"]]) for each in field]
    for new, full in pairs:
        print(f"  {full['id']:<12} {full['elo']:6.0f}, new {new['elo']:6.0f} ({new['low']} to {new['high']})")
    error = fmean((new["elo"] - full["elo"]) ** 2 for new, full in pairs) ** 0.5
    held = sum((new["low"] or -1e9) <= full["elo"] <= (new["high"] or 1e9) for new, full in pairs)
    print(f"{case}: {error:.0f} Elo apart (root mean square). The interval holds {held} of {len(pairs)}.")


if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        with TemporaryDirectory() as scratch:
            measure(name, Path(scratch))
