"""The files of a match's stops, which the viewer loads on demand."""

from collections import defaultdict
from functools import partial

from arena.formats.safe import slug
from arena.results.adapters.registry import adapter_of
from arena.results.turns import read_turn
from arena.tournaments.store.stored_match import StoredMatch
from arena.website.pages import Site

_STOPS_A_FILE = 20


def add_transcripts(site: Site, match: StoredMatch, *, tracebacks: bool) -> list[int]:
    """Add a list of stops for each entrant's seat, and the stops in small files. Return those seats."""
    stops_of: dict[int, list[int]] = defaultdict(list)
    # Where there is one, the page's own transcript holds all that an anchor did.
    kinds = ("hosted",) if adapter_of(match).aliases(match) else ("hosted", "anchor")
    for stop, seat in match.places():
        if match.seats[seat].kind in kinds and stop <= match.withdrawals.get(seat, stop):
            stops_of[seat].append(stop)
    folder = f"transcripts/{slug(match.name)}"
    for seat, stops in stops_of.items():
        files = {
            f"{seat}-{start // _STOPS_A_FILE}": stops[start : start + _STOPS_A_FILE]
            for start in range(0, len(stops), _STOPS_A_FILE)
        }
        for name, held in files.items():
            site.add_script(f"{folder}/{name}.js", partial(_stops, match, seat, held, tracebacks))
        site.add_script(f"{folder}/{seat}.js", partial(_index, match, seat, files))
    seats = sorted(match.entrants, key=lambda seat: seat.kind != "hosted")
    return [seat.seat for seat in seats if seat.seat in stops_of]


def _stops(match: StoredMatch, seat: int, stops: list[int], tracebacks: bool) -> object:
    return {stop: read_turn(match, stop, seat, tracebacks=tracebacks).parts for stop in stops}


def _index(match: StoredMatch, seat: int, files: dict[str, list[int]]) -> object:
    labels = {turn.stop: turn.label for turn in match.turns(seat=seat)}
    return [
        {"stop": stop, "label": labels.get(stop, ""), "file": name}
        for name, stops in files.items()
        for stop in stops
    ]
