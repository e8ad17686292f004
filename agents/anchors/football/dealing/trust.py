"""What a scripted manager makes of each club, from what it has suffered and what it has heard."""

from collections import Counter, defaultdict

from arena.agents.anchors.football.dealing.manner import Manner
from arena.engine.football.dealing.briefing import LeagueBriefing
from arena.engine.football.dealing.conduct import BROKE, COULD_NOT, KEPT, LIED, SAYS
from arena.engine.football.dealing.terms import Claim, Pledge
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
        self._repaid: Counter[str] = Counter()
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

    def credit(self, club: str, *, is_a_sale: bool) -> int:
        """Return the most that a club may owe, at first-season prices. A stranger is lent no cash."""
        manner = self._manner
        if not manner.remembers:
            return manner.most_credit
        earned = self._repaid[club] + (manner.first_credit if is_a_sale else 0)
        return min(earned, manner.most_credit) if self.believes(club) else 0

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
            elif news == KEPT and (pledge := Pledge.read(about)).kind == "pay":
                self._repaid[club] += pledge.amount
            elif news == COULD_NOT:
                self._doubt(club)
            elif news == SAYS and (claim := Claim.read(about)).kind == "cheated":
                self._hear(club, CLUB_NAMES[claim.subject], briefing.club)

    def _check_figures(self, briefing: LeagueBriefing) -> None:
        """Hold what sellers said against its own coaches' figures for the players who have come."""
        for player in briefing.squad.players if briefing.squad and self._vouched else ():
            club, figure = self._vouched.pop(player.id, ("", 0))
            if figure - player.ability >= _TELLING_GAP:
                self._blame(club, briefing.club, is_certain=True)
                # After the window he may have declined, so it is too unsure to tell others.
                self.caught += [club] if briefing.round == 3 and club not in self.caught else []
        if briefing.round == 1:
            self._vouched = {}
        self._vouched |= {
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
        self._repaid[club] = 0
        self._doubted[club] = max(self._shunned.get(club, 0), self._season) + _DOUBTED_FOR
