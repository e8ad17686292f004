"""The CFO world's part in a review: the score by year and term, and what each round of funding cost."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from arena.engine.cfo import constants as c
from arena.engine.cfo.statements import dollars, percent
from arena.engine.cfo.world import CfoWorld
from arena.formats.lazy_pandas import pd
from arena.formats.sections import Column, Section
from arena.results.adapters.decisions import Decisions
from arena.results.adapters.reviewer import Reviewer
from arena.tournaments.store.stored_match import StoredMatch

_SUMS = ("revenue_term", "cash", "debt", "call_costs", "score", "asked", "raised", "interest_a_year")
_COLUMNS = {name: Column(name.replace("_", " ").capitalize(), "{:z,.0f}".format) for name in _SUMS} | {
    "founders_pct": Column("Founders, %"),
    "share_sold_pct": Column("Share sold, %"),
}


class CfoDecisions(Decisions):
    kinds: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "raising money": ("request_funding",),
        "closing the books": ("close_books",),
        "growth": ("set_growth",),
    }


class CfoReviewer(Reviewer):
    reference = "heuristic"
    least_loss = 5e6
    # A play-out takes milliseconds, so every stop gets some. But one that ends in ruin loses everything.
    rounds = ((240, 8), (12, 40), (4, 200))
    decisions = CfoDecisions
    draws = 40
    waits = ("advance", "verify_cash", "review_records", "analyze_market", "forecast_cash")

    def __init__(self, seat: int) -> None:
        super().__init__(seat)
        self._years: dict[int, dict[str, float]] = {}
        self._prices: dict[int, int] = {}

    def watch(self, world: CfoWorld) -> None:
        firm = world.history[-1]
        if firm.month:
            self._years[(firm.month - 1) // c.YEAR + 1] = {
                "revenue_term": dollars(c.REVENUE_MULTIPLE * world.edition.revenue(world.history)),
                "cash": dollars(firm.cash),
                "debt": dollars(firm.debt),
                "founders_pct": percent(firm.founders_share),
                "call_costs": dollars(world.calls * c.CALL_COST),
                "score": world.outcomes()[0].score,
            }
        if world.deal:
            self._prices[world.deal.arrives] = world.deal.price

    def account(self, match: StoredMatch) -> Iterator[Section]:
        yield Section(
            "seasons",
            "The score by year",
            f"In dollars, as if the match ended then. The firm is worth {c.REVENUE_MULTIPLE} times a "
            "year's revenue, plus its cash. The founders own their share of that less the debt. "
            "An insolvent firm scores 0.",
            pd.DataFrame([{"season": year, **terms} for year, terms in self._years.items()]),
            columns=_COLUMNS,
        )
        rows = []
        for request in match.events("funding"):
            price, raised = self._prices.get(request["arrives"]), request["amount"] or 0
            is_debt = request["instrument"] == "debt"
            interest = raised * price / 10_000 if price and is_debt else None
            sold = percent(price) if price and not is_debt else None
            rows.append((request["stop"], request["instrument"], request["asked"], raised, interest, sold))
        table = pd.DataFrame(
            rows, columns=["stop", "kind", "asked", "raised", "interest_a_year", "share_sold_pct"]
        )
        yield Section(
            "funding",
            "Requests for funding",
            "In dollars. One that was declined raised nothing.",
            table.astype(dict.fromkeys(table.columns[2:], float)),
            columns=_COLUMNS,
        )
