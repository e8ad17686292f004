"""What a search for habits needs to know of a world: the kinds of decision, and what its ids stand for."""

from collections.abc import Hashable, Mapping
from typing import Any, ClassVar, Self

# A tool's name and its arguments.
Move = tuple[str, Mapping[str, Any]]


class Decisions:
    """The decisions before one seat as a stop opens. It is pickled, so it must keep no world.

    Args:
        world: The world, at that stop.
        seat: The seat.
    """

    # Each kind of decision, with its tools. If two calls would each end a stop, the earlier kind's is made.
    kinds: ClassVar[Mapping[str, tuple[str, ...]]]

    def __init__(self, world: Any, seat: int) -> None:
        # What awaits an answer, by the argument and the id that a call names it by. The value must be the
        # same for the same question in a world that has gone a little differently, whose ids may differ.
        self.questions: dict[tuple[str, Any], Hashable] = {}

    def kind_of(self, move: Move) -> str | None:
        """Return the kind of decision that a call makes, or None if it is no decision to judge."""
        return next((kind for kind, tools in self.kinds.items() if move[0] in tools), None)

    def carried(self, move: Move, then: Self) -> Move | None:
        """Return a call that was made `then` as it would be made now, or None if it no longer applies."""
        ids = {(name, question): id for (name, id), question in self.questions.items()}
        tool, arguments = move[0], dict(move[1])
        for name, id in _ids(move):
            if (name, id) in then.questions:
                arguments[name] = ids.get((name, then.questions[name, id]))
            elif (name, id) in self.questions:
                return None
            if arguments[name] is None:
                return None
        return tool, arguments

    def answers_anew(self, move: Move, then: Self | None) -> bool:
        """Tell whether a call answers a question that was not asked `then`."""
        asked = then.questions.values() if then else ()
        return any(self.questions[key] not in asked for key in _ids(move) if key in self.questions)


def _ids(move: Move) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in move[1].items() if isinstance(value, int | str)]
