"""The reference anchor, following a seat that it doesn't hold, and saying what it would do there."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from arena.engine import Game, Match, Refused, View
from arena.results.adapters.decisions import Decisions, Move
from arena.tournaments.referee.pickling import pickled, unpickled
from arena.tournaments.referee.referee import Referee
from arena.tournaments.referee.scoresheet import SeatTurn
from arena.tournaments.referee.scripted_seats import ScriptedSeats


class Understudy:
    def __init__(self, game: Game, seat: int, anchor: str) -> None:
        self.scripted = ScriptedSeats(game, {})
        self._seat, self._anchor = seat, anchor

    def rehearse(self, referee: Referee) -> list[Move]:
        """Play the open stop on a copy of the world, and return the calls that would change something."""
        seat, moves = self._seat, list[Move]()
        match: Match = unpickled(pickled(referee.match, referee.game), referee.game)

        def call(tool: str, arguments: Any) -> View:
            reply = match.call(seat, tool, arguments)
            if not match.tools[tool].read_only:
                moves.append((tool, arguments))
            return reply

        turn = SeatTurn(seat, False, True, match.world.briefing(seat), "", None)
        # It may count on an earlier decision of its own that the seat never made.
        with suppress(Refused):
            self.scripted.play(turn, self._anchor, referee.seatings[seat], match, call)
        return moves


def swapped(
    own: Sequence[Move], theirs: Sequence[Move], kind: str | None, now: Decisions, match: Match
) -> list[Move]:
    """Return a seat's calls, with those of one kind replaced by the reference's."""
    is_swapped = [kind is not None and now.kind_of(move) == kind for move in own]
    at = [*is_swapped, True].index(True)
    kept = [move for move, is_it in zip(own, is_swapped, strict=True) if not is_it]
    moves = [*kept[:at], *(move for move in theirs if kind and now.kind_of(move) == kind), *kept[at:]]

    def ends(move: Move) -> bool:
        return match.tools[move[0]].ends_stop

    def rank(move: Move) -> int:
        return [*now.kinds, None].index(now.kind_of(move))

    endings, own_ending, their_ending = (
        [move for move in each if ends(move)] for each in (moves, own, theirs)
    )
    if own_ending and not endings:
        # The reference may have had something more pressing to do, and so no view on this kind.
        endings = max(own_ending, their_ending, key=lambda each: rank(each[0]) if each else len(now.kinds))
    return [*(move for move in moves if not ends(move)), *sorted(endings, key=rank)[:1]]
