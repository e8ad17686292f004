"""A seat's stops as they are stored, with each call tied to the reply that asked for it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from arena.agents.models.messages import Reply, ToolCall
from arena.agents.models.stored_calls import ModelCall, read_reply
from arena.results.turns import steps_in_order
from arena.tournaments.store.rows import CallRow, TurnRow
from arena.tournaments.store.stored_match import StoredMatch
from arena.tournaments.store.transcripts import StoredExchange


@dataclass(frozen=True)
class Request:
    row: ModelCall
    exchange: StoredExchange
    reply: Reply
    # Those of the reply's calls that reached the world, by their ids.
    answers: dict[str, CallRow] = field(default_factory=dict)


class Call(NamedTuple):
    id: str
    row: CallRow


class Stop(NamedTuple):
    number: int
    # None for a stop that is still open.
    turn: TurnRow | None
    steps: list[Request | Call]

    @property
    def requests(self) -> list[Request]:
        return [step for step in self.steps if isinstance(step, Request)]

    @property
    def is_lost(self) -> bool:
        return self.turn is not None and self.turn.ending not in ("done", "withdrawn")


def read_stops(match: StoredMatch, seat: int) -> list[Stop]:
    """Return the stops that a hosted seat's entrant played, and not those of the house or a fork's past."""
    first = match.timeline.origin.stop if match.timeline and match.timeline.origin else 0
    turns = {turn.stop: turn for turn in match.turns(seat=seat)}
    stops = (
        _read_stop(match, number, seat, turns.get(number))
        for number, whose in match.places()
        if whose == seat and number >= first
    )
    return [stop for stop in stops if stop.turn or stop.steps]


def _read_stop(match: StoredMatch, number: int, seat: int, turn: TurnRow | None) -> Stop:
    steps: list[Request | Call] = []
    waiting: list[tuple[ToolCall, Request]] = []
    for row in steps_in_order(match, number, seat):
        if isinstance(row, ModelCall):
            request = Request(
                row, StoredExchange.of(number, row.request, row.reply), read_reply(row.reply)[0]
            )
            steps.append(request)
            waiting = [(call, request) for call in request.reply.tool_calls if _is_readable(call)] or waiting
        elif turn and turn.ending != "withdrawn":
            call_id = f"stop-{number}-call-{row.step}"
            if asked := next((each for each in waiting if each[0].name == row.tool), None):
                waiting.remove(asked)
                call_id = asked[0].id
                asked[1].answers[call_id] = row
            steps.append(Call(call_id, row))
    return Stop(number, turn, steps)


def _is_readable(call: ToolCall) -> bool:
    try:
        call.read_arguments()
    except ValueError:
        return False
    return True
