"""Turns a tournament into matches, lazily. Adding seeds at the end never changes an earlier match."""

import re
from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np

from arena.engine import Game, Stream
from arena.engine.streams import Ints, derive_seed
from arena.tournaments.plan import MatchPlan, Occupant, anchor_occupant, house_occupant
from arena.tournaments.tournament import Tournament

_MOST_SWAPS = 2_000


def schedule(tournament: Tournament) -> Iterator[MatchPlan]:
    """Seed by seed, so that a run cut short has whole blocks to rate."""
    file = tournament.file
    fields = {name: _Field(tournament, game) for name, game in tournament.games.items()}
    # A gauntlet is part of a round-robin, and its matches are stored and rated as such.
    format = "solo" if file.format == "solo" else "round-robin"
    for seed in file.seeds:
        for name, field in fields.items():
            for seats in field.solo(seed) if format == "solo" else field.shared(seed):
                if file.challengers and not any(seat.entrant in file.challengers for seat in seats):
                    continue
                for repeat in range(file.repeats):
                    yield MatchPlan(
                        _match_name(name, format, seed, repeat, seats),
                        name,
                        tournament.options[name],
                        format,
                        seed,
                        tournament.deal_seed(seed),
                        repeat,
                        seats,
                    )


class _Field:
    """One game's entrants, in order of name so that their order in the file doesn't matter."""

    def __init__(self, tournament: Tournament, game: Game) -> None:
        self._game = game
        self._entrants = [
            Occupant(name, "hosted")
            if name in tournament.hosted
            else anchor_occupant(game, name, str(entrant.agent))
            for name, entrant in sorted(tournament.entrants.items())
        ]
        self._meetings = np.zeros((len(self._entrants),) * 2, dtype=np.int64)

    def solo(self, seed: int) -> Iterator[tuple[Occupant, ...]]:
        """Everyone takes the same seat on a seed, and so meets the same house."""
        for entrant in self._entrants:
            yield self._seat([entrant], seed)

    def shared(self, seed: int) -> Iterator[tuple[Occupant, ...]]:
        """Each entrant plays once a seed: in one world, or in as few as will hold the field."""
        count = len(self._entrants)
        worlds = ceil(count / self._game.seats)
        order = Stream(seed, "field").permutation(count)
        world_of = np.argsort(order) % worlds
        others = ~np.eye(count, dtype=bool)
        if worlds > 1:
            # Cubed, so that the pairs furthest from the usual count are seen to first.
            excess = 2 * (self._meetings - int(self._meetings[others].mean())) - 1
            _spread_meetings(world_of, excess**3 * others)
        self._meetings += (world_of[:, None] == world_of) & others
        for world in range(worlds):
            yield self._seat([self._entrants[index] for index in order if world_of[index] == world], seed)

    def _seat(self, entrants: Sequence[Occupant], seed: int) -> tuple[Occupant, ...]:
        taken = dict(
            zip(Stream(seed, "seating").permutation(self._game.seats).tolist(), entrants, strict=False)
        )
        return tuple(taken.get(seat) or house_occupant(self._game, seat) for seat in range(self._game.seats))


def _spread_meetings(world_of: Ints, aversion: Ints) -> None:
    """Swap entrants between worlds while that lowers the total aversion between those who share one."""
    everyone = np.arange(len(world_of))
    for _ in range(_MOST_SWAPS):
        to_worlds = aversion @ (world_of[:, None] == np.arange(world_of.max() + 1))
        moving = to_worlds[:, world_of] - to_worlds[everyone, world_of][:, None] - aversion
        change = np.where(world_of[:, None] == world_of, 0, moving + moving.T)
        first, second = np.unravel_index(change.argmin(), change.shape)
        if change[first, second] >= 0:
            return
        world_of[[first, second]] = world_of[[second, first]]


def _match_name(game: str, format: str, seed: int, repeat: int, seats: Sequence[Occupant]) -> str:
    """Made from the seating, not from a place in the queue, so that it survives a longer schedule."""
    seating = derive_seed(format, repeat, [occupant.entrant for occupant in seats])
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', game)}-s{seed}-{seating >> 23:010x}"
