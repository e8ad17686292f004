"""The expert's constants, as one value, so that a search can try others. See benchmarks/pro/search.py."""

from dataclasses import dataclass

from arena.engine.football.pro import constants as pro


@dataclass(frozen=True, kw_only=True)
class Tuning:
    draft_share: float = 0.94
    # What a point of ability in every fixture of a season is worth: shares of revenue, and of spare cash.
    point_worth: float = 0.016
    cash_eagerness: float = 0.001
    # What a unit of market value is worth when he leaves.
    resale_weight: float = 0.94
    # Shares of revenue. Wages weigh more and more from the first on, so that they settle short of the second.
    easy_wages: float = 0.61
    most_wages: float = 0.86
    # The cash kept back: shares of revenue, and of the instalments owed.
    reserve: float = 0.01
    debt_cover: float = 0.1

    # Buying. A player picked for looking good is still overrated, so a deal must clear a margin.
    safety: float = 0.1
    fog: float = pro.FOG / 100
    most_bids: int = 5
    clubs_searched: int = 6
    pages: int = 1
    # The first bid to a club whose price is unknown, as a share of the most that it may be.
    probe: float = 0.65
    # Added to a known price, in percent of value, to cover the seller's whim.
    overbid: int = 8
    # The first seasons, in which it bids for cheap players only to read their clubs' prices off the counters.
    mapping_seasons: int = 4
    instalments_when_cheap: int = 3
    instalments_when_dear: int = 1

    # Selling, as shares of value: the asking price of a listed player, and the least for an unlisted one.
    asking_price: float = 0.69
    least_fee: float = 0.8
    padding: float = 0.15
    give: float = 0.25
    bids_from: int = 100
    every_stop: bool = False

    # The team.
    # In percent of what a player asks.
    wage_offer: int = 96
    rest_at: int = 12
    youth_places: int = 0
    # The share of rivals that it expects to choose a style anew when it does.
    rivals_changing: float = 0.7
    # More goals in a fixture favour the better side, so it attacks from this position up.
    attacks_from: int = 8
    pressing_when_it_pays: str = "high"
    pressing_otherwise: str = "low"

    # Investing, at first-season prices. A return is what it expects of a level in a season.
    youth_budget_when_rich: int = 6_000
    youth_budget_when_poor: int = 0
    stadium_return: int = 8_500
    training_return: int = 3_200
    academy_return: int = 1_500
