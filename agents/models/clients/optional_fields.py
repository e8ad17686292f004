"""Lists the fields of a request that can be left out if a model lacks them, and makes up for `stop`."""

from dataclasses import replace
from typing import Any

from arena.agents.models.messages import Reply
from arena.agents.models.settings import SAMPLING_PARAMETERS

# An agent may send these without knowing which model will answer, as a framework does.
_AGENTS_FIELDS = (
    *("frequency_penalty", "presence_penalty", "logit_bias", "logprobs", "top_logprobs", "stop"),
    *("parallel_tool_calls", "reasoning_effort", "tool_choice", "verbosity"),
)
# What a complaint may call a field. Gemini's names neither penalty, and OpenAI's says reasoning.effort.
OTHER_NAMES = {
    "frequency_penalty": "penalty",
    "presence_penalty": "penalty",
    "reasoning_effort": "effort",
    "top_logprobs": "logprobs",
}


def optional_fields(parameters: dict[str, Any]) -> list[str]:
    """Return the names that may be left out of a request with these parameters of its own."""
    # A model that can't be made to call a tool can still be told not to.
    own = [
        name
        for name in _AGENTS_FIELDS
        if name in parameters and (name, parameters[name]) != ("tool_choice", "none")
    ]
    return [*SAMPLING_PARAMETERS, *own]


def warning_for(name: str, value: Any) -> str:
    """Return the warning that the model does not take this field."""
    if name == "stop":
        return "The model takes no stop, so its replies are cut at a stop sequence once they arrive."
    if name == "tool_choice":
        return "The model refuses tool_choice, so it decides for itself whether to call a tool."
    given = name if isinstance(value, dict) else f"{name} = {value}"
    return f"The model refuses {given}, so it plays with its own default."


def cut_at_stop(reply: Reply, stop: Any) -> Reply:
    """Return the reply as it would have ended, had the provider taken `stop`."""
    sequences = stop if isinstance(stop, list | tuple) else [stop]
    ends = [
        reply.text.index(each) for each in sequences if each and isinstance(each, str) and each in reply.text
    ]
    if not ends:
        return reply
    # The provider's own fields may hold the whole text, which must not go back as history.
    return replace(reply, text=reply.text[: min(ends)], tool_calls=[], opaque={}, finish_reason="stop")
