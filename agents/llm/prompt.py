"""The words that every model is given. They are the same for all, so that ratings compare models."""

from collections.abc import Sequence

from arena.agents.models.messages import ToolCall
from arena.engine import ToolSpec
from arena.engine.views import View

# The version of the built-in model player, which is part of an entrant's identity. New words make a new one.
PLAYER_VERSION = 1

# What a model is told after each slip, by the name under which the slip is counted.
NUDGES = {
    "prose": "Nothing happened: only tool calls count. Call a tool.",
    "empty": "Your reply was empty. Call a tool.",
    "cut_off": "Your reply was cut off at the length limit. Be briefer, and call a tool.",
    "filtered": "Your provider withheld your reply. Call a tool.",
    "malformed_call": "Your tool call could not be read. Call the tool again, with valid JSON arguments.",
}
CUT_OFF_CALL = "Not run: your reply was cut off at the length limit. Be briefer, and call again."
CALL_AFTER_END = "Not run: the stop had ended."
DROPPED_RESULT = "(Dropped to fit your context window.)"
DROPPED_STEPS = (
    "(Your earliest calls of this stop were dropped to fit your context window. They still stand.)"
)


def system_prompt(rules: str, tools: Sequence[ToolSpec], protocol_guide: str, instructions: str) -> str:
    """Return the system prompt. Nothing in it changes during a match, so that providers can cache it."""
    conduct = (
        "You play this game through tools. Each decision stop opens with a briefing. Only tool calls have "
        "any effect, and nobody reads or answers your other text. You may make several calls in one reply; "
        f"they run in order. {how_to_end(tools)}"
    )
    return paragraphs(rules, conduct, protocol_guide, instructions)


def headed_by(playbook: str, system: str) -> str:
    """Return the system prompt with the entrant's playbook, if it has one, before it."""
    return paragraphs(playbook and f"Your playbook:\n\n{playbook}\n\n(End of the playbook.)", system)


def opening(briefing: str, memory: str) -> str:
    """Return a stop's first message: the briefing, and then the seat's notes."""
    return paragraphs(briefing or "Your move.", memory and f"Your notes:\n{memory}")


def news(briefing: object, changed_memory: str) -> str:
    """Return what opens a later round in the same conversation: what is new, and the notes if they are."""
    return opening(briefing.abridged() if isinstance(briefing, View) else str(briefing), changed_memory)


def around_history(briefing: object) -> tuple[str, str]:
    return briefing.around_history() if isinstance(briefing, View) else ("", "")


def clipped(briefing: object, room: int) -> str:
    """Return a briefing's text in about `room` characters, or in more if it must not be cut so far.

    Unless the briefing says what may go, its middle does: it opens with who is playing, and ends with what
    is to be decided.
    """
    text = str(briefing)
    if len(text) <= room:
        return text
    opening, rest = around_history(briefing)
    if not opening:
        return f"{text[: room // 4]}\n{DROPPED_RESULT}\n{text[-(room * 3 // 4) :]}"
    # Whole lines go, up to the first that lets the rest fit.
    start = max(len(text) - room + len(opening + DROPPED_RESULT) + 1, len(opening) + 1)
    cut = text.find("\n", start, len(text) - len(rest))
    latest = rest if cut < 0 else text[cut:]
    return text if opening + latest == text else f"{opening}\n{DROPPED_RESULT}{latest}"


def recap(answers: Sequence[tuple[ToolCall, str]]) -> str:
    """Retell a stop's calls so far, for a conversation that begins afresh. Prose gives no form to copy."""
    told = [
        f"You called {call.name} with {call.to_message_part()['function']['arguments']}. Result:\n{result}"
        for call, result in answers
    ]
    return (
        paragraphs("This stop is under way. These calls of yours stand, so go on from them.", *told)
        if told
        else ""
    )


def how_to_end(tools: Sequence[ToolSpec]) -> str:
    if endings := [tool.name for tool in tools if tool.ends_stop]:
        return f"End the stop by calling {' or '.join(endings)}."
    return "End the stop by replying without a call."


def reminder(steps_left: int, tools: Sequence[ToolSpec]) -> str:
    replies = "1 reply" if steps_left == 1 else f"{steps_left} replies"
    return f"You have {replies} left at this stop. {how_to_end(tools)}"


def unreadable_arguments(reason: str) -> str:
    return f"Not run: the arguments can't be used, as {reason}. Call again with one JSON object."


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))
