"""Can prices be inverted into true ability? A regression is fitted on some worlds and tested on the rest."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.engine import Match
from arena.engine.football import FOOTBALL
from arena.engine.football import constants as c
from arena.engine.football.abroad import hidden_price
from arena.engine.football.club import Offer
from arena.engine.football.players import ABROAD
from arena.engine.football.views import PlayerReport
from arena.engine.football.world import FootballWorld
from benchmarks.calibration.worlds import estimate

Floats: TypeAlias = NDArray[np.float64]

SEASONS = 8
_SEAT = 0
_SMALLEST_VALUE = 10 * c.PRICE_STEP


class Sighting(NamedTuple):
    """One foreign player, as a manager sees him, and the truth. Sums are at first-season prices."""

    truth: float
    scouted: int
    age: int
    position: str
    club: str
    value: float
    shortest_ask: float
    longest_ask: float
    counter: float


class Errors(NamedTuple):
    """Root mean square errors in points, one for each test world."""

    prices: Floats
    scouts: Floats
    # Given what the prices are given: a regression, with age and position.
    fitted_scouts: Floats


def observe(seed: int, seasons: int = SEASONS) -> list[Sighting]:
    """Spend every window's moves on drawing counters for foreign players chosen by lot."""
    match = Match(FOOTBALL, seed, FOOTBALL.options(seasons=seasons, revivals=c.MOST_SEASONS), ())
    world, rng = match.world, Random(seed)
    assert isinstance(world, FootballWorld)
    sightings: list[Sighting] = []
    while match.stop:
        reports = _bid_for_some(match, world, rng) if world.window_open else {}
        match.close_stop()
        if not reports:
            continue
        index = world.price_index / c.INDEX_BASE
        for offer in world.briefing(_SEAT).offers:
            if seen := reports.get(offer.player_id):
                truth = world.players.ability[world.players.row_of[seen.id]] / c.POINT
                sums = (seen.value, seen.asks_by_years[0], seen.asks_by_years[-1], offer.fee)
                who = (seen.ability, seen.age, seen.pos, seen.club)
                sightings.append(Sighting(truth, *who, *(amount / index for amount in sums)))
    return sightings


def errors(fitted_on: Sequence[list[Sighting]], tested_on: Sequence[list[Sighting]]) -> Errors:
    found = []
    for features in (_priced, _scouted):
        truths = np.concatenate([_column(world, "truth") for world in fitted_on])
        weights = np.linalg.lstsq(np.vstack([features(world) for world in fitted_on]), truths, rcond=None)[0]
        found.append(np.array([_error(features(world) @ weights, world) for world in tested_on]))
    scouts = np.array([_error(_column(world, "scouted"), world) for world in tested_on])
    return Errors(found[0], scouts, found[1])


def report(seeds: Sequence[int]) -> None:
    worlds = [observe(seed) for seed in seeds]
    half = len(worlds) // 2
    found = errors(worlds[:half], worlds[half:])
    players = sum(map(len, worlds[half:]))
    print(f"Inversion: error in points of true ability, fitted on {half} worlds, tested on {players} players")
    print(f"  {'prices, by regression':24}{found.prices.mean():5.2f}")
    for name, scouting in (
        ("scouts, as shown", found.scouts),
        ("scouts, by regression", found.fitted_scouts),
    ):
        lead = estimate(found.prices - scouting)
        print(f"  {name:24}{scouting.mean():5.2f}   prices less this: {lead.mean:+.2f} ± {lead.margin:.2f}")


def _bid_for_some(match: Match, world: FootballWorld, rng: Random) -> dict[int, PlayerReport]:
    """The observer is better off than any manager: it has the cash, and its bids always draw a counter."""
    players, reports = world.players, {}
    usable = (
        (players.place >= ABROAD) & (players.value >= _SMALLEST_VALUE) & (players.age < c.RETIREMENT_AGE - 1)
    )
    room = c.LARGEST_SQUAD - len(world.squad(_SEAT))
    for row in rng.sample(np.flatnonzero(usable).tolist(), min(c.BUDGETS["negotiation"], room)):
        player = int(players.id[row])
        fee = hidden_price(world, Offer(player, _SEAT, int(players.place[row]), 0)) - 1
        world.clubs[_SEAT].ledger.post("owners", fee + max(-world.clubs[_SEAT].cash, 0))
        seen = match.call(_SEAT, "get_player", {"player_id": player})
        assert isinstance(seen, PlayerReport)
        reports[player] = seen
        match.call(_SEAT, "make_transfer_offer", {"player_id": player, "fee": fee})
    return reports


def _priced(world: list[Sighting]) -> Floats:
    value, shortest, longest, counter = (
        np.log(_column(world, name)) for name in ("value", "shortest_ask", "longest_ask", "counter")
    )
    # A manager can learn each club's markup, and take it off the counters.
    clubs = np.array([seen.club for seen in world])
    markup = counter - value
    counter -= np.array([markup[clubs == club].mean() for club in clubs])
    # Only a youngster's value holds anything that his wage doesn't: the market's view of his room to grow.
    youth = np.maximum(c.PEAK_AGE - _column(world, "age"), 0)
    return np.column_stack(
        [_background(world), value, shortest, longest, counter, youth * value, youth * shortest]
    )


def _scouted(world: list[Sighting]) -> Floats:
    return np.column_stack([_background(world), _column(world, "scouted")])


def _background(world: list[Sighting]) -> Floats:
    ages = _column(world, "age")[:, None] == np.arange(c.INTAKE_AGE, c.RETIREMENT_AGE)
    positions = np.array([seen.position for seen in world])[:, None] == np.array(c.POSITIONS)
    return np.column_stack([ages, positions]).astype(float)


def _column(world: list[Sighting], name: str) -> Floats:
    return np.array([getattr(seen, name) for seen in world], dtype=float)


def _error(guesses: Floats, world: list[Sighting]) -> float:
    return float(np.sqrt(np.mean((guesses - _column(world, "truth")) ** 2)))
