"""What a scripted manager makes of each club, from what it has suffered and what it has heard."""

from collections import Counter, defaultdict

from arena.agents.anchors.football.dealing.manner import Manner
from arena.engine.football.dealing.briefing import LeagueBriefing
from arena.engine.football.dealing.conduct import BROKE, COULD_NOT, KEPT, LIED, SAYS, TOLD_THE_TRUTH
from arena.engine.football.dealing.terms import Claim, Pledge
from arena.engine.football.names import CLUB_NAMES

REFUSAL = "I don't deal with you, after what I know."
# In seasons. A club is shunned for the first for each further club that it is known to have wronged.
_SHUNNED_FOR, _DOUBTED_FOR = 4, 4
# One who accuses more clubs than these, in all or in one breath, is a slanderer or too careless to be heeded.
_MOST_ACCUSED, _MOST_ACCUSED_AT_ONCE = 6, 2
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
        # The clubs that have been as good as their word to it, and those whose gossip it no longer heeds.
        self._proven: set[str] = set()
        self._slanderers: set[str] = set()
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
        accusations = defaultdict(list)
        for club, news, about in briefing.dealings:
            if news in (BROKE, LIED):
                self._catch(club)
                self._blame(club, briefing.club, is_certain=True)
            elif news in (KEPT, TOLD_THE_TRUTH):
                self._proven.add(club)
                if news == KEPT and (pledge := Pledge.read(about)).kind == "pay":
                    self._repaid[club] += pledge.amount
            elif news == COULD_NOT:
                self._doubt(club)
            elif news == SAYS and (claim := Claim.read(about)).kind == "cheated":
                accusations[club].append(CLUB_NAMES[claim.subject])
        for accuser, accused in accusations.items():
            self._hear(accuser, accused, briefing.club)

    def _check_figures(self, briefing: LeagueBriefing) -> None:
        """Hold what sellers said against its own coaches' figures for the players who have come."""
        for player in briefing.squad.players if briefing.squad and self._vouched else ():
            club, figure = self._vouched.pop(player.id, ("", 0))
            if figure - player.ability >= _TELLING_GAP:
                self._blame(club, briefing.club, is_certain=True)
                # After the window he may have declined, so it is too unsure to tell others.
                if briefing.round == 3:
                    self._catch(club)
        if briefing.round == 1:
            self._vouched = {}
        self._vouched |= {
            claim.subject: (deal.club, claim.figure)
            for deal in briefing.deals
            for claim in map(Claim.read, deal.claims)
            if claim.kind == "ability" and claim.subject in deal.get
        }

    def _catch(self, club: str) -> None:
        if club not in self.caught:
            self.caught.append(club)

    def _hear(self, accuser: str, accused: list[str], own_club: str) -> None:
        """Weigh one club's accusations. Its own good experience of a club outweighs one other's word."""
        self._accused[accuser].update(accused)
        if own_club in accused:
            self.accusers.append(accuser)
        is_wild = len(accused) > _MOST_ACCUSED_AT_ONCE or len(self._accused[accuser]) > _MOST_ACCUSED
        if is_wild or (own_club in accused and not (self._manner.lies or self._manner.defaults)):
            self._slanderers.add(accuser)
        if self._manner.heeds_gossip and self.believes(accuser) and accuser not in self._slanderers:
            for club in (club for club in accused if club != own_club):
                if club in self._proven:
                    self._proven.remove(club)
                else:
                    self._blame(club, accuser, is_certain=False)

    def _blame(self, club: str, victim: str, *, is_certain: bool) -> None:
        """Doubt a club on one accusation. Shun it on its own evidence or on more, and longer for each."""
        self._victims[club].add(victim)
        if counts := len(self._victims[club]) - (not is_certain):
            self._shunned[club] = max(self._shunned.get(club, 0), self._season + _SHUNNED_FOR * counts)
        self._doubt(club)

    def _doubt(self, club: str) -> None:
        self._repaid[club] = 0
        self._doubted[club] = max(self._shunned.get(club, 0), self._season) + _DOUBTED_FOR
