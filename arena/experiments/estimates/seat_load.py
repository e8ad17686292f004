"""Finds the stops that a seat will meet, and the size of each one's briefing, by letting scripts play."""

import json
from bisect import bisect_left
from dataclasses import dataclass, field, replace
from functools import cache
from statistics import fmean
from typing import Any, Literal, NamedTuple

from arena.agents import Agent, Turn
from arena.agents.anchors import anchors_for
from arena.agents.llm import prompt
from arena.agents.llm.call_formats import PROTOCOLS
from arena.agents.models.messages import Request
from arena.agents.models.settings import ModelSettings
from arena.engine import Game, ToolSpec
from arena.engine.registry import find_game
from arena.tournaments.referee.trial import play_trial

# A long world's first stop, such as a draft, is unlike the rest. So is a later round of an exchange.
StopKind = Literal["first", "usual", "later round"]

# A small game's length is a matter of luck, so several are dealt, until so many stops have been seen.
_MOST_DEALS, _ENOUGH_STOPS = 8, 300
# In a shared long world, the seats that the script plays and those that are left idle.
_SEATS_PLAYED, _SEATS_IDLE = 4, 2
_UNLIKE_LENGTHS = 1.3


class Briefed(NamedTuple):
    """How a seat was briefed at one stop. Sizes are in bytes of JSON, as a request's are."""

    kind: StopKind
    # The briefing, with those of the exchange's earlier rounds.
    size: int
    # The part of that which the seat's last stop didn't begin with, and so no cache can hold.
    fresh: int


@dataclass
class Briefings:
    """Sizes one seat's briefings, stop after stop."""

    game: Game
    stops: list[Briefed] = field(default_factory=list)
    _last: str = ""

    def add(self, briefing: object, *, is_first: bool, goes_on: bool) -> Briefed:
        """Size the next briefing. It `goes_on` if it is added to an earlier round's conversation."""
        if goes_on and self.stops:
            news = size_of(prompt.news(briefing, ""))
            self.stops.append(Briefed("later round", self.stops[-1].size + news, news))
        else:
            text = json.dumps(str(briefing))
            kind: StopKind = "first" if is_first and self.game.notes else "usual"
            self.stops.append(Briefed(kind, len(text), len(text) - shared_start(text, self._last)))
            self._last = text
        return self.stops[-1]


@dataclass
class SeatLoad:
    """The stops of seats of one game. How many requests a stop takes is a matter of a model's habits."""

    game: Game
    rules: str = ""
    tools: tuple[ToolSpec, ...] = ()
    # The stops of each seat that the house's script played, and of each that was left idle.
    played: list[list[Briefed]] = field(default_factory=list)
    idle: list[list[Briefed]] = field(default_factory=list)
    # The sizes of the replies to the script's calls.
    replies: list[int] = field(default_factory=list)

    @property
    def stops(self) -> float:
        """The stops of a seat that the script plays."""
        return fmean(map(len, self.played))

    @property
    def idle_stops(self) -> float:
        return fmean(map(len, self.idle))

    @property
    def length_depends_on_play(self) -> bool:
        """Whether it is a small game in which an idle seat has far more stops than the script, or fewer."""
        fewer, more = sorted((self.stops, self.idle_stops))
        return not self.game.notes and more > _UNLIKE_LENGTHS * fewer

    def fixed_size(self, settings: ModelSettings) -> int:
        """Return the bytes that every request of an entrant with these `settings` begins with."""
        protocol = PROTOCOLS[settings.tool_protocol](self.tools)
        system = prompt.system_prompt(self.rules, self.tools, protocol.guide, settings.instructions)
        message = {"role": "system", "content": prompt.headed_by(settings.playbook, system)}
        return Request([message], protocol.schemas).size

    def later_opening(self, settings: ModelSettings) -> float:
        """Return the mean bytes of the first request of each stop but the first."""
        later = [stop.size for seat in self.played for stop in seat[1:]]
        return self.fixed_size(settings) + fmean(later or [0])


def with_a_house(game: Game) -> Game:
    """Return the game with idle seats for its house, if it names none."""
    return game if game.house else replace(game, house=("idle",))


def size_of(text: object) -> int:
    """Return the bytes that a text takes in a request."""
    return len(json.dumps(str(text)))


def shared_start(one: str, other: str) -> int:
    """Return the length of the start that two texts have in common."""
    return bisect_left(range(len(one)), True, key=lambda end: not other.startswith(one[: end + 1]))


def load_of_seat(game: Game, options: dict[str, Any]) -> SeatLoad:
    """Return the stops of a seat. This is cached, since it takes a whole match."""
    return _remembered_load(game.name, game.rules_version, json.dumps(options, sort_keys=True))


@cache
def _remembered_load(game: str, revision: int, options: str) -> SeatLoad:
    return measure_seat(find_game(game, revision), json.loads(options))


def measure_seat(game: Game, options: dict[str, Any]) -> SeatLoad:
    """Play matches of scripts, and return the stops of their seats."""
    load = SeatLoad(game := with_a_house(game))

    def watched(anchor: str, seats: list[list[Briefed]]) -> type[Agent]:
        script, briefings = anchors_for(game)[anchor].agent_class(), Briefings(game)
        seats.append(briefings.stops)

        class Watched(Agent):
            async def play(self, turn: Turn) -> None:
                load.rules, load.tools, real_call = turn.rules, tuple(turn.tools), turn.call
                briefings.add(turn.briefing, is_first=turn.stop == 1, goes_on=turn.round > 1)

                async def call(tool: str, /, **arguments: Any) -> Any:
                    reply = await real_call(tool, **arguments)
                    load.replies += [] if turn.ended else [size_of(reply)]
                    return reply

                turn.call = call  # type: ignore[method-assign]
                await script.play(turn)

        return Watched

    if game.notes and game.seating == "shared" and game.seats >= _SEATS_PLAYED + _SEATS_IDLE:
        # A long world takes seconds to play, and has room for them all.
        played = [watched(game.house[0], load.played) for _ in range(_SEATS_PLAYED)]
        play_trial(game, 0, options, [*played, *(watched("idle", load.idle) for _ in range(_SEATS_IDLE))])
        return load
    for deal in range(_MOST_DEALS):
        play_trial(game, deal, options, [watched(game.house[0], load.played) for _ in range(game.seats)])
        play_trial(game, deal, options, [*[None] * (deal % game.seats), watched("idle", load.idle)])
        if sum(map(len, load.played)) >= _ENOUGH_STOPS:
            break
    return load
