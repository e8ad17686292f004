"""What happens at a table. Each entry names its audience, and no view holds one that is not for it."""

from collections.abc import Mapping
from typing import Any, Final, Literal, TypeAlias

from arena.engine.speech import quoted
from arena.engine.views import Facts, frozen
from arena.engine.world import Event

EVERYONE: Final = "everyone"
Audience: TypeAlias = Literal["everyone"] | tuple[str, ...]


class Entry(Event, kw_only=False):
    """One thing that happened at a table, with its round and the audience that saw it."""

    round: int
    audience: Audience

    def reaches(self, player: str) -> bool:
        """Return whether a player is in the audience."""
        return self.audience == EVERYONE or player in self.audience

    def __str__(self) -> str:
        return self.shown

    @property
    def shown(self) -> str:
        """The entry as a briefing shows it, after its audience if that is not everyone."""
        if self.audience == EVERYONE:
            return self.line()
        return f"[only {', '.join(self.audience)}] {self.line()}"

    def line(self) -> str:
        """Return one line that opens with its source."""
        raise NotImplementedError


class Told(Entry, kw_only=False):
    """The referee's words, with the same facts as data."""

    kind = "notice"
    topic: str
    text: str
    facts: Facts
    # Whether it is meant to give away something about chance or a hidden move.
    reveals: bool

    def line(self) -> str:
        return f"Referee: {self.text}"


class Said(Entry, kw_only=False):
    """A player's message."""

    kind = "message"
    seat: int
    player: str
    text: str

    def line(self) -> str:
        return f"{self.player} says: {quoted(self.text)}"


class Moved(Entry, kw_only=False):
    """A player's move, with those of its arguments that are not speech."""

    kind = "move"
    seat: int
    player: str
    move: str
    arguments: Facts

    def line(self) -> str:
        return f"{self.player} plays: {self.move}({self.arguments})"


class Reasoned(Entry, kw_only=False):
    """The rationale that a player gave with a move or a message."""

    kind = "rationale"
    seat: int
    player: str
    text: str

    def line(self) -> str:
        return f"{self.player} reasons: {quoted(self.text)}"


class Conduct(Event, kw_only=False):
    """What a move meant, for analysis. No player sees it."""

    kind = "conduct"
    round: int
    seat: int
    meaning: str
    value: float
    # Whether the referee drew the move, which then says nothing of the player.
    defaulted: bool


class Settled(Event):
    """The end of a match, for analysis. `best_joint` is the most that all could have earned together."""

    kind = "settled"
    best_joint: float | None


ENTRY_TYPES: dict[str, type[Entry]] = {entry.kind: entry for entry in (Told, Said, Moved, Reasoned)}


def entry_from_json(kind: str, data: Mapping[str, Any]) -> Entry:
    return ENTRY_TYPES[kind](**{name: frozen(value) for name, value in data.items()})
