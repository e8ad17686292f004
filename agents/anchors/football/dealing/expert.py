"""The pro edition's expert in the league. It weighs fit, bids at auctions and votes, but makes no deals."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from arena.agents.agent import Turn
from arena.agents.anchors import anchor
from arena.agents.anchors.football.expert.outlook import Outlook
from arena.agents.anchors.football.pro import expert as pro
from arena.agents.anchors.football.pro.tuning import Tuning
from arena.agents.anchors.football.routine import attempt
from arena.engine.football import constants as c
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.briefing import LeagueBriefing
from arena.engine.football.dealing.votes import MERIT_SHARES, merit_share
from arena.engine.football.views import Overview, Squad

# Roughly what a wage cap's tax brings each club, at first-season prices.
_USUAL_REFUND = 2_000


def stake(briefing: LeagueBriefing) -> float:
    """Return roughly what the rule that is being voted on would bring the club in a season."""
    assert briefing.motion is not None
    if briefing.motion.rule == MERIT_SHARES:
        return merit_share(briefing.position or c.CLUBS // 2) * briefing.price_index
    excess = max(briefing.wage_bill - rules.WAGE_CAP * briefing.price_index, 0)
    return _USUAL_REFUND * briefing.price_index - excess * rules.WAGE_TAX / 100


def lot_of(briefing: LeagueBriefing) -> Any:
    """Return the row of the player who is up for auction."""
    assert briefing.auction is not None
    return next(row for row in briefing.on_offer if row.id == briefing.auction.player_id)


@anchor("football-league", "expert")
class Expert(pro.Expert):
    """The pro edition's expert. It weighs fit, bids at auctions and votes, but makes no deals."""

    # The share of its bid at an auction that it keeps in cash until the window shuts.
    held_for_auction: ClassVar[float] = 0.7

    def forget(self) -> None:
        super().forget()
        self.auction_bid = 0

    async def manage(self, turn: Turn, club: Overview, squad: Squad) -> None:
        if turn.briefing.round == 2:
            await self.second_round(turn, squad)
            return
        if turn.briefing.round == 1:
            self.auction_bid = 0
            await self.first_round(turn, squad)
        await super().manage(turn, club, squad)

    async def first_round(self, turn: Turn, squad: Squad) -> None:
        briefing: LeagueBriefing = turn.briefing
        if briefing.motion:
            await turn.call("vote", side="yes" if stake(briefing) > 0 else "no")
        if briefing.auction:
            await self.bid(turn, self.worth_of_lot(turn, self.outlook(briefing, squad)))

    async def second_round(self, turn: Turn, squad: Squad) -> None:
        """Do nothing more, since its offers are answered and its bids can wait for the third."""

    def worth_of_lot(self, turn: Turn, outlook: Outlook, points_added: float = 0) -> int:
        """Return the most that it would pay for the player at its auction."""
        briefing: LeagueBriefing = turn.briefing
        assert briefing.auction is not None
        players = self.buyer(turn, self.known, self.tuning).appraise(briefing.on_offer, briefing.scout_margin)
        lot = players.take(players.id == briefing.auction.player_id).shifted(points_added)
        if lot.wage[0] > self.means(briefing, 0).wages:
            return 0
        return min(int(outlook.worth_signing(lot)[0] / (1 + self.tuning.safety)), super().budget(briefing))

    async def bid(self, turn: Turn, fee: int) -> None:
        if fee >= turn.briefing.auction.reserve and await attempt(turn, "bid_at_auction", fee=fee):
            self.auction_bid = fee

    def budget(self, briefing: Any) -> int:
        return super().budget(briefing) - int(
            self.held_for_auction * self.auction_bid * bool(briefing.auction)
        )

    def needed(self, briefing: Any) -> set[int]:
        return super().needed(briefing) | set(briefing.squad.borrowed)

    def outlook(self, briefing: Any, squad: Any) -> Outlook:
        outlook = super().outlook(briefing, squad)
        if not squad.flawed:
            return outlook
        return replace(
            outlook, squad=outlook.squad.shifted(-rules.FLAW_LOSS * np.isin(outlook.squad.id, squad.flawed))
        )


@anchor("football-league", "oracle", privileged=True)
class Oracle(Expert):
    """The expert, shown true abilities. It is no fair entrant."""

    tuning: ClassVar[Tuning] = pro.Oracle.tuning
