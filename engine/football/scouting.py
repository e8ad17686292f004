"""What clubs and the market believe about players. Every figure that a seat sees starts here."""

import numpy as np

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import doubling_table
from arena.engine.football.league import League
from arena.engine.football.players import MARKET, Players, within_range
from arena.engine.streams import Ints

# Price curves have an entry for each tenth of a point of reputation.
_STEPS = 10
_CURVE = (-c.PAR_REPUTATION * _STEPS, (c.ABILITY_RANGE[1] - c.PAR_REPUTATION) * _STEPS)
_VALUES = doubling_table(*_CURVE, c.PAR_VALUE, c.VALUE_DOUBLES_EVERY * _STEPS)
_WAGES = doubling_table(*_CURVE, c.PAR_WAGE, c.WAGE_DOUBLES_EVERY * _STEPS)
_VALUE_BY_AGE = np.array((0,) * c.INTAKE_AGE + c.VALUE_BY_AGE)


def estimates(league: League, seat: int, rows: Ints, *, own: bool) -> tuple[Ints, Ints]:
    """Return ability and potential in whole points, as the seat's coaches (`own`) or scouts see them."""
    players = league.players
    ability = players.ability[rows]
    headroom = players.potential[rows] - ability
    if not _sees_truth(league, seat):
        ability += (players.coach_bias if own else players.scout_bias)[:, seat][rows]
        headroom += players.promise_bias[:, seat][rows]
    # Potential is shown as the estimate plus the room to grow, lest it be a second reading of ability.
    potential = ability + np.maximum(headroom, 0) * (players.age[rows] < c.PEAK_AGE)
    return _shown(ability), _shown(potential)


def margin(league: League, seat: int, *, own: bool) -> int:
    if _sees_truth(league, seat):
        return 0
    return c.COACH_MARGIN if own else league.constants.scout_margin


def in_points(hundredths: Ints) -> Ints:
    return (hundredths + c.POINT // 2) // c.POINT


def reputation(players: Players) -> Ints:
    """Return the market's estimate of ability, in hundredths. Prices, wages and targets rest on it alone."""
    return within_range(players.ability + players.market_bias)


def appraise(players: Players, price_index: int) -> None:
    """Revise every player's market value and the wage that he could get elsewhere."""
    standing = reputation(players)
    headroom = players.potential - players.ability + players.promise_bias[:, MARKET]
    players.value = value_of(standing, headroom, players.age, price_index)
    players.going_wage = _price(_WAGES[standing * _STEPS // c.POINT], price_index)


def value_of(ability: Ints, headroom: Ints, age: Ints, price_index: int) -> Ints:
    """Return what the market pays for this ability and this room to grow, both in hundredths."""
    promise = np.maximum(headroom, 0) * (age < c.PEAK_AGE) * c.PROMISE_PRICED // 100
    value = _VALUES[within_range(ability + promise) * _STEPS // c.POINT] * _VALUE_BY_AGE[age] // 100
    return _price(value, price_index)


def recent_ratings(players: Players, rows: Ints) -> tuple[Ints, Ints]:
    """Return each player's starts in this season and the last, and his mean rating in them, or 0."""
    games = players.starts[rows] + players.last_starts[rows]
    total = players.rating_total[rows] + players.last_rating_total[rows]
    return games, (total + games // 2) // np.maximum(games, 1)


def recent_output(players: Players, rows: Ints) -> tuple[Ints, list[int | None]]:
    games, means = recent_ratings(players, rows)
    return games, [mean or None for mean in means.tolist()]


def _shown(hundredths: Ints) -> Ints:
    return np.minimum(in_points(hundredths), c.ABILITY_RANGE[1])


def _price(amounts: Ints, price_index: int) -> Ints:
    return np.maximum(amounts * price_index // (c.INDEX_BASE * c.PRICE_STEP), 1) * c.PRICE_STEP


def _sees_truth(league: League, seat: int) -> bool:
    # The house manager who takes over from an oracle gets none of its privilege.
    return seat in league.privileged and not league.is_out(seat)
