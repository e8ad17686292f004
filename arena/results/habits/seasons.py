"""Replays a stored match, and cuts one seat's part in it into seasons that can be played again."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.engine import BadInput, Match, Stop
from arena.engine.registry import find_game
from arena.results.adapters.decisions import Decisions, Move
from arena.results.adapters.reviewer import Reviewer
from arena.results.habits.understudy import Understudy, swapped
from arena.tournaments.referee.pickling import pickled
from arena.tournaments.referee.referee import Referee
from arena.tournaments.referee.scoresheet import SeatTurn
from arena.tournaments.schedule.positions import playable
from arena.tournaments.store.reader import Run
from arena.tournaments.store.stored_match import StoredMatch

# What tells a stop of a season from the others, in any way that the season goes.
Key = tuple[str, int, int]
# Arguments that decide nothing.
WORDS = ("message", "rationale")


class Step(NamedTuple):
    """What a seat did at one stop."""

    key: Key
    decisions: Decisions
    moves: list[Move]


class Difference(NamedTuple):
    """A stop at which the seat and the reference decided one kind of thing differently."""

    stop: int
    label: str
    briefing: str
    memory: str
    # The calls of that kind that only one of them made.
    only_own: list[Move]
    only_theirs: list[Move]
    # All the seat's calls, as they were and with the reference's of that kind.
    calls: list[Move]
    better_calls: list[Move]


class Season(NamedTuple):
    """All that it takes to play a season again."""

    game: str
    revision: int
    seat: int
    number: int
    referee: bytes
    understudy: bytes
    # By seat, for the reviewed one and for each other that no anchor can play again.
    steps: dict[int, list[Step]]
    # Whether the entrant's part in the match ended with its last step.
    is_last: bool = False


class Reviewed(NamedTuple):
    season: Season
    # By kind.
    differences: dict[str, list[Difference]]


class Keys:
    """Gives each stop of a season its key."""

    def __init__(self) -> None:
        self._seen: Counter[tuple[str, int]] = Counter()

    def next(self, stop: Stop) -> Key:
        self._seen[stop.label, stop.round] += 1
        return stop.label, stop.round, self._seen[stop.label, stop.round]


def seasons(run: Run, match: StoredMatch, reviewer: Reviewer) -> list[Reviewed]:
    """Return each season in which the seat's own entrant played, with how it differed from the reference."""
    assert reviewer.decisions is not None
    game, seat, history = find_game(match.game, match.revision), reviewer.seat, match.history()
    referee = Referee(game, playable(run, match, game), history)
    understudy = Understudy(game, seat, reviewer.reference)
    found, keys = list[Reviewed](), Keys()
    while stop := referee.match.stop:
        number, world = referee.match.stop_number, referee.match.world
        referee.make_handovers()
        reviewer.watch(world)
        is_held = referee.occupants[seat].entrant == referee.plan.seats[seat].entrant
        if is_held and (not found or found[-1].season.number != stop.season):
            frozen = zlib.compress(referee.freeze(), 1), zlib.compress(pickled(understudy, game), 1)
            found.append(
                Reviewed(Season(match.game, match.revision, seat, stop.season, *frozen, {seat: []}), {})
            )
            keys = Keys()
        followed = [at for at in stop.seats if at == seat or referee.occupants[at].kind == "hosted"]
        before = {at: reviewer.decisions(world, at) for at in followed}
        theirs = understudy.rehearse(referee) if seat in stop.seats and not world.is_out(seat) else []
        is_missing, record, key = bool(referee.open_stop()), referee.close_stop(), keys.next(stop)
        if is_missing or record.checkpoint != history.checkpoints.get(number):
            raise BadInput(
                f"By stop {number}, {match.name} doesn't replay as stored. `arena verify` says more."
            )
        for turn in (turn for turn in record.turns if is_held and turn.seat in before and turn.counted):
            step = Step(key, before[turn.seat], list(_changes(turn, referee.match)))
            found[-1].season.steps.setdefault(turn.seat, []).append(step)
            if turn.seat == seat:
                memory = logged.memory if (logged := history.turns.get((number, seat))) else ""
                for kind, *moves in _differences(step, theirs, referee.match):
                    difference = Difference(number, stop.label, str(turn.briefing), memory, *moves)
                    found[-1].differences.setdefault(kind, []).append(difference)
    reviewer.watch(referee.match.world)
    if played := [each for each in found if each.season.steps[seat]]:
        played[-1] = played[-1]._replace(season=played[-1].season._replace(is_last=True))
    return played


def _changes(turn: SeatTurn, match: Match) -> Iterator[Move]:
    for row in turn.log:
        if row.ok and row.tool in match.tools and not match.tools[row.tool].read_only:
            yield row.tool, json.loads(row.arguments)


def _differences(
    step: Step, theirs: list[Move], match: Match
) -> Iterator[tuple[str, list[Move], list[Move], list[Move], list[Move]]]:
    for kind in step.decisions.kinds:
        instead = swapped(step.moves, theirs, kind, step.decisions, match)
        own, other = _bare(step.moves), _bare(instead)
        only_own, only_theirs = (
            [move for move in one if move not in two] for one, two in ((own, other), (other, own))
        )
        if only_own or only_theirs:
            yield kind, only_own, only_theirs, step.moves, instead


def _bare(moves: Sequence[Move]) -> list[Move]:
    """Return calls as they are stored, less whatever decides nothing."""
    return [
        (tool, {name: value for name, value in given.items() if value is not None and name not in WORDS})
        for tool, given in json.loads(json.dumps(moves))
    ]
