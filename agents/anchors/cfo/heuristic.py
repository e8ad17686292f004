"""A careful CFO, who sees only what a model sees."""

from arena.agents.agent import Agent, Turn
from arena.agents.anchors import anchor
from arena.engine.cfo import constants as c
from arena.engine.cfo.funding import leverage

# Cash kept against a squeeze, and the further cash that each raise aims at, in percent of loans.
_RESERVE, _TOP_UP = 13, 14
# Lenders turn wary above this leverage, so equity is the likelier then.
_MOST_LEVERAGE = 62
_MOST_STALE_MONTHS = 2
# With half its reserve again to spare, it leaves the next forecast this long, since each has a price.
_EASY_MONTHS = 3


@anchor("cfo", "heuristic")
class Heuristic(Agent):
    """Closes its books, forecasts a year ahead, and raises before the forecast dips into its reserve."""

    closes = True

    def __init__(self) -> None:
        self._next_look = 1

    async def play(self, turn: Turn) -> None:
        month = turn.briefing.month
        stale = month - 1 - turn.briefing.closed_through
        overdue = self.closes and stale > _MOST_STALE_MONTHS
        if turn.briefing.awaited or overdue or month < self._next_look or not await self._raise(turn, stale):
            await turn.call("close_books" if self.closes else "advance")

    async def _raise(self, turn: Turn, stale: int) -> bool:
        ahead = (await turn.call("forecast_cash", months=c.YEAR)).month_ends
        cash, loans = ahead["cash"], ahead["loans"][-1]
        lowest = min(cash)
        if stale:
            # The forecast has lost touch with the bank, so only its slope is believed.
            lowest += (await turn.call("verify_cash")).cash - cash[0]
        reserve = loans * _RESERVE // 100
        if lowest >= reserve:
            self._next_look = turn.briefing.month + (_EASY_MONTHS if 2 * lowest > 3 * reserve else 1)
            return False
        kind = "debt" if leverage(ahead["debt"][0], ahead["loans"][0]) < _MOST_LEVERAGE else "equity"
        amount = min(reserve - lowest + loans * _TOP_UP // 100, c.LARGEST_REQUEST // c.DOLLAR)
        await turn.call("request_funding", kind=kind, amount=amount)
        return True
