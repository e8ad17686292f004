"""All that the browser is told while a match is on. It holds nothing that a model in the seat can't know.

A model works out what its own moves have changed. For a person, the briefing and each query that has been
paid for are kept up to date.
"""

from contextlib import suppress
from typing import Any

from arena.agents.host.protocol import MOST_CALLS_A_STOP
from arena.engine import Refused, View
from arena.engine.views import Facts, Table
from arena.results.adapters.registry import adapter_for
from arena.tournaments.config.kinds import NO_LIMIT_SECONDS
from arena.tournaments.runtime.guest_seat import GuestSeat, Made


def game_state(guest: GuestSeat) -> dict[str, Any]:
    """Return the part of the page's state that never changes."""
    script = adapter_for(guest.game.name).seat_script
    budgets = {tool.name: tool.budget for tool in guest.game.tools}
    tools = {
        spec.name: {
            **spec.to_json()["function"],
            "ends_stop": spec.ends_stop,
            "budget": budgets.get(spec.name),
        }
        for spec in guest.tools
    }
    return {
        "game": guest.game.name,
        "match": guest.key,
        "script": script and script.name,
        "rules": guest.rules,
        "tools": tools,
    }


def notice_of_time(guest: GuestSeat) -> str:
    """Say how long a person has for a stop, if there is a limit, and whether the last one passed it."""
    if not guest.stop_timeout or guest.stop_timeout >= NO_LIMIT_SECONDS:
        return ""
    lost = "Your last stop ran out of time, so it ended without you. " if guest.ran_out_of_time else ""
    return f"{lost}You have {guest.stop_timeout:g} seconds for each stop."


def stop_state(guest: GuestSeat, drafts: dict[str, Any]) -> dict[str, Any]:
    assert guest.opening is not None
    match, desk = guest.referee.match, adapter_for(guest.game.name).desk
    left = dict(guest.game.budgets)
    for call in guest.made:
        if isinstance(call.answer, View) and (tool := match.tools.get(call.tool)) and tool.budget:
            left[tool.budget] -= 1
    return {
        "stop": guest.opening.stop,
        "left": left,
        "spare_calls": MOST_CALLS_A_STOP - len(guest.made),
        "notes": guest.referee.notes(guest.seat),
        "briefing": _in_words(guest, match.world.briefing(guest.seat)),
        "drafts": drafts,
        "facts": {
            **desk.facts(match.world, guest.seat),
            **desk.past(guest.stored_match, guest.seat),
            **desk.previews(match.world, guest.seat, drafts),
        },
        "made": [
            {"tool": call.tool, "arguments": call.arguments, **answer_state(guest, _current(guest, call))}
            for call in guest.made
        ],
    }


def answer_state(guest: GuestSeat, answer: View | Refused) -> dict[str, Any]:
    if isinstance(answer, Refused):
        return {"ok": False, "text": _in_words(guest, answer.hint) if guest.opening else answer.hint}
    ok, text = adapter_for(guest.game.name).desk.outcome(answer, guest.referee.match.world)
    return {"ok": ok, "text": _in_words(guest, text), "view": _in_words(guest, answer)}


def _current(guest: GuestSeat, call: Made) -> View | Refused:
    match = guest.referee.match
    if isinstance(call.answer, View) and (tool := match.tools.get(call.tool)) and tool.read_only:
        # It may no longer be allowed, as with a report on a player who has been released.
        with suppress(Refused):
            return tool.handler(match.world, guest.seat, **tool.validate(call.arguments))
    return call.answer


def _in_words(guest: GuestSeat, data: Any) -> Any:
    """Return a view or a text as JSON data, with each sentence in it reworded for a person."""
    desk, world = adapter_for(guest.game.name).desk, guest.referee.match.world

    def reword(value: Any) -> Any:
        if isinstance(value, View | Facts | dict):
            return desk.row_for_a_person({key: reword(value[key]) for key in value}, world)
        if isinstance(value, Table):
            return [reword(dict(zip(value.columns, row, strict=True))) for row in value]
        if isinstance(value, tuple | list):
            return list(map(reword, value))
        return desk.for_a_person(value, world) if isinstance(value, str) and " " in value else value

    return reword(data)
