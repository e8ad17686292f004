"""What a trial's first stop shows of an entrant, and what its user could try."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from arena.agents.models.rejections import FILTERED, OVERFLOWED, REJECTED
from arena.agents.models.served import accepted_names, is_same_model
from arena.agents.models.settings import ModelSettings
from arena.agents.models.stored_calls import ENFORCED_BY
from arena.engine.errors import quote
from arena.experiments.estimates.trial_record import FirstStop

_FOR_NATIVE_CALLS = (
    'Try tool_protocol = "text", or start the server with its tool parser: --jinja for llama.cpp, '
    "--enable-auto-tool-choice --tool-call-parser NAME for vLLM, a template with tools for Ollama."
)
_FOR_TEXT_CALLS = 'Try tool_protocol = "native", with the server\'s tool parser on, or a stronger model.'
_FOR_CUT_OFF_REPLIES = "Its replies were cut off: raise max_tokens, or lower reasoning_effort."
_LONGEST_QUOTE = 200


class Diagnosis(NamedTuple):
    # None if a budget ended the trial before it showed anything.
    ok: bool | None
    text: str


def diagnose(trial: FirstStop, settings: ModelSettings) -> Diagnosis:
    advice = _advice(trial, settings)
    notes = [*trial.warnings, *_substitutes(trial, settings)]
    if trial.problem:
        refuses_tools = "rejects the request" in trial.problem and "tool" in trial.problem.lower()
        return Diagnosis(False, "\n".join([trial.problem, *[advice] * refuses_tools, *notes]))
    if trial.lack_of_money and not trial.usable_calls:
        return Diagnosis(None, "\n".join([f"not tried to the end: {trial.lack_of_money}", *notes]))
    notes += [f"The trial ended early: {trial.lack_of_money}"] if trial.lack_of_money else []
    if not trial.requests:
        return Diagnosis(True, "played its first stop")
    if fault := _rejection(trial) or _lack_of_calls(trial):
        return Diagnosis(False, "\n".join([fault, advice, _summary(trial), *notes]))
    if _errors(trial, OVERFLOWED):
        notes.append("The stop outgrew the context window, and was shortened. Serve a larger window.")
    if any(ENFORCED_BY in json.loads(call.sent) for call in trial.replies):
        notes.append(f"It had to be asked again for a call, which tables show as help. {advice}")
    return Diagnosis(True, "\n".join([_summary(trial), *notes]))


def _substitutes(trial: FirstStop, settings: ModelSettings) -> Iterator[str]:
    answered = {call.model for call in trial.replies} - accepted_names(settings.model_dump())
    for model in sorted(answered):
        if settings.model and not is_same_model(settings.model, model):
            yield (
                f"It asked for {quote(settings.model)}, and {quote(model)} answered, so tables will flag "
                f"it as substituted. If that is the model that you mean, set served_as = {json.dumps(model)}."
            )


def _rejection(trial: FirstStop) -> str:
    if errors := _errors(trial, REJECTED):
        return (
            f"The provider rejected a later step, so in a run the model would lose its history. {errors[0]}"
        )
    if errors := _errors(trial, FILTERED):
        return f"The provider refused a step, so in a run the stop would be lost. {errors[0]}"
    return ""


def _lack_of_calls(trial: FirstStop) -> str:
    if trial.usable_calls or not trial.is_tool_loop:
        return ""
    texts = [text for call in trial.replies if (text := " ".join(json.loads(call.reply)["text"].split()))]
    wrote = f" It wrote: {texts[0][:_LONGEST_QUOTE]!r}" if texts else ""
    return f"The model made no usable call, so each of its stops would fall to the default.{wrote}"


def _errors(trial: FirstStop, finish_reason: str) -> list[str]:
    replies = (json.loads(call.reply) for call in trial.requests)
    return [reply["opaque"].get("error", "") for reply in replies if reply["finish_reason"] == finish_reason]


def _advice(trial: FirstStop, settings: ModelSettings) -> str:
    advice = _FOR_NATIVE_CALLS if settings.tool_protocol == "native" else _FOR_TEXT_CALLS
    was_cut_off = any(json.loads(call.reply)["finish_reason"] == "length" for call in trial.replies)
    return f"{_FOR_CUT_OFF_REPLIES} {advice}" if was_cut_off else advice


def _summary(trial: FirstStop) -> str:
    replies, costs = trial.replies, [call.cost_usd for call in trial.requests]
    model = next((call.model for call in replies if call.model), "it")
    did = f"called {', '.join(dict.fromkeys(trial.usable_calls))}" if trial.usable_calls else "called nothing"
    cost = "cost unknown" if None in costs else f"${sum(filter(None, costs)):.4f}"
    seconds, tokens = sum(call.seconds for call in replies), sum(call.input_tokens for call in replies)
    steps = f"{len(replies)} step{'s' * (len(replies) != 1)}"
    return f"{model} {did} in {steps} ({seconds:.1f} s, {tokens:,} tokens in, {cost})"
