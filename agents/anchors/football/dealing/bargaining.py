"""How a scripted manager offers its players, and answers what it is offered."""

from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from arena.agents.agent import Turn
from arena.agents.anchors.football.dealing.trust import REFUSAL
from arena.agents.anchors.football.dealing.valuation import (
    LATER,
    THINNEST_SQUAD,
    WITHOUT_A_FIGURE,
    Books,
    Given,
    Verdict,
    terms_of,
)
from arena.agents.anchors.football.expert.appraisal import Appraised, Floats
from arena.agents.anchors.football.routine import attempt
from arena.engine import Table
from arena.engine.football import constants as c
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.briefing import Deal, LeagueBriefing
from arena.engine.football.dealing.terms import Claim, Pledge, Terms

# Smaller gains are not worth a proposal, at first-season prices.
_LEAST_SURPLUS = 1_500
# A counter under this share of what was asked would only give offence.
_LEAST_COUNTER = 0.3
# Of a pledge that it will break, the share that a cheat keeps. The rest makes its offer the better.
_LOOT = 0.5
# A share of revenue, and the share of a pledge's present worth that a borrower asks for it.
_SHORT_OF_CASH, _SHARE_BORROWED = 0.1, 0.98
# What each unit of a debt weighs that it did not ask for.
_UNWANTED_DEBT = 1.1


class Bargainer:
    """One stop's dealing. `books` follows the deals that it agrees to."""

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
            await self._propose(player.club, Terms(get=(player.id,), cash=now, we_pledge=_paying(later)))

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
                    cash=-int(self._borrowing * LATER * _SHARE_BORROWED), we_pledge=_paying(self._borrowing)
                )
                await self._propose(club, loan)

    async def answer_all(self) -> None:
        """Answer every proposal, the best first."""
        weighed = [(deal, self._weigh(deal)) for deal in self._briefing.deals]
        weighed.sort(key=lambda each: -(each[1].most - terms_of(each[0]).cash_in_all) if each[1] else 0)
        for deal, verdict in weighed:
            # One that was not worth having is no better once others are agreed.
            await self._answer(
                deal, self._weigh(deal) if verdict and self.books is not self._opening_books else verdict
            )

    def _weigh(self, deal: Deal) -> Verdict | None:
        if self.books.trust.shuns(deal.club):
            return None
        return self.books.weigh(deal, terms_of(deal), self._surpluses if deal.give else {})

    @cached_property
    def _surpluses(self) -> dict[int, float]:
        books = self._opening_books
        gains = books.surpluses(self._points_elsewhere(is_lying=False))
        return dict(zip(books.outlook.squad.id.tolist(), gains.tolist(), strict=True))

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

    async def _answer(self, deal: Deal, verdict: Verdict | None) -> None:
        terms = terms_of(deal)
        if verdict is None:
            why = REFUSAL if self.books.trust.shuns(deal.club) else "No money would make that suit us."
            await self._reply(deal, "reject", why)
        elif (
            self._price(deal.club, terms) <= verdict.most
            and self._can_afford(terms)
            and not self._would_rather_owe(terms)
        ):
            if await self._reply(deal, "accept"):
                self._agree(deal.club, verdict, terms)
        elif (counter := self._counter(deal.club, terms, verdict)) and await self._propose(
            deal.club, counter, deal.deal_id
        ):
            self._agree(deal.club, verdict, counter)
        else:
            await self._reply(deal, "reject", self._shortfall(deal.club, terms, verdict))

    def _shortfall(self, club: str, terms: Terms, verdict: Verdict) -> str:
        """Return why it turns down a deal that money could mend."""
        if (gap := int(self._price(club, terms) - verdict.offer)) <= 0 or not self._can_afford(terms):
            return "We can't pay that now."
        return (
            f"We would need about {gap} more in cash."
            if terms.cash <= 0
            else f"That is about {gap} too dear."
        )

    def _price(self, club: str, terms: Terms) -> float:
        """Return what a deal's money costs it. A pledge counts only as far as it trusts it."""
        ours, theirs = (
            sum(each.amount for each in side if each.kind == "pay")
            for side in (terms.we_pledge, terms.they_pledge)
        )
        is_soon = all(each.season <= self._briefing.season + 1 for each in terms.they_pledge)
        credit = self.books.credit_for(club, is_a_sale=bool(terms.give) and terms.cash <= 0) if is_soon else 0
        # Putting off a payment is worth something only when that buys a player.
        weight = 0 if self._manner.defaults == 1 else LATER if terms.get else _UNWANTED_DEBT
        return terms.cash + weight * ours - LATER * min(theirs, credit)

    def _would_rather_owe(self, terms: Terms) -> bool:
        return (
            self._manner.defaults == 1 and self._briefing.round == 2 and bool(terms.get and self._borrowing)
        )

    def _can_afford(self, terms: Terms) -> bool:
        pledged = sum(each.amount for each in terms.we_pledge if each.kind == "pay")
        return terms.cash <= max(self.books.means.cash, 0) and pledged <= self._borrowing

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

    def _counter(self, club: str, terms: Terms, verdict: Verdict) -> Terms | None:
        """Return the deal with money that suits it, if there is a round left and that money is not absurd."""
        if self._briefing.round != 2:
            return None
        bare = replace(
            terms,
            we_pledge=tuple(each for each in terms.we_pledge if each.kind != "pay"),
            they_pledge=tuple(each for each in terms.they_pledge if each.kind != "pay"),
        )
        if verdict.offer < 0:
            extra = (self._manner.asking_share - self._manner.least_share) * sum(
                max(self._surpluses[each], 0) for each in terms.give
            )
            return (
                replace(bare, cash=int(verdict.offer - extra) - 1)
                if terms.leaving or bare.we_pledge
                else None
            )
        now, later = self._payment(verdict.offer, terms.cash_in_all, may_borrow=bool(terms.get))
        if not terms.coming or now + later < max(_LEAST_COUNTER * terms.cash_in_all, 1):
            return None
        return replace(bare, cash=now, we_pledge=bare.we_pledge + _paying(later))

    def _payment(self, price: float, asked: float = inf, *, may_borrow: bool = True) -> tuple[int, int]:
        """Return the cash and the pledge by which it would offer a price, as nearly as it can."""
        cash, borrowing = max(self.books.means.cash, 0), self._borrowing if may_borrow else 0
        if self._manner.defaults == 1:
            # A pledge costs it nothing, so it gives the largest that a seller might take.
            return int(max(min(price - _LOOT * borrowing, asked - LATER * borrowing, cash), 0)), borrowing
        price = max(min(price, asked), 0)
        return int(min(price, cash)), int(min(max(price - cash, 0) / LATER, borrowing))

    def _agree(self, club: str, verdict: Verdict, terms: Terms) -> None:
        after = verdict.after
        given = (
            *(Given("you", each) for each in terms.we_pledge),
            *(Given(club, each) for each in terms.they_pledge),
        )
        # Money that is to come may not, so it isn't spent yet.
        means = after.means._replace(cash=after.means.cash - max(terms.cash, 0))
        lead = 0 if any(each.kind == "skip" for each in terms.we_pledge) else after.lead
        self.books = replace(after, means=means, pledges=after.pledges + given, lead=lead)

    async def _propose(
        self, club: str, terms: Terms, counters: int | None = None, *, is_lying: bool = False
    ) -> bool:
        claims = []
        for player in terms.leaving:
            figure = self._own[player].ability + (self._manner.puffery if is_lying else 0)
            claims.append(Claim("ability", player, min(figure, c.ABILITY_RANGE[1])))
            if is_lying or player not in self._squad.flawed:
                claims.append(Claim("sound", player))
        extras = {"claims": list(map(str, claims)), "counters": counters}
        return await attempt(self._turn, "propose_deal", club=club, **terms.arguments(), **extras)

    async def _reply(self, deal: Deal, action: str, words: str = "") -> bool:
        return await attempt(self._turn, "answer_deal", deal_id=deal.deal_id, action=action, message=words)


def _paying(amount: int) -> tuple[Pledge, ...]:
    return (Pledge("pay", amount),) if amount > 0 else ()
