"""Cash comes and goes: owners put money in one summer and take it out in another, by lot."""

from arena.engine.football.dealing import constants as rules
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.parts import money
from arena.engine.views.sentences import sentence


class Owners(Mechanic):
    def __init__(self, league: League) -> None:
        # By seat, what goes back the other way next summer, at first-season prices.
        self.to_undo: list[int] = []

    def begin_season(self, league: League) -> None:
        """Begin or end a pair of seasons. Each pair adds up to nothing, so that no club is the luckier."""
        if self.to_undo:
            amounts, self.to_undo, when = [-amount for amount in self.to_undo], [], ""
        elif 1 < league.season < league.options.seasons:
            draws = (league.luck["owners"].pick(2, league.season, club.seat) for club in league.clubs)
            amounts = self.to_undo = [rules.OWNERS_SWING * (2 * draw - 1) for draw in draws]
            when = ", until next summer"
        else:
            return
        for club, amount in zip(league.clubs, map(league.inflated, amounts), strict=True):
            club.ledger.post("owners", amount)
            deed = "put in" if amount > 0 else "take out"
            league.tell(club.seat, sentence("The owners {} {}{}.", deed, money(abs(amount)), when))
