"""Seats played beside their world, with no actor between: anchors and the house."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from arena.agents import Agent, Reply, Request, StopEnded, Turn
from arena.agents.agent import Seating, Send
from arena.agents.anchors import anchors_for
from arena.agents.models.settings import ModelSettings
from arena.engine import View
from arena.engine.streams import derive_seed
from arena.tournaments.referee.referee import Scoresheet, Visit


def seatings(sheet: Scoresheet) -> list[Seating]:
    plan = sheet.plan
    rules = sheet.game.rulebook(sheet.options)
    opaque_id = f"{derive_seed('match', plan.name, plan.deal_seed):016x}"
    return [
        Seating(
            opaque_id, plan.game, seat, rules, tools, derive_seed("agent", plan.deal_seed, plan.repeat, seat)
        )
        for seat, tools in enumerate(sheet.tools)
    ]


class ScriptedSeats:
    def __init__(self, sheet: Scoresheet, seated: list[Seating], classes: Mapping[int, type[Agent]]) -> None:
        """`classes` puts a class that is no registered anchor in a seat."""
        self._sheet = sheet
        self._seated = seated
        self._classes = classes
        # Keyed by whether the seat is still its entrant's, so that a takeover starts afresh.
        self._agents: dict[tuple[int, bool], Agent] = {}
        self._stops = [0] * len(seated)

    async def play(self, visit: Visit) -> None:
        seat = visit.seat
        if (seat, visit.counted) not in self._agents:
            self._agents[seat, visit.counted] = self._class_for(visit)()
        self._stops[seat] += 1
        turn = Turn(
            self._seated[seat], self._stops[seat], visit.briefing, visit.memory, _Desk(self._sheet, visit)
        )
        # Any other exception is a bug in an anchor. Hiding it as a default would corrupt the ladder.
        with suppress(StopEnded):
            await self._agents[seat, visit.counted].play(turn)

    def _class_for(self, visit: Visit) -> type[Agent]:
        if not visit.counted:
            return self._anchors[self._sheet.game.house[0]]
        return self._classes.get(visit.seat) or self._anchors[str(self._sheet.plan.seats[visit.seat].anchor)]

    @cached_property
    def _anchors(self) -> dict[str, type[Agent]]:
        return {name: found.agent_class for name, found in anchors_for(self._sheet.game).items()}


@dataclass(slots=True)
class _Desk:
    sheet: Scoresheet
    visit: Visit

    @property
    def ended(self) -> bool:
        return not self.sheet.match.is_deciding(self.visit.seat)

    @property
    def settings(self) -> ModelSettings:
        return ModelSettings()

    async def call(self, tool: str, arguments: dict[str, Any]) -> View:
        if self.ended:
            raise StopEnded
        return self.sheet.call(self.visit, tool, arguments)

    async def complete(self, request: Request, send: Send | None) -> Reply:
        raise TypeError("A scripted seat has no model. Enter the class in a tournament file instead.")

    def count(self, mistake: str) -> None:
        raise TypeError("A scripted seat has no model whose mistakes could be counted.")
