"""A match as scheduled: the deal, and who sits where."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from arena.agents.anchors import anchors_for
from arena.agents.memory.notebook import Allowance
from arena.engine import BadInput, Game
from arena.engine.errors import quote, suggest

# A search covers every seed below the first in minutes, and with many machines those below the second.
_QUICKLY_SEARCHED, _SEARCHABLE = 2**32, 2**48


class Occupant(NamedTuple):
    entrant: str
    kind: Literal["house", "anchor", "hosted"]
    # The anchor that plays the seat, unless it is hosted.
    anchor: str | None = None
    privileged: bool = False
    memory: Allowance = Allowance()


Seats = tuple[Occupant, ...]


class Handover(NamedTuple):
    """A new line-up. It comes at `stop`, once `seasons` have begun since the last one."""

    seats: Seats
    stop: int = 0
    seasons: int = 0
    # With it, the luck from there on is drawn anew.
    reseed: int | None = None
    # The seats whose entrants are as they were, and so go on in the conversation of an earlier round.
    conversations: tuple[int, ...] = ()
    # The seats whose anchors begin with no knowledge of the past, as a model would.
    afresh: tuple[int, ...] = ()


class Origin(NamedTuple):
    """The stored match whose stops before `stop` are this one's too."""

    run: str
    match: str
    stop: int
    # The seats whose saved agents, and whose memories of episodes, go on.
    states: tuple[int, ...] = ()
    memories: tuple[int, ...] = ()


@dataclass(frozen=True)
class Timeline:
    """Who holds the seats when, in a fork or a match from a position."""

    first: Seats
    handovers: tuple[Handover, ...]
    # Which of them brings the line-up that the match is rated by.
    entry: int
    origin: Origin | None = None
    # A position's seat. A fork has none.
    seat: int | None = None
    # Roughly how much of the match that line-up plays.
    share: float = 1.0


@dataclass(frozen=True)
class MatchPlan:
    name: str
    game: str
    options: dict[str, Any]
    format: str
    seed: int
    deal_seed: int
    repeat: int
    seats: Seats
    # Entrants whose seats go to the house at the first stop that they have not yet played.
    withdrawn: frozenset[str] = frozenset()
    # Which of the game's sets of options this is, where the tournament plays several.
    variant: str = ""
    # None for the newest.
    revision: int | None = None
    # The words in which a stored run began. It keeps them, since a rulebook is reworded within a revision.
    rulebook: str | None = None
    # None for a match that `seats` play from its deal.
    timeline: Timeline | None = None

    def rules(self, game: Game) -> str:
        return self.rulebook or game.rulebook(game.options.model_validate(self.options))

    @property
    def hosted_entrants(self) -> set[str]:
        return {occupant.entrant for occupant in self.seats if occupant.kind == "hosted"} - self.withdrawn


@dataclass(frozen=True)
class Wave:
    """Seeds that a run plays before it looks at its ratings again."""

    seeds: list[int]
    # The entrants whose places are known well enough.
    resting: list[str] = field(default_factory=list)
    # By shared game, the house anchor that takes each resting model's seat.
    stand_ins: dict[str, dict[str, str]] = field(default_factory=dict)
    # Whether the answer is in, and so these seeds are not played.
    settled: bool = False


def can_be_guessed(seed: int | None, deal_seed: int) -> bool:
    """Tell whether a world's seed could be found by dealing one seed after another."""
    return deal_seed < (_SEARCHABLE if deal_seed == seed else _QUICKLY_SEARCHED)


def house_name(anchor: str) -> str:
    return anchor if anchor.startswith("house") else f"house-{anchor}"


def house_occupant(game: Game, seat: int) -> Occupant:
    grade = game.house[seat % len(game.house)]
    return Occupant(house_name(grade), "house", grade)


def anchor_occupant(game: Game, entrant: str, anchor: str) -> Occupant:
    anchors = anchors_for(game)
    if anchor not in anchors:
        raise BadInput(f"{game.name} has no anchor {quote(anchor)}. {suggest(anchor, anchors)}")
    return Occupant(entrant, "anchor", anchor, anchors[anchor].privileged)
