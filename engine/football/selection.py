"""Who plays where. A chosen player always starts if he is at the club and fit."""

from functools import cache

import numpy as np

from arena.engine.football import constants as c
from arena.engine.football.league import League
from arena.engine.football.season import ELEVEN

# The row, and the id, of an amateur who makes up the numbers.
STAND_IN = -1


@cache
def slots(formation: str) -> tuple[int, ...]:
    """The position of each place in the eleven."""
    return tuple(position for position, count in enumerate(c.FORMATIONS[formation]) for _ in range(count))


def pick_eleven(league: League, seat: int) -> list[int]:
    """The rows that would start today, in the order of the formation's slots."""
    players, club = league.players, league.clubs[seat]
    squad = league.squad(seat)
    fit = squad[players.fit_on[squad] <= league.today]
    position_of = dict(zip(fit.tolist(), players.position[fit].tolist(), strict=True))
    named = (players.row_of.get(player, STAND_IN) for player in club.lineup)
    chosen = [row for row in named if row in position_of]

    eleven = [STAND_IN] * ELEVEN
    vacancies = _vacancies(club.tactics.formation)
    _fill(eleven, vacancies, chosen, position_of)
    if len(chosen) < ELEVEN:
        # The assistant goes by the coaches' estimate alone: resting players is the manager's job.
        merit = players.ability[fit] + players.coach_bias[fit, seat]
        others = [row for row in fit[np.argsort(-merit, kind="stable")].tolist() if row not in chosen]
        _fill(eleven, vacancies, others, position_of)
    return eleven


def _vacancies(formation: str) -> list[list[int]]:
    """Each position's slots, last first."""
    vacancies: list[list[int]] = [[] for _ in c.POSITIONS]
    for slot, position in enumerate(slots(formation)):
        vacancies[position].insert(0, slot)
    return vacancies


def _fill(
    eleven: list[int], vacancies: list[list[int]], rows: list[int], position_of: dict[int, int]
) -> None:
    """Players take their own positions in the order given. The rest take what is left, the goal last."""
    spare = []
    for row in rows:
        if own := vacancies[position_of[row]]:
            eleven[own.pop()] = row
        else:
            spare.append(row)
    for left in reversed(vacancies):
        while left and spare:
            eleven[left.pop()] = spare.pop(0)
