"""Seats played beside their world, with no actor between: anchors and the house."""

from collections.abc import Callable, Container, Coroutine, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from arena.agents import Agent, Reply, Request, StopEnded, Turn
from arena.agents.agent import Endpoint, Seating, Send
from arena.agents.anchors import Successor, anchors_for
from arena.agents.models.settings import ModelSettings
from arena.engine import Game, Match, View
from arena.tournaments.plan import Seats
from arena.tournaments.referee.scoresheet import SeatTurn

Call = Callable[[str, Any], View]


def _run_at_once(play: Coroutine[Any, Any, None]) -> None:
    """Run an anchor's stop with no event loop. It never waits, and the caller may have a loop of its own."""
    with suppress(StopIteration):
        play.send(None)
        raise RuntimeError("An anchor awaited something other than turn.call.")


class ScriptedSeats:
    def __init__(self, game: Game, classes: Mapping[int, type[Agent]]) -> None:
        """Start with no agents. `classes` puts a class that is no registered anchor in a seat."""
        self.classes = classes
        self.run: Callable[[Coroutine[Any, Any, None]], None] = _run_at_once
        self._game = game
        # Keyed by whether the seat is still its entrant's, so that a takeover starts afresh.
        self._agents: dict[tuple[int, bool], Agent] = {}
        # By seat and anchor, those who will be handed a seat, and read its briefings meanwhile.
        self._successors: dict[tuple[int, str], Successor] = {}
        self._stops = [0] * game.seats

    def play(self, turn: SeatTurn, anchor: str | None, seating: Seating, match: Match, call: Call) -> None:
        seat = turn.seat
        if (seat, turn.counted) not in self._agents:
            own = self.classes.get(seat) if turn.counted and anchor is None else None
            agent_class = own or self._anchors[str(anchor) if turn.counted else self._game.house[0]]
            self._agents[seat, turn.counted] = agent_class()
        self._stops[seat] += 1
        stop, backend = match.stop, _Backend(match, seat, call)
        assert stop is not None
        played = Turn(
            seating, self._stops[seat], turn.briefing, turn.memory, backend, stop.round, stop.rounds
        )
        # Any other exception is a bug in an anchor. Hiding it as a default would corrupt the ladder.
        with suppress(StopEnded):
            self.run(self._agents[seat, turn.counted].play(played))

    def expect(self, now: Seats, later: Seats, afresh: Container[int] = ()) -> None:
        for seat, (old, new) in enumerate(zip(now, later, strict=True)):
            if (
                new.anchor
                and new.anchor != old.anchor
                and seat not in afresh
                and issubclass(found := self._anchors[new.anchor], Successor)
            ):
                self._successors.setdefault((seat, new.anchor), found())

    def show(self, turns: list[SeatTurn]) -> None:
        for (seat, _), successor in self._successors.items():
            for turn in turns:
                if turn.seat == seat:
                    successor.observe(turn.briefing)

    def replace(self, seat: int, anchor: str | None, stops_played: int) -> None:
        self._agents.pop((seat, True), None)
        self._stops[seat] = stops_played
        if successor := self._successors.pop((seat, str(anchor)), None):
            self._agents[seat, True] = successor

    def adopt(self, seat: int, other: "ScriptedSeats") -> None:
        """Take over the agent that has been playing this seat for another, with all that it has learnt."""
        if (seat, True) in other._agents:
            self._agents[seat, True], self._stops[seat] = other._agents[seat, True], other._stops[seat]

    def stand_in(self, seat: int, anchor: str, stops_played: int) -> None:
        """Make an anchor ready to play one stop of a hosted seat.

        It keeps its state from any earlier such stop.
        """
        if type(self._agents.get((seat, True))) is not self._anchors[anchor]:
            self._agents.pop((seat, True), None)
        self._stops[seat] = stops_played

    @cached_property
    def _anchors(self) -> dict[str, type[Agent]]:
        return {name: found.agent_class for name, found in anchors_for(self._game).items()}


_NO_MODEL = "A scripted seat has no model. Enter the class in a tournament file instead."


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
        raise TypeError(_NO_MODEL)

    def open_endpoint(self, ask: Send, can_shorten: bool) -> Endpoint:
        raise TypeError(_NO_MODEL)

    def count(self, mistake: str) -> None:
        raise TypeError("A scripted seat has no model whose mistakes could be counted.")
