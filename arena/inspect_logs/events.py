"""A sample's events: a span for each season and stop, around its requests and its calls."""

import json
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

from inspect_ai.event import (
    ErrorEvent,
    Event,
    InfoEvent,
    ModelEvent,
    SpanBeginEvent,
    SpanEndEvent,
    ToolEvent,
)
from inspect_ai.log import EvalError
from inspect_ai.model import ChatCompletionChoice, GenerateConfig, ModelOutput, ModelUsage, StopReason

from arena.agents.llm.prompt import opening
from arena.agents.models.messages import Usage
from arena.agents.models.meter import DROPPED
from arena.agents.models.rejections import REMARKS
from arena.agents.models.stored_calls import ENFORCED_BY
from arena.inspect_logs.chat import Chat
from arena.inspect_logs.stops import Call, Request, Stop
from arena.results.disclosure import public_model
from arena.results.turns import from_ending

_STOP_REASONS: dict[str, StopReason] = {
    "stop": "stop",
    "tool_calls": "tool_calls",
    "length": "max_tokens",
    "content_filter": "content_filter",
}


@dataclass
class EventWriter:
    """Writes one seat's events. The run keeps no times, so the clock moves by each request's seconds."""

    chat: Chat
    model: str
    start: datetime
    events: list[Event] = field(default_factory=list)
    seconds: float = 0.0
    _spans: list[str] = field(default_factory=list)

    def add_stops(self, stops: list[Stop], season_starts: list[int]) -> None:
        for season, own in groupby(stops, key=lambda stop: 1 + bisect_right(season_starts, stop.number)):
            with self._span(f"season-{season}", f"Season {season}") if season_starts else nullcontext():
                for stop in own:
                    self._add_stop(stop)

    def place(self) -> dict[str, Any]:
        """Return the fields that put an event here and now."""
        span = self._spans[-1] if self._spans else None
        return {"span_id": span, "timestamp": self._now(), "working_start": self.seconds}

    def _now(self) -> datetime:
        now = self.start + timedelta(seconds=self.seconds)
        # Inspect View sorts times as text, and one with no fraction would come last in its second.
        return now.replace(microsecond=now.microsecond or 1)

    @contextmanager
    def _span(self, span_id: str, name: str) -> Iterator[None]:
        place = self.place()
        self.events.append(SpanBeginEvent(id=span_id, parent_id=place["span_id"], name=name, **place))
        self._spans.append(span_id)
        yield
        self._spans.pop()
        self.events.append(SpanEndEvent(id=span_id, **self.place()))

    def _add_stop(self, stop: Stop) -> None:
        turn, blank = stop.turn, self.chat.blank
        name = f"Stop {stop.number} (lost)" if stop.is_lost else f"Stop {stop.number}"
        with self._span(
            f"stop-{stop.number}", f"{name}: {blank(turn.label)}" if turn and turn.label else name
        ):
            if turn and turn.briefing and all(each.row.embedding for each in stop.requests):
                briefing = blank(opening(turn.briefing, turn.memory))
                self.events.append(InfoEvent(source="briefing", data=briefing, **self.place()))
            for step in stop.steps:
                self.events.append(
                    self._tool_event(step) if isinstance(step, Call) else self._model_event(step)
                )
            # Why a stop was lost stays out, since a traceback shows its owner's code, folders and addresses.
            for kind, text in from_ending(turn, tracebacks=False) if turn else ():
                if kind == "lost":
                    self.events.append(
                        ErrorEvent(error=error_of(f"The stop was lost: {text}."), **self.place())
                    )
                elif text:
                    self.events.append(InfoEvent(source=kind, data=blank(text), **self.place()))

    def _tool_event(self, step: Call) -> ToolEvent:
        call = self.chat.tool_call(step.id, step.row.tool, step.row.arguments)
        result = self.chat.result(step.id, step.row)
        return ToolEvent(
            id=call.id,
            function=call.function,
            arguments=call.arguments,
            result=result.text,
            error=result.error,
            completed=self._now(),
            **self.place(),
        )

    def _model_event(self, request: Request) -> ModelEvent:
        row, reply, sent = request.row, request.reply, json.loads(request.row.sent)
        reported = self.chat.blank(public_model(row.model))
        fault = "The request was given up before its reply came." if DROPPED in sent else None
        fault = fault or REMARKS.get(reply.finish_reason)
        output = ModelOutput(model=reported or self.model, usage=_usage(request), time=row.seconds)
        if not (fault or row.embedding):
            reason = _STOP_REASONS.get(reply.finish_reason, "unknown")
            output.choices = [ChatCompletionChoice(message=self.chat.reply(reply), stop_reason=reason)]
        place = self.place()
        self.seconds += row.seconds
        return ModelEvent(
            model=(reported or "embedding") if row.embedding else self.model,
            role="embedding" if row.embedding else None,
            input=list(map(self.chat.message, request.exchange.messages)),
            tools=self.chat.tools(request.exchange.tools),
            tool_choice="any" if ENFORCED_BY in sent else "auto",
            config=GenerateConfig(),
            output=output,
            error=fault,
            cache="read" if row.from_cache else None,
            completed=self._now(),
            working_time=row.seconds,
            metadata={"stop": request.exchange.stop, "estimated": bool(row.estimated)},
            **place,
        )


def error_of(message: str) -> EvalError:
    # Inspect View shows an error by its traceback.
    return EvalError(message=message, traceback=message, traceback_ansi=message)


def _usage(request: Request) -> ModelUsage:
    """Return the ledger's tokens and cost. Inspect's input, unlike ours, leaves out the cache's tokens."""
    row, reported = request.row, request.reply.usage or Usage()
    uncached = row.input_tokens - row.cached_tokens
    written = 0 if row.estimated else min(reported.cache_write_tokens, uncached)
    return ModelUsage(
        input_tokens=uncached - written,
        input_tokens_cache_read=row.cached_tokens or None,
        input_tokens_cache_write=written or None,
        output_tokens=row.output_tokens,
        reasoning_tokens=reported.reasoning_tokens or None,
        total_tokens=row.input_tokens + row.output_tokens,
        total_cost=row.cost_usd,
    )
