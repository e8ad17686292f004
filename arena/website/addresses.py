"""What each match is called on the site. An address that has been published goes on leading to its match."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from arena.engine import BadInput
from arena.tournaments.plan import can_be_guessed
from arena.tournaments.store.reader import Run
from arena.tournaments.store.stored_match import StoredMatch
from arena.website.contents import Contents


class Published(NamedTuple):
    # Under its name on the site, and without what is withheld.
    match: StoredMatch
    # Its name while its seed was withheld, if it may have been.
    former_name: str | None
    # Where it is stored: the number of its run, from 0, and its name there.
    run: int
    own_name: str


def published_matches(runs: Sequence[Run], contents: Contents) -> Iterator[Published]:
    """Yield the finished matches. One that several runs hold is given once, as it is rated once.

    A fork is left out beside a match of the deal that it came from, as it is of the ratings.
    """
    seen: set[tuple[str, str | None]] = set()
    fields = [({row.name for row in run.games()}, run.entrants().keys()) for run in runs]
    finished = [list(run.finished()) for run in runs]
    deals = {(match.game, match.deal_seed) for own in finished for match in own if not match.timeline}
    for number, run in enumerate(runs):
        for match in finished[number]:
            if (match.name, match.state_hash) in seen or (
                match.timeline and (match.game, match.deal_seed) in deals
            ):
                continue
            seen.add((match.name, match.state_hash))
            # By what an earlier run could come to hold, so that adding seeds to it moves no page.
            entrants = {seat.entrant for seat in match.entrants}
            is_taken = any(match.game in games and entrants <= names for games, names in fields[:number])
            yield Published(*_as_published(run, match, contents, is_taken=is_taken), number, match.name)


def _as_published(
    run: Run, match: StoredMatch, contents: Contents, *, is_taken: bool
) -> tuple[StoredMatch, str | None]:
    mark = sha256(f"{match.name} {match.deal_seed} {match.state_hash}".encode()).hexdigest()[:12]
    # A match's own name spells out its seed.
    opaque = f"{match.game.replace('/', '-')}-{mark}"
    is_guessable = can_be_guessed(match.seed, match.deal_seed)
    if contents.disclosure.shows_seeds([match.deal_seed]):
        name = f"{match.name}-{mark[:6]}" if is_taken else match.name
        return replace(match, name=name), None if is_guessable else opaque
    if is_guessable:
        claim = "--no-seeds, or seeds = false," if contents.disclosure.shows_play(match) else "secret = true"
        raise BadInput(
            f"{claim} can't keep the seeds of {run.folder} secret: they are small and have no salt, so "
            "anyone can find them by playing seed 1, 2, 3 and so on. Publish it with its seeds, or play a "
            "new run with salt = true in its tournament file."
        )
    return replace(match, name=opaque, seed=None, state_hash=None), None
