"""Plays one scripted match in memory, for those who write worlds and anchors."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from arena.agents import Agent
from arena.engine import Event, Game, Match, Outcome
from arena.engine.registry import find_game
from arena.tournaments.plan import MatchPlan, Occupant, anchor_occupant, house_occupant
from arena.tournaments.referee.referee import Tally
from arena.tournaments.runtime.match_runner import Referee
from arena.tournaments.store.rows import Batch, History, MatchRecord


@dataclass(frozen=True)
class Trial:
    match: Match
    outcomes: list[Outcome]
    events: list[Event]
    tallies: list[Tally]
    state_hash: str


def play_trial(
    game: str | Game, seed: int, options: Mapping[str, Any], agents: Sequence[str | type[Agent] | None]
) -> Trial:
    """Seat anchors' names or classes from seat 0. The house takes each None and the seats left over."""
    rules = find_game(game) if isinstance(game, str) else game
    padded = [*agents, *[None] * (rules.seats - len(agents))]
    seats = tuple(_occupant(rules, seat, agent) for seat, agent in enumerate(padded))
    events: list[Event] = []
    referee = Referee(
        MatchPlan("trial", rules.name, dict(options), "trial", seed, seed, 0, seats),
        cast(MatchRecord, _Unrecorded()),
        History(),
        {},
        game=rules,
        scripted_classes={seat: agent for seat, agent in enumerate(padded) if isinstance(agent, type)},
        on_events=events.extend,
    )
    asyncio.run(referee.play())
    match = referee.sheet.match
    return Trial(match, match.world.outcomes(), events, referee.sheet.tallies, match.state_hash())


def _occupant(game: Game, seat: int, agent: str | type[Agent] | None) -> Occupant:
    if agent is None:
        return house_occupant(game, seat)
    return (
        anchor_occupant(game, agent, agent) if isinstance(agent, str) else Occupant(agent.__name__, "anchor")
    )


class _Unrecorded:
    """Scripted seats ask nothing else of a recorder."""

    async def store(self, batch: Batch) -> None:
        return
