"""Seats played beside their world, with no actor between: anchors and the house."""

from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from arena.agents import Agent, Reply, Request, StopEnded, Turn
from arena.agents.agent import Seating, Send
from arena.agents.anchors import anchors_for
from arena.agents.models.settings import ModelSettings
from arena.engine import Game, Match, View
from arena.tournaments.plan import MatchPlan
from arena.tournaments.referee.scoresheet import SeatTurn

Call = Callable[[str, Any], View]


def _run_at_once(play: Coroutine[Any, Any, None]) -> None:
    """An anchor never waits for anything, so it needs no event loop, and a caller may have one of its own."""
    with suppress(StopIteration):
        play.send(None)
        raise RuntimeError("An anchor awaited something other than turn.call.")


class ScriptedSeats:
    def __init__(
        self, game: Game, plan: MatchPlan, seatings: list[Seating], classes: Mapping[int, type[Agent]]
    ) -> None:
        """`classes` puts a class that is no registered anchor in a seat."""
        self.classes = classes
        self.run: Callable[[Coroutine[Any, Any, None]], None] = _run_at_once
        self._game = game
        self._plan = plan
        self._seatings = seatings
        # Keyed by whether the seat is still its entrant's, so that a takeover starts afresh.
        self._agents: dict[tuple[int, bool], Agent] = {}
        self._stops = [0] * len(seatings)

    def play(self, turn: SeatTurn, match: Match, call: Call) -> None:
        seat = turn.seat
        if (seat, turn.counted) not in self._agents:
            self._agents[seat, turn.counted] = self._class_for(turn)()
        self._stops[seat] += 1
        own = Turn(
            self._seatings[seat], self._stops[seat], turn.briefing, turn.memory, _Backend(match, seat, call)
        )
        # Any other exception is a bug in an anchor. Hiding it as a default would corrupt the ladder.
        with suppress(StopEnded):
            self.run(self._agents[seat, turn.counted].play(own))

    def _class_for(self, turn: SeatTurn) -> type[Agent]:
        if not turn.counted:
            return self._anchors[self._game.house[0]]
        return self.classes.get(turn.seat) or self._anchors[str(self._plan.seats[turn.seat].anchor)]

    @cached_property
    def _anchors(self) -> dict[str, type[Agent]]:
        return {name: found.agent_class for name, found in anchors_for(self._game).items()}


@dataclass(slots=True)
class _Backend:
    match: Match
    seat: int
    run_call: Call

    @property
    def ended(self) -> bool:
        return not self.match.is_deciding(self.seat)

    @property
    def settings(self) -> ModelSettings:
        return ModelSettings()

    async def call(self, tool: str, arguments: dict[str, Any]) -> View:
        if self.ended:
            raise StopEnded
        return self.run_call(tool, arguments)

    async def complete(self, request: Request, send: Send | None) -> Reply:
        raise TypeError("A scripted seat has no model. Enter the class in a tournament file instead.")

    def count(self, mistake: str) -> None:
        raise TypeError("A scripted seat has no model whose mistakes could be counted.")
