"""How a scripted manager deals, as one value, so that a search can try others."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Manner:
    # Selling. It offers so many players in a window, each to so many clubs.
    players_offered: int = 3
    buyers_asked: int = 2
    # Shares of what a sale should gain both sides: what it asks for, and the least that it takes.
    asking_share: float = 0.4
    least_share: float = 0.05
    # Buying. It asks for so many players in a window.
    players_sought: int = 2
    # Shares of what a player is worth to it: the most that it pays, and what it offers in a counter.
    most_paid: float = 0.9
    counter_paid: float = 0.8
    # The most that it owes in pledges, as a share of revenue, and in one, at first-season prices.
    borrows: float = 0.12
    largest_pledge: int = 10_000
    # The share of its cash that it keeps from the market in the first round, for the offers to come.
    held_for_deals: float = 0.5
    lenders_asked: int = 1
    joins_rings: bool = True

    # Trust. A manager who does not remember believes every club, whatever it has seen or heard.
    remembers: bool = True
    heeds_gossip: bool = True
    # What a stranger may owe it, at first-season prices. What a club has repaid adds to that, up to the most.
    first_credit: int = 5_000
    most_credit: int = 10_000

    # Honesty. The points that it adds to a player's ability, and the chances that it lies and defaults.
    puffery: int = 0
    lies: float = 0
    defaults: float = 0
