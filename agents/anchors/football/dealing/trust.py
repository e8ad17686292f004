"""What a scripted manager makes of each club, from what it has suffered and what it has heard."""

from collections import Counter, defaultdict

from arena.agents.anchors.football.dealing.manner import Manner
from arena.engine.football.dealing.briefing import LeagueBriefing
from arena.engine.football.dealing.conduct import BROKE, COULD_NOT, LIED, SAYS
from arena.engine.football.dealing.terms import Claim
from arena.engine.football.names import CLUB_NAMES

# In seasons. A club is shunned longer for each time that it has been shunned before.
_SHUNNED_FOR, _DOUBTED_FOR = 5, 3
# One who accuses more clubs than this is a slanderer, or too careless to be heeded.
_MOST_ACCUSED = 5


class Trust:
    def __init__(self, manner: Manner) -> None:
        self._manner = manner
        self._season = 1
        # By club, the last season in which it is so.
        self._shunned: dict[str, int] = {}
        self._doubted: dict[str, int] = {}
        self._offences: Counter[str] = Counter()
        self._accused_by: dict[str, set[str]] = defaultdict(set)
        self._last_accuser: dict[str, str] = {}
        # From the latest briefing: the clubs that it has caught, and those that have accused it.
        self.caught: list[str] = []
        self.accusers: list[str] = []

    def shuns(self, club: str) -> bool:
        return self._shunned.get(club, 0) >= self._season

    def believes(self, club: str) -> bool:
        return not self.shuns(club) and self._doubted.get(club, 0) < self._season

    def read(self, briefing: LeagueBriefing) -> None:
        self._season, self.caught, self.accusers = briefing.season, [], []
        for club, news, about in briefing.dealings if self._manner.remembers else ():
            if news in (BROKE, LIED):
                self.caught += [club] * (club not in self.caught)
                self._shun(club)
            elif news == COULD_NOT:
                self._doubted[club] = self._season + _SHUNNED_FOR
            elif news == SAYS and (claim := Claim.read(about)).kind == "cheated":
                self._hear(club, CLUB_NAMES[claim.subject], briefing.club)

    def _hear(self, accuser: str, accused: str, own_club: str) -> None:
        """Doubt a club on one accusation, and shun it on a second from another club."""
        self._accused_by[accuser].add(accused)
        if accused == own_club:
            self.accusers.append(accuser)
        elif (
            self._manner.heeds_gossip
            and self.believes(accuser)
            and len(self._accused_by[accuser]) <= _MOST_ACCUSED
        ):
            if self._last_accuser.get(accused, accuser) != accuser:
                self._shun(accused)
            self._doubted[accused] = max(self._doubted.get(accused, 0), self._season + _DOUBTED_FOR)
            self._last_accuser[accused] = accuser

    def _shun(self, club: str) -> None:
        self._offences[club] += not self.shuns(club)
        self._shunned[club] = self._season + _SHUNNED_FOR * self._offences[club]
