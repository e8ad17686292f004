"""How good players are, and will be: scouting, the market's view and match output, pooled."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.engine import Table
from arena.engine.football import constants as c
from arena.engine.football.arithmetic import doubling_table
from arena.engine.streams import Ints

Floats: TypeAlias = NDArray[np.float64]

# Seasons that a decision looks ahead, the present one included.
HORIZON = 4
_STEPS = 10
_WAGES = doubling_table(
    -c.PAR_REPUTATION * _STEPS, (100 - c.PAR_REPUTATION) * _STEPS, c.PAR_WAGE, c.WAGE_DOUBLES_EVERY * _STEPS
)
_WIDEST_SWING = 40 * _STEPS
_VALUE_RATIOS = doubling_table(-_WIDEST_SWING, _WIDEST_SWING, 10**6, c.VALUE_DOUBLES_EVERY * _STEPS) / 10**6
_VALUE_BY_AGE = np.pad(c.VALUE_BY_AGE, (c.INTAKE_AGE, HORIZON + 1))
_POSITION_INDEX = {position: index for index, position in enumerate(c.POSITIONS)}
# The points of strength that fatigue costs a regular starter, and so takes off his ratings.
_USUAL_FATIGUE = c.FOREIGN_FATIGUE / c.FATIGUE_PER_POINT
# How much the scouts' reading of a youngster's room to grow counts against what his age suggests.
_HEADROOM_TRUST = 0.55


@dataclass(frozen=True)
class Appraised:
    """Players as columns. `ability` and `headroom` are the best estimates that the seat can make."""

    id: Ints
    position: Ints
    age: Ints
    ability: Floats
    headroom: Floats
    value: Ints
    wage: Ints

    def __len__(self) -> int:
        return len(self.id)

    def take(self, rows: Any) -> Self:
        return type(self)(*[column[rows] for column in vars(self).values()])

    def shifted(self, points: Any) -> "Appraised":
        """Return the players as they would be with so many more points of ability."""
        return Appraised(
            self.id, self.position, self.age, self.ability + points, self.headroom, self.value, self.wage
        )

    def plus(self, others: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(vars(self).values(), vars(others).values(), strict=True)))


@dataclass(frozen=True)
class Projected(Appraised):
    """Players with their mean ability in each of the next seasons, and their market value after the last."""

    abilities: Floats
    resale: Floats


def appraise(table: Table[Any], margin: int, price_index: float, fog: float = 1) -> Appraised:
    """Weigh each signal by its precision. The coaches' reading is so good that it stands alone.

    `fog` is the size of the scouts' and the market's errors, as a multiple of the classic edition's.
    """
    seen, age, wage = (np.array(table[name], dtype=np.int64) for name in ("ability", "age", "wage"))
    ability, headroom = seen.astype(float), np.array(table["potential"], dtype=float) - seen
    usual_headroom = np.maximum(c.PEAK_AGE - age, 0) * c.HEADROOM_PER_YEAR / c.POINT
    if margin:
        headroom = _HEADROOM_TRUST * headroom + (1 - _HEADROOM_TRUST) * usual_headroom
    if margin > c.COACH_MARGIN:
        reputation = np.searchsorted(_WAGES, wage / price_index) / _STEPS
        signals: list[tuple[Floats, Any]] = [
            (ability, _variance(c.SCOUT_ERROR) * fog**2),
            (reputation, _variance(c.MARKET_ERROR) * fog**2),
        ]
        if "rating" in table.columns:
            signals.append((c.FOREIGN_TALENT - usual_headroom, _variance(c.TALENT_DEVIATION * c.POINT)))
            signals.append(_from_ratings(table, headroom))
        readings = np.array([reading for reading, _ in signals])
        precisions = np.empty_like(readings)
        for row, (_, variance) in zip(precisions, signals, strict=True):
            row[:] = 1 / variance
        ability = (readings * precisions).sum(axis=0) / precisions.sum(axis=0)
    if "fit" in table.columns:
        ability = ability + np.array([fit or 0 for fit in table["fit"]])
    return Appraised(
        id=np.array(table["id"], dtype=np.int64),
        position=np.array([_POSITION_INDEX[position] for position in table["pos"]], dtype=np.int64),
        age=age,
        ability=ability,
        headroom=headroom,
        value=np.array(table["value" if "value" in table.columns else "price"], dtype=np.int64),
        wage=wage,
    )


def project(players: Appraised, training_level: int, seasons: int) -> Projected:
    """Return the players with what the next seasons should make of them."""
    growing, declines, playing, promising, value_by_age = (
        by_age[players.age] for by_age in _by_age(training_level, seasons)
    )
    pace = c.GROWTH_BASE + c.GROWTH_PER_TRAINING_LEVEL * (training_level - 1) + c.GROWTH_PER_START
    closed_a_year = growing * (1 - 1 / (1 + c.MONTHS * pace / 1000))
    ability, headroom = players.ability, players.headroom
    openings, growths = np.empty((2, seasons, len(players)))
    for ahead, (closed, decline) in enumerate(zip(closed_a_year.T, declines.T, strict=True)):
        openings[ahead] = ability
        growths[ahead] = growth = headroom * closed
        ability, headroom = ability + growth - decline, headroom - growth
    means = (openings.T + (growths.T - declines) / 2) * playing
    swing = ability - players.ability + (headroom * promising - players.headroom) * c.PROMISE_PRICED / 100
    ratio = _VALUE_RATIOS[(swing * _STEPS).astype(np.int64) + _WIDEST_SWING]
    resale = players.value * ratio * value_by_age / _VALUE_BY_AGE[players.age]
    return Projected(**vars(players), abilities=np.ascontiguousarray(means), resale=resale)


@cache
def _by_age(training_level: int, seasons: int) -> tuple[NDArray[Any], ...]:
    """Return tables with a row for each age that a player may have now.

    For each season ahead, they say whether he grows, how far he declines and whether he still plays. Then
    come whether he has promise after the last, and the share of a peak value that he has then.
    """
    now = np.arange(c.RETIREMENT_AGE)
    ages, spared = (
        now[:, None] + np.arange(seasons),
        1 - c.DECLINE_SAVED_PER_TRAINING_LEVEL * (training_level - 1) / 100,
    )
    declines = np.maximum(ages - c.DECLINE_AGE + 1, 0) * (c.DECLINE_PER_YEAR * c.MONTHS * spared / c.POINT)
    return (
        ages < c.PEAK_AGE,
        declines,
        ages < c.RETIREMENT_AGE,
        now + seasons < c.PEAK_AGE,
        _VALUE_BY_AGE[now + seasons],
    )


def _from_ratings(table: Table[Any], headroom: Floats) -> tuple[Floats, Floats]:
    games = np.array(table["games"], dtype=float)
    ratings = np.array([rating or 0 for rating in table["rating"]], dtype=float)
    # Ratings are a mean over the last year or two, in which a youngster has grown.
    reading = 2 * (ratings - c.RATING_BASE) + _USUAL_FATIGUE + headroom / 6
    return reading, _variance(c.RATING_BIAS) + _variance(2 * c.RATING_NOISE * c.POINT) / np.maximum(
        games, 1e-6
    )


def _variance(error_in_hundredths: int) -> Any:
    return error_in_hundredths * error_in_hundredths / (c.POINT * c.POINT)
