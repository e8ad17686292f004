"""Budgets. A request's worst case is set aside before it leaves, so concurrent ones can't overshoot."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

from arena.agents.errors import Paused
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.store.rows import Spend
from arena.tournaments.stored_names import RAISE_THE_BUDGET


class Ledger:
    def __init__(
        self,
        budget_usd: float | None,
        entrant_budgets: Mapping[str, float | None],
        *spent: Mapping[str, float],
        name: str,
    ) -> None:
        """Open the books.

        Each of `spent` has, by entrant, what was paid already. `name` is the overall budget's.
        """
        self._name = name
        self.spent: dict[str, float] = defaultdict(float)
        for entrant, usd in (each for part in spent for each in part.items()):
            self.spent[entrant] += usd
        self._budget = budget_usd
        self._entrant_budgets = entrant_budgets
        self._reserved: dict[int, tuple[str, Fraction]] = {}
        # The reservations added up by entrant, and under None for all. Fractions leave nothing over.
        self._held: dict[str | None, Fraction] = defaultdict(Fraction)
        self._tickets = itertools.count(1)
        self._freed = asyncio.Event()

    @property
    def has_budget(self) -> bool:
        return self._budget is not None

    async def reserve(self, entrant: str, worst_case_usd: float) -> int:
        """Wait while requests in flight hold the money. Raise `Paused` once it is really spent."""
        while not self._fits(entrant, worst_case_usd):
            await self._freed.wait()
        ticket = next(self._tickets)
        self._reserved[ticket] = entrant, Fraction(worst_case_usd)
        self._hold(*self._reserved[ticket])
        return ticket

    def settle(self, ticket: int, entrant: str, cost_usd: float) -> None:
        self.spent[entrant] += cost_usd
        self.release(ticket)

    def release(self, ticket: int) -> None:
        if ticket in self._reserved:
            entrant, usd = self._reserved.pop(ticket)
            self._hold(entrant, -usd)
        self._freed.set()
        self._freed = asyncio.Event()

    def _hold(self, entrant: str, usd: Fraction) -> None:
        for payer in entrant, None:
            self._held[payer] += usd

    def _fits(self, entrant: str, usd: float) -> bool:
        fits = True
        for whose, budget, payer in (
            ("its budget_usd", self._entrant_budgets.get(entrant), entrant),
            (self._name, self._budget, None),
        ):
            if budget is None or usd == 0:
                continue
            spent = sum(self.spent.values()) if payer is None else self.spent.get(payer, 0)
            if spent + usd > budget:
                raise Paused(
                    f"{whose} of ${budget:g} has ${max(budget - spent, 0):.4f} left, and the next "
                    f"request could cost ${usd:.4f}. {RAISE_THE_BUDGET}"
                )
            fits &= spent + float(self._held[payer]) + usd <= budget
        return fits


def open_ledger(tournament: Tournament, trials: Mapping[str, float], spend: Mapping[str, Spend]) -> Ledger:
    """Return a tournament's budgets, less what its run has paid for `trials` and for its own requests."""
    budgets = {name: entrant.budget_usd for name, entrant in tournament.entrants.items()}
    spent = tournament.spent_elsewhere, trials, {name: each.cost_usd for name, each in spend.items()}
    return Ledger(tournament.file.budget_usd, budgets, *spent, name=tournament.budget_name)
