"""A `Move` is a game's tool. An `Offer` says how it may be played now, and a `Call` how it was."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter, Signature
from itertools import product
from typing import Annotated, Any, Literal, cast

from pydantic import BeforeValidator, Field

from arena.engine.games.kit.choices import Choices, Pick, Words, as_choices
from arena.engine.speech import LONGEST_RATIONALE
from arena.engine.tools import Tool
from arena.engine.views import Facts, View

# Room for thoughts that are taken out before a message is measured.
_LONGEST_RAW_TEXT = 20_000
_RATIONALE = Annotated[str, "Why. Private: no other player sees it.", Field(max_length=LONGEST_RATIONALE)]


@dataclass(slots=True)
class Call:
    """A move as it was played. `call["name"]` gives one of its arguments.

    Args:
        move: The move's name.
        arguments: Its arguments, as the game spells them.
        rationale: The private reason that the player gave.
        defaulted: Whether the referee drew it, for a player that gave no answer.
    """

    move: str
    arguments: dict[str, Any]
    rationale: str = ""
    defaulted: bool = False

    def __getitem__(self, argument: str) -> Any:
        return self.arguments[argument]


class Offer(View):
    """One way in which a move may be played now: the `choices` for each of its arguments."""

    move: str
    choices: Facts

    def read(self, arguments: Mapping[str, Any]) -> dict[str, Any] | None:
        """Return the arguments as the game spells them, or None if this offer doesn't allow them."""
        read = {}
        for name, choices in self.choices.items():
            if (value := choices.read(arguments[name])) is None:
                return None
            read[name] = value
        return read

    def sample(self, pick: Pick) -> Call:
        """Return a random call that this offer allows, where `pick(n)` gives a number in `range(n)`."""
        return Call(self.move, {name: choices.sample(pick) for name, choices in self.choices.items()})

    def every(self) -> Iterator[Call]:
        """Yield every call that this offer allows."""
        for values in product(*(choices.every() for choices in self.choices.values())):
            yield Call(self.move, dict(zip(self.choices, values, strict=True)))

    def __str__(self) -> str:
        return f"{self.move}({'; '.join([f'{name}: {choices}' for name, choices in self.choices.items()])})"

    @cached_property
    def listed(self) -> str:
        """The offer as a line of a briefing."""
        return f"\n- {self}"


class Move:
    """A kind of move, which players call as a tool.

    Args:
        name: The tool's name.
        description: What a model is told of it.
        **arguments: Each argument's type: `int`, `str`, `list[str]`, `Words()` for speech, or a tuple of
            lower-case words.
    """

    def __init__(self, name: str, description: str, /, **arguments: Any) -> None:
        self.name = name
        self.description = description
        self.arguments = arguments
        self.speech = [name for name, kind in arguments.items() if type(kind) is Words]

    def __call__(self, **arguments: Any) -> Call:
        """Return a call of this move with these arguments, as a strategy plays it."""
        return Call(self.name, arguments)

    def offer(self, **choices: Choices | Iterable[Any]) -> Offer:
        """Return an offer of this move.

        Args:
            **choices: Each argument's legal values. Speech, and a tuple of words, may be left as declared.
        """
        if not choices:
            return self._whole
        return self._offer(self.arguments | choices)

    @cached_property
    def tool(self) -> Tool:
        def handler(world: Any, seat: int, *, rationale: str = "", **arguments: Any) -> View:
            reply: View = world.choose(seat, self.name, arguments, rationale)
            return reply

        keyword = Parameter.KEYWORD_ONLY
        declared = [Parameter(name, keyword, annotation=_hint(kind)) for name, kind in self.arguments.items()]
        declared.append(Parameter("rationale", keyword, annotation=_RATIONALE, default=""))
        handler.__name__, handler.__doc__ = self.name, self.description
        cast(Any, handler).__signature__ = Signature(declared)
        return Tool(handler, ends_stop=True)

    @cached_property
    def _whole(self) -> Offer:
        return self._offer(self.arguments)

    def _offer(self, choices: Mapping[str, Any]) -> Offer:
        return Offer(
            move=self.name, choices=Facts({name: as_choices(given) for name, given in choices.items()})
        )


def sample_call(offers: Sequence[Offer], pick: Pick) -> Call:
    """Return a random legal call. Each offer is as likely as the next."""
    return offers[pick(len(offers))].sample(pick)


def legal_call(offers: Sequence[Offer], move: str, arguments: Mapping[str, Any]) -> Call | None:
    for offer in offers:
        if offer.move == move and (read := offer.read(arguments)) is not None:
            return Call(move, read)
    return None


def _hint(kind: Any) -> Any:
    if isinstance(kind, Words):
        return Annotated[str, Field(max_length=_LONGEST_RAW_TEXT)]
    if isinstance(kind, tuple):
        return Annotated[cast(Any, Literal)[kind], BeforeValidator(_lower_case)]
    return kind


def _lower_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value
