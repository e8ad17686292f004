"""Runs a tournament's own tool loop one reply at a time, so that an environment can stand for the model."""

import json
from collections.abc import Coroutine, Generator
from dataclasses import dataclass
from typing import Any

from arena.agents import LLMAgent, Reply, Request
from arena.agents.agent import Endpoint, Send
from arena.agents.errors import GaveUp
from arena.agents.host.protocol import (
    LONGEST_NAME,
    MOST_CALLS_A_STOP,
    Closing,
    Ending,
    encode_arguments,
    short,
)
from arena.agents.models.settings import ModelSettings
from arena.engine import View
from arena.tournaments.referee.referee import Referee
from arena.tournaments.referee.scoresheet import SeatTurn


class SeatLoop:
    """The tool loop of one seat's stop. Until it has an `ending`, it waits for a reply to `request`."""

    request: Request

    def __init__(self, referee: Referee, turn: SeatTurn, settings: ModelSettings) -> None:
        self.turn = turn
        self.ending: Ending | None = None
        self._played = referee.opening(turn).turn(_Backend(referee, turn, settings))
        self._loop: Coroutine[Request, Any, None] = LLMAgent().play(self._played)
        self.request = self._loop.send(None)

    def answer(self, reply: Reply) -> None:
        """Run the reply's calls, and go on to the next request or to the end of the stop."""
        try:
            self.request = self._loop.send(reply)
        except StopIteration:
            self.ending = "done"
        except GaveUp:
            self.ending = "gave_up"

    @property
    def closing(self) -> Closing:
        """How the loop ended, with its conversation for the next round."""
        assert self.ending is not None
        return Closing(self.ending, conversation=self._played.conversation)

    def close(self) -> None:
        self._loop.close()


@dataclass
class _Question:
    """A request that, when awaited, suspends the tool loop and is handed to whoever is driving it."""

    request: Request

    def __await__(self) -> Generator[Request, Reply, Reply]:
        return (yield self.request)


@dataclass
class _Backend:
    referee: Referee
    turn: SeatTurn
    settings: ModelSettings

    @property
    def ended(self) -> bool:
        return not self.referee.match.is_deciding(self.turn.seat)

    async def call(self, tool: str, arguments: dict[str, Any]) -> View:
        if self.turn.calls >= MOST_CALLS_A_STOP:
            raise GaveUp(f"More than {MOST_CALLS_A_STOP} tool calls in one stop.")
        return self.referee.take_call(
            self.turn, short(tool, LONGEST_NAME), json.loads(encode_arguments(arguments))
        )

    async def complete(self, request: Request, send: Send | None) -> Reply:
        return await _Question(request)

    def count(self, mistake: str) -> None:
        """Do nothing, since an episode keeps no record of slips."""

    def open_endpoint(self, ask: Send, can_shorten: bool) -> Endpoint:
        raise TypeError("The tool loop has no use for an endpoint.")
