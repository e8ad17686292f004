"""What a proposal is worth to a scripted manager, in money."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from arena.agents.anchors.football.dealing.expert import stake
from arena.agents.anchors.football.dealing.manner import Manner
from arena.agents.anchors.football.dealing.trust import Trust
from arena.agents.anchors.football.expert.appraisal import Appraised, Floats
from arena.agents.anchors.football.expert.outlook import Outlook
from arena.agents.anchors.football.pro.buying import Means
from arena.engine.football import constants as c
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.briefing import Deal, LeagueBriefing
from arena.engine.football.dealing.terms import Claim, Pledge, Terms, payments

THINNEST_SQUAD = 18
# What a player would fetch abroad, as a share of his value.
_SALE_ABROAD = 0.7
# A seller keeps its better-than-they-look players, and so may well be hiding something. In points.
WITHOUT_A_FIGURE, _UNLESS_SOUND = 2.0, 3.0
# The weight of a trusted seller's figure against the public signs, and the most that it may add to them.
_WEIGHT_OF_A_FIGURE, _MOST_BELIEVED = 0.8, 5.0
# What a unit that is pledged for next season counts as now.
LATER = 0.9
_UNSAFE_SEASONS, _SEASONS_AS_SURETY = 3, 8
# Shares of the lead of a bid over the reserve: what staying out costs, and what a rival's staying out saves.
_COST_OF_SKIPPING, _GAIN_FROM_SKIPPING = 0.2, 0.15
# The chance that one vote decides a motion.
_DECISIVE = 0.15
REPORT_PRICE = 300


class Verdict(NamedTuple):
    """The most that the manager would pay in a deal, now and later, and how it would then stand."""

    most: float
    # What it would rather offer.
    offer: float
    after: "Books"


def terms_of(deal: Deal) -> Terms:
    pledges = (tuple(map(Pledge.read, phrases)) for phrases in (deal.we_pledge, deal.they_pledge))
    return Terms(deal.give, deal.get, deal.lend, deal.borrow, deal.pay - deal.ask, *pledges)


class Given(NamedTuple):
    """An open pledge between a manager and a rival. The giver is "you" or the rival's club."""

    giver: str
    pledge: Pledge


@dataclass(frozen=True)
class Books:
    """How a manager stands at one stop, with the deals that it has agreed to so far."""

    briefing: LeagueBriefing
    manner: Manner
    trust: Trust
    outlook: Outlook
    means: Means
    # The rivals' players on offer, by the public signs.
    on_offer: Appraised
    # Those whom it won't part with.
    needed: frozenset[int]
    # What it would bid at its auction, above the reserve.
    lead: int
    pledges: tuple[Given, ...]

    def floors(self) -> Floats:
        """Return the least that each player of the squad is worth selling for."""
        floors: Floats = np.maximum(self.outlook.worth_keeping(), _SALE_ABROAD * self.outlook.squad.value)
        return floors

    def surpluses(self, points_added: Floats) -> Floats:
        """Return what a sale of each player should gain both sides, taking its own squad for the buyer's."""
        return self.outlook.worth_signing(self.outlook.squad.shifted(points_added)) - self.floors()

    def owed_by(self, giver: str) -> int:
        return payments(pledge for club, pledge in self.pledges if club == giver)

    def has_given(self, giver: str, kind: str) -> bool:
        return any((club, pledge.kind) == (giver, kind) for club, pledge in self.pledges)

    def credit_for(self, club: str, *, is_a_sale: bool) -> int:
        """Return what more a club may owe it."""
        # A debt is only as safe as the seasons of dealing that the debtor would lose.
        surety = min(max(self.briefing.seasons_left - _UNSAFE_SEASONS, 0) / _SEASONS_AS_SURETY, 1)
        most = self.trust.credit(club, is_a_sale=is_a_sale) * self.briefing.price_index
        return max(int(most * (surety if self.manner.remembers else 1)) - self.owed_by(club), 0)

    def weigh(self, deal: Deal, terms: Terms, surplus: dict[int, float]) -> Verdict | None:
        """Return what a deal's players, reports and other pledges are worth, or None if no money would do."""
        outlook, wages, cost, worth = self.outlook, self.means.wages, 0.0, 0.0
        size = len(outlook.squad) + len(terms.coming) - len(terms.leaving)
        if size < min(THINNEST_SQUAD, len(outlook.squad)) or size > max(
            c.LARGEST_SQUAD - 1, len(outlook.squad)
        ):
            return None
        for player in terms.leaving:
            if player in self.needed or player not in outlook.squad.id:
                return None
            is_he = outlook.squad.id == player
            if player in terms.lend:
                cost += max(outlook.for_a_loan().worth_keeping()[is_he][0], 0)
            else:
                cost += replace(self, outlook=outlook).floors()[is_he][0] + self.manner.least_share * max(
                    surplus[player], 0
                )
            outlook, wages = outlook.without(player), wages + int(outlook.squad.wage[is_he][0])
        for player in terms.coming:
            if player in outlook.squad.id:
                return None
            believed = self._believed(deal, player)
            worth += (outlook.for_a_loan() if player in terms.borrow else outlook).worth_signing(believed)[0]
            outlook, wages = outlook.plus(believed), wages - int(believed.wage[0])
        others = [self._cost(each) for each in terms.we_pledge] + [
            self._gain(deal, each) for each in terms.they_pledge
        ]
        if None in others or wages < min(self.means.wages, 0):
            return None
        rest = sum(filter(None, others)) + self._worth_of_reports(deal) - cost
        most, offer = (
            min(worth * share, worth) + rest for share in (self.manner.most_paid, self.manner.counter_paid)
        )
        return Verdict(most, offer, replace(self, outlook=outlook, means=self.means._replace(wages=wages)))

    def _believed(self, deal: Deal, player: int) -> Appraised:
        seen = self.on_offer.take(self.on_offer.id == player)
        claims = {claim.kind: claim for claim in map(Claim.read, deal.claims) if claim.subject == player}
        claims = claims if self.trust.believes(deal.club) else {}
        points = 0.0 if "sound" in claims else -_UNLESS_SOUND
        if "ability" not in claims:
            return seen.shifted(points - WITHOUT_A_FIGURE)
        fit = self.briefing.on_offer["fit"][self.briefing.on_offer["id"].index(player)]
        lead = _WEIGHT_OF_A_FIGURE * (claims["ability"].figure + fit - float(seen.ability[0]))
        return seen.shifted(points + (min(lead, _MOST_BELIEVED) if self.manner.remembers else lead))

    def _cost(self, pledge: Pledge) -> float | None:
        """Return what giving a pledge other than a payment adds to a deal, which is at most 0."""
        if pledge.kind == "skip":
            return -_COST_OF_SKIPPING * self.lead
        if pledge.kind == "vote":
            gain = stake(self.briefing) * (1 if pledge.side == "yes" else -1)
            return (
                None
                if self.has_given("you", "vote")
                else _DECISIVE * rules.SEASONS_BETWEEN_VOTES * min(gain, 0)
            )
        # It can't tell what a player will be worth to it by then.
        return None if pledge.kind == "sell" else 0

    def _gain(self, deal: Deal, pledge: Pledge) -> float | None:
        """Return what being given a pledge other than a payment adds to a deal."""
        if pledge.kind == "sell":
            return (
                0
                if self.outlook.worth_signing(self._believed(deal, pledge.player))[0] > pledge.amount
                else None
            )
        is_of_use = (
            pledge.kind == "skip" and self.trust.believes(deal.club) and not self.has_given(deal.club, "skip")
        )
        return _GAIN_FROM_SKIPPING * self.lead if is_of_use else 0

    def _worth_of_reports(self, deal: Deal) -> float:
        auction = self.briefing.auction
        if not (auction and self.lead and self.briefing.round == 2 and deal.club in auction.rivals):
            return 0
        return (
            REPORT_PRICE
            if str(auction.player_id) in deal.reports_on and self.trust.believes(deal.club)
            else 0
        )
