"""The league edition's tables of players, which also say whom each would suit."""

from typing import NamedTuple

from arena.engine.football import views
from arena.engine.views import Table


class SquadRow(NamedTuple):
    id: int
    name: str
    pos: str
    age: int
    ability: int
    potential: int
    type: str | None
    fit: int | None
    form: int
    fatigue: int
    morale: int
    injured: int
    starts: int
    rating: int | None
    wage: int
    until: int
    value: int


class Squad(views.Squad):
    players: Table[SquadRow]  # type: ignore[assignment]
    flawed: tuple[int, ...]
    borrowed: tuple[int, ...]
    lent: tuple[int, ...]


class MarketRow(NamedTuple):
    """A player of another club. `fit` is at the reader's club, and it is unknown for a player abroad."""

    id: int
    name: str
    pos: str
    age: int
    ability: int
    potential: int
    type: str | None
    fit: int | None
    games: int
    rating: int | None
    value: int
    wage: int
    club: str
    listed_at: int | None


class YouthRow(NamedTuple):
    id: int
    name: str
    pos: str
    age: int
    ability: int
    potential: int
    type: str | None
    fit: int | None
    value: int
    wage: int


class PlayerReport(views.PlayerReport):
    type: str | None
    fit: int | None
