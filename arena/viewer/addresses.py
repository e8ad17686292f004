"""The viewer's addresses of matches and stops. Unlike a published one, a match has its own before it ends."""

from arena.formats.safe import slug
from arena.results.adapters.registry import adapter_of
from arena.tournaments.store.stored_match import StoredMatch


def shown_name(run: int, match: str) -> str:
    """Return a name for a match that no other run's can have. Runs are numbered from 0."""
    return f"{match}-run-{run + 1}" if run else match


def match_address(run: int, match: str) -> str:
    return f"matches/{slug(shown_name(run, match))}.html"


def stop_address(run: int, match: StoredMatch, stop: int, seat: int) -> str:
    # What an anchor did in a small game is in the match's transcript alone.
    is_in_transcript = match.seats[seat].kind != "hosted" and adapter_of(match).aliases(match)
    place = f"stop-{stop}" if is_in_transcript else f"seat={seat}&stop={stop}"
    return f"{match_address(run, match.name)}#{place}"
