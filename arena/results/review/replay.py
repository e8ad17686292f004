"""Plays a stored match again, and freezes it at each stop at which a seat had something to decide."""

import json
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from arena.engine import BadInput
from arena.engine.registry import find_game
from arena.results.adapters.decisions import Move
from arena.results.adapters.reviewer import Reviewer
from arena.tournaments.plan import Seats
from arena.tournaments.referee.referee import Referee
from arena.tournaments.referee.scoresheet import SeatTurn
from arena.tournaments.schedule.positions import as_house, playable
from arena.tournaments.store.reader import Run
from arena.tournaments.store.stored_match import StoredMatch


class FrozenStop(NamedTuple):
    """A stop, as it opened."""

    game: str
    revision: int
    seat: int
    stop: int
    season: int
    label: str
    frozen: bytes
    # The seat's calls that were a choice, as JSON.
    calls: str
    # If all seats are woken here, how the seat stands by the reviewer's appraisal.
    standing: float | None

    @property
    def done(self) -> list[Move]:
        return [(tool, arguments) for tool, arguments in json.loads(self.calls)]

    def referee(self) -> Referee:
        return Referee.thaw(zlib.decompress(self.frozen), find_game(self.game, self.revision))


def scripted(referee: Referee, seat: int, reference: str) -> Seats:
    """Return the line-up of a play-out: the reference holds this seat, and those of models and classes."""
    stand_in = as_house(referee.game, reference)
    return tuple(
        stand_in if at == seat or each.kind == "hosted" else each for at, each in enumerate(referee.occupants)
    )


def choices(referee: Referee, turn: SeatTurn, reviewer: Reviewer | type[Reviewer]) -> list[Move]:
    """Return the calls of a turn that changed something, and that the reviewer judges."""
    tools = referee.match.tools
    changes = (row for row in turn.log if row.ok and row.tool in tools and not tools[row.tool].read_only)
    return [(row.tool, json.loads(row.arguments)) for row in changes if row.tool not in reviewer.waits]


def moments(run: Run, match: StoredMatch, reviewer: Reviewer) -> Iterator[FrozenStop]:
    """Replay a match before the reviewer, and yield each stop that the seat's own entrant played."""
    game, seat, history = find_game(match.game, match.revision), reviewer.seat, match.history()
    referee = Referee(game, playable(run, match, game), history)
    while stop := referee.match.stop:
        number = referee.match.stop_number
        referee.make_handovers()
        referee.scripted.expect(referee.occupants, scripted(referee, seat, reviewer.reference))
        reviewer.watch(referee.match.world)
        frozen = referee.freeze() if seat in stop.seats else b""
        standing = reviewer.appraise(referee.match.world, seat) if len(stop.seats) == game.seats else None
        is_missing = bool(referee.open_stop())
        record = referee.close_stop()
        if is_missing or record.checkpoint != history.checkpoints.get(number):
            raise BadInput(
                f"By stop {number}, {match.name} doesn't replay as stored. `arena verify` says more."
            )
        for turn in record.turns:
            if turn.seat == seat and turn.counted and turn.rated:
                where = match.game, match.revision, seat, number, stop.season, stop.label
                calls = json.dumps(choices(referee, turn, reviewer))
                yield FrozenStop(*where, zlib.compress(frozen, 1), calls, standing)
    reviewer.watch(referee.match.world)
