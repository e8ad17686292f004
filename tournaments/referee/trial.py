"""Plays one scripted match in memory, for those who write worlds and anchors."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arena.agents import Agent
from arena.engine import Event, Game, Match, Outcome
from arena.engine.registry import find_game
from arena.tournaments.event_loop import outside_event_loop
from arena.tournaments.plan import MatchPlan, Occupant, anchor_occupant, house_occupant
from arena.tournaments.referee.referee import Referee
from arena.tournaments.referee.scoresheet import Tally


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
    """Play one match of scripts in memory, and return its outcomes and events. Nothing is stored.

    Args:
        game: The game, or its name.
        seed: The number that the world is dealt from.
        options: The game's options, where they differ from the defaults.
        agents: An anchor's name or a class for each seat from 0. The house takes each None, and the seats
            that are left over.
    """
    rules = find_game(game) if isinstance(game, str) else game
    padded = [*agents, *[None] * (rules.seats - len(agents))]
    seats = tuple(_occupant(rules, seat, agent) for seat, agent in enumerate(padded))
    classes = {seat: agent for seat, agent in enumerate(padded) if isinstance(agent, type)}
    plan = MatchPlan("trial", rules.name, dict(options), "trial", seed, seed, 0, seats)
    return play_plan(rules, plan, classes)


def play_plan(game: Game, plan: MatchPlan, classes: Mapping[int, type[Agent]]) -> Trial:
    """Play a match of scripts in memory. `classes` play their seats whenever no anchor holds them."""
    referee = Referee(game, plan, classes=classes)
    events: list[Event] = []

    def play() -> None:
        with asyncio.Runner() as runner:
            if classes:
                # Unlike an anchor, a class may await anything.
                referee.scripted.run = runner.run
            while referee.match.stop:
                referee.open_stop()
                events.extend(referee.close_stop().events)

    outside_event_loop(play)
    match = referee.match
    return Trial(match, match.world.outcomes(), events, referee.sheet.tallies, match.state_hash())


def _occupant(game: Game, seat: int, agent: str | type[Agent] | None) -> Occupant:
    if agent is None:
        return house_occupant(game, seat)
    return (
        anchor_occupant(game, agent, agent) if isinstance(agent, str) else Occupant(agent.__name__, "anchor")
    )
