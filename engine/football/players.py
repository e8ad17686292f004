"""Every living player, as one integer array for each attribute, and how new ones are made."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import Luck, clamp
from arena.engine.football.names import CLUB_NAMES, FOREIGN_CLUB_NAMES, PLAYER_NAMES
from arena.engine.streams import Ints, Key

Mask: TypeAlias = NDArray[np.bool_]

# A player's `place` is a seat number, or one of these. Being one column, it can't put him in two places.
FREE = -1
DRAFT_POOL = -2
RELEASED = -3
ACADEMY = 100  # plus the seat
ABROAD = 200  # plus the foreign club

KEEPER = c.POSITIONS.index("GK")
# The column of `promise_bias` that follows the clubs' own.
MARKET = c.CLUBS

_POSITION_LOTTERY = np.repeat(np.arange(len(c.POSITIONS)), c.POSITION_SHARES)
_PLAYER_NAMES, _POSITIONS = np.array(PLAYER_NAMES, dtype=object), np.array(c.POSITIONS, dtype=object)


def is_league_club(place: int) -> bool:
    return 0 <= place < c.CLUBS


def in_league(places: Ints) -> Mask:
    return (places >= 0) & (places < c.CLUBS)


def rows_where(mask: Mask) -> Ints:
    return mask.nonzero()[0]


@cache
def place_name(place: int) -> str:
    if place >= ABROAD:
        return FOREIGN_CLUB_NAMES[place - ABROAD]
    if place >= 0:
        return CLUB_NAMES[place % ACADEMY]
    return "draft" if place == DRAFT_POOL else "free"


@dataclass
class Players:
    """The players as columns. Rows move when players come and go, so whatever lasts refers to an `id`."""

    id: Ints
    name: Ints
    position: Ints
    age: Ints
    place: Ints
    # The truth, and each observer's lasting error about it. Matrices have a column for each club.
    ability: Ints
    potential: Ints
    scout_bias: Ints
    coach_bias: Ints
    market_bias: Ints
    promise_bias: Ints
    rating_bias: Ints
    # The market's view, revised monthly.
    value: Ints
    going_wage: Ints
    # Condition.
    form: Ints
    fatigue: Ints
    morale: Ints
    fit_on: Ints
    # The contract. `give` is the secret share that he would take off his asking wage.
    wage: Ints
    until: Ints
    joined: Ints
    listed_at: Ints
    give: Ints
    snubs: Ints
    # Output.
    month_starts: Ints
    starts: Ints
    goals: Ints
    rating_total: Ints
    last_starts: Ints
    last_rating_total: Ints

    @cached_property
    def row_of(self) -> dict[int, int]:
        return {player: row for row, player in enumerate(self.id.tolist())}

    @cached_property
    def position_of(self) -> list[int]:
        """Each row's position, which never changes once he is in the world."""
        positions: list[int] = self.position.tolist()
        return positions

    def at(self, place: int) -> Ints:
        return rows_where(self.place == place)

    def label(self, row: int) -> str:
        """Return a player's name, with the id that tools take."""
        return f"{PLAYER_NAMES[self.name.item(row)]} ({self.id.item(row)})"

    def names(self, rows: Ints) -> list[str]:
        names: list[str] = _PLAYER_NAMES[self.name[rows]].tolist()
        return names

    def positions(self, rows: Ints) -> list[str]:
        positions: list[str] = _POSITIONS[self.position[rows]].tolist()
        return positions

    def select(self, rows: Ints) -> Self:
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    def plus(self, others: Self) -> Self:
        columns = (column.name for column in fields(self))
        return type(self)(*(np.concatenate([getattr(self, name), getattr(others, name)]) for name in columns))


def new_players(
    luck: Luck, ids: Ints, *, place: Key, age: Key, talent: Key, deviation: int = c.TALENT_DEVIATION
) -> Players:
    """Return players whose peak ability is spread around `talent`, in hundredths. Luck is keyed by id."""
    players = Players(*(np.zeros(len(ids), dtype=np.int64) for _ in fields(Players)))
    players.id[:] = ids
    players.place[:] = place
    players.age[:] = age
    players.name = luck["name"].below(len(PLAYER_NAMES), ids)
    players.position = _POSITION_LOTTERY[luck["position"].below(len(_POSITION_LOTTERY), ids)]
    players.morale[:] = c.MORALE_NEUTRAL
    players.give = luck["give"].below(c.MOST_GIVE + 1, 0, ids)

    years_to_peak = np.maximum(c.PEAK_AGE - players.age, 0)
    years_declining = np.maximum(players.age - c.DECLINE_AGE, 0)
    lost = c.DECLINE_PER_YEAR * c.MONTHS * years_declining * (years_declining + 1) // 2
    headroom = years_to_peak * (c.HEADROOM_PER_YEAR + luck["headroom"].normal(c.HEADROOM_SPREAD, ids))
    players.potential = within_range(talent + luck["talent"].normal(deviation * c.POINT, ids) - lost)
    players.ability = within_range(players.potential - headroom)

    each_player, each_club = ids[:, None], np.arange(c.CLUBS)
    players.scout_bias = _inside(luck["scout"].normal(c.SCOUT_ERROR, each_player, each_club), c.SCOUT_MARGIN)
    players.coach_bias = _inside(luck["coach"].normal(c.COACH_ERROR, each_player, each_club), c.COACH_MARGIN)
    players.market_bias = luck["market"].normal(c.MARKET_ERROR, ids)
    players.rating_bias = luck["rating bias"].normal(c.RATING_BIAS, ids)
    players.promise_bias = luck["promise"].normal(
        c.POTENTIAL_ERROR_PER_YEAR * years_to_peak[:, None], each_player, np.arange(MARKET + 1)
    )
    return players


def within_range(ability: Ints) -> Ints:
    lowest, highest = c.ABILITY_RANGE
    return clamp(ability, lowest * c.POINT, highest * c.POINT)


def _inside(bias: Ints, margin: int) -> Ints:
    """Keep the truth inside the band even after the estimate is rounded."""
    widest = margin * c.POINT - c.POINT // 2
    return clamp(bias, -widest, widest)
