"""Listing a player is a standing order: the assistant sells him at his price, and wakes nobody."""

from random import Random
from typing import Annotated

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import share
from arena.engine.football.club import Offer
from arena.engine.football.deals import fair_fees
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.pro import constants as pro
from arena.engine.football.tools import common, trading
from arena.engine.football.tools.common import Id, Money, action
from arena.engine.views import View


@action
def list_player(
    league: League,
    seat: int,
    *,
    player_id: Id,
    price: Annotated[Money | None, f"default {pro.USUAL_PRICE}% of his value; 0 unlists"] = None,
) -> View:
    """Put your player up for sale until he is sold. Your assistant answers the bids."""
    value = league.players.value.item(common.own_player(league, seat, player_id))
    price = share(value, pro.USUAL_PRICE) if price is None else price
    reply = trading.list_player.handler(league, seat, player_id=player_id, price=price)
    league.mechanic(Listings).prices[seat][player_id] = price, value
    return reply


class Listings(Mechanic):
    tools = (list_player,)

    def __init__(self, league: League) -> None:
        # By seat and player: the price that was set, and his value then.
        self.prices: list[dict[int, tuple[int, int]]] = [{} for _ in range(c.CLUBS)]

    def answer(self, league: League, offer: Offer, seat: int) -> None:
        row = league.players.row_of[offer.player]
        if offer.seller == seat and (price := league.players.listed_at.item(row)):
            is_allowed = price <= fair_fees(league, offer.buyer, seat, row)[1]
            offer.answer, offer.counter_fee = "counter" if is_allowed else "reject", price

    def after_renewal(self, league: League, row: int) -> None:
        self._follow_value(league, league.players.place.item(row), league.players.id.item(row))

    def after_signing(self, league: League, offer: Offer, row: int) -> None:
        for own in self.prices:
            own.pop(offer.player, None)

    def end_day(self, league: League) -> None:
        if league.day % c.MONTH == 0:
            for seat, own in enumerate(self.prices):
                for player in list(own):
                    self._follow_value(league, seat, player)

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        self.prices[(seat + 1) % c.CLUBS].clear()

    def _follow_value(self, league: League, seat: int, player: int) -> None:
        """Keep a price at its share of the player's value, or in time it would be far too high or low."""
        players, (price, value) = league.players, self.prices[seat].get(player, (0, 1))
        row = players.row_of.get(player)
        if price and row is not None and players.place[row] == seat:
            players.listed_at[row] = min(max(price * players.value.item(row) // value, 1), c.LARGEST_SUM)
        else:
            self.prices[seat].pop(player, None)
