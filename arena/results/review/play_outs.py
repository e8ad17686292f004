"""Plays on from a stop twice, under the same new luck: after the seat's choice, and the reference's."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.results.adapters.decisions import Move
from arena.results.adapters.registry import adapter_for
from arena.results.adapters.reviewer import Reviewer
from arena.results.review.replay import FrozenStop, choices, scripted
from arena.tournaments.referee.referee import Referee
from arena.tournaments.schedule.positions import with_seats


class Screening(NamedTuple):
    """The reference's choice at a stop, and how the seat then stands when all seats are next woken."""

    instead: list[Move]
    standing: float | None


def screen(moment: FrozenStop) -> Screening:
    """Play the reference from a stop to the next at which all are woken, under the match's own luck."""
    reviewer = _reviewer_of(moment)
    referee, instead = _after(moment, None, by_reference=True)
    if reviewer.appraise(referee.match.world, moment.seat) is None:
        return Screening(instead, None)
    _play_until(referee, lambda seats, season: seats == referee.game.seats)
    return Screening(instead, reviewer.appraise(referee.match.world, moment.seat))


def losses(moment: FrozenStop, seeds: Sequence[int]) -> list[float]:
    """Return, for each seed, the points by which the reference's choice ends ahead."""
    reviewer = _reviewer_of(moment)

    def score(seed: int, *, by_reference: bool) -> float:
        referee, _ = _after(moment, seed, by_reference=by_reference)
        play_to_horizon(referee, moment.season, reviewer.horizon)
        return reviewer.score(referee.match, moment.seat)

    return [score(seed, by_reference=True) - score(seed, by_reference=False) for seed in seeds]


def play_to_horizon(referee: Referee, first: int, horizon: int | None) -> None:
    """Play on for `horizon` seasons, counting the season `first`. None is to the end of the match."""
    _play_until(referee, lambda seats, season: horizon is not None and season >= first + horizon)


def _after(moment: FrozenStop, seed: int | None, *, by_reference: bool) -> tuple[Referee, list[Move]]:
    """Play one stop, under new luck if there is a `seed`, and return the referee and the seat's moves.

    Every other seat does at this stop what it really did.
    """
    referee, seat, reviewer = moment.referee(), moment.seat, _reviewer_of(moment)
    line_up = scripted(referee, seat, reviewer.reference)
    referee.cancel_handovers()
    if by_reference:
        referee.hand_over(with_seats(referee.occupants, {seat: line_up[seat]}))
    referee.open_stop()
    if seed is not None:
        referee.reseed(seed)
    turn = next(turn for turn in referee.close_stop().turns if turn.seat == seat)
    referee.hand_over(line_up)
    return referee, choices(referee, turn, reviewer)


def _play_until(referee: Referee, is_far_enough: Callable[[int, int], bool]) -> None:
    """Play on until a stop `is_far_enough`, by how many seats it wakes and by its season."""
    while (stop := referee.match.stop) and not is_far_enough(len(stop.seats), stop.season):
        referee.open_stop()
        referee.close_stop()


def _reviewer_of(moment: FrozenStop) -> type[Reviewer]:
    reviewer = adapter_for(moment.game).reviewer
    assert reviewer is not None
    return reviewer
