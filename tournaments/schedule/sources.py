"""Where a tournament's matches come from: fresh deals, positions, a suite, a fork, or a guest's visit.

Each source yields its matches lazily, seed by seed, so that a run cut short has whole seeds to rate.
Adding seeds at the end never changes an earlier match.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import ceil
from typing import Any, ClassVar

from arena.engine import Game
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan, Occupant, Wave, house_name
from arena.tournaments.schedule.matches import match_name, occupant_of, stored_format
from arena.tournaments.schedule.positions import seated
from arena.tournaments.schedule.seating import Field
from arena.tournaments.schedule.tasks import deals_and_takers, played_by


@dataclass(frozen=True)
class Source(ABC):
    tournament: Tournament
    # Whether a match's world is dealt from its seed, and so depends on the salt.
    deals_worlds: ClassVar[bool] = False
    # What to say of a folder that holds other matches, where it wouldn't help to name the difference.
    other_run: ClassVar[str] = ""
    # Whether each seed has as many matches of each game as the next.
    seeds_are_alike: ClassVar[bool] = True
    # Whether it lists every match of its run, so that a stored one which it lacks is a mistake.
    lists_all: ClassVar[bool] = True
    # Whether the user has picked a world that is already played, and so may be known to anyone.
    replays_a_world: ClassVar[bool] = False

    @abstractmethod
    def plans(self, waves: Sequence[Wave] = ()) -> Iterator[MatchPlan]:
        """Yield every match. All entrants play a seed that is in none of the `waves`."""

    @abstractmethod
    def fewest_matches(self) -> Iterator[int]:
        """Yield counts that add up to the matches, without listing them. A gauntlet may have more."""

    def situations(self) -> int:
        """Count the different games or positions in which one seed compares the entrants."""
        return len(self.tournament.starts)

    def can_seat_together(self) -> bool:
        """Return whether some format would have entrants meet in one world."""
        return False


class Deals(Source):
    """Each seed deals a world of each game, for each seating that the format calls for."""

    deals_worlds = True

    def plans(self, waves: Sequence[Wave] = ()) -> Iterator[MatchPlan]:
        file, whole = self.tournament.file, self._fields(Wave([]))
        fields = {}
        for wave in waves:
            own = [] if wave.settled else self._fields(wave) if wave.resting else whole
            fields.update(dict.fromkeys(wave.seeds, own))
        for seed in file.seeds:
            deal_seed = self.tournament.deal_seed(seed)
            for game, variant, options, field in fields.get(seed, whole):
                format, revision = self._format(game), game.rules_version
                for seats in field.seatings(format, seed, deal_seed):
                    if file.challengers and not any(seat.entrant in file.challengers for seat in seats):
                        continue
                    for repeat in range(file.repeats):
                        name = match_name(game.name, variant, format, seed, repeat, seats)
                        deal = format, seed, deal_seed, repeat
                        yield MatchPlan(
                            name, game.name, options, *deal, seats, variant=variant, revision=revision
                        )

    def fewest_matches(self) -> Iterator[int]:
        file = self.tournament.file
        share = Fraction(len(set(file.challengers)), len(file.entrants)) or 1
        for game, _, _, field in self._fields(Wave([])):
            yield len(file.seeds) * file.repeats * ceil(share * field.count(self._format(game)))

    def situations(self) -> int:
        return sum(game.rated_against != "nobody" for game in self.tournament.games.values())

    def can_seat_together(self) -> bool:
        return any(game.seats > 1 for game in self.tournament.games.values())

    def _format(self, game: Game) -> str:
        # Nobody meets anyone in a world of one seat, whatever the tournament's format.
        return "solo" if game.seats == 1 else stored_format(self.tournament.file.format)

    def _fields(self, wave: Wave) -> list[tuple[Game, str, dict[str, Any], Field]]:
        return [
            (game, variant, options, Field(game, options, self._entrants(game, wave)))
            for name, game in self.tournament.games.items()
            for variant, options in self.tournament.variants[name].items()
        ]

    def _entrants(self, game: Game, wave: Wave) -> list[Occupant]:
        """Return those who play a game in a wave, by name, so that their order in the file doesn't matter."""
        stand_ins = wave.stand_ins.get(game.name)
        # A world that holds the whole field stays as like itself as it can. Anchors are free, and play on.
        keeps_seats = stand_ins is not None and len(self.tournament.entrants) <= game.seats
        entrants = []
        for name in sorted(self.tournament.entrants):
            if name in wave.resting and not keeps_seats:
                continue
            if stand_ins and name in stand_ins:
                entrants.append(Occupant(house_name(stand_ins[name]), "house", stand_ins[name]))
            else:
                entrants.append(occupant_of(self.tournament, game, name))
        return entrants


class Positions(Source):
    """Each entrant takes each position's seat, and a seed draws the luck from there on."""

    def plans(self, waves: Sequence[Wave] = ()) -> Iterator[MatchPlan]:
        tournament, file = self.tournament, self.tournament.file
        resting = {seed: wave.resting for wave in waves for seed in wave.seeds}
        for seed, start, name, repeat in product(
            file.seeds, tournament.starts, sorted(tournament.entrants), range(file.repeats)
        ):
            if name not in resting.get(seed, ()):
                game = tournament.games[start.game]
                plan = seated(game, start, occupant_of(tournament, game, name), tournament.deal_seed(seed))
                called = match_name(plan.game, plan.variant, plan.format, seed, repeat, plan.seats)
                yield replace(plan, name=called, seed=seed, repeat=repeat)

    def fewest_matches(self) -> Iterator[int]:
        file = self.tournament.file
        yield len(file.positions) * len(file.seeds) * file.repeats * len(file.entrants)


class Tasks(Source):
    """Each entrant plays each deal of a suite alone, so its matches don't depend on the other entrants."""

    seeds_are_alike = False

    def plans(self, waves: Sequence[Wave] = ()) -> Iterator[MatchPlan]:
        tournament = self.tournament
        assert tournament.suite is not None
        tasks = {task.name: task for task in tournament.suite.tasks}
        for start, name in deals_and_takers(tournament):
            plan = played_by(tournament, tasks[start.variant], start, name)
            yield replace(
                plan, name=match_name(plan.game, plan.variant, plan.format, plan.seed, 0, plan.seats)
            )

    def fewest_matches(self) -> Iterator[int]:
        yield len(self.tournament.starts) * len(self.tournament.entrants)


class Fork(Source):
    """One match, which goes on from a stop of a stored one."""

    other_run = "holds another run, or a different fork. Give --out a new folder."
    replays_a_world = True

    def plans(self, waves: Sequence[Wave] = ()) -> Iterator[MatchPlan]:
        return iter(self.tournament.starts)

    def fewest_matches(self) -> Iterator[int]:
        yield 1


class Invited(Source):
    """A guest's match, and the anchors' in the same seat."""

    deals_worlds = True
    lists_all = False

    def plans(self, waves: Sequence[Wave] = ()) -> Iterator[MatchPlan]:
        return iter(self.tournament.starts)

    def fewest_matches(self) -> Iterator[int]:
        yield len(self.tournament.starts)


def source_of(tournament: Tournament) -> Source:
    """Return the source of a tournament's matches."""
    if tournament.is_invitation:
        return Invited(tournament)
    if tournament.suite:
        return Tasks(tournament)
    if tournament.file.positions:
        return Positions(tournament)
    return Fork(tournament) if tournament.starts else Deals(tournament)
