"""Keeps an agent for each seat in play, and brings a new one to where the record says that its seat stands.

A class with `save` is given its saved state. One without is played through its past stops again.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from arena.agents.agent import Agent
from arena.agents.errors import Paused
from arena.agents.host.fingerprints import Fingerprinter, attributes_of
from arena.agents.host.protocol import Opening, PastWanted, to_json
from arena.agents.models.stored_calls import storable

# It is read at every stop, so an attribute that holds more values is taken to have changed.
_MOST_VALUES_READ = 2_000
_REMEDY = (
    "If its attributes don't affect its play, set rebuild = false on the entrant, and it goes on afresh. "
    "Otherwise give the class `save` and `restore`, and play it in a new folder."
)


@dataclass
class SeatAgent:
    agent: Agent
    # The seat's own stops that have made it what it is.
    played: list[int] = field(default_factory=list)
    # Whether a stop was played again without calling the class's own client, which may keep state too.
    skipped_own_client: bool = False

    @property
    def saves(self) -> bool:
        return type(self.agent).save is not Agent.save

    def state(self) -> str:
        """Return what `save` gives, or for a class without one, what a new agent must play again."""
        if self.saves:
            return _within_limit(storable(to_json(self.agent.save())), self.agent.state_limit)
        digests, is_whole = self.digests()
        if not digests:
            return "{}"
        return to_json({"played": _as_spans(self.played), "digests": digests, "is_whole": is_whole})

    def digests(self) -> tuple[dict[str, str], bool]:
        """Return a digest of each attribute, and whether those cover all that the agent holds."""
        reader = Fingerprinter(_MOST_VALUES_READ)
        return {
            name: reader.digest(value) for name, value in attributes_of(self.agent).items()
        }, reader.is_whole


class SeatAgents:
    def __init__(self, build: Callable[[], Agent], *, rebuilds: bool) -> None:
        self._build = build
        self._rebuilds = rebuilds
        self._held: dict[tuple[str, int], SeatAgent] = {}
        self._leaving: list[Agent] = []
        # New agents that are playing their seats' past stops, each with its attributes as it was built.
        self._rebuilding: dict[tuple[str, int], tuple[SeatAgent, dict[str, str]]] = {}

    def take(self, opening: Opening) -> SeatAgent:
        """Return the agent to play this stop. Raises `PastWanted`, or `Paused` if that didn't help."""
        key = opening.seating.match, opening.seating.seat
        if opening.is_past and key not in self._rebuilding:
            raise PastWanted(None)
        if opening.is_past:
            own = self._rebuilding[key][0]
        elif opening.afresh or key not in self._held:
            own = self._bring_up_to_date(key, opening)
            if (earlier := self._held.get(key)) and earlier.agent is not own.agent:
                self._leaving.append(earlier.agent)
            self._held[key] = own
        else:
            own = self._held[key]
        own.played.append(opening.stop)
        return own

    def at_hand(self, opening: Opening) -> SeatAgent | None:
        return self._held.get((opening.seating.match, opening.seating.seat))

    def forget(self, match: str | None) -> None:
        """Drop the agents of a match, or with None those of every match."""
        for key in [key for key in self._held if match in (None, key[0])]:
            self._leaving.append(self._held.pop(key).agent)
        self._rebuilding = {key: own for key, own in self._rebuilding.items() if match not in (None, key[0])}

    async def see_off(self) -> None:
        """Let each agent that has lost its seat close what it holds. Its errors can no longer cost a stop."""
        while self._leaving:
            with suppress(Exception):
                await self._leaving.pop().leave_seat()

    def _bring_up_to_date(self, key: tuple[str, int], opening: Opening) -> SeatAgent:
        if (rebuilt := self._rebuilding.pop(key, None)) and opening.departure is not None:
            return self._judge(*rebuilt, opening)
        new, held = SeatAgent(self._build()), self._held.get(key)
        if new.saves and opening.state is not None:
            new.agent.restore(json.loads(opening.state))
            return new
        if new.saves or opening.state is None:
            if not (opening.has_unsaved_past and self._rebuilds):
                return new
            played = None
        else:
            state = json.loads(opening.state)
            played, wanted = _from_spans(state.get("played", ())), state.get("digests", {})
            if held and (held.played == played or held.digests() == (wanted, True) or not self._rebuilds):
                return SeatAgent(held.agent, played)
            if not (played and self._rebuilds) or (state["is_whole"] and new.digests()[0] == wanted):
                return new
        self._rebuilding[key] = new, new.digests()[0]
        raise PastWanted(played)

    def _judge(self, rebuilt: SeatAgent, as_built: dict[str, str], opening: Opening) -> SeatAgent:
        """Return the agent that has played its past again, if it did so as the record says."""
        now, problem = rebuilt.digests()[0], opening.departure
        if opening.state is None:
            # Nothing on record says whether it keeps state. One that has changed none has none to lose.
            problem = problem if now != as_built else ""
        elif not problem and rebuilt.skipped_own_client:
            wanted = json.loads(opening.state)["digests"]
            if differing := sorted({name for name, _ in now.items() ^ wanted.items()}):
                problem = f"self.{differing[0]} came out otherwise, since its own client is not asked again"
        if not problem:
            return rebuilt
        # The agent that began this stop is still here, and has lost nothing.
        if held := self.at_hand(opening):
            return SeatAgent(held.agent, [stop for stop in held.played if stop < opening.stop])
        name = type(rebuilt.agent).__name__
        raise Paused(
            f"the state of {name} can't be rebuilt by playing its past stops again: {problem}. {_REMEDY}"
        )


def _within_limit(state: str, limit: int) -> str:
    if len(state) > limit:
        raise ValueError(f"save() gave {len(state)} characters of JSON; the limit is {limit}.")
    return state


def _as_spans(stops: list[int]) -> list[tuple[int, int]]:
    runs = (list(run) for _, run in groupby(enumerate(stops), lambda each: each[1] - each[0]))
    return [(run[0][1], run[-1][1]) for run in runs]


def _from_spans(spans: Any) -> list[int]:
    return [stop for first, last in spans for stop in range(first, last + 1)]
