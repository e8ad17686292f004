"""The manager who spends all that he can on stars."""

from arena.agents.agent import Agent, Turn
from arena.agents.anchors import anchor
from arena.agents.anchors.football.routine import attempt
from arena.engine.football import constants as c

_PREMIUM = 1.4
_STARS_KEPT = 11


@anchor("football", "greedy")
@anchor("football-pro", "greedy")
@anchor("football-league", "greedy")
class Greedy(Agent):
    """Buys the dearest stars it can on credit, and plans nothing."""

    async def play(self, turn: Turn) -> None:
        briefing = turn.briefing
        if briefing.stop == "draft":
            await self._draft_stars(turn)
        if briefing.sponsors:
            best = max(briefing.sponsors, key=lambda sponsor: sponsor.yearly)
            await turn.call("respond_to_offer", offer_id=best.offer_id, action="accept")
        for offer in briefing.offers:
            action = "accept" if offer.deal == "buy" else "reject"
            await attempt(turn, "respond_to_offer", offer_id=offer.offer_id, action=action)
        if briefing.window_open and briefing.spendable > 0:
            await self._buy_a_star(turn)
        if briefing.stop == "season_end":
            squad = sorted((await turn.call("get_squad")).players, key=lambda player: -player.ability)
            for player in squad[:_STARS_KEPT]:
                if player.until == briefing.season:
                    await attempt(turn, "offer_contract", player_id=player.id)

    async def _draft_stars(self, turn: Turn) -> None:
        picks: list[int] = []
        for player in sorted((await turn.call("get_draft_pool")).players, key=lambda player: -player.ability):
            if await attempt(turn, "submit_draft", player_ids=[*picks, player.id]):
                picks.append(player.id)

    async def _buy_a_star(self, turn: Turn) -> None:
        finances = await turn.call("get_finances")
        # Leaves room for the interest on the deferred part.
        on_credit = min(finances.spendable * c.MOST_INSTALMENTS, finances.credit_left)
        instalments = c.MOST_INSTALMENTS if on_credit > finances.spendable else 1
        most = int(max(on_credit, finances.spendable) / _PREMIUM)
        market = await turn.call("get_transfer_market", source="abroad", max_value=most)
        if market.players:
            star = max(market.players, key=lambda player: player.value)
            fee = int(star.value * _PREMIUM)
            await attempt(turn, "make_transfer_offer", player_id=star.id, fee=fee, instalments=instalments)
