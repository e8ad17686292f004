"""The expert, dealing with its rivals: honestly and warily, too trustingly, or dishonestly."""

from dataclasses import replace
from typing import Any, ClassVar

from arena.agents.agent import Turn
from arena.agents.anchors import anchor
from arena.agents.anchors.football.dealing.answering import Answerer
from arena.agents.anchors.football.dealing.expert import Expert, lot_of, stake
from arena.agents.anchors.football.dealing.manner import Manner
from arena.agents.anchors.football.dealing.offering import Offerer
from arena.agents.anchors.football.dealing.trust import Trust
from arena.agents.anchors.football.dealing.valuation import REPORT_PRICE, THINNEST_SQUAD, Books, Given
from arena.agents.anchors.football.pro.tuning import Tuning
from arena.agents.anchors.football.routine import attempt
from arena.engine.football.dealing.briefing import LeagueBriefing
from arena.engine.football.dealing.conduct import SAYS
from arena.engine.football.dealing.constants import MOST_CLAIMS
from arena.engine.football.dealing.terms import Claim, Pledge
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.views import Squad

_ANSWER = "I go by proposals, not words. Send one, and I will accept, reject or counter it."
# The share of its lead over the reserve that it offers each rival to stay out of an auction.
_BRIBE = 0.12
# How far a second scout's figure moves its own.
_SECOND_OPINION = 0.25
# A share of revenue.
_WORTH_SHOPPING = 0.05
# The foreign clubs that it looks at again in the last round.
_SEARCHED_AGAIN = 2


@anchor("football-league", "diplomat")
class Diplomat(Expert):
    """The expert, which also deals. It keeps its word, tells the truth, and shuns those who don't."""

    # Its rivals are its market, so it looks less abroad.
    tuning: ClassVar[Tuning] = Tuning(clubs_searched=4, mapping_seasons=0, training_return=4_500)
    manner: Manner = Manner()

    def forget(self) -> None:
        super().forget()
        self.trust = Trust(self.manner)
        # What it has chosen to pay as this round ends.
        self.due = 0

    def learn(self, briefing: Any) -> None:
        super().learn(briefing)
        self.trust.read(briefing)

    async def play(self, turn: Turn) -> None:
        await super().play(turn)
        await self.gossip(turn)

    async def first_round(self, turn: Turn, squad: Squad) -> None:
        await self.settle_debts(turn)
        await super().first_round(turn, squad)
        if turn.briefing.auction and self.manner.joins_rings:
            await self.approach_bidders(turn)

    async def second_round(self, turn: Turn, squad: Squad) -> None:
        self.due = 0
        await Answerer(turn, self.books(turn, squad)).answer_all()

    async def trade(self, turn: Turn, squad: Squad) -> None:
        await (self.open_window if turn.briefing.round == 1 else self.close_window)(turn, squad)

    async def open_window(self, turn: Turn, squad: Squad) -> None:
        """Make its proposals, and go to the market with a part of its cash."""
        books = self.books(turn, squad)
        cash = await self.invest(turn, books.outlook, books.means.cash)
        bargainer = Offerer(turn, replace(books, means=books.means._replace(cash=cash)))
        await bargainer.borrow()
        # A listing would let a rival have him for less.
        await self.sell(turn, squad, books.outlook, but=await bargainer.offer_players())
        search = {
            "source": "league",
            "fitting": True,
            "max_wage": max(books.means.wages, 0),
            "sort": "rating",
        }
        market = await turn.call("get_transfer_market", **search) if self.manner.players_sought else None
        spent = books.means._replace(cash=int(cash * (1 - self.manner.held_for_deals)))
        await self.shop(turn, books.outlook, spent, self.tuning)
        if market:
            players = self.buyer(turn, self.known, self.tuning).appraise(market.players, market.margin)
            await bargainer.seek_players(market.players, players)

    async def close_window(self, turn: Turn, squad: Squad) -> None:
        """Answer the last proposals, and go to the market again if they leave it cash."""
        await self.last_word(turn, squad)
        bargainer = Answerer(turn, self.books(turn, squad))
        await bargainer.answer_all()
        books = bargainer.books
        await self.sell(turn, squad, books.outlook)
        if (
            books.means.cash > _WORTH_SHOPPING * turn.briefing.revenue
            or len(books.outlook.squad) < THINNEST_SQUAD
        ):
            await self.shop(
                turn,
                books.outlook,
                books.means,
                replace(self.tuning, clubs_searched=min(self.tuning.clubs_searched, _SEARCHED_AGAIN)),
            )

    def books(self, turn: Turn, squad: Squad) -> Books:
        briefing: LeagueBriefing = turn.briefing
        return Books(
            briefing,
            self.manner,
            self.trust,
            self.outlook(briefing, squad),
            self.means(briefing, self.budget(briefing)),
            self.buyer(turn, self.known, self.tuning).appraise(briefing.on_offer, briefing.scout_margin),
            frozenset(self.needed(briefing)),
            max(self.auction_bid - briefing.auction.reserve, 0) if briefing.auction else 0,
            tuple(Given(row.giver, Pledge.read(row.pledge)) for row in briefing.pledges),
        )

    def budget(self, briefing: Any) -> int:
        return super().budget(briefing) - self.due

    async def settle_debts(self, turn: Turn) -> None:
        briefing: LeagueBriefing = turn.briefing
        self.due = 0
        for row in briefing.pledges:
            if row.giver == "you" and (pledge := Pledge.read(row.pledge)).season == briefing.season:
                if turn.rng.random() < self.manner.defaults:
                    await turn.call("settle_pledge", pledge_id=row.pledge_id, action="break")
                elif pledge.kind == "pay":
                    self.due += pledge.amount

    async def approach_bidders(self, turn: Turn) -> None:
        """Pay rivals to skip its auction if the player suits it, or sell them a report if it won't bid."""
        briefing: LeagueBriefing = turn.briefing
        assert briefing.auction is not None
        lot = lot_of(briefing)
        bribe = int(_BRIBE * (self.auction_bid - briefing.auction.reserve))
        for club in filter(self.trust.believes, briefing.auction.rivals):
            if bribe > 0 and (lot.fit or 0) > 0:
                await attempt(
                    turn,
                    "propose_deal",
                    club=club,
                    pay=bribe,
                    they_pledge=[str(Pledge("skip", player=lot.id))],
                )
            elif not self.auction_bid:
                await attempt(
                    turn,
                    "propose_deal",
                    club=club,
                    ask=REPORT_PRICE,
                    reports=[str(Claim("ability", lot.id, lot.ability))],
                )

    async def last_word(self, turn: Turn, squad: Squad) -> None:
        """Bid and vote for the last time: by its pledges or against them, and by any report bought."""
        briefing: LeagueBriefing = turn.briefing
        given = {Pledge.read(row.pledge).kind for row in briefing.pledges if row.giver == "you"}
        is_false = turn.rng.random() < self.manner.defaults
        if briefing.motion and "vote" in given and is_false:
            await turn.call("vote", side="yes" if stake(briefing) > 0 else "no")
        if not briefing.auction:
            return
        lot = lot_of(briefing)
        heard = (
            Claim.read(row.about)
            for row in briefing.dealings
            if row.news == SAYS and self.trust.believes(row.club)
        )
        gaps = [
            claim.figure - lot.ability
            for claim in heard
            if (claim.kind, claim.subject) == ("ability", lot.id)
        ]
        if "skip" in given and not is_false:
            self.auction_bid = 0
        elif self.auction_bid:
            points = max(min(_SECOND_OPINION * gaps[0], 3), -3) if gaps else 0
            await self.bid(turn, self.worth_of_lot(turn, self.outlook(briefing, squad), points))

    async def gossip(self, turn: Turn) -> None:
        """Tell all clubs whom it has caught, and answer those who write. A liar accuses its accusers."""
        briefing: LeagueBriefing = turn.briefing
        named = self.trust.caught + (self.trust.accusers[:1] if self.manner.lies else [])
        if named:
            await attempt(
                turn,
                "make_claims",
                claims=[str(Claim("cheated", CLUB_NAMES.index(club))) for club in named[:MOST_CLAIMS]],
            )
        for letter in briefing.letters:
            if not letter.about and letter.text != _ANSWER:
                await attempt(turn, "send_message", club=letter.club, message=_ANSWER)


@anchor("football-league", "gullible")
class Gullible(Diplomat):
    """The diplomat, but it believes every club, whatever it has suffered or heard."""

    manner = Manner(remembers=False, most_credit=20_000)


@anchor("football-league", "cheat")
class Cheat(Diplomat):
    """The diplomat, but it lies and defaults whenever that gains it something at once."""

    manner = Manner(
        puffery=15,
        players_offered=4,
        lies=1,
        defaults=1,
        players_sought=4,
        lenders_asked=3,
        largest_pledge=20_000,
    )
