"""Stands in for a run's recorder during an entrant's trial: it keeps what is seen, and bounds the cost."""

import json
import time
from dataclasses import dataclass, field, replace
from functools import partial

from arena.agents import Usage
from arena.agents.errors import Paused
from arena.agents.memory.episodes import Kept
from arena.agents.models.rejections import REMARKS
from arena.agents.models.stored_calls import ModelCall, read_reply
from arena.experiments.estimates.habits import SeenRequest, SeenStop
from arena.experiments.estimates.seat_load import shared_start
from arena.tournaments.runtime.budgets import Ledger
from arena.tournaments.store.rows import Batch, History, Place
from arena.tournaments.store.writer import RunWriter

ENOUGH = "The trial is over."
_MOST_STEPS_AT_FIRST = 6
# No further request is made once two replies, or more, have cost this much or taken this long.
_MOST_USD = 1.0
_MOST_SECONDS = 300


@dataclass
class FirstStop:
    """What the first stop shows of whether an entrant can play."""

    # Whether our own tool loop plays it, and so whether its calls are its model's.
    is_tool_loop: bool
    # Those that were turned down included.
    requests: list[ModelCall] = field(default_factory=list)
    usable_calls: list[str] = field(default_factory=list)
    # Why it could not go on, if that was so.
    problem: str = ""
    # Why a budget cut it short, if one did.
    lack_of_money: str = ""
    warnings: list[str] = field(default_factory=list)

    @property
    def replies(self) -> list[ModelCall]:
        return [call for call in self.requests if _is_reply(call)]


@dataclass
class TrialRecord:
    entrant: str
    # All the trials share it, and with it the tournament's budgets.
    ledger: Ledger
    first: FirstStop
    # The run that pays for it, if there is one.
    run: RunWriter | None = None
    spent: float = 0.0
    # The last of them is being played.
    stops: list[SeenStop] = field(default_factory=list)
    # By game, the length of each match that it played out: 0 for an idle seat's, and 1 for the script's.
    lengths: dict[str, list[float]] = field(default_factory=dict)
    is_at_first_stop: bool = True
    # Why it played fewer of the later stops than were wanted, if it did.
    cut_short: str = ""
    has_unpriced_reply: bool = False
    is_closed: bool = False
    _replies: int = 0
    _began_at: float | None = None
    _texts: dict[str, str] = field(default_factory=dict)
    # By game, the last prompt.
    _prompts: dict[str, str] = field(default_factory=dict)

    async def reserve(self, seat: int, worst_case_usd: float) -> int:
        self._began_at = self._began_at or time.monotonic()
        if self.is_at_first_stop and self._replies >= _MOST_STEPS_AT_FIRST:
            raise Paused(ENOUGH)
        if self._replies >= 2 and self.spent >= _MOST_USD:
            self.cut_short = f"it had cost ${_MOST_USD:g}."
        elif self._replies >= 2 and time.monotonic() - self._began_at >= _MOST_SECONDS:
            self.cut_short = f"it had taken {_MOST_SECONDS / 60:g} minutes."
        else:
            try:
                return await self.ledger.reserve(self.entrant, worst_case_usd)
            except Paused as pause:
                if self.is_at_first_stop:
                    self.first.lack_of_money = str(pause)
                else:
                    self.cut_short = str(pause)
        raise Paused(ENOUGH)

    async def settle(self, ticket: int, place: Place, call: ModelCall, texts: dict[str, str]) -> None:
        # As in a run, one Ctrl-C must not use up a budget on the worst cases of the requests in flight.
        if self.is_closed and call.was_dropped:
            return
        self.ledger.settle(ticket, self.entrant, usd := call.cost_usd or 0)
        self.spent += usd
        if self.run and usd:
            await self.run.commits.write(partial(self.run.add_trial_cost, self.entrant, usd))
        self._texts |= texts
        if call.embedding:
            return
        if self.is_at_first_stop:
            self.first.requests.append(call)
        if _is_reply(call):
            self._replies += 1
            self.has_unpriced_reply |= call.cost_usd is None
            request = self._seen(call)
            # The step that the trial itself asks for, after the stop would have ended, is no habit.
            self.stops[-1].requests += [] if self.stops[-1].is_whole else [request]

    async def release(self, ticket: int) -> None:
        self.ledger.release(ticket)

    async def report(self, seat: int, kind: str, text: str) -> None:
        if kind == "warning" and text not in self.first.warnings:
            self.first.warnings.append(text)

    async def declare(self, seat: int, declared: str) -> None:
        pass

    async def store(self, batch: Batch) -> None:
        pass

    async def memories(self, seat: int) -> list[Kept]:
        return []

    async def history(self) -> History:
        return History()

    async def model_calls(self, seat: int, stop: int) -> list[ModelCall]:
        return []

    async def cached(self, place: Place, request: str, occurrence: int) -> None:
        return None

    def _seen(self, call: ModelCall) -> SeenRequest:
        outline, (reply, _), game = json.loads(call.request), read_reply(call.reply), self.stops[-1].game
        # In the order in which a provider's cache reads them.
        prompt = "".join(self._texts[digest] for digest in (outline["tools"], *outline["messages"]))
        shared, self._prompts[game] = shared_start(prompt, self._prompts.get(game, "")), prompt
        usage = replace(
            reply.usage or Usage(),
            input_tokens=call.input_tokens,
            cached_tokens=call.cached_tokens,
            output_tokens=call.output_tokens,
        )
        # A server that names no tier may still be priced at another than it was asked for.
        is_told = reply.cost_usd is not None or reply.service_tier or "service_tier" in json.loads(call.sent)
        return SeenRequest(len(prompt), shared, usage, call.cost_usd if is_told else None)


def _is_reply(call: ModelCall) -> bool:
    return json.loads(call.reply)["finish_reason"] not in REMARKS
