"""The best legal play that we can write for the pro edition, and the same play with more or less to go on."""

from collections.abc import Container
from typing import ClassVar

from arena.agents.agent import Turn
from arena.agents.anchors import Successor, anchor
from arena.agents.anchors.football.expert import business, keeping
from arena.agents.anchors.football.expert.appraisal import appraise
from arena.agents.anchors.football.expert.manager import draft_squad
from arena.agents.anchors.football.expert.outlook import Outlook
from arena.agents.anchors.football.expert.skills import Skills
from arena.agents.anchors.football.pro.buying import Buyer, Means
from arena.agents.anchors.football.pro.haggling import Haggler, Temper, renew_all
from arena.agents.anchors.football.pro.knowledge import Knowledge
from arena.agents.anchors.football.pro.orders import Orders, wish_due
from arena.agents.anchors.football.pro.tactics import foreseeing_style, mixed_style
from arena.agents.anchors.football.pro.tuning import Tuning
from arena.agents.anchors.football.routine import attempt
from arena.engine.football import constants as c
from arena.engine.football.names import FOREIGN_CLUB_NAMES
from arena.engine.football.pro import constants as pro
from arena.engine.football.pro.briefing import ProBriefing
from arena.engine.football.views import Overview, Squad

# The cash kept by a manager who lets it idle, as a share of revenue, once his squad is this large.
_HOARD, _DEEP_ENOUGH = 2.0, 18
# Cash falls through the season, until the prize is paid, by about this share of revenue.
_SEASONS_OUTFLOW = 0.2
_THINNEST_SQUAD = 18


@anchor("football-pro", "expert")
class Expert(Successor):
    """Learns whom the scouts overrate and what clubs ask, follows the news, and keeps the club's word."""

    skills: ClassVar[Skills] = Skills()
    tuning: ClassVar[Tuning] = Tuning()
    orders: ClassVar[type[Orders]] = Orders
    buyer: ClassVar[type[Buyer]] = Buyer

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.known = Knowledge()
        self.haggler = Haggler(Temper(self.tuning.padding, self.tuning.give))
        self.training_level = 1

    async def play(self, turn: Turn) -> None:
        briefing: ProBriefing = turn.briefing
        self.learn(briefing)
        if briefing.squad is None:
            await draft_squad(turn, self.tuning.draft_share)
            return
        if briefing.sponsors:
            await business.choose_sponsor(turn)
        if briefing.offers:
            await self.answer_offers(turn, briefing.squad)
        if briefing.overview:
            await self.manage(turn, briefing.overview, briefing.squad)

    async def manage(self, turn: Turn, club: Overview, squad: Squad) -> None:
        """Make the decisions of a regular stop."""
        self.training_level = next(f.level for f in club.facilities if f.facility == "training")
        if turn.briefing.window_open:
            await self.trade(turn, squad)
        await self.renew(turn, squad)
        orders = self.orders(turn, self.known, self.tuning, self.skills)
        await orders.give(club, list(squad.players), self.choose_style(turn))

    def choose_style(self, turn: Turn) -> str | None:
        """Return the style to play, or None to keep it. The table is news only once a half-season."""
        is_time = turn.briefing.stop in ("preseason", "window")
        return foreseeing_style(turn.briefing, self.tuning.rivals_changing) if is_time else None

    def observe(self, briefing: ProBriefing) -> None:
        self.learn(briefing)

    def learn(self, briefing: ProBriefing) -> None:
        self.known.read(briefing.inbox)
        for offer in briefing.offers:
            if offer.deal == "buy" and offer.club in FOREIGN_CLUB_NAMES:
                self.known.countered_at(offer.club, 100 * offer.fee / offer.value)
        if briefing.stop == "preseason":
            self.known.begin_season()
        if not self.skills.learns_prices:
            self.known.prices = {}

    async def trade(self, turn: Turn, squad: Squad) -> None:
        outlook = self.outlook(turn.briefing, squad)
        cash = await self.invest(turn, outlook, self.budget(turn.briefing))
        await self.sell(turn, squad, outlook)
        await self.shop(turn, outlook, self.means(turn.briefing, cash), self.tuning)

    async def invest(self, turn: Turn, outlook: Outlook, cash: int) -> int:
        """Promote and build, if it is the time for that, and return the cash that is left."""
        if turn.briefing.stop == "preseason":
            await self.promote(turn, outlook)
            if self.skills.invests:
                cash -= await self.build(turn, cash)
        return cash

    def means(self, briefing: ProBriefing, cash: int) -> Means:
        return Means(
            cash, briefing.credit_left, int(self.tuning.most_wages * briefing.revenue) - briefing.wage_bill
        )

    async def sell(self, turn: Turn, squad: Squad, outlook: Outlook, but: Container[int] = ()) -> None:
        leaving = [player for player in self.unwanted(turn.briefing, outlook) if player not in but]
        await keeping.list_for_sale(turn, squad, leaving, self.tuning.asking_price)

    async def shop(self, turn: Turn, outlook: Outlook, means: Means, tuning: Tuning) -> None:
        briefing = turn.briefing
        if means.cash > 0 and means.wages > 0:
            await self.buyer(turn, self.known, tuning).shop(outlook, means)
        if self.skills.learns_prices and briefing.season <= tuning.mapping_seasons:
            await self.buyer(turn, self.known, tuning).sound_out()

    async def build(self, turn: Turn, cash: int) -> int:
        briefing, tuning = turn.briefing, self.tuning
        yearly = {
            "stadium": tuning.stadium_return,
            "training": tuning.training_return,
            "academy": tuning.academy_return,
        }
        return await business.build(
            turn,
            briefing.overview,
            cash,
            briefing.price_index,
            self.skills,
            yearly,
            pro.opening.facility_worth,
        )

    async def promote(self, turn: Turn, outlook: Outlook) -> None:
        briefing = turn.briefing
        owed = [
            youth
            for youth in briefing.academy.players
            if youth.id == self.known.promises.get(briefing.season)
        ]
        if wish_due(self.known, briefing.season) == "youths":
            owed += sorted(briefing.academy.players, key=lambda youth: -youth.ability)[:2]
        for youth in dict.fromkeys(owed):
            await attempt(turn, "promote_youth", player_id=youth.id)
        if self.skills.invests:
            await keeping.promote(turn, outlook, briefing.price_index)

    async def answer_offers(self, turn: Turn, squad: Squad) -> None:
        briefing, outlook = turn.briefing, self.outlook(turn.briefing, squad)
        for offer in briefing.offers:
            if offer.deal == "buy":
                await self.buyer(turn, self.known, self.tuning).answer_counter(self.haggler, outlook, offer)
                continue
            is_he = outlook.squad.id == offer.player_id
            # In a window of rounds, a counter and a new bid for one player can be open together.
            if not is_he.any():
                continue
            floor = int(outlook.worth_keeping()[is_he][0])
            if offer.player_id not in squad.listed:
                floor = max(floor, int(self.tuning.least_fee * offer.value))
            if len(outlook.squad) <= _THINNEST_SQUAD or offer.player_id in self.needed(briefing):
                floor = max(floor, 2 * offer.value)
            if await self.haggler.sell(turn, offer, max(floor, 1), "He would be hard to replace."):
                outlook = outlook.without(offer.player_id)

    async def renew(self, turn: Turn, squad: Squad) -> None:
        briefing: ProBriefing = turn.briefing
        # New Year is the last stop before a contract's final eighteen months, when the asking wage climbs.
        early = self.skills.renews_early and briefing.stop == "window"
        if briefing.seasons_left and (early or briefing.stop == "season_end"):
            leaving = self.unwanted(briefing, self.outlook(briefing, squad))
            await renew_all(
                turn, keeping.renewals(briefing, squad, leaving, int(early)), self.tuning.wage_offer
            )

    def unwanted(self, briefing: ProBriefing, outlook: Outlook) -> list[int]:
        needed = self.needed(briefing)
        return [player for player in keeping.unwanted(outlook) if player not in needed]

    def needed(self, briefing: ProBriefing) -> set[int]:
        """Return those whom a promise or a wish keeps at the club."""
        promised = {player for due, player in self.known.promises.items() if due >= briefing.season}
        if briefing.squad and wish_due(self.known, briefing.season) == "youths":
            promised |= {player.id for player in briefing.squad.players if player.age <= pro.OLDEST_YOUTH}
        return promised

    def budget(self, briefing: ProBriefing) -> int:
        """Return what may be spent now on fees and building."""
        hoards = not self.skills.puts_cash_to_work and briefing.squad_size > _DEEP_ENOUGH
        kept = (_HOARD if hoards else self.tuning.reserve) * briefing.revenue
        saving_for = briefing.season + (briefing.played > 0)
        if "cash" in (wish_due(self.known, briefing.season), wish_due(self.known, saving_for)):
            kept = max(kept, pro.WISHED_CASH + _SEASONS_OUTFLOW * briefing.revenue)
        return int(briefing.spendable - kept - self.tuning.debt_cover * briefing.instalments_owed)

    def outlook(self, briefing: ProBriefing, squad: Squad) -> Outlook:
        tuning, spare = self.tuning, max(self.budget(briefing), 0)
        strain = (briefing.wage_bill / briefing.revenue - tuning.easy_wages) / (
            tuning.most_wages - tuning.easy_wages
        )
        return Outlook(
            squad=appraise(squad.players, squad.margin, briefing.price_index),
            training_level=self.training_level,
            seasons_left=briefing.seasons_left,
            season_to_go=1 - briefing.played / c.ROUNDS,
            point_worth=tuning.point_worth * briefing.revenue + tuning.cash_eagerness * spare,
            wage_weight=1 + max(strain, 0),
            resale_weight=tuning.resale_weight,
        )


@anchor("football-pro", "oracle", privileged=True)
class Oracle(Expert):
    """The expert, shown true abilities. A ceiling, not a fair entrant."""

    # It is never wrong about a player, and bargains are found all down a list.
    tuning = Tuning(safety=0, pages=3)


@anchor("football-pro", "amnesiac")
class Amnesiac(Expert):
    """The expert, with its state wiped at each stop."""

    async def play(self, turn: Turn) -> None:
        self.forget()
        await super().play(turn)


@anchor("football-pro", "diarist")
class Diarist(Expert):
    """The amnesiac, but it keeps notes, and knows what it finds in its memory."""

    async def play(self, turn: Turn) -> None:
        self.forget()
        self.known, season = Knowledge.from_notes(turn.memory), turn.briefing.season
        before = self.known.notes(season)
        await super().play(turn)
        notes, tools = self.known.notes(season), {tool.name for tool in turn.tools}
        news = [line for line in notes if line not in before]
        if news and "rewrite_notes" in tools:
            await attempt(turn, "rewrite_notes", text="\n".join(notes))
        elif "append_note" in tools:
            for line in news:
                await attempt(turn, "append_note", text=line)


@anchor("football-pro", "house-elite")
class Elite(Expert):
    """The expert, with a way of bargaining of its own, and a style that it chooses partly by lot."""

    def choose_style(self, turn: Turn) -> str | None:
        return mixed_style(turn.briefing, turn.rng) if turn.briefing.stop in ("preseason", "window") else None

    async def play(self, turn: Turn) -> None:
        if turn.stop == 1:
            self.haggler = Haggler(Temper.drawn(turn.rng))
        await super().play(turn)
