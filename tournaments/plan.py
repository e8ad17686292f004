"""A match as scheduled: the deal, and who sits where."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from arena.agents.anchors import anchors_for
from arena.agents.memory.notebook import Allowance
from arena.engine import BadInput, Game
from arena.engine.errors import quote, suggest


class Occupant(NamedTuple):
    entrant: str
    kind: Literal["house", "anchor", "hosted"]
    # The anchor that plays the seat, unless it is hosted.
    anchor: str | None = None
    privileged: bool = False
    memory: Allowance = Allowance()


class Wording(NamedTuple):
    """The words in which a run began a game. It keeps them, whatever a later release has reworded."""

    number: int
    rulebook: str


@dataclass(frozen=True)
class MatchPlan:
    name: str
    game: str
    options: dict[str, Any]
    format: str
    seed: int
    deal_seed: int
    repeat: int
    seats: tuple[Occupant, ...]
    # Entrants whose seats go to the house at the first stop that they have not yet played.
    withdrawn: frozenset[str] = frozenset()
    # Which of the game's sets of options this is, where the tournament plays several.
    variant: str = ""
    # None for this release's.
    wording: Wording | None = None

    def words(self, game: Game) -> Wording:
        return self.wording or Wording(game.wording, game.rulebook(game.options.model_validate(self.options)))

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
