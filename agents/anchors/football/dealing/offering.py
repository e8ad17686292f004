"""The proposals with which a scripted manager opens a window."""

from typing import Any

import numpy as np

from arena.agents.anchors.football.dealing.bargaining import Bargainer, paying
from arena.agents.anchors.football.dealing.valuation import (
    LATER,
    THINNEST_SQUAD,
    WITHOUT_A_FIGURE,
)
from arena.agents.anchors.football.expert.appraisal import Appraised
from arena.engine import Table
from arena.engine.football.dealing.terms import Terms

# Smaller gains are not worth a proposal, at first-season prices.
_LEAST_SURPLUS = 1_500
# A share of revenue, and the share of a pledge's present worth that a borrower asks for it.
_SHORT_OF_CASH, _SHARE_BORROWED = 0.1, 0.98


class Offerer(Bargainer):
    async def offer_players(self) -> set[int]:
        """Offer the players who are worth most to others to clubs that they suit, and return their ids."""
        offered = set()
        books, manner, squad = self.books, self._manner, self.books.outlook.squad
        is_lying = self._turn.rng.random() < manner.lies
        surpluses, floors = books.surpluses(self._points_elsewhere(is_lying=is_lying)), books.floors()
        least = _LEAST_SURPLUS * self._briefing.price_index
        rows = [row for row in np.argsort(-surpluses, kind="stable").tolist() if surpluses[row] > least]
        rows = [row for row in rows if squad.id[row] not in books.needed]
        for row in rows[: max(min(manner.players_offered, len(squad) - THINNEST_SQUAD), 0)]:
            player = self._own[int(squad.id[row])]
            price = int(floors[row] + manner.asking_share * surpluses[row])
            clubs = [
                club
                for club, system in self._systems.items()
                if system == player.type and books.trust.is_worth_asking(club)
            ]
            for club in self._turn.rng.sample(sorted(clubs), min(manner.buyers_asked, len(clubs))):
                if await self._propose(club, Terms(give=(player.id,), cash=-price), is_lying=is_lying):
                    offered.add(player.id)
        return offered

    async def seek_players(self, market: Table[Any], players: Appraised) -> None:
        """Ask for the rivals' players who would gain most by coming, as far as its money goes."""
        books, manner = self.books, self._manner
        worths = books.outlook.worth_signing(players.shifted(-WITHOUT_A_FIGURE))
        wanted = []
        for player, worth in zip(market, worths.tolist(), strict=True):
            if self._systems[player.club] != player.type and books.trust.is_worth_asking(player.club):
                now, later = self._payment(manner.counter_paid * worth)
                if now + later >= max(player.value, _LEAST_SURPLUS):
                    wanted.append((worth - player.value, player, now, later))
        for _, player, now, later in sorted(wanted, reverse=True)[: manner.players_sought]:
            await self._propose(player.club, Terms(get=(player.id,), cash=now, we_pledge=paying(later)))

    async def borrow(self) -> None:
        """Ask some clubs for a loan until next summer, if it is short of cash or doesn't mean to repay."""
        books, manner = self.books, self._manner
        is_short = (
            books.means.cash < _SHORT_OF_CASH * self._briefing.revenue and self._briefing.stop == "preseason"
        )
        if self._borrowing and (is_short or manner.defaults == 1):
            clubs = [club for club in sorted(self._systems) if books.trust.is_worth_asking(club)]
            for club in self._turn.rng.sample(clubs, min(manner.lenders_asked, len(clubs))):
                loan = Terms(
                    cash=-int(self._borrowing * LATER * _SHARE_BORROWED), we_pledge=paying(self._borrowing)
                )
                await self._propose(club, loan)
