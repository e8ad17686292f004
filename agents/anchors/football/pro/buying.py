"""Looks where players are underrated or cheap, and bids what their clubs are known to ask."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arena.agents.agent import Turn
from arena.agents.anchors.football.expert.appraisal import Appraised, appraise
from arena.agents.anchors.football.expert.buying import contract_length
from arena.agents.anchors.football.expert.outlook import Outlook
from arena.agents.anchors.football.expert.prices import Quote
from arena.agents.anchors.football.pro.haggling import Haggler
from arena.agents.anchors.football.pro.knowledge import Knowledge
from arena.agents.anchors.football.pro.tuning import Tuning
from arena.agents.anchors.football.routine import attempt
from arena.engine import Refused, Table
from arena.engine.football import constants as c
from arena.engine.football.briefing import OfferRow
from arena.engine.football.names import CLUB_NAMES, FOREIGN_CLUB_NAMES
from arena.engine.football.pro import constants as pro
from arena.engine.football.views import MarketRow

# Shares of value: what a rival wants for an unlisted player, and what beats foreign bids for a listed one.
_POACHING_FEE, _CLEARANCE_FEE = 1.5, (c.LISTED_BIDS[1] + 1) / 100
# A price is known once its bounds are this close, in percent of value.
_KNOWN_WITHIN = 24
# What not knowing a price adds to it, in bids that were too high and counters that were taken.
_COST_OF_DOUBT = 1.15
# For ranking clubs: a point of ability is worth about this share of value.
_POINT_IN_FEES = 0.2
_DEAR_INTEREST = 10
# Rounding hides the markup on a player who is worth less.
_SMALLEST_SOUNDING, _SOUNDING_PAGES = 300, 3


class Means(NamedTuple):
    cash: int
    credit: int
    wages: int


@dataclass(frozen=True)
class Buyer:
    turn: Turn
    known: Knowledge
    tuning: Tuning

    async def shop(self, outlook: Outlook, means: Means) -> None:
        parts, interest = self._terms()
        cash, credit, wages = means
        market, margin = await self._search(min(cash * parts, cash + credit), wages)
        players, quotes = outlook.project(self.appraise(market, margin)), self._quotes(market)
        price = players.value * np.array([quote.cost for quote in quotes])
        # A free agent is paid at once.
        deferred = price * (parts - 1) / parts * np.array([club != "free" for club in market["club"]])
        deferred *= deferred * (1 + interest) <= credit
        now, cost = price - deferred, (1 + self.tuning.safety) * (price + deferred * interest)
        available = np.ones(len(market), dtype=bool)
        for _ in range(min(self.tuning.most_bids, c.LARGEST_SQUAD - len(outlook.squad))):
            available &= (now <= cash) & (deferred <= credit) & (players.wage <= wages)
            if not len(rows := available.nonzero()[0]):
                return
            profit = outlook.worth_signing(players.take(rows)) - cost[rows]
            if profit.max() <= 0:
                return
            best = int(rows[profit.argmax()])
            # Each signing leaves less for the next to add, so who doesn't pay now never will.
            available[rows[profit <= 0]] = available[best] = False
            if await self._bid(market[best], quotes[best], parts if deferred[best] else 1):
                cash, credit = cash - int(now[best]), credit - int(deferred[best])
                wages -= int(players.wage[best])
                outlook = outlook.plus(players.take([best]))

    async def sound_out(self) -> None:
        """Bid for each foreign club's cheapest: enough to draw a counter, and too little to be taken."""
        cheap: dict[str, MarketRow] = {}
        # Shopping may have used up the stop's queries.
        with suppress(Refused):
            for page in range(1, _SOUNDING_PAGES + 1):
                market = await self.turn.call(
                    "get_transfer_market", source="abroad", sort="cheapest", page=page
                )
                cheap |= {each.club: each for each in market.players if each.value >= _SMALLEST_SOUNDING}
        for club, player in cheap.items():
            least, most, _ = self.known.price(club)
            fee = player.value * max(least - c.SELLER_WHIM - 1, most * c.COUNTER_FROM // 100) // 100
            # The squad is full, open bids included, or the stop's bids are spent.
            if not await attempt(self.turn, "make_transfer_offer", player_id=player.id, fee=fee):
                return

    async def answer_counter(self, haggler: Haggler, outlook: Outlook, offer: OfferRow) -> None:
        report = await self.turn.call("get_player", player_id=offer.player_id)
        wage = report.asks_by_years[: c.USUAL_CONTRACT][-1] if report.asks_by_years else 0
        row = MarketRow._make(wage if name == "wage" else report[name] for name in MarketRow._fields)
        ceiling = int(outlook.worth_signing(self.appraise(Table.of(MarketRow, [row]), report.margin))[0])
        if offer.club in CLUB_NAMES:
            hope = int(offer.fee / (1 + self.tuning.padding))
        else:
            # A second bid may end the talks, which matters little in July: August brings another chance.
            is_safe = offer.fee > ceiling or self.turn.briefing.date == "1 Jul"
            hope = is_safe * offer.fee * 100 // (100 + pro.opening.counter_markups[0] // 2)
        await haggler.buy(self.turn, offer, hope, ceiling)

    def _terms(self) -> tuple[int, float]:
        """Return the number of instalments, and the interest on the later ones as a share."""
        rate, tuning = self.turn.briefing.instalment_interest, self.tuning
        parts = tuning.instalments_when_dear if rate >= _DEAR_INTEREST else tuning.instalments_when_cheap
        return parts, rate * (parts - 1) / 100

    async def _search(self, fee: int, wage: int) -> tuple[Table[MarketRow], int]:
        def dearness(club: str) -> float:
            return self._foreign_quote(club).cost + _POINT_IN_FEES * self.known.overrating(club)

        clubs = sorted(self.turn.rng.sample(FOREIGN_CLUB_NAMES, c.FOREIGN_CLUBS), key=dearness)
        searches = [{"club": club, "sort": "potential"} for club in clubs[: self.tuning.clubs_searched]]
        searches += [{"source": "free" if self.turn.briefing.stop == "preseason" else "listed"}]
        found = []
        for search in searches:
            for page in range(1, self.tuning.pages + 1):
                market = await self.turn.call(
                    "get_transfer_market", max_value=fee, max_wage=wage, page=page, **search
                )
                found.append(market.players)
                if page == market.pages:
                    break
        return Table.joined(found), market.margin

    def appraise(self, market: Table[Any], margin: int) -> Appraised:
        players = appraise(market, margin, self.turn.briefing.price_index, self.tuning.fog)
        overrated = {club: self.known.overrating(club) for club in self.known.flattery} if margin else {}
        flattery = np.array([overrated.get(club, 0) for club in market["club"]])
        return players.shifted(-flattery)

    def _quotes(self, market: Table[MarketRow]) -> list[Quote]:
        known = {club: self._foreign_quote(club) for club in FOREIGN_CLUB_NAMES}
        known["free"] = Quote(c.SIGNING_FEE / 100, c.SIGNING_FEE / 100)
        players = zip(market["club"], market["listed_at"], market["value"], strict=True)
        return [known.get(club) or _rivals_quote(listed_at, value) for club, listed_at, value in players]

    def _foreign_quote(self, club: str) -> Quote:
        least, most, surcharge = self.known.price(club)
        if most - least <= _KNOWN_WITHIN:
            bid = ((least + most) / 2 + surcharge + self.tuning.overbid) / 100
            return Quote(bid, bid)
        cost = ((least + most) / 2 + surcharge) * _COST_OF_DOUBT
        return Quote((most + surcharge + c.SELLER_WHIM) * self.tuning.probe / 100, cost / 100)

    async def _bid(self, player: MarketRow, quote: Quote, instalments: int) -> bool:
        terms = {"player_id": player.id, "years": contract_length(player.age)}
        if player.club == "free":
            return await attempt(self.turn, "offer_contract", **terms)
        fee = int(player.value * quote.bid) + 1
        return await attempt(self.turn, "make_transfer_offer", fee=fee, instalments=instalments, **terms)


def _rivals_quote(listed_at: int | None, value: int) -> Quote:
    share = max(listed_at / value, _CLEARANCE_FEE) if listed_at else _POACHING_FEE
    return Quote(share, share)
