"""What the viewer loads on demand. These are scripts, since a page opened from disk can't fetch JSON."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from arena.adapters.registry import adapter_of
from arena.text.turns import Kind, read_turn
from arena.tournaments.store.stored_match import StoredMatch

_STOPS_A_FILE = 20


def write_transcripts(match: StoredMatch, folder: Path) -> list[int]:
    """A list of stops for each entrant's seat, and the stops in small files. Returns those seats."""
    stops_of: dict[int, list[int]] = defaultdict(list)
    # Where there is one, the page's own transcript holds all that an anchor did.
    kinds = ("hosted",) if adapter_of(match).aliases(match) else ("hosted", "anchor")
    for stop, seat in match.places():
        if match.seats[seat].kind in kinds:
            stops_of[seat].append(stop)
    for seat, stops in stops_of.items():
        index = []
        for start in range(0, len(stops), _STOPS_A_FILE):
            name = f"{seat}-{start // _STOPS_A_FILE}"
            turns = [read_turn(match, stop, seat) for stop in stops[start : start + _STOPS_A_FILE]]
            _write(folder, name, {turn.stop: [_public(*part) for part in turn.parts] for turn in turns})
            index += [{"stop": turn.stop, "label": turn.label, "file": name} for turn in turns]
        _write(folder, str(seat), index)
    return sorted(stops_of, key=lambda seat: (match.seats[seat].kind != "hosted", -match.seats[seat].score))


def _public(kind: Kind, text: str) -> tuple[Kind, str]:
    """A traceback shows its owner's code and folders, so only the kind of failure is published."""
    return kind, text.partition("\n")[0] if kind == "lost" else text


def _write(folder: Path, name: str, data: Any) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    script = f"arenaLoaded({json.dumps(name)},{json.dumps(data, separators=(',', ':'))});\n"
    (folder / f"{name}.js").write_text(script, encoding="ascii")
