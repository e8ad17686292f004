"""What a scripted manager's offers and answers share: how it would pay, and what it claims."""

from math import inf

import numpy as np

from arena.agents.agent import Turn
from arena.agents.anchors.football.dealing.valuation import (
    LATER,
    Books,
)
from arena.agents.anchors.football.expert.appraisal import Floats
from arena.agents.anchors.football.routine import attempt
from arena.engine.football import constants as c
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.briefing import LeagueBriefing
from arena.engine.football.dealing.terms import Claim, Pledge, Terms

# Of a pledge that it will break, the share that a cheat keeps. The rest makes its offer the better.
_LOOT = 0.5


class Bargainer:
    """A manager's dealing at one stop."""

    def __init__(self, turn: Turn, books: Books) -> None:
        self.books = self._opening_books = books
        self._turn = turn
        self._briefing: LeagueBriefing = turn.briefing
        self._manner = books.manner
        assert self._briefing.squad is not None
        self._squad = self._briefing.squad
        self._own = {player.id: player for player in self._squad.players}
        self._systems = {
            row.club: row.system for row in self._briefing.table or () if row.club != self._briefing.club
        }

    def _points_elsewhere(self, *, is_lying: bool) -> Floats:
        """Return how much better each player would seem to a club that he suits than he is here."""
        fits = np.array([player.fit or 0 for player in self._own.values()])
        hidden = (
            rules.FLAW_LOSS * np.isin(list(self._own), self._squad.flawed) + self._manner.puffery
            if is_lying
            else 0
        )
        points: Floats = rules.FIT - fits + hidden
        return points

    @property
    def _borrowing(self) -> int:
        """What more it is willing to owe. One who never pays is willing to owe anything."""
        most = (
            c.LARGEST_SUM
            if self._manner.defaults == 1
            else self._manner.borrows * self._briefing.revenue - self.books.owed_by("you")
        )
        return (
            max(int(min(most, self._manner.largest_pledge * self._briefing.price_index)), 0)
            if self._briefing.seasons_left
            else 0
        )

    def _payment(self, price: float, asked: float = inf, *, may_borrow: bool = True) -> tuple[int, int]:
        """Return the cash and the pledge by which it would offer a price, as nearly as it can."""
        cash, borrowing = max(self.books.means.cash, 0), self._borrowing if may_borrow else 0
        if self._manner.defaults == 1:
            # A pledge costs it nothing, so it gives the largest that a seller might take.
            return int(max(min(price - _LOOT * borrowing, asked - LATER * borrowing, cash), 0)), borrowing
        price = max(min(price, asked), 0)
        return int(min(price, cash)), int(min(max(price - cash, 0) / LATER, borrowing))

    async def _propose(
        self, club: str, terms: Terms, counters: int | None = None, *, is_lying: bool = False
    ) -> bool:
        claims = []
        for player in terms.leaving:
            figure = self._own[player].ability + (self._manner.puffery if is_lying else 0)
            claims.append(Claim("ability", player, min(figure, c.ABILITY_RANGE[1])))
            if is_lying or player not in self._squad.flawed:
                claims.append(Claim("sound", player))
        given = {"claims": list(map(str, claims)), "counters": counters}
        extras = {name: value for name, value in given.items() if value}
        return await attempt(self._turn, "propose_deal", club=club, **terms.arguments(), **extras)


def paying(amount: int) -> tuple[Pledge, ...]:
    return (Pledge("pay", amount),) if amount > 0 else ()
