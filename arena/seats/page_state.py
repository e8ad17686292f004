"""All that the browser is told. It is the seat's own briefing and replies, so a reload costs no call."""

import json
from typing import Any

from arena.engine import Refused, View
from arena.engine.games.kit import Briefing
from arena.tournaments.runtime.guest_seat import Sitting
from arena.worlds.small_games.transcript import read_transcript


def page_state(sitting: Sitting) -> dict[str, Any]:
    declared = {tool.name: tool for tool in sitting.game.tools}
    state: dict[str, Any] = {
        "game": sitting.game.name,
        "rules": sitting.rules,
        "budgets": dict(sitting.game.budgets),
        "tools": {
            spec.name: {
                **spec.to_json()["function"],
                "ends_stop": spec.ends_stop,
                "budget": declared[spec.name].budget if spec.name in declared else None,
            }
            for spec in sitting.tools
        },
        "made": [
            {"tool": tool, "arguments": arguments, **answer_state(answer)}
            for tool, arguments, answer in sitting.made
        ],
    }
    if opening := sitting.opening:
        view = opening.briefing
        state |= {"stop": opening.stop, "notes": opening.memory}
        if isinstance(view, Briefing):
            state["lines"] = [{"kind": entry.kind, "text": str(entry)} for entry in view.history]
            state["offers"] = [{**offer.to_json(), "text": str(offer)} for offer in view.offers]
        state["briefing"] = view.to_json()
    elif result := sitting.result:
        state["result"] = {
            "score": result["score"],
            "status": result["status"],
            **json.loads(result["details"]),
        }
        seen = (line for line in read_transcript(sitting.db, result["match"]) if sitting.seat in line.seen_by)
        state["lines"] = [{"kind": line.kind, "text": line.text} for line in seen]
    return state


def answer_state(answer: View | Refused) -> dict[str, Any]:
    if isinstance(answer, Refused):
        return {"ok": False, "text": answer.hint}
    return {"ok": True, "text": str(answer), "view": answer.to_json()}
