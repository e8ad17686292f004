"""Who plays where, given the order of their claims to start."""

from functools import cache

from arena.engine.football import constants as c
from arena.engine.football.league import League
from arena.engine.football.season import ELEVEN

# The row, and the id, of an amateur who makes up the numbers.
STAND_IN = -1


@cache
def slots(formation: str) -> tuple[int, ...]:
    """Return the position of each place in the eleven."""
    return tuple(position for position, count in enumerate(c.FORMATIONS[formation]) for _ in range(count))


def pick_eleven(league: League, seat: int) -> list[int]:
    """Return the rows that would start today, in the order of the formation's slots."""
    return pick_elevens(league, range(seat, seat + 1))[0]


def pick_elevens(league: League, seats: range) -> list[list[int]]:
    """Return the eleven of each of these seats."""
    orders = league.edition.pecking_orders(league, seats)
    return [_line_up(league, seat, order) for seat, order in zip(seats, orders, strict=True)]


def named_and_fit(league: League, seats: range) -> list[list[int]]:
    """Return for each seat the rows of those named in its lineup who are still at the club, and fit."""
    place, fit_on, today = league.players.place, league.players.fit_on, league.today
    return [
        [
            row
            for row in map(league.players.row_of.get, league.clubs[seat].lineup)
            if row is not None and place.item(row) == seat and fit_on.item(row) <= today
        ]
        for seat in seats
    ]


def _line_up(league: League, seat: int, chosen: list[int]) -> list[int]:
    players, club = league.players, league.clubs[seat]
    eleven = [STAND_IN] * ELEVEN
    vacancies = list(map(list, _slots_by_position(club.tactics.formation)))
    _fill(eleven, vacancies, chosen, players.position_of)
    if len(chosen) < ELEVEN:
        squad = league.squad(seat)
        fit = squad[players.fit_on[squad] <= league.today]
        # The assistant goes by the coaches' estimate alone: resting players is the manager's job.
        merit = players.ability[fit] + players.coach_bias[fit, seat]
        others = [row for row in fit[(-merit).argsort(kind="stable")].tolist() if row not in chosen]
        _fill(eleven, vacancies, others, players.position_of)
    return eleven


@cache
def _slots_by_position(formation: str) -> tuple[tuple[int, ...], ...]:
    """Return each position's slots, last first."""
    roles = slots(formation)
    return tuple(
        tuple(slot for slot in reversed(range(ELEVEN)) if roles[slot] == position)
        for position in range(len(c.POSITIONS))
    )


def _fill(eleven: list[int], vacancies: list[list[int]], rows: list[int], positions: list[int]) -> None:
    """Put players in their own positions in the order given, and the rest in what is left, goal last."""
    spare = []
    for row in rows:
        if own := vacancies[positions[row]]:
            eleven[own.pop()] = row
        else:
            spare.append(row)
    for left in reversed(vacancies):
        while left and spare:
            eleven[left.pop()] = spare.pop(0)
