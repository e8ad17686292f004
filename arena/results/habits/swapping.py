"""Plays a season again with the reference making one kind of decision, and finds what that gains."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from statistics import fmean

from arena.engine import Match, Refused
from arena.engine.registry import find_game
from arena.results.adapters.decisions import Decisions, Move
from arena.results.adapters.registry import adapter_for
from arena.results.adapters.reviewer import Reviewer
from arena.results.habits.seasons import Key, Keys, Season, Step
from arena.results.habits.understudy import Understudy, swapped
from arena.results.review.play_outs import play_to_horizon
from arena.results.review.replay import scripted
from arena.tournaments.referee.pickling import unpickled
from arena.tournaments.referee.referee import Referee
from arena.tournaments.schedule.positions import with_seats

# It stands for all kinds together.
EVERYTHING = "*"


def gains(season: Season, kinds: Sequence[str]) -> dict[str, float]:
    """Return, for each kind, how far ahead the seat ends if the reference makes those decisions."""
    if not kinds:
        return {}
    reviewer = adapter_for(season.game).reviewer
    assert reviewer is not None
    # By the state in which the season ends, since many a different call changes nothing.
    scores: dict[tuple[str, int | None], float] = {}

    @cache
    def score(kind: str | None, horizon: int | None) -> float:
        referee = _play_season(season, kind, reviewer)
        if (key := (referee.match.state_hash(), horizon)) not in scores:
            scores[key] = _play_on(referee, season, reviewer, horizon)
        return scores[key]

    horizons = {kind: reviewer.slow_kinds.get(kind, reviewer.horizon) for kind in kinds}
    horizons[EVERYTHING] = max(reviewer.slow_kinds.values(), default=reviewer.horizon)
    return {kind: score(kind, horizon) - score(None, horizon) for kind, horizon in horizons.items()}


class _Record:
    """One seat's stored calls, handed out as the season reaches their stops."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.left = list(steps)

    def take(self, key: Key, now: Decisions, match: Match) -> tuple[list[Move], Decisions | None]:
        """Return the calls that apply at a stop, with those of any stop that has not come up this time."""
        keys = [step.key for step in self.left]
        if key not in keys:
            return [], None
        due, self.left = self.left[: keys.index(key) + 1], self.left[keys.index(key) + 1 :]
        carried = (
            now.carried(move, step.decisions)
            for step in due
            for move in step.moves
            if step is due[-1] or not match.tools[move[0]].ends_stop
        )
        return list(filter(None, carried)), due[-1].decisions


def _play_season(season: Season, kind: str | None, reviewer: type[Reviewer]) -> Referee:
    """Play the season from the record, and then hand the seat to the reference."""
    assert reviewer.decisions is not None
    game, seat = find_game(season.game, season.revision), season.seat
    referee = Referee.thaw(zlib.decompress(season.referee), game)
    understudy: Understudy = unpickled(zlib.decompress(season.understudy), game)
    referee.cancel_handovers()
    referee.hand_over(with_seats(referee.occupants, {seat: referee.occupants[seat]._replace(kind="hosted")}))
    records, keys = {at: _Record(steps) for at, steps in season.steps.items()}, Keys()
    match = referee.match
    while match.stop and match.stop.season == season.number:
        if season.is_last and not records[seat].left:
            break
        key, is_woken = keys.next(match.stop), seat in match.stop.seats and not match.world.is_out(seat)
        before = {at: reviewer.decisions(match.world, at) for at in match.stop.seats if at in records}
        theirs = understudy.rehearse(referee) if is_woken else []
        open_seats = [turn.seat for turn in referee.open_stop(again=seat)]
        for at, now in before.items():
            moves, then = records[at].take(key, now, match)
            if at == seat:
                moves = theirs if kind == EVERYTHING else _merged(moves, theirs, kind, now, then, match)
            for move in moves if at in open_seats else ():
                with suppress(Refused):
                    match.call(at, *move)
        referee.close_stop()
    referee.hand_over(scripted(referee, seat, reviewer.reference))
    referee.scripted.adopt(seat, understudy.scripted)
    return referee


def _merged(
    own: list[Move],
    theirs: list[Move],
    kind: str | None,
    now: Decisions,
    then: Decisions | None,
    match: Match,
) -> list[Move]:
    """Return the entrant's calls, with the reference's for one kind and for any question that is new."""
    # Nobody knows how the entrant would have answered these, so they cost it nothing.
    answers = [move for move in theirs if now.answers_anew(move, then) and now.kind_of(move) != kind]
    return swapped([*answers, *own], theirs, kind, now, match)


def _play_on(referee: Referee, season: Season, reviewer: type[Reviewer], horizon: int | None) -> float:
    """Return the seat's mean score at the horizon: under the match's own luck and any further draws."""
    frozen = referee.freeze() if reviewer.draws > 1 else b""
    scores = []
    for draw in range(reviewer.draws if referee.match.stop else 1):
        if draw:
            referee = Referee.thaw(frozen, referee.game)
            referee.reseed(draw)
        play_to_horizon(referee, season.number, horizon)
        scores.append(reviewer.score(referee.match, season.seat))
    return fmean(scores)
