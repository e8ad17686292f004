"""One season's fixture list, results and table."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import Luck
from arena.engine.football.club import Tactics
from arena.engine.streams import Ints

ELEVEN = 11
_MONTH_NAMES = ("Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Jan", "Feb", "Mar", "Apr", "May", "Jun")


def date(day: int) -> str:
    """Return a day of any season, as it is shown."""
    month, day_of_month = divmod(day % c.YEAR, c.MONTH)
    return f"{day_of_month + 1} {_MONTH_NAMES[month]}"


@cache
def rounds_before_next_stop(day: int) -> tuple[int, ...]:
    """Return the rounds, counted from 0, that are played after this day and before the next regular stop."""
    next_stop = min((stop for stop in c.STOP_DAYS if stop > day), default=c.YEAR)
    return tuple(index for index, played in enumerate(c.FIXTURE_DAYS) if day < played < next_stop)


@dataclass
class Results:
    """A season's fixtures and table. Arrays are indexed by round, then seat, then place in the eleven."""

    opponent: Ints
    at_home: Ints
    goals: Ints
    elevens: Ints
    ratings: Ints
    scorers: Ints
    tactics: list[list[Tactics]]
    # By seat. Lots part clubs that are level on everything else.
    lots: Ints
    points: Ints
    scored: Ints
    conceded: Ints
    position: Ints

    @classmethod
    def unplayed(cls, luck: Luck, season: int) -> Self:
        opponent, at_home = _fixture_list(luck["fixture list"].permutation(c.CLUBS, season))
        lots = luck["lots"].permutation(c.CLUBS, season)
        elevens, ratings, scorers = np.zeros((3, c.ROUNDS, c.CLUBS, ELEVEN), dtype=np.int64)
        points, scored, conceded = np.zeros((3, c.CLUBS), dtype=np.int64)
        goals = np.zeros_like(opponent)
        return cls(
            opponent, at_home, goals, elevens, ratings, scorers, [], lots, points, scored, conceded, lots + 1
        )

    @property
    def played(self) -> int:
        return len(self.tactics)

    def add_round(self, goals: Ints, tactics: list[Tactics]) -> None:
        against = goals[self.opponent[self.played]]
        self.goals[self.played] = goals
        self.points += self.points_won(self.played)
        self.tactics.append(tactics)
        self.scored += goals
        self.conceded += against
        order = np.lexsort((self.lots, -self.scored, self.conceded - self.scored, -self.points))
        self.position[order] = np.arange(1, c.CLUBS + 1)

    def points_won(self, round_index: int) -> Ints:
        """Return each seat's points from one round."""
        goals = self.goals[round_index]
        against = goals[self.opponent[round_index]]
        points: Ints = c.POINTS_FOR_A_WIN * (goals > against) + (goals == against)
        return points

    def score(self, round_index: int, seat: int) -> tuple[int, int]:
        """Return the goals for and against a seat in one round."""
        goals = self.goals[round_index]
        return int(goals[seat]), int(goals[self.opponent[round_index, seat]])


def _fixture_list(order: Ints) -> tuple[Ints, Ints]:
    """Return opponents and venues by the circle method, and then again with the grounds swapped."""
    half = c.CLUBS - 1
    opponent, at_home = np.zeros((2, half, c.CLUBS), dtype=np.int64)
    for index in range(half):
        pairs = [(index, half) if index % 2 else (half, index)]
        for step in range(1, c.CLUBS // 2):
            ahead, behind = (index + step) % half, (index - step) % half
            pairs.append((ahead, behind) if step % 2 else (behind, ahead))
        home, away = order[np.array(pairs).T]
        opponent[index, home], opponent[index, away] = away, home
        at_home[index, home] = 1
    return np.concatenate([opponent, opponent]), np.concatenate([at_home, 1 - at_home])
