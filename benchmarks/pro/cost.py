"""What one anchor's play would cost a model in each edition, in stops, requests and cl100k tokens."""

import json
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any

import numpy as np

from arena.agents import Agent, Turn
from arena.agents.anchors import anchors_for
from arena.agents.llm.prompt import system_prompt
from arena.engine import Refused
from arena.engine.registry import find_game
from arena.tournaments.referee.trial import play_trial
from benchmarks.calibration.probes.common import rerouted
from tests.tokens import count_tokens

_MOST_SEEDS = 4
_QUERIES = ("get_", "review_")


@dataclass
class Bill:
    """Each request carries the rules, the tools, and the stop so far."""

    stops: int = 0
    # A request for each call, and one to advance.
    requests: int = 0
    tokens: int = 0
    # The fewest: a new request only to act on what a query has just returned.
    batched_requests: int = 0
    batched_tokens: int = 0


def report(
    seeds: Sequence[int],
    games: tuple[str, str] = ("football", "football-pro"),
    anchors: Sequence[tuple[str, str]] = (("heuristic", "heuristic"), ("expert", "expert")),
) -> None:
    """Each pair of `anchors` has one for each of the two games."""
    print(f"\nCost of a seat, solo\n  {'':30}{'stops':>7}{'requests':>10}{'Mtok':>7}  batched")
    for pair in anchors:
        bills = []
        for game, anchor in zip(games, pair, strict=True):
            with ProcessPoolExecutor() as pool:
                bills.append(
                    np.mean(list(pool.map(partial(bill, game, anchor), seeds[:_MOST_SEEDS])), axis=0)
                )
            stops, requests, tokens, batches, batched = bills[-1]
            figures = f"{stops:7.0f}{requests:10.0f}{tokens / 1e6:7.1f}{batches:10.0f}{batched / 1e6:7.1f}"
            print(f"  {f'{anchor}, {game}':30}{figures}")
        print(
            "  {:30}{:7.0%}{:10.0%}{:7.0%}{:10.0%}{:7.0%}".format(
                "the second, as a share", *bills[1] / bills[0]
            )
        )


def bill(game: str, anchor: str, seed: int, seasons: int = 20) -> tuple[int, ...]:
    total = Bill()
    play_trial(
        game, seed, {"seasons": seasons}, [metered(anchors_for(find_game(game))[anchor].agent_class, total)]
    )
    return astuple(total)


def metered(player: type[Agent], total: Bill) -> type[Agent]:
    """Return a class that plays as `player` does, and adds to `total` what that would cost a model."""

    class Metered(Agent):
        fixed = context = 0

        def __init__(self) -> None:
            self.player = player()

        async def play(self, turn: Turn) -> None:
            self.fixed = self.fixed or count_tokens(
                system_prompt(turn.rules, turn.tools, "", "")
                + json.dumps([tool.to_json() for tool in turn.tools])
            )
            # The later rounds of a window go on in the first one's conversation.
            if turn.round > 1 and self.context:
                context = self.context + count_tokens(turn.briefing.abridged())
            else:
                context = self.fixed + count_tokens(str(turn.briefing))
            must_ask = True
            total.stops += 1

            def request(*, is_query: bool, after_query: bool) -> None:
                total.requests += 1
                total.tokens += context
                if must_ask or (after_query and not is_query):
                    total.batched_requests += 1
                    total.batched_tokens += context

            last = ""

            async def call(tool: str, /, **arguments: Any) -> Any:
                nonlocal context, must_ask, last
                request(is_query=tool.startswith(_QUERIES), after_query=last.startswith(_QUERIES))
                must_ask, last = False, tool
                context += count_tokens(json.dumps({tool: arguments}))
                try:
                    reply = await turn.call(tool, **arguments)
                except Refused as refusal:
                    context += count_tokens(str(refusal))
                    raise
                context += count_tokens(str(reply))
                return reply

            await self.player.play(rerouted(turn, call))
            if not turn.ended:
                request(is_query=False, after_query=last.startswith(_QUERIES))
            self.context = context if turn.round < turn.rounds else 0

    return Metered
