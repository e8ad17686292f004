"""The examples of entrants' habits, as pairs for preference training."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from arena.agents.llm import prompt
from arena.engine import ToolSpec
from arena.engine.registry import find_game
from arena.results.adapters.decisions import Move
from arena.tournaments.referee.referee import seat_tools
from arena.tournaments.store.exports import Columns, Row
from arena.tournaments.store.reader import Run
from arena.tournaments.store.reviews import HabitExample

_WAIT = "advance"
PREFERENCE_COLUMNS: Columns = {
    "match": "text",
    "seat": "int",
    "entrant": "text",
    "stop": "int",
    "habit": "text",
    "clear": "bool",
    "points_lost": "float",
    "prompt": "json",
    "chosen": "json",
    "rejected": "json",
    "tools": "json",
}


def preferences(run: Run) -> Iterator[Row]:
    entrants = run.entrants()
    for name, review in run.habits().items():
        for habit in (habit for habit in review.habits if habit.points_lost > 0):
            for each in habit.examples:
                opening, tools = _opening(run, each, entrants[name])
                replies = (_reply(calls, tools) for calls in (each.better_calls, each.calls))
                texts = map(json.dumps, (opening, *replies, [tool.to_json() for tool in tools]))
                where = each.match, each.seat, name, each.stop
                yield *where, habit.habit, habit.clear, each.points_lost, *texts


def _opening(
    run: Run, example: HabitExample, entrant: Mapping[str, Any]
) -> tuple[list[Any], Sequence[ToolSpec]]:
    """Return the messages and the tools with which the built-in agent would open the stop."""
    match = run.find_match(example.match)
    game = find_game(match.game, match.revision)
    tools = seat_tools(
        game, game.options.model_validate(match.options), match.seats[example.seat].memory_mode
    )
    system = prompt.system_prompt(match.rules.rulebook, tools, "", entrant.get("instructions") or "")
    messages = [
        {"role": "system", "content": prompt.headed_by(entrant.get("playbook") or "", system)},
        {"role": "user", "content": prompt.opening(example.briefing, example.memory)},
    ]
    return messages, tools


def _reply(moves: Sequence[Move], tools: Sequence[ToolSpec]) -> list[dict[str, Any]]:
    """Return calls as a model's reply. It always ends the stop, or one side of a pair could win by that."""
    endings = [tool.name for tool in tools if tool.ends_stop]
    if _WAIT in endings and not any(tool in endings for tool, _ in moves):
        moves = [*moves, (_WAIT, {})]
    calls = [
        {"id": f"call_{at}", "type": "function", "function": {"name": tool, "arguments": json.dumps(given)}}
        for at, (tool, given) in enumerate(moves)
    ]
    return [{"role": "assistant", "content": "", "tool_calls": calls}]
