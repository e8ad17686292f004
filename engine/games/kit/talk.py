"""Talk: its options, its moves, and its paragraph of the rulebook."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from arena.engine.games.kit.choices import Words
from arena.engine.games.kit.entries import EVERYONE
from arena.engine.games.kit.moves import Move
from arena.engine.games.kit.table import Ask, Play, Table, Who
from arena.engine.world import Options

SAY = Move("say", "Speak, when it is your turn to. An empty message says nothing.", message=Words())
SIGNAL = Move(
    "signal",
    "Take a public stance on a player, when it is your turn to. You may bluff.",
    stance=("suspect", "trust", "proved_guilty", "proved_innocent"),
    player=str,
)

TalkTurns = Annotated[
    int, Field(ge=1, le=5, description="Times that each player speaks in one spell of talk.")
]


def _on_or_off(value: Any) -> Any:
    return {"on": True, "off": False}.get(value, value) if isinstance(value, str) else value


def _free_or_structured(value: Any) -> Any:
    """So that one setting for a whole suite gives each game its quiet or its talking form."""
    switch = _on_or_off(value)
    return ("free" if switch else "structured") if isinstance(switch, bool) else value


Switch = Annotated[
    bool, BeforeValidator(_on_or_off), Field(description="Whether players speak before they move.")
]
Manner = Annotated[
    Literal["structured", "free"],
    BeforeValidator(_free_or_structured),
    Field(description="Fixed signals (structured, or false), or words (free, or true)."),
]


class TalkOptions(Options):
    """For a game that can be played in silence."""

    talk: Switch = False
    talk_turns: TalkTurns = 1

    @property
    def speeches(self) -> int:
        """Stops that each speaker takes in one spell of talk."""
        return self.talk_turns * self.talk


class TalkingOptions(TalkOptions):
    """For a game that has talk unless it is turned off."""

    talk: Switch = True


class DebateOptions(Options):
    """For a hidden-role game, which would be a lottery in silence."""

    talk: Manner = "structured"
    talk_turns: TalkTurns = 1


class FreeDebateOptions(DebateOptions):
    talk: Manner = "free"


def talk(table: Table, rules: TalkOptions, speakers: Sequence[str] | None = None) -> Play:
    """A spell of talk, if the options allow it."""
    return speak(table, speakers or table.players, rules.speeches)


def speak(table: Table, speakers: Sequence[str], turns: int = 1, *, to: Who = EVERYONE) -> Play:
    """Each speaks in turn, having heard those before."""
    offers = (SAY.offer(),)
    for speaker in speaking_order(table, speakers) * turns:
        yield Ask("It is your turn to speak.", {speaker: offers}, to)


def debate(table: Table, rules: DebateOptions, speakers: Sequence[str]) -> Play:
    if rules.talk == "free":
        yield from speak(table, speakers, rules.talk_turns)
        return
    for speaker in speaking_order(table, speakers) * rules.talk_turns:
        stances = SIGNAL.offer(player=table.in_order(table.others(speaker, speakers)))
        yield from table.ask(speaker, "It is your turn to signal.", stances)


def speaking_order(table: Table, speakers: Sequence[str]) -> list[str]:
    """The first word passes on each round, since the last is worth more."""
    first = max(table.round - 1, 0) % len(speakers)
    return [*speakers[first:], *speakers[:first]]


def unused_moves(rules: Options) -> tuple[str, ...]:
    """The talk moves that these options rule out."""
    if isinstance(rules, DebateOptions):
        return (SIGNAL.name if rules.talk == "free" else SAY.name,)
    return (SAY.name,) if isinstance(rules, TalkOptions) and not rules.talk else ()


def talk_rules(rules: Options) -> str:
    if not isinstance(rules, TalkOptions | DebateOptions):
        return ""
    if not rules.talk:
        return "There is no talk."
    often = "once" if rules.talk_turns == 1 else f"{rules.talk_turns} times"
    if rules.talk == "structured":
        return f"In each spell of talk, players signal in turn, {often} each. A signal may be false."
    return f"In each spell of talk, players speak in turn, {often} each. Words bind nobody, and may be false."
