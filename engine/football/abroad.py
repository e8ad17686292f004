"""Foreign clubs: what they secretly want for their players, and what they bid for the league's."""

import numpy as np

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import between, one_between, share
from arena.engine.football.club import Offer
from arena.engine.football.league import League
from arena.engine.football.players import ABROAD, in_league, rows_where


def deal_markups(league: League) -> None:
    """Every world has the same spread from cheap to dear. Which club is which must be learned."""
    low, high = c.SELLER_MARKUPS
    rungs = league.luck["markup"].permutation(c.FOREIGN_CLUBS)
    league.markups = (low + (high - low) * rungs // (c.FOREIGN_CLUBS - 1)).tolist()
    clubs = np.arange(c.FOREIGN_CLUBS)
    league.youth_markups = between(league.luck["youth markup"], c.SELLER_YOUTH_MARKUPS, clubs).tolist()


def hidden_price(league: League, bid: Offer) -> int:
    row, seller = league.players.row_of[bid.player], bid.seller - ABROAD
    percent = league.markups[seller] + league.clubs[bid.buyer].friction[seller]
    percent += one_between(league.luck["whim"], (-c.SELLER_WHIM, c.SELLER_WHIM), league.season, bid.player)
    if league.players.age[row] <= c.SELLER_YOUTH_AGE:
        percent += league.youth_markups[seller]
    return share(int(league.players.value[row]), percent)


def counter_fee(league: League, bid: Offer) -> int:
    """Above the hidden price, so that a buyer who has learned the price pays less than one who asks."""
    markup = one_between(league.luck["counter"], c.COUNTER_MARKUPS, league.today, bid.player)
    return share(hidden_price(league, bid), 100 + markup)


def highest_fee(league: League, bid: Offer) -> int:
    """The dearest counter that a foreign buyer would accept."""
    return share(bid.fee, 100 + league.luck["stretch"].pick(c.BUYER_STRETCH + 1, league.today, bid.player))


def is_quick_resale(league: League, row: int) -> bool:
    return league.today - int(league.players.joined[row]) < c.YEAR


def foreign_bids(league: League) -> list[Offer]:
    """One window round's bids for the league's players."""
    players, luck = league.players, league.luck
    rows = rows_where(in_league(players.place))
    chance = np.where(players.listed_at[rows] > 0, c.LISTED_BID_CHANCE, c.UNLISTED_BID_CHANCE)
    bids = []
    for row in rows[luck["interest"].below(100, league.today, players.id[rows]) < chance].tolist():
        player = int(players.id[row])
        bounds = c.LISTED_BIDS if players.listed_at[row] else c.UNLISTED_BIDS
        fee = share(int(players.value[row]), one_between(luck["foreign bid"], bounds, league.today, player))
        if is_quick_resale(league, row):
            fee = share(fee, c.QUICK_RESALE_BID)
        buyer = ABROAD + luck["foreign buyer"].pick(c.FOREIGN_CLUBS, league.today, player)
        bids.append(Offer(player, buyer, int(players.place[row]), fee))
    return bids
