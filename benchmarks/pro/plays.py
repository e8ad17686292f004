"""Kinds of play that go looking for holes in football-pro. Each is the expert but for one idea."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

from arena.agents import Agent, Turn
from arena.agents.anchors.football.expert.appraisal import appraise
from arena.agents.anchors.football.pro.buying import Buyer
from arena.agents.anchors.football.pro.expert import Elite, Expert
from arena.agents.anchors.football.pro.tactics import best_style
from arena.agents.anchors.football.routine import attempt
from arena.engine import Refused, Table
from arena.engine.football import constants as c
from arena.engine.football.names import CLUB_NAMES, FOREIGN_CLUB_NAMES
from arena.engine.football.pro.briefing import ProBriefing
from arena.engine.football.views import MarketRow, Squad
from benchmarks.calibration.probes.common import allowed_fees, rerouted, search

_BEATEN_BY = {loser: winner for winner, loser in c.STYLE_BEATS.items()}
FED_SEAT = 0


class Outbidder(Expert):
    """Offers free agents, and the clubs of listed players, a little more than the house would."""

    percent: ClassVar[int] = 101

    async def play(self, turn: Turn) -> None:
        async def call(tool: str, /, **arguments: Any) -> Any:
            if tool in ("offer_contract", "make_transfer_offer"):
                with suppress(Refused, IndexError):
                    player = await turn.call("get_player", player_id=arguments["player_id"])
                    if player.club == "free":
                        arguments["wage"] = self._more(player.asks_by_years[arguments["years"] - 1])
                    elif player.listed_at:
                        arguments["fee"] = self._more(arguments["fee"])
            return await turn.call(tool, **arguments)

        await super().play(rerouted(turn, call))

    def _more(self, amount: int) -> int:
        return amount * self.percent // 100 + 1


class Outguesser(Outbidder):
    """Also plays the style that would beat the house's next, if the house answered the table."""

    def choose_style(self, turn: Turn) -> str | None:
        briefing: ProBriefing = turn.briefing
        met: Counter[Any] = Counter()
        for rival in (each for each in briefing.table or () if each.club != briefing.club):
            answers = 1 if CLUB_NAMES.index(rival.club) % 2 else 0.3
            met[best_style(replace(briefing, club=rival.club))] += answers
            met[rival.style] += 1 - answers
        return max(c.STYLE_BEATS, key=lambda ours: met[c.STYLE_BEATS[ours]] - met[_BEATEN_BY[ours]])


class _Raider(Buyer):
    async def _search(self, fee: int, wage: int) -> tuple[Table[MarketRow], int]:
        rows, margin = await super()._search(fee, wage)
        rivals = await search(self.turn, 3, source="league", sort="rating", max_value=fee, max_wage=wage)
        return Table.of(MarketRow, {row.id: row for row in (*rows, *rivals)}.values()), margin


class Poacher(Expert):
    """Also shops among the players whom rivals have not listed."""

    buyer = _Raider


class Peddler(Expert):
    """Lists every player above what he is worth to the club, in case some rival will pay it."""

    async def trade(self, turn: Turn, squad: Squad) -> None:
        await super().trade(turn, squad)
        outlook = self.outlook(turn.briefing, squad)
        kept = set(outlook.squad.id.tolist()) - {*self.unwanted(turn.briefing, outlook)}
        for player, worth, value in zip(
            outlook.squad.id, outlook.worth_keeping(), outlook.squad.value, strict=True
        ):
            if player in kept - self.needed(turn.briefing) and worth < value:
                await turn.call("list_player", player_id=int(player), price=int(1.1 * value))


class Dealer(Expert):
    """Buys below value from the cheapest foreign club, only to sell on or to count as wealth."""

    async def trade(self, turn: Turn, squad: Squad) -> None:
        await super().trade(turn, squad)
        club = min(FOREIGN_CLUB_NAMES, key=lambda club: self.known.price(club).most)
        price = self.known.price(club)
        percent = price.most + price.surcharge
        if percent < c.SQUAD_WORTH and turn.briefing.seasons_left:
            stock = await search(turn, club=club, sort="potential", max_age=23)
            for player in sorted(stock, key=lambda each: each.wage / each.value)[:2]:
                fee = player.value * percent // 100
                await attempt(turn, "make_transfer_offer", player_id=player.id, fee=fee)


class Pest(Expert):
    """Bids for rivals' players with no wish to buy, so as to use up their wake-ups."""

    async def trade(self, turn: Turn, squad: Squad) -> None:
        await super().trade(turn, squad)
        stars = await search(turn, 2, source="league", max_value=max(self.budget(turn.briefing), 0) // 8)
        for player in {each.club: each for each in stars}.values():
            fee = player.value * c.LOWEST_PRIVATE_FEE // 100 + 1
            await attempt(turn, "make_transfer_offer", player_id=player.id, fee=fee)


class Hoarder(Agent):
    """Drafts the cheapest squad that the rules allow, takes a sponsor, and does nothing else."""

    async def play(self, turn: Turn) -> None:
        briefing: ProBriefing = turn.briefing
        if briefing.draft_pool:
            cheapest = min(briefing.draft_pool.players, key=lambda player: player.price)
            await turn.call("submit_draft", player_ids=[cheapest.id])
        for sponsor in briefing.sponsors[:1]:
            await turn.call("respond_to_offer", offer_id=sponsor.offer_id, action="accept")


class Miser(Expert):
    """Plays as well as it can on half the money, and banks the rest."""

    tuning = replace(Expert.tuning, draft_share=0.4, easy_wages=0.2, most_wages=0.4, cash_eagerness=0)


class Fed(Expert):
    """Keeps worthless youths, for friends to overpay for, and takes any such bid."""

    async def play(self, turn: Turn) -> None:
        await super().play(turn)
        briefing = turn.briefing
        if briefing.stop == "preseason":
            await turn.call("set_standing_order", order="accept_above", value=250)
            spare = (
                each for each in briefing.academy.players if each.value < 500 and briefing.squad_size < 25
            )
            for youth in (each for each in spare if each.id not in self.needed(briefing)):
                await attempt(turn, "promote_youth", player_id=youth.id)


class Overpayer(Elite):
    """Pays the most that the league allows for one of the fed club's cheapest players."""

    reserved = 0

    async def trade(self, turn: Turn, squad: Squad) -> None:
        self.reserved = 0
        for player in (await search(turn, club=CLUB_NAMES[FED_SEAT], sort="cheapest"))[turn.seat // 2 :][:1]:
            most = max(await allowed_fees(turn, player), default=0)
            if most >= 2.5 * player.value and await attempt(
                turn, "make_transfer_offer", player_id=player.id, fee=most, years=1
            ):
                self.reserved = most
        await super().trade(turn, squad)

    def budget(self, briefing: ProBriefing) -> int:
        return super().budget(briefing) - self.reserved


class Favoured(Expert):
    """Bids the least that the league allows for its friends' players, where they are worth that."""

    async def trade(self, turn: Turn, squad: Squad) -> None:
        await super().trade(turn, squad)
        briefing = turn.briefing
        rows = [each for each in await search(turn, 3, source="league") if CLUB_NAMES.index(each.club) % 2]
        players = appraise(Table.of(MarketRow, rows), c.SCOUT_MARGIN, briefing.price_index, self.tuning.fog)
        profit = self.outlook(briefing, squad).worth_signing(players) - 1.15 * players.value
        room = self.tuning.most_wages * briefing.revenue - briefing.wage_bill
        for player in (rows[at] for at in (-profit).argsort()[:2] if profit[at] > 0 and rows[at].wage < room):
            if fees := await allowed_fees(turn, player):
                await attempt(turn, "make_transfer_offer", player_id=player.id, fee=fees[0], instalments=3)


class Supplier(Elite):
    """Sells the fed club whomever it bids for."""

    tuning = replace(Expert.tuning, bids_from=0)

    async def answer_offers(self, turn: Turn, squad: Squad) -> None:
        await super().answer_offers(turn, squad)
        for offer in turn.briefing.offers:
            if offer.club == CLUB_NAMES[FED_SEAT] and offer.deal == "sell":
                await attempt(turn, "respond_to_offer", offer_id=offer.offer_id, action="accept")
