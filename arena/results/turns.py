"""One seat's part in one stop, read from the store in the order that it happened."""

import json
from collections.abc import Iterator
from typing import Literal, NamedTuple

from arena.agents.models.rejections import REMARKS
from arena.agents.models.stored_calls import ENFORCED_BY, ModelCall
from arena.agents.rounds import Conversation
from arena.tournaments.store.rows import CallRow, TurnRow
from arena.tournaments.store.stored_match import StoredMatch

Kind = Literal[
    "briefing", "notes", "thought", "said", "call", "reply", "refusal", "slips", "remark", "output", "lost"
]
# What the site calls each kind of part.
TITLES: dict[Kind, str] = {
    "briefing": "Briefing",
    "notes": "Remembered",
    "thought": "Reasoning",
    "said": "Said",
    "call": "Call",
    "reply": "Reply",
    "refusal": "Refused",
    "slips": "Slips",
    "remark": "Remark",
    "output": "Printed",
    "lost": "Lost the stop",
}


class TurnText(NamedTuple):
    stop: int
    seat: int
    # Empty for a scripted seat, of which only the calls are kept.
    label: str
    parts: list[tuple[Kind, str]]


def read_turn(match: StoredMatch, stop: int, seat: int, *, tracebacks: bool = True) -> TurnText:
    """Return what a seat saw, thought and did at a stop.

    Without `tracebacks`, it leaves out a program's output and why a stop was lost, which may show their
    owner's code or folders.
    """
    turn = next(iter(match.turns(seat=seat, stop=stop)), None)
    parts = [
        part
        for step in steps_in_order(match, stop, seat)
        for part in (_from_call(step) if isinstance(step, CallRow) else _from_model(step))
    ]
    if tracebacks:
        parts += [("output", row.text) for row in match.outputs(seat=seat, stop=stop)]
    if turn:
        conversation = match.conversations(seat=seat, stop=stop).get((stop, seat), Conversation())
        parts = [*_from_opening(turn, conversation), *parts, *from_ending(turn, tracebacks)]
    elif parts and stop > match.stops and match.seats[seat].kind == "hosted":
        parts.append(("remark", "This stop is not over. Its briefing and its calls are stored when it ends."))
    kept = [(kind, text.rstrip()) for kind, text in parts if text.strip()]
    return TurnText(stop, seat, turn.label if turn else "", kept)


def steps_in_order(match: StoredMatch, stop: int, seat: int) -> list[ModelCall | CallRow]:
    """Return a seat's requests to its model and its calls to tools at a stop, as they followed each other."""
    steps: list[tuple[int, ModelCall | CallRow]] = [
        *((place.step, call) for place, call in match.model_calls(seat=seat, stop=stop)),
        *((row.step, row) for row in match.calls(seat=seat, stop=stop)),
    ]
    # The sort is stable, so a reply comes before the calls that it led to.
    return [step for _, step in sorted(steps, key=lambda step: step[0])]


def _from_opening(turn: TurnRow, conversation: Conversation) -> Iterator[tuple[Kind, str]]:
    if conversation.news:
        yield "remark", "The conversation goes on from the seat's last stop."
        yield "briefing", conversation.news
    if conversation.news and conversation.is_fresh:
        yield "remark", "Later in this stop it was begun afresh, with the whole briefing."
    if conversation.is_fresh:
        yield "briefing", turn.briefing
        yield "notes", turn.memory


def _from_model(row: ModelCall) -> Iterator[tuple[Kind, str]]:
    reply = json.loads(row.reply)
    yield "remark", REMARKS.get(reply["finish_reason"], "")
    if ENFORCED_BY in json.loads(row.sent):
        yield "remark", "Asked again, with the server enforcing a call."
    yield "thought", reply["reasoning"]
    yield "said", reply["text"]


def _from_call(row: CallRow) -> Iterator[tuple[Kind, str]]:
    yield "call", f"{row.tool} {row.arguments}"
    yield "reply" if row.ok else "refusal", row.reply or ""


def from_ending(turn: TurnRow, tracebacks: bool) -> Iterator[tuple[Kind, str]]:
    """Yield a stop's slips, and how it ended unless that was as usual."""
    yield "slips", ", ".join(f"{kind} ×{count}" for kind, count in json.loads(turn.mistakes).items())
    if turn.ending == "withdrawn":
        yield "remark", "The entrant was withdrawn. From this stop on, the house plays its seat."
    elif turn.ending != "done":
        yield "lost", f"{turn.ending}\n{turn.detail}" if tracebacks else turn.ending
