"""Cash comes and goes: each summer the owners set a budget, lean or fat, and hold the rest in reserve."""

from arena.engine.football.club import Club
from arena.engine.football.dealing import constants as rules
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.parts import money
from arena.engine.views.sentences import sentence


def release(club: Club, amount: int) -> None:
    """Move money from a club's reserve to its cash. A negative amount goes the other way."""
    club.reserve -= amount
    club.ledger.post("owners", amount)


class Owners(Mechanic):
    def __init__(self, league: League) -> None:
        # By seat, for the second season of a pair.
        self.is_fat: list[bool] = []

    def end_day(self, league: League) -> None:
        """Set the budgets. Each pair of seasons has one of each kind, so that no club is the luckier."""
        if league.day:
            return
        if league.season % 2:
            self.is_fat = [not was_fat for was_fat in self.is_fat]
        else:
            self.is_fat = [
                bool(league.luck["owners"].pick(2, league.season, club.seat)) for club in league.clubs
            ]
        for club, is_fat in zip(league.clubs, self.is_fat, strict=True):
            budget = league.inflated(rules.FAT_BUDGET if is_fat else rules.LEAN_BUDGET)
            release(club, min(budget - club.cash, club.reserve))
            news = "It is a {} season: the owners leave you {}, and hold {} in reserve."
            league.tell(
                club.seat, sentence(news, "fat" if is_fat else "lean", money(club.cash), money(club.reserve))
            )
