"""The protocol that every world follows, and the facts that a game declares about itself."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from types import ModuleType
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict

from arena.engine.tools import Tool
from arena.engine.views import View

# The status of every seat of a match that counts for nothing.
VOID = "void"


class Options(BaseModel):
    """Base of a game's `[options.NAME]` table."""

    # Finding one game imports them all, so each builds its validator only when it is played.
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class Event(View):
    """A fact for the run's record. Ratings and exports read these, and never simulate again."""

    kind: ClassVar[str]
    # Whether it marks the end of a season for its `seat`. A withdrawn entrant's ended seasons still count.
    ends_season: ClassVar[bool] = False


@dataclass(frozen=True)
class Stop:
    """A moment at which the clock waits for some seats to decide.

    Args:
        seats: The seats that must decide. With none, the clock runs on at once.
        label: What transcripts call the stop, such as "year 3".
        checkpoint: Whether to store a state hash here, so that a failed replay can say where it went astray.
        season: The period that memories are summarised by, counted from 1.
        round: Its place, from 1, among the stops of one exchange, which share a model's conversation.
        rounds: The most stops that the exchange can have.
    """

    seats: tuple[int, ...]
    label: str
    # Ask for a state hash at this stop, so that a failed replay can say where it went astray.
    checkpoint: bool = False
    # The period that memories are summarised by.
    season: int = 1
    round: int = 1
    rounds: int = 1


@dataclass(frozen=True)
class Gist:
    """A briefing in few words, for a memory to keep and to search by.

    Args:
        standing: One line on the date and how the seat stands.
        news: What has happened since its last stop.
        troubles: What has gone wrong, or is about to.
        tasks: What there is to decide.
    """

    standing: str
    news: tuple[str, ...] = ()
    troubles: tuple[str, ...] = ()
    # What there is to decide.
    tasks: tuple[str, ...] = ()

    @property
    def concerns(self) -> tuple[str, ...]:
        """The lines by which a memory is searched."""
        return tuple(dict.fromkeys((*self.tasks, *self.troubles, *self.news))) or (self.standing,)


@dataclass(frozen=True)
class Outcome:
    """One seat's result in a finished match.

    Args:
        score: Its score, of which more is better.
        status: How it ended, such as "completed" or "sacked".
        role: The part that it played, where seats differ.
        details: Other figures, for analyses and tables.
        team: Its team, if it has one. Seats of one team are never compared with each other.
    """

    score: float
    status: str = "completed"
    role: str = "player"
    details: Mapping[str, float | int | str | None] = field(default_factory=dict)
    # Seats of one team are never compared with each other.
    team: str | None = None

    @classmethod
    def void(cls, reason: str, *, on_its_move: bool = False) -> Self:
        """Return a seat's outcome in a match that broke down, and so counts for nothing.

        Args:
            reason: A sentence on what went wrong.
            on_its_move: Whether this seat's move was being made, since a loser might break a game on purpose.
        """
        return cls(0.0, VOID, details={"reason": reason, "on_its_move": int(on_its_move)})


class World(ABC):
    """A game's running state. It does no I/O, and is a pure function of its seed, options and calls."""

    # Whether `pickle` can copy it. Training then copies an episode from a checkpoint, and not by a replay.
    can_be_pickled: ClassVar[bool] = False

    def __init__(self) -> None:
        # Whoever plays the match takes these away after each stop. They are no part of the state.
        self.events: list[Event] = []
        # Seats that may be shown secrets. This changes views only, never the state.
        self.privileged: frozenset[int] = frozenset()
        # Seats that play without memory, from which any archive of earlier seasons is withheld. Likewise.
        self.forgetful: frozenset[int] = frozenset()

    @abstractmethod
    def run_clock(self) -> Stop | None:
        """Resolve the open stop, if any, and return the next one, or None when the match is over.

        A move that a seat has not made goes to its default.
        """

    @abstractmethod
    def briefing(self, seat: int) -> View:
        """Return what a seat is shown as its stop opens."""

    @abstractmethod
    def state(self) -> object:
        """Return everything that can affect the future, in a form that `state_hash` takes."""

    @abstractmethod
    def outcomes(self) -> list[Outcome]:
        """Return each seat's outcome, once the match is over."""

    @abstractmethod
    def progress(self) -> float:
        """Return the share of the match played, from 0 to 1. Seats never see it."""

    def score_so_far(self, seat: int) -> float:
        """Return what the seat would score if the match ended now.

        Training's rewards are the changes in it.
        """
        return 0.0

    def owes_move(self, seat: int) -> bool:
        """Return whether ending the stop now would leave a required move to the default."""
        return False

    def is_out(self, seat: int) -> bool:
        """Return whether the seat's score is settled. The house plays its later stops."""
        return False

    def reseed(self, seed: int) -> None:
        """Draw all luck that is still to come anew. What has happened, and what any seat knows, stays.

        Forks with new luck, positions and reviews need it. It is called while a stop is open.
        """
        raise NotImplementedError

    def sides(self) -> list[str]:
        """Return each seat's team as dealt. Only a game whose `seating` is "sides" needs this."""
        raise NotImplementedError

    @abstractmethod
    def sample_call(self, seat: int, rng: Random) -> tuple[str, dict[str, Any]]:
        """Return a tool and arguments that are often legal for a seat now, for the conformance suite.

        It draws only from `rng`, and changes nothing.
        """

    def has_secrets(self, seat: int) -> bool:
        """Return whether `alter_secrets` has anything to change for this seat."""
        return True

    @abstractmethod
    def alter_secrets(self, seat: int, rng: Random) -> None:
        """Change all that a seat may not know, drawing from `rng`, for the conformance suite.

        Any signal that the seat is meant to have must stay as it is.
        """


@dataclass(frozen=True, kw_only=True)
class Game:
    """One revision of a game. Its other revisions have the same name, and new runs get the newest."""

    name: str
    summary: str
    # The number of this revision. Any change to play, to a briefing or to a built-in anchor makes a new one.
    rules_version: int
    # Whether the next revision only rewords this one, so that runs of the two can be pooled.
    only_words_differ: bool = False
    # The library and version that play it, if another's does. A replay depends on them as on the rules.
    library: str = ""
    # Set for a later edition of a game, whose name ends with it.
    edition: str = ""
    seats: int
    options: type[Options]
    # Called with the seed and the options. The deal depends on nothing else.
    deal: Callable[[int, Any], World]
    rulebook: Callable[[Any], str]
    tools: tuple[Tool, ...]
    # The tools that have no use under some options, and that seats are then not shown.
    unused_tools: Callable[[Any], Collection[str]] = lambda options: ()
    # Accepted calls allowed to a seat at each stop, by the `budget` that tools name.
    budgets: Mapping[str, int] = field(default_factory=dict)
    # The numbers behind the rules, as JSON. Each run stores them.
    constants: Mapping[str, Any] = field(default_factory=dict)
    # Anchors that fill empty seats, in turn by seat number. The first takes over a seat that is out.
    house: tuple[str, ...] = ()
    # Whether each stop is a fresh conversation, so that an entrant's `memory` applies.
    notes: bool = False
    # Called with a briefing alone, so that no memory holds more than its seat saw.
    gist: Callable[[Any], Gist] = lambda briefing: Gist(str(briefing))
    # Whom a seat is rated against: the other seats of its match; those who held its role on the same deal,
    # where the role sets the payoff; or nobody, in a cooperative game.
    rated_against: Literal["match", "role", "nobody"] = "match"
    # How entrants are seated: one seat each, with the house in the rest; in every seat by turns; or one
    # entrant to each of two teams.
    seating: Literal["shared", "rotated", "sides"] = "shared"
    # The most stops that a match can take under the options given.
    most_stops: Callable[[Any], int] = lambda options: 100_000
    # The `season` of the last stop of a match that runs its full length.
    seasons: Callable[[Any], int] = lambda options: 1

    @property
    def suite(self) -> str:
        """The part of the name before any slash, such as "social"."""
        return self.name.partition("/")[0]

    def before(self, *, only_words_differ: bool = False, **parts: Any) -> Self:
        """Return the revision before this one, given the fields in which it differs."""
        return replace(
            self, rules_version=self.rules_version - 1, only_words_differ=only_words_differ, **parts
        )


def constants_of(*modules: ModuleType, **others: Any) -> dict[str, Any]:
    """Return the modules' upper-case constants and the `others`, as JSON gives them back from a run."""
    named = {name.lower(): value for each in modules for name, value in vars(each).items() if name.isupper()}
    return dict(json.loads(json.dumps(named | others)))
