"""What a review needs to know of a world. An adapter names a subclass, and each reviewed seat gets one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from arena.engine import Match
from arena.formats.sections import Section
from arena.results.adapters.decisions import Decisions, Move
from arena.tournaments.store.stored_match import StoredMatch


class Reviewer(ABC):
    """Gives `arena review` a world's reference anchor, its search and its account of one seat.

    Args:
        seat: The seat that is reviewed.
    """

    # The anchor whose choices the seat's are set against, and that plays on after either.
    reference: ClassVar[str]
    # Tools whose calls are no choice to judge.
    waits: ClassVar[tuple[str, ...]] = ("advance",)
    # How many seasons a play-out runs, counting the one in progress. None is to the end of the match.
    horizon: ClassVar[int | None] = None
    # What `score` adds for the time beyond that, as a sentence for users.
    allowance: ClassVar[str] = ""
    # A loss that is not shown to be over this many points is no blunder.
    least_loss: ClassVar[float]
    # The search, in rounds: how many stops stay suspect, and the pairs of play-outs that each then gets.
    rounds: ClassVar[Sequence[tuple[int, int]]]
    # For a review of habits: how calls are sorted into kinds, and under how much luck a season is played on.
    decisions: ClassVar[type[Decisions] | None] = None
    draws: ClassVar[int] = 1
    # The kinds that pay too late for the usual horizon, each with its own.
    slow_kinds: ClassVar[Mapping[str, int]] = {}

    def __init__(self, seat: int) -> None:
        self.seat = seat

    @staticmethod
    def appraise(world: Any, seat: int) -> float | None:
        """Return a quick guess at how well a seat stands, in any unit, by which stops are screened."""
        return None

    @classmethod
    def score(cls, match: Match, seat: int) -> float:
        """Return what a seat has earned where a play-out ends. It may change the world, which is a copy."""
        return float(match.world.outcomes()[seat].score)

    @abstractmethod
    def watch(self, world: Any) -> None:
        """Look at the world as each stop of the replay opens, and when the match is over."""

    @abstractmethod
    def account(self, match: StoredMatch) -> Iterable[Section]:
        """Return tables of what is known exactly. The first has each `season` and the `score` so far."""

    def in_words(self, moves: Sequence[Move]) -> list[str]:
        """Return each of a stop's calls as a person reads it, as in "Set tactics: style direct"."""
        lines = []
        for tool, given in moves:
            arguments = ", ".join(self.argument_in_words(name, given) for name in given)
            lines.append(f"{tool.capitalize()}: {arguments}" if given else tool.capitalize())
        return [line.replace("_", " ") for line in lines]

    def argument_in_words(self, name: str, given: Mapping[str, Any]) -> str:
        """Return the argument with this name, of those `given` in one call, as a person reads it."""
        return f"{name} {given[name]}"

    def describe(self, moves: Sequence[Move]) -> str:
        """Return a stop's calls as one line of text."""
        calls = (
            f"{tool}({', '.join(f'{name}={value}' for name, value in given.items())})"
            for tool, given in moves
        )
        return "; ".join(calls) or "nothing"
