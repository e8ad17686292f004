"""All that the browser is told. It is the seat's own briefing and replies, so a reload costs no call."""

from typing import Any

from arena.adapters.registry import adapter_for
from arena.engine import Refused, View
from arena.engine.games.kit import Briefing
from arena.tournaments.runtime.guest_seat import GuestSeat


def page_state(guest: GuestSeat) -> dict[str, Any]:
    adapter = adapter_for(guest.game.name)
    declared = {tool.name: tool for tool in guest.game.tools}
    state: dict[str, Any] = {
        "game": guest.game.name,
        "script": adapter.seat_script and adapter.seat_script.name,
        "rules": guest.rules,
        "budgets": dict(guest.game.budgets),
        "tools": {
            spec.name: {
                **spec.to_json()["function"],
                "ends_stop": spec.ends_stop,
                "budget": declared[spec.name].budget if spec.name in declared else None,
            }
            for spec in guest.tools
        },
        "made": [
            {"tool": tool, "arguments": arguments, **answer_state(answer)}
            for tool, arguments, answer in guest.made
        ],
    }
    if opening := guest.opening:
        view = opening.briefing
        state |= {"stop": opening.stop, "notes": opening.memory}
        if isinstance(view, Briefing):
            state["lines"] = [{"kind": entry.kind, "text": str(entry)} for entry in view.history]
            state["offers"] = [{**offer.to_json(), "text": str(offer)} for offer in view.offers]
        state["briefing"] = view.to_json()
    elif match := guest.finished_match:
        result = match.seats[guest.seat]
        state["result"] = {"score": result.score, "status": result.status, **result.details}
        seen = (line for line in adapter.transcript(match) if guest.seat in line.seen_by)
        state["lines"] = [{"kind": line.kind, "text": line.text} for line in seen]
    return state


def answer_state(answer: View | Refused) -> dict[str, Any]:
    if isinstance(answer, Refused):
        return {"ok": False, "text": answer.hint}
    return {"ok": True, "text": str(answer), "view": answer.to_json()}
