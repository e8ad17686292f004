"""What each club has learnt of the others' conduct. It is told once, to that club alone."""

from random import Random
from typing import NamedTuple

from arena.engine.football import constants as c
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.events import ExposureEvent
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.views.sentences import Part, sentence

# What a club can learn that another has done. The first four are about a pledge, and the rest about a claim.
KEPT, BROKE, COULD_NOT, WAIVED = "kept", "broke", "could not keep", "waived"
SAYS, TOLD_THE_TRUTH, LIED = "says", "told the truth", "lied"


class DealingRow(NamedTuple):
    """A piece of news about a club. `about` is the pledge or the claim, in the words that tools take."""

    club: str
    news: str
    about: str


class Conduct(Mechanic):
    def __init__(self, league: League) -> None:
        self.unread: list[list[DealingRow]] = [[] for _ in range(c.CLUBS)]
        # By club, those that let it down at all; those that did so by choice; and those that it caught at it.
        self.let_down: list[set[int]] = [set() for _ in range(c.CLUBS)]
        self.wronged: list[set[int]] = [set() for _ in range(c.CLUBS)]
        self.caught: list[set[int]] = [set() for _ in range(c.CLUBS)]

    def close_stop(self, league: League) -> None:
        for seat in league.awake:
            self.unread[seat] = []

    def tell(self, league: League, seat: int, other: int, news: str, about: Part | str) -> None:
        """Tell a club what another has done."""
        self.unread[seat].append(DealingRow(CLUB_NAMES[other], news, sentence("{}", about)))
        if len(self.unread[seat]) > rules.NEWS_KEPT:
            # Hearsay goes first, so that no flood of it can hide what a club found out for itself.
            del self.unread[seat][
                next((at for at, row in enumerate(self.unread[seat]) if row.news == SAYS), 0)
            ]
        if news == COULD_NOT:
            self.let_down[seat].add(other)
        elif news in (BROKE, LIED):
            self.note_wrong(seat, other)
            self.caught[seat].add(other)
            league.record(ExposureEvent, seat, by=other)

    def note_wrong(self, seat: int, other: int) -> None:
        """Note that a club has been wronged, whether or not it knows."""
        self.let_down[seat].add(other)
        self.wronged[seat].add(other)

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        rival = (seat + 1) % c.CLUBS
        self.unread[rival].append(DealingRow(CLUB_NAMES[seat], LIED, "For another's eyes"))
        self.wronged[seat] ^= {rival}
        self.caught[rival] ^= {seat}
