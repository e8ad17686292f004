"""What a scripted manager makes of each club, from what it has suffered and what it has heard."""

from collections import Counter, defaultdict

from arena.agents.anchors.football.dealing.manner import Manner
from arena.engine.football.dealing.briefing import LeagueBriefing
from arena.engine.football.dealing.conduct import BROKE, COULD_NOT, KEPT, LIED, SAYS, TOLD_THE_TRUTH
from arena.engine.football.dealing.terms import Claim
from arena.engine.football.names import CLUB_NAMES

REFUSAL = "I don't deal with you, after what I know."
# In seasons. A club is shunned for the first for each further club that it is known to have wronged.
_SHUNNED_FOR, _DOUBTED_FOR = 4, 4
# One who accuses more clubs than this is a slanderer, or too careless to be heeded.
_MOST_ACCUSED = 6
# Two clubs' coaches hardly ever differ by so many points.
_TELLING_GAP = 7


class Trust:
    def __init__(self, manner: Manner) -> None:
        self._manner = manner
        self._season = 1
        # By club, the last season in which it is so.
        self._shunned: dict[str, int] = {}
        self._doubted: dict[str, int] = {}
        self._shunning_us: dict[str, int] = {}
        self._proofs: Counter[str] = Counter()
        # By club, those that it is said to have wronged, and those that it has accused.
        self._victims: dict[str, set[str]] = defaultdict(set)
        self._accused: dict[str, set[str]] = defaultdict(set)
        # By player, the club that last offered him, and the figure that it gave.
        self._vouched: dict[int, tuple[str, int]] = {}
        # From the latest briefing: the clubs that it has caught, and those that have accused it.
        self.caught: list[str] = []
        self.accusers: list[str] = []

    def shuns(self, club: str) -> bool:
        return self._shunned.get(club, 0) >= self._season

    def is_worth_asking(self, club: str) -> bool:
        return not self.shuns(club) and self._shunning_us.get(club, 0) < self._season

    def believes(self, club: str) -> bool:
        return not self.shuns(club) and self._doubted.get(club, 0) < self._season

    def standing(self, club: str) -> float:
        """Return how far it trusts a club with money, from 0 to 1. Each proof of honesty is a step up."""
        steps = self._manner.credit_steps
        earned = min(1 + self._proofs[club], steps) if self._manner.remembers else steps
        return earned / steps if self.believes(club) else 0

    def read(self, briefing: LeagueBriefing) -> None:
        self._season, self.caught, self.accusers = briefing.season, [], []
        for letter in briefing.letters:
            if letter.text == REFUSAL:
                self._shunning_us[letter.club] = self._season + _SHUNNED_FOR
        if not self._manner.remembers:
            return
        self._check_figures(briefing)
        for club, news, about in briefing.dealings:
            if news in (BROKE, LIED):
                self.caught = [*dict.fromkeys([*self.caught, club])]
                self._blame(club, briefing.club, is_certain=True)
            elif news == TOLD_THE_TRUTH or (news == KEPT and about.startswith("pay")):
                self._proofs[club] += 1
            elif news == COULD_NOT:
                self._doubt(club)
            elif news == SAYS and (claim := Claim.read(about)).kind == "cheated":
                self._hear(club, CLUB_NAMES[claim.subject], briefing.club)

    def _check_figures(self, briefing: LeagueBriefing) -> None:
        """Hold what sellers said against its own coaches' figures for the players who have come."""
        for player in briefing.squad.players if briefing.squad and self._vouched else ():
            club, figure = self._vouched.get(player.id, ("", 0))
            if figure - player.ability >= _TELLING_GAP:
                self._blame(club, briefing.club, is_certain=True)
                # After the window he may have declined, so it is too unsure to tell others.
                self.caught += [club] if briefing.round == 3 and club not in self.caught else []
        self._vouched = {
            claim.subject: (deal.club, claim.figure)
            for deal in briefing.deals
            for claim in map(Claim.read, deal.claims)
            if claim.kind == "ability" and claim.subject in deal.get
        }

    def _hear(self, accuser: str, accused: str, own_club: str) -> None:
        self._accused[accuser].add(accused)
        is_credible = self.believes(accuser) and len(self._accused[accuser]) <= _MOST_ACCUSED
        if accused == own_club:
            self.accusers.append(accuser)
        elif self._manner.heeds_gossip and is_credible:
            self._blame(accused, accuser, is_certain=False)

    def _blame(self, club: str, victim: str, *, is_certain: bool) -> None:
        """Doubt a club on one accusation. Shun it on its own evidence or on more, and longer for each."""
        self._victims[club].add(victim)
        if counts := len(self._victims[club]) - (not is_certain):
            self._shunned[club] = max(self._shunned.get(club, 0), self._season + _SHUNNED_FOR * counts)
        self._doubt(club)

    def _doubt(self, club: str) -> None:
        self._proofs[club] = 0
        self._doubted[club] = max(self._shunned.get(club, 0), self._season) + _DOUBTED_FOR
