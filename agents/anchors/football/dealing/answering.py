"""How a scripted manager accepts, rejects or counters what it is offered."""

from dataclasses import replace
from functools import cached_property

from arena.agents.anchors.football.dealing.bargaining import Bargainer, paying
from arena.agents.anchors.football.dealing.trust import REFUSAL
from arena.agents.anchors.football.dealing.valuation import (
    LATER,
    Given,
    Verdict,
    terms_of,
)
from arena.agents.anchors.football.routine import attempt
from arena.engine.football.dealing.briefing import Deal
from arena.engine.football.dealing.terms import Terms, payments

# A counter under this share of what was asked would only give offence.
_LEAST_COUNTER = 0.3
# What each unit of a debt weighs that it did not ask for.
_UNWANTED_DEBT = 1.1


class Answerer(Bargainer):
    """`books` follows the deals that it agrees to."""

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
        ours, theirs = payments(terms.we_pledge), payments(terms.they_pledge)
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
        return terms.cash <= max(self.books.means.cash, 0) and payments(terms.we_pledge) <= self._borrowing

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
        return replace(bare, cash=now, we_pledge=bare.we_pledge + paying(later))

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

    async def _reply(self, deal: Deal, action: str, words: str = "") -> bool:
        return await attempt(self._turn, "answer_deal", deal_id=deal.deal_id, action=action, message=words)
