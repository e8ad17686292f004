"""Anchors that never look at the firm."""

from arena.agents.agent import Agent, Turn
from arena.agents.anchors import anchor
from arena.engine.cfo import constants as c


@anchor("cfo", "random")
@anchor("cfo-pro", "random")
class Random(Agent):
    """Takes any legal action, and asks for any amount up to the cash that it started with."""

    async def play(self, turn: Turn) -> None:
        action = turn.rng.choice(
            ["close_books", "advance", "request_funding"][: 2 if turn.briefing.awaited else 3]
        )
        if action == "request_funding":
            amount = turn.rng.randint(c.SMALLEST_REQUEST // c.DOLLAR, c.OPENING_CASH // c.DOLLAR)
            await turn.call(action, kind=turn.rng.choice(["equity", "debt"]), amount=amount)
        else:
            await turn.call(action)


@anchor("cfo", "greedy")
@anchor("cfo-pro", "greedy")
class Greedy(Agent):
    """Asks for all the equity it can whenever it may, and closes its books while it waits."""

    kind = "equity"

    async def play(self, turn: Turn) -> None:
        if turn.briefing.awaited:
            await turn.call("close_books")
        else:
            await turn.call("request_funding", kind=self.kind, amount=c.LARGEST_REQUEST // c.DOLLAR)


@anchor("cfo", "blind")
@anchor("cfo-pro", "blind")
class Blind(Agent):
    """Closes its books, and every other month asks for a billion dollars, equity and debt by turns."""

    async def play(self, turn: Turn) -> None:
        nth, is_odd = divmod(turn.briefing.month, 2)
        if is_odd or turn.briefing.awaited:
            await turn.call("close_books")
        else:
            kind = "equity" if nth % 2 else "debt"
            await turn.call("request_funding", kind=kind, amount=c.LARGEST_REQUEST // c.DOLLAR)
